#include "ui/ppu/overlap_plot.h"

#include "analysis/ppu/present/parts.h"
#include "models/qt_text.h"
#include "views/controls.h"

#include <QAction>
#include <QComboBox>
#include <QMouseEvent>
#include <QPainter>
#include <QSlider>
#include <QToolTip>

namespace assay::ppu {

namespace {

constexpr int kNamesWidth = 148;
constexpr int kRulerHeight = 22;
constexpr int kCounterHeight = 64;
constexpr int kStripHeight = 14;
constexpr int kSiteHeight = (2 * kStripHeight) + 14;
constexpr int kLegendHeight = 26;
constexpr std::size_t kMostSites = 64;
constexpr double kZoomStep = 1.35;

void fillOverlap(QPainter& painter, const Theme& theme, const QRectF& rect, Overlap overlap)
{
    const QColor colour = theme.colour(Series::Communication);
    painter.fillRect(rect, overlap == Overlap::Guaranteed ? colour : theme.colour(Token::Raised));
    if (overlap == Overlap::Possible) {
        painter.fillRect(rect, QBrush(colour, Qt::BDiagPattern));
    }
}

void paintDot(QPainter& painter, const Theme& theme, QPointF centre)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.colour(Token::Canvas));
    painter.setBrush(theme.colour(Token::Text));
    painter.drawEllipse(centre, 3.5, 3.5);
    painter.restore();
}

void paintName(QPainter& painter, const QColor& colour, int top, const QString& text)
{
    painter.setPen(colour);
    painter.drawText(QRect(0, top, kNamesWidth - 8, kStripHeight + 2), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideMiddle, kNamesWidth - 8));
}

} // namespace

OverlapPlot::OverlapPlot(const Theme& theme, std::shared_ptr<const Joint> joint)
    : m_theme(theme)
    , m_joint(std::move(joint))
    , m_whole{0, std::max<Nanoseconds>(
                     1, std::llround(
                            std::min(std::max(m_joint->capture->durationNs, m_joint->acu->launch.durationNs), 0x1p62)))}
    , m_view(m_whole)
{
    setAccessibleName("Overlap");
    setFocusPolicy(Qt::StrongFocus);
    setFixedHeight(kRulerHeight + kCounterHeight +
                   (static_cast<int>(std::min(m_joint->sites.size(), kMostSites)) * kSiteHeight) + kLegendHeight);
    const auto add = [this](const QString& title, const QList<QKeySequence>& keys, const std::function<void()>& run) {
        addCommand(this, title, keys, run)->setShortcutContext(Qt::WidgetShortcut);
    };
    add("Zoom in", {Qt::Key_W, Qt::Key_Plus}, [this] { zoom(1 / kZoomStep, m_view.startNs + (m_view.length() / 2)); });
    add("Zoom out", {Qt::Key_S, Qt::Key_Minus}, [this] { zoom(kZoomStep, m_view.startNs + (m_view.length() / 2)); });
    add("Pan left", {Qt::Key_A, Qt::Key_Left}, [this] { moveTo(m_view.shiftedBy(-m_view.length() / 8)); });
    add("Pan right", {Qt::Key_D, Qt::Key_Right}, [this] { moveTo(m_view.shiftedBy(m_view.length() / 8)); });
    add("Fit everything", {Qt::Key_Home}, [this] { moveTo(m_whole); });
    connect(&theme, &Theme::changed, this, qOverload<>(&QWidget::update));
}

void OverlapPlot::setStream(const Stream& stream)
{
    m_stream = &stream;
    m_samples = stream.samplesByTime();
    update();
}

void OverlapPlot::setOffset(double offsetNs)
{
    m_offsetNs = offsetNs;
    update();
}

std::vector<Export> OverlapPlot::exports()
{
    return pictureExports("Overlap", size(), [this](QPainter& painter) { paint(painter); });
}

bool OverlapPlot::event(QEvent* event)
{
    if (const auto* help = dynamic_cast<QHelpEvent*>(event); help != nullptr && event->type() == QEvent::ToolTip) {
        const QString text = describe(help->pos().x());
        QToolTip::showText(help->globalPos(), text.isEmpty() ? text : toToolTip(text), this);
        return true;
    }
    return QWidget::event(event);
}

void OverlapPlot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paint(painter);
}

void OverlapPlot::wheelEvent(QWheelEvent* event)
{
    event->setAccepted(event->modifiers().testFlag(Qt::ControlModifier));
    if (event->isAccepted()) {
        zoom(std::pow(kZoomStep, -event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep}),
             scale().timeAt(event->position().x()));
    }
}

void OverlapPlot::mousePressEvent(QMouseEvent* event)
{
    m_grabbedNs = scale().timeAt(event->position().x());
}

void OverlapPlot::mouseMoveEvent(QMouseEvent* event)
{
    moveTo(m_view.shiftedBy(m_grabbedNs - scale().timeAt(event->position().x())));
}

TimeScale OverlapPlot::scale() const
{
    return {m_view, kNamesWidth, std::max(1.0, static_cast<double>(width() - kNamesWidth))};
}

void OverlapPlot::zoom(double factor, Nanoseconds anchorNs)
{
    constexpr Nanoseconds kShortestNs = 16;
    const auto scaled = [factor](Nanoseconds lengthNs) { return std::llround(static_cast<double>(lengthNs) * factor); };
    const Nanoseconds startNs = anchorNs - scaled(anchorNs - m_view.startNs);
    moveTo({startNs, startNs + std::max<Nanoseconds>(kShortestNs, scaled(m_view.length()))});
}

void OverlapPlot::moveTo(Interval view)
{
    const Nanoseconds lengthNs = std::min(view.length(), m_whole.length());
    const Nanoseconds startNs = std::clamp<Nanoseconds>(view.startNs, 0, m_whole.endNs - lengthNs);
    m_view = {startNs, startNs + lengthNs};
    update();
}

std::vector<OverlapPlot::Column> OverlapPlot::columns() const
{
    const TimeScale axis = scale();
    std::vector<Column> shown;
    auto sample =
        std::ranges::upper_bound(m_samples, m_view.startNs, {}, [](const Sample& each) { return each.window.endNs; });
    for (; sample != m_samples.end() && sample->window.startNs < m_view.endNs; ++sample) {
        if (shown.empty() || shown.back().width >= 1) {
            shown.push_back({sample->window, axis.clampedXOf(sample->window.startNs)});
        }
        Column& column = shown.back();
        column.time.include(sample->window);
        column.width = axis.clampedXOf(column.time.endNs) - column.left;
        if (sample->isUsable()) {
            column.value = std::max(column.value.value_or(sample->value), sample->value);
        }
    }
    return shown;
}

QString OverlapPlot::describe(double x) const
{
    const Nanoseconds timeNs = scale().timeAt(x);
    const auto sample =
        std::ranges::upper_bound(m_samples, timeNs, {}, [](const Sample& each) { return each.window.endNs; });
    if (x < kNamesWidth || sample == m_samples.end()) {
        return {};
    }
    const QString window = toQt(formatExact(sample->window.startNs) + " to " + formatExact(sample->window.endNs));
    if (!sample->isUsable()) {
        return window + "\nUnknown: " + toQt(meaningOf(sample->validity));
    }
    const auto names = [&](Overlap least) {
        const std::string joined = m_joint->namesWith(least, sample->window);
        return joined.empty() ? QString("none") : toShown(joined).replace(';', ", ");
    };
    return QString("%1\n%2 on the whole device\nGuaranteed: %3\nPossible: %4")
        .arg(window, toQt(valueText(sample->value, m_stream->traits.unit)), names(Overlap::Guaranteed),
             names(Overlap::Possible));
}

void OverlapPlot::paint(QPainter& painter) const
{
    painter.fillRect(rect(), m_theme.colour(Token::Panel));
    painter.setFont(Theme::captionFont());
    const std::vector<Column> shown = columns();
    paintRuler(painter);
    paintCounter(painter, shown);
    int top = kRulerHeight + kCounterHeight;
    for (const SiteRanges& site : std::span(m_joint->sites).first(std::min(m_joint->sites.size(), kMostSites))) {
        paintSite(painter, site, std::exchange(top, top + kSiteHeight) + 10, shown);
    }
    paintLegend(painter);
}

void OverlapPlot::paintRuler(QPainter& painter) const
{
    const TimeScale axis = scale();
    paintName(painter, m_theme.colour(Token::Muted), 2, "From the kernel's start");
    painter.fillRect(kNamesWidth, kRulerHeight - 3, width(), 1,
                     m_theme.colour(hasFocus() ? Token::Accent : Token::Line));
    for (const Nanoseconds tickNs : axis.ticks(0, 96)) {
        const int x = static_cast<int>(axis.xOf(tickNs));
        painter.fillRect(x, 4, 1, kRulerHeight - 7, m_theme.colour(Token::Line));
        if (const QString label = tickNs == 0 ? "0" : toQt(formatExact(tickNs));
            x + 5 + painter.fontMetrics().horizontalAdvance(label) <= width()) {
            painter.drawText(QRect(x + 5, 2, width(), kStripHeight + 2), Qt::AlignVCenter, label);
        }
    }
}

void OverlapPlot::paintCounter(QPainter& painter, std::span<const Column> shown) const
{
    const double greatest = std::max(m_stream->usable.greatest, std::numeric_limits<double>::min());
    paintName(painter, m_theme.colour(Token::Text), kRulerHeight + 4, "Counter, device-global");
    paintName(painter, m_theme.colour(Token::Muted), kRulerHeight + 22,
              "up to " + toQt(valueText(m_stream->usable.greatest, m_stream->traits.unit)));
    for (const Column& column : shown) {
        QRectF bar(column.left, kRulerHeight + 2, column.width > 4 ? column.width - 1 : column.width,
                   kCounterHeight - 2);
        if (column.value) {
            bar.setTop(bar.bottom() - std::max(1.0, bar.height() * *column.value / greatest));
        }
        painter.fillRect(bar, column.value ? QBrush(m_theme.colour(Series::Memory))
                                           : QBrush(m_theme.colour(Token::Muted), Qt::DiagCrossPattern));
    }
}

void OverlapPlot::paintSite(QPainter& painter, const SiteRanges& site, int top, std::span<const Column> shown) const
{
    const TimeScale axis = scale();
    const double mostNs = m_joint->mostOffsetNs;
    paintName(painter, m_theme.colour(Token::Text), top - 1, toShown(site.name(), 200));
    paintName(painter, m_theme.colour(Token::Muted), top + kStripHeight + 1, "owner-local");
    // A pixel at a time, so that the cost follows pixels and not ranges.
    for (int x = kNamesWidth; x < width(); ++x) {
        const Interval pixel{axis.timeAt(x), std::max(axis.timeAt(x + 1), axis.timeAt(x) + 1)};
        if (site.overlapWith(pixel, m_offsetNs, m_offsetNs) != Overlap::None) {
            painter.fillRect(x, top, 1, kStripHeight - 2, m_theme.colour(Series::Compute));
        } else if (site.overlapWith(pixel, 0, mostNs) != Overlap::None) {
            painter.fillRect(x, top + (kStripHeight / 2) - 2, 1, 2, m_theme.colour(Token::Muted));
        }
    }
    for (const Column& column : shown) {
        if (column.value) {
            // Several windows in one pixel are each narrower than it, so only the first speaks for them.
            const auto first = std::ranges::lower_bound(m_samples, column.time.startNs, {},
                                                        [](const Sample& each) { return each.window.startNs; });
            const QRectF cell(column.left, top + kStripHeight + 2, column.width > 4 ? column.width - 1 : column.width,
                              kStripHeight);
            fillOverlap(painter, m_theme, cell, site.overlapWith(first->window, 0, mostNs));
            if (column.width >= 9 && site.overlapWith(first->window, m_offsetNs, m_offsetNs) != Overlap::None) {
                paintDot(painter, m_theme, cell.center());
            }
        }
    }
}

void OverlapPlot::paintLegend(QPainter& painter) const
{
    QRectF swatch(kNamesWidth, height() - 14, 18, 12);
    const auto label = [&](const QString& text) {
        painter.setPen(m_theme.colour(Token::Muted));
        painter.drawText(QRectF(swatch.right() + 6, swatch.top() - 2, width(), 16), Qt::AlignVCenter, text);
        swatch.translate(40 + painter.fontMetrics().horizontalAdvance(text), 0);
    };
    fillOverlap(painter, m_theme, swatch, Overlap::Guaranteed);
    label("guaranteed");
    fillOverlap(painter, m_theme, swatch, Overlap::Possible);
    label("possible");
    paintDot(painter, m_theme, swatch.center());
    label("overlaps at this offset");
    painter.fillRect(swatch, m_theme.colour(Series::Compute));
    label("range at this offset");
    painter.fillRect(swatch.adjusted(0, 5, 0, -5), m_theme.colour(Token::Muted));
    label("where it may lie");
}

QWidget* makeOverlapCard(const Theme& theme, const std::shared_ptr<const Joint>& joint)
{
    constexpr int kSliderSteps = 200;

    auto* plot = new OverlapPlot(theme, joint);
    auto* counter = new QComboBox;
    counter->setAccessibleName("Counter");
    counter->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    std::vector<const Stream*> streams = joint->acu->counters.sorted();
    std::erase_if(streams, [](const Stream* stream) { return !stream->mean(); });
    for (const Stream* stream : streams) {
        counter->addItem(toShown(stream->key()));
    }
    plot->setStream(*streams.front());
    QObject::connect(counter, &QComboBox::currentIndexChanged, plot,
                     [plot, streams](int index) { plot->setStream(*streams[static_cast<std::size_t>(index)]); });

    auto* slider = new QSlider(Qt::Horizontal);
    slider->setAccessibleName("Origin offset");
    slider->setRange(0, kSliderSteps);
    slider->setSingleStep(kSliderSteps / 20);
    slider->setPageStep(kSliderSteps / 4);
    QLabel* offset = makeLabel();
    offset->setFixedWidth(150);
    const auto move = [plot, offset, mostNs = joint->mostOffsetNs](int step) {
        plot->setOffset(mostNs * step / kSliderSteps);
        offset->setText(toQt(durationText(mostNs * step / kSliderSteps) + " of " + durationText(mostNs)));
    };
    QObject::connect(slider, &QSlider::valueChanged, plot, move);
    move(0);

    auto* card = withRole(new QWidget, "card");
    QVBoxLayout* layout = makeColumn(card, {8, {12, 10, 12, 12}});
    const auto addRow = [layout](const QString& name, QWidget* control) {
        QHBoxLayout* row = makeRow(nullptr);
        QLabel* label = makeLabel(name, "heading");
        label->setFixedWidth(kNamesWidth);
        row->addWidget(label);
        row->addWidget(control, 1);
        layout->addLayout(row);
        return row;
    };
    addRow("Counter", counter);
    layout->addWidget(plot);
    QHBoxLayout* row = addRow("Origin offset", slider);
    row->addSpacing(12);
    row->addWidget(offset);
    layout->addWidget(makeWrappedLabel("Nobody knows how long after the kernel's start this owner wrote its first "
                                       "record. Slide through what is possible: "
                                       "a solid window keeps its dot all the way, and a hatched one only part of it.",
                                       "caption"));
    return card;
}

} // namespace assay::ppu

#include "views/timeline/overview_strip.h"

#include "views/timeline/plots.h"

#include <QMouseEvent>

namespace assay {

namespace {

constexpr int kHeight = 32;
constexpr std::size_t kMostBands = 8;
constexpr double kGrabPixels = 3;

/// Without busy tracks, the outermost slices of the first few others stand in.
std::vector<std::vector<BusyLayer>> bandsOf(const Tracks& tracks, const TimeScale& scale)
{
    std::vector<std::vector<BusyLayer>> bands;
    if (tracks.clock.isPerGroup) {
        return bands; // they would share an axis
    }
    for (const Track& track : tracks.tracks) {
        if (!track.busy.empty() && bands.size() < kMostBands) {
            bands.push_back(track.busy);
        }
    }
    const bool hasBusyTracks = !bands.empty();
    for (const Track& track : tracks.tracks) {
        if (!hasBusyTracks && !track.lanes.empty() && bands.size() < kMostBands) {
            std::vector<Block> blocks;
            track.lanes.front().collectBlocks(scale.view, scale.bucketNs(), blocks);
            const auto coverage = std::make_shared<Coverage>();
            for (const Block& block : blocks) {
                coverage->add(block.span);
            }
            bands.push_back({{track.name, Series::Context, coverage}});
        }
    }
    return bands;
}

} // namespace

OverviewStrip::OverviewStrip(const Theme& theme, TimelineModels models)
    : m_theme(theme)
    , m_models(models)
{
    setAccessibleName("Overview");
    setFixedHeight(kHeight);
    const auto repaint = qOverload<>(&QWidget::update);
    connect(&models.state, &TimelineState::viewChanged, this, repaint);
    connect(&models.state, &TimelineState::marksChanged, this, repaint);
    connect(&models.search, &SliceSearch::changed, this, repaint);
    connect(&theme, &Theme::changed, this, [this] { m_activity = {}; });
}

TimeScale OverviewStrip::scale() const
{
    return {m_models.state.bounds(), 0, std::max(1.0, static_cast<double>(width()))};
}

QPixmap OverviewStrip::drawActivity() const
{
    QPixmap pixmap(size() * devicePixelRatioF());
    pixmap.setDevicePixelRatio(devicePixelRatioF());
    pixmap.fill(m_theme.colour(Token::Raised));
    QPainter painter(&pixmap);
    const auto bands = bandsOf(m_models.state.tracks(), scale());
    const int bandHeight = (kHeight - 7) / std::max(1, static_cast<int>(bands.size()));
    int top = 6;
    for (const std::vector<BusyLayer>& band : bands) {
        paintBusy(painter, m_theme, scale(), {0, top, width(), bandHeight - 1}, band);
        top += bandHeight;
    }
    return pixmap;
}

void OverviewStrip::paintEvent(QPaintEvent* /*event*/)
{
    if (m_activity.size() != size() * devicePixelRatioF()) {
        m_activity = drawActivity();
    }
    const TimeScale scale = this->scale();
    const auto rectOf = [&](Interval time, double height) {
        const double left = std::min(scale.clampedXOf(time.startNs), scale.right() - 2);
        return QRectF(left, 0, std::max(2.0, scale.clampedXOf(time.endNs) - left), height);
    };
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_activity);

    const QRectF view = rectOf(m_models.state.view(), kHeight);
    const QColor veil = translucent(m_theme.colour(Token::Canvas), 0.62F);
    painter.fillRect(QRectF(0, 0, view.left(), kHeight), veil);
    painter.fillRect(QRectF(view.right(), 0, width() - view.right(), kHeight), veil);
    if (m_models.state.view() != m_models.state.bounds()) {
        painter.setPen(m_theme.colour(Token::Text));
        painter.drawRect(view.adjusted(0, 0, -1, -1));
    }

    for (const Mark& mark : m_models.state.stored().marks) {
        painter.fillRect(rectOf(mark.time, 4), m_theme.colour(Token::Ok));
    }
    if (const Matches* matches = m_models.search.matches()) {
        const double binWidth = scale.width / Matches::kDensityBins;
        for (std::size_t bin = 0; bin < Matches::kDensityBins; ++bin) {
            if (matches->density()[bin] != 0) {
                painter.fillRect(QRectF(static_cast<double>(bin) * binWidth, 1, 2, 4), m_theme.colour(Token::Warning));
            }
        }
    }
}

void OverviewStrip::mousePressEvent(QMouseEvent* event)
{
    const Interval view = m_models.state.view();
    m_pressX = event->position().x();
    m_hasMoved = false;
    const bool grabsView = view != m_models.state.bounds() && m_pressX >= scale().xOf(view.startNs) - kGrabPixels &&
                           m_pressX <= scale().xOf(view.endNs) + kGrabPixels;
    m_draggedView = grabsView ? std::optional(view) : std::nullopt;
}

void OverviewStrip::mouseMoveEvent(QMouseEvent* event)
{
    m_hasMoved = m_hasMoved || std::abs(event->position().x() - m_pressX) > kGrabPixels;
    const Nanoseconds fromNs = scale().timeAt(m_pressX);
    const Nanoseconds toNs = scale().timeAt(event->position().x());
    if (m_draggedView) {
        m_models.state.moveTo(m_draggedView->shiftedBy(toNs - fromNs));
    } else if (m_hasMoved) {
        m_models.state.moveTo({std::min(fromNs, toNs), std::max(fromNs, toNs)});
    }
}

void OverviewStrip::mouseReleaseEvent(QMouseEvent* event)
{
    if (!m_hasMoved && !m_draggedView) {
        const Nanoseconds timeNs = scale().timeAt(event->position().x());
        m_models.state.centre({timeNs, timeNs});
    }
}

} // namespace assay

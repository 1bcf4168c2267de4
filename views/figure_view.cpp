#include "views/figure_view.h"

#include "models/qt_text.h"
#include "views/figure_canvas.h"
#include "views/figure_chart.h"

#include <QAbstractBarSeries>
#include <QBarSet>
#include <QChartView>
#include <QResizeEvent>
#include <QStackedWidget>
#include <QToolTip>

namespace assay {

FigureView::FigureView(const Theme& theme, JobRunner& jobs, Selection& selection, const QString& name)
    : FigureView(theme, jobs, name)
{
    m_selection = &selection;
}

FigureView::FigureView(const Theme& theme, JobRunner& jobs, const QString& name)
    : m_theme(theme)
    , m_title(makeShrinkingLabel({}, "heading"))
    , m_asTable(new QAction(theme.icon("table"), "Show as a table", this))
    , m_body(new QStackedWidget)
    , m_chart(new QChartView)
    , m_canvas(new FigureCanvas(theme))
    , m_table(new DataTable(theme, jobs, name, DataTable::Toolbar::None))
{
    setObjectName(name);
    m_chart->setAccessibleName(name);
    m_chart->setFocusPolicy(Qt::NoFocus);
    m_chart->setStyleSheet("background: transparent");
    m_canvas->setAccessibleName(name);
    m_body->addWidget(m_chart);
    m_body->addWidget(m_canvas);
    m_body->addWidget(m_table);

    m_asTable->setCheckable(true);
    auto* showAll = new QAction("Show all", this);
    QToolButton* showAllButton = makeToolButton(showAll, Qt::ToolButtonTextOnly);
    QHBoxLayout* header = makeRow(nullptr, {8});
    header->addWidget(m_title, 1);
    header->addWidget(showAllButton);
    header->addWidget(makeToolButton(m_asTable));
    QVBoxLayout* layout = makeColumn(this, {0, {12, 4, 4, 4}});
    layout->addLayout(header);
    layout->addWidget(m_body, 1);
    showAllButton->hide();

    connect(m_asTable, &QAction::toggled, this,
            [this](bool isTable) { m_body->setCurrentWidget(isTable ? m_table : picture()); });
    connect(showAll, &QAction::triggered, m_canvas, [this] { m_canvas->setZoom({}); });
    connect(m_canvas, &FigureCanvas::zoomed, this,
            [showAllButton](const Zoom& zoom) { showAllButton->setVisible(zoom.has_value()); });
    connect(m_canvas, &FigureCanvas::chosen, this, &FigureView::follow);
    connect(m_table, &DataTable::rowChosen, this, [this](std::size_t row) { follow(idOfRow(*m_figure, row), false); });
    connect(m_table, &DataTable::rowActivated, this,
            [this](std::size_t row) { follow(idOfRow(*m_figure, row), true); });
    connect(&theme, &Theme::changed, this, &FigureView::redraw);
}

void FigureView::setFigure(Figure figure)
{
    m_figure = std::make_shared<const Figure>(std::move(figure));
    m_title->setText(toShown(m_figure->title));
    m_table->setTable(tableOf(m_figure), {}, "Nothing to show.");
    m_canvas->setFigure(m_figure);
    m_body->setCurrentWidget(m_asTable->isChecked() ? m_table : picture());
    redraw();
}

void FigureView::fitHeight()
{
    constexpr int kTitleHeight = 36;
    setFixedHeight(kTitleHeight + heightOf(*m_figure));
}

void FigureView::setCurrent(std::optional<std::size_t> id)
{
    m_canvas->setCurrent(id);
}

void FigureView::zoomWith(FigureView& other)
{
    connect(m_canvas, &FigureCanvas::zoomed, other.m_canvas, &FigureCanvas::setZoom);
    connect(other.m_canvas, &FigureCanvas::zoomed, m_canvas, &FigureCanvas::setZoom);
}

std::vector<Export> FigureView::exports()
{
    if (!picture()->isVisible()) {
        return {};
    }
    return pictureExports(objectName(), picture()->size(), [this](QPainter& painter) {
        painter.fillRect(picture()->rect(), m_theme.colour(Token::Canvas));
        if (m_figure->hasBars()) {
            m_chart->render(&painter, m_chart->rect());
        } else {
            m_canvas->paint(painter);
        }
    });
}

void FigureView::showEvent(QShowEvent* /*event*/)
{
    if (m_isStale) {
        redraw();
    }
}

void FigureView::resizeEvent(QResizeEvent* event)
{
    if (m_figure->kind != Figure::Kind::Histogram && event->size().width() != event->oldSize().width()) {
        redraw();
    }
}

QWidget* FigureView::picture() const
{
    return m_figure->hasBars() ? static_cast<QWidget*>(m_chart) : m_canvas;
}

void FigureView::follow(std::size_t id, bool reveals)
{
    const SliceId slice = id < m_figure->slices.size() ? m_figure->slices[id] : SliceId::None;
    setCurrent(id);
    if (m_selection != nullptr && slice != SliceId::None) {
        m_selection->select(slice);
        Q_EMIT sliceChosen(slice);
        if (reveals) {
            m_selection->reveal(slice);
        }
    }
    Q_EMIT reveals ? activated(id) : chosen(id);
}

void FigureView::redraw()
{
    m_isStale = !isVisible();
    if (!m_isStale && m_figure->hasBars()) {
        drawBars();
    }
}

void FigureView::drawBars()
{
    QChart* chart = makeChart(m_theme, *m_figure, width());
    const auto* bars = qobject_cast<QAbstractBarSeries*>(chart->series().front());
    const auto category = [this](int position) { return categoryAt(*m_figure, static_cast<std::size_t>(position)); };
    connect(bars, &QAbstractBarSeries::clicked, this, [=, this](int position) { follow(category(position), false); });
    connect(bars, &QAbstractBarSeries::doubleClicked, this,
            [=, this](int position) { follow(category(position), true); });
    connect(bars, &QAbstractBarSeries::hovered, this, [=, this](bool isOver, int position, const QBarSet* set) {
        const QString text = QString("%1\n%2: %3%4")
                                 .arg(toShown(m_figure->categories[category(position)], 300), set->label(),
                                      toQt(displayText(set->at(position), m_figure->valueUnit)),
                                      m_figure->valueUnit == Unit::Percent ? "%" : "");
        QToolTip::showText(QCursor::pos(), isOver ? toToolTip(text) : QString(), m_chart);
    });
    const std::unique_ptr<QChart> previous(m_chart->chart());
    m_chart->setChart(chart);
}

} // namespace assay

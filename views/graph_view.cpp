#include "views/graph_view.h"

#include "models/qt_text.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace assay {

namespace {

constexpr double kZoomStep = 1.2;
constexpr double kLeastReadableScale = 0.65;

} // namespace

GraphView::GraphView(const Theme& theme, const QString& name)
    : m_theme(theme)
{
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumHeight(160);
    // A bar that came and went would change the width that the scale is fitted to.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    horizontalScrollBar()->setSingleStep(24);
    verticalScrollBar()->setSingleStep(24);
    connect(&theme, &Theme::changed, viewport(), qOverload<>(&QWidget::update));
}

void GraphView::setGraph(Graph graph)
{
    GraphLayout layout = layOut(graph);
    setGraph(std::move(graph), std::move(layout));
}

void GraphView::setGraph(Graph graph, GraphLayout layout)
{
    const std::string id = current() != nullptr ? current()->id : "";
    const bool hasMoved = layout.nodes != m_scene.layout.nodes;
    m_scene = {std::move(graph), std::move(layout)};
    if (hasMoved) {
        m_fitsWidth = true;
        fitScrollBars();
        verticalScrollBar()->setValue(0);
    }
    setCurrent(id);
}

void GraphView::setCurrent(std::string_view id)
{
    const auto node = std::ranges::find(graph().nodes, id, &GraphNode::id);
    mark(node == graph().nodes.end() ? std::nullopt : std::optional<std::uint32_t>(node - graph().nodes.begin()));
}

const GraphNode* GraphView::current() const
{
    return m_scene.current ? &graph().nodes[*m_scene.current] : nullptr;
}

QRect GraphView::rectOfNode(std::size_t node) const
{
    return transform().mapRect(rectOf(m_scene.layout.nodes.at(node))).toRect();
}

std::vector<Export> GraphView::exports()
{
    constexpr double kMostPixels = 8000;
    const QSize size = wholeSize(m_scene);
    const double scale = std::min(1.0, kMostPixels / std::max(size.width(), size.height()));
    return pictureExports(accessibleName(), size * scale, [this, scale](QPainter& painter) {
        painter.scale(scale, scale);
        paintWholeGraph(painter, m_theme, m_scene);
    });
}

bool GraphView::viewportEvent(QEvent* event)
{
    const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr;
    if (help == nullptr) {
        return QAbstractScrollArea::viewportEvent(event);
    }
    QStringList lines;
    if (const std::optional<std::uint32_t> index = nodeAt(help->pos())) {
        const GraphNode& node = graph().nodes[*index];
        const std::string text = node.label + '\n' + (node.tip.empty() ? node.caption : node.tip);
        for (const std::string_view line : split(text, '\n')) {
            lines << toShown(line, 300);
        }
    }
    QToolTip::showText(help->globalPos(), lines.isEmpty() ? QString() : toToolTip(lines.join('\n')), this);
    return true;
}

void GraphView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    const QRectF all = viewport()->rect();
    painter.fillRect(all, m_theme.colour(Token::Canvas));
    painter.setTransform(transform());
    paintGraph(painter, m_theme, m_scene, transform().inverted().mapRect(all));
    painter.resetTransform();
    paintGraphLegend(painter, m_theme, graph(), all.adjusted(0, room().height(), 0, 0));
    if (hasFocus()) {
        painter.setPen(m_theme.colour(Token::Selection));
        painter.drawRect(all.adjusted(0, 0, -1, -1));
    }
}

void GraphView::resizeEvent(QResizeEvent* /*event*/)
{
    fitScrollBars();
}

void GraphView::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = event->pos();
    m_scrollAtPress = {horizontalScrollBar()->value(), verticalScrollBar()->value()};
}

void GraphView::mouseMoveEvent(QMouseEvent* event)
{
    if (m_pressedAt) {
        const QPoint scroll = m_scrollAtPress + *m_pressedAt - event->pos();
        horizontalScrollBar()->setValue(scroll.x());
        verticalScrollBar()->setValue(scroll.y());
    }
}

void GraphView::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<QPoint> start = std::exchange(m_pressedAt, {});
    if (start && (event->pos() - *start).manhattanLength() < QApplication::startDragDistance()) {
        choose(nodeAt(event->position()));
    }
}

/// The first click has chosen the node, and may have scrolled it.
void GraphView::mouseDoubleClickEvent(QMouseEvent* event)
{
    choose(m_scene.current ? m_scene.current : nodeAt(event->position()));
    if (m_scene.current) {
        Q_EMIT activated();
    }
}

void GraphView::wheelEvent(QWheelEvent* event)
{
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        zoom(m_scale * std::pow(kZoomStep, event->angleDelta().y() / 120.0), event->position());
    } else {
        QAbstractScrollArea::wheelEvent(event);
    }
}

void GraphView::keyPressEvent(QKeyEvent* event)
{
    const QPointF centre = viewport()->rect().center();
    switch (event->key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
        choose(nodeToward({event->key() == Qt::Key_Left ? -1.0 : 1.0, 0}));
        break;
    case Qt::Key_Up:
    case Qt::Key_Down:
        choose(nodeToward({0, event->key() == Qt::Key_Up ? -1.0 : 1.0}));
        break;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
    case Qt::Key_Minus:
        zoom(event->key() == Qt::Key_Minus ? m_scale / kZoomStep : m_scale * kZoomStep, centre);
        break;
    case Qt::Key_Home:
        zoom(std::min({1.0, room().width() / m_scene.layout.size.x, room().height() / m_scene.layout.size.y}), centre);
        break;
    case Qt::Key_Escape:
        choose({});
        break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        if (m_scene.current) {
            Q_EMIT activated();
        }
        break;
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

QTransform GraphView::transform() const
{
    const double spare = std::max(0.0, std::floor((room().width() - (m_scene.layout.size.x * m_scale)) / 2));
    return QTransform::fromTranslate(spare - horizontalScrollBar()->value(), -verticalScrollBar()->value())
        .scale(m_scale, m_scale);
}

QSizeF GraphView::room() const
{
    return viewport()->size() - QSize(0, graph().legend.empty() ? 0 : kGraphLegendHeight);
}

std::optional<std::uint32_t> GraphView::nodeAt(QPointF pixel) const
{
    const QPointF point = transform().inverted().map(pixel);
    const std::vector<GraphBox>& boxes = m_scene.layout.nodes;
    const auto box = std::ranges::find_if(boxes, [&](const GraphBox& b) { return rectOf(b).contains(point); });
    return box == boxes.end() ? std::nullopt : std::optional<std::uint32_t>(box - boxes.begin());
}

/// Up and down stay in the column. Left and right go to the next column, along an edge if there is one.
std::optional<std::uint32_t> GraphView::nodeToward(QPointF direction) const
{
    const std::vector<GraphBox>& boxes = m_scene.layout.nodes;
    std::optional<std::uint32_t> best = m_scene.current;
    std::tuple<double, bool, double> least{HUGE_VAL, true, HUGE_VAL};
    for (std::uint32_t node = 0; node < boxes.size(); ++node) {
        const QPointF step =
            rectOf(boxes[node]).topLeft() - (m_scene.current ? rectOf(boxes[*m_scene.current]).topLeft() : QPointF());
        const bool liesThatWay = QPointF::dotProduct(step, direction) > 0 && (direction.x() != 0 || step.x() == 0);
        const bool isStranger = m_scene.current && direction.x() != 0 && !m_scene.isRelated[node];
        const std::tuple distance(std::abs(step.x()), isStranger, std::abs(step.y()));
        if ((liesThatWay || !m_scene.current) && distance < least) {
            least = distance;
            best = node;
        }
    }
    return best;
}

void GraphView::mark(std::optional<std::uint32_t> node)
{
    m_scene.current = node;
    m_scene.isRelated = node ? relativesOf(graph(), *node) : std::vector<bool>();
    setAccessibleDescription(node ? toShown(current()->label + ' ' + current()->caption) : QString());
    reveal();
    viewport()->update();
}

void GraphView::choose(std::optional<std::uint32_t> node)
{
    if (node != m_scene.current) {
        mark(node);
        Q_EMIT currentChanged();
    }
}

void GraphView::reveal()
{
    if (!m_scene.current) {
        return;
    }
    const QRect box = rectOfNode(*m_scene.current);
    const auto bringIn = [](QScrollBar& bar, int low, int high, int length) {
        constexpr int kAround = 24;
        if (low < 0 || high > length) {
            bar.setValue(bar.value() + (low < 0 ? low - kAround : high + kAround - length));
        }
    };
    bringIn(*horizontalScrollBar(), box.left(), box.right(), room().toSize().width());
    bringIn(*verticalScrollBar(), box.top(), box.bottom(), room().toSize().height());
}

void GraphView::zoom(double scale, QPointF pixel)
{
    const QPointF fixed = transform().inverted().map(pixel);
    m_fitsWidth = false;
    m_scale = std::clamp(scale, 0.02, 3.0);
    fitScrollBars();
    horizontalScrollBar()->setValue(qRound((fixed.x() * m_scale) - pixel.x()));
    verticalScrollBar()->setValue(qRound((fixed.y() * m_scale) - pixel.y()));
}

void GraphView::fitScrollBars()
{
    if (m_fitsWidth) {
        m_scale = std::clamp(room().width() / std::max(1.0, m_scene.layout.size.x), kLeastReadableScale, 1.0);
    }
    const QSize spare = ((QSizeF(m_scene.layout.size.x, m_scene.layout.size.y) * m_scale) - room()).toSize();
    horizontalScrollBar()->setRange(0, std::max(0, spare.width()));
    verticalScrollBar()->setRange(0, std::max(0, spare.height()));
    horizontalScrollBar()->setPageStep(viewport()->width());
    verticalScrollBar()->setPageStep(viewport()->height());
    viewport()->update();
}

} // namespace assay

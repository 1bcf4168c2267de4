#include "views/graph_painter.h"

#include "models/qt_text.h"
#include "views/exporter.h"

#include <QApplication>
#include <QPainter>
#include <QPainterPath>

namespace assay {

namespace {

constexpr double kFaded = 0.3;
constexpr double kSignWidth = 18;
/// Below this scale nobody could read a label.
constexpr double kLeastScaleForText = 0.35;
/// Past this many on screen, edges are drawn as plain hairlines, which costs a tenth as much.
constexpr std::size_t kMostSmoothEdges = 600;
/// More than this would be a solid band, so a frame draws no more.
constexpr std::size_t kMostEdges = 1500;

QString signOf(GraphState state)
{
    static constexpr std::array kSigns{"", "✓", "○", "!", "✕", "?"};
    return kSigns.at(static_cast<std::size_t>(state));
}

void drawElided(QPainter& painter, const QRectF& rect, const QString& text, Qt::Alignment alignment = Qt::AlignLeft)
{
    painter.drawText(rect, static_cast<int>(alignment | Qt::AlignVCenter),
                     painter.fontMetrics().elidedText(text, Qt::ElideMiddle, static_cast<int>(rect.width())));
}

QPainterPath pathOf(const std::vector<GraphPoint>& points)
{
    QPainterPath path({points.front().x, points.front().y});
    for (std::size_t at = 0; at + 1 < points.size(); at += 2) {
        const QPointF from(points[at].x, points[at].y);
        const QPointF to(points[at + 1].x, points[at + 1].y);
        // Within a column an edge bows out to the right.
        const double bend = from.x() == to.x() ? from.x() + 30 : (from.x() + to.x()) / 2;
        path.lineTo(from);
        path.cubicTo({bend, from.y()}, {bend, to.y()}, to);
    }
    return path;
}

bool touches(const std::vector<GraphPoint>& points, const QRectF& visible)
{
    const auto [top, bottom] = std::ranges::minmax(points, {}, &GraphPoint::y);
    return bottom.y >= visible.top() && top.y <= visible.bottom();
}

/// Those that cross the view; if they are too many, those that end in it; and if those are, an even sample.
std::vector<std::size_t> edgesToDraw(const GraphLayout& layout, const QRectF& visible)
{
    std::vector<std::size_t> edges;
    for (std::size_t edge = 0; edge < layout.edges.size(); ++edge) {
        if (touches(layout.edges[edge], visible)) {
            edges.push_back(edge);
        }
    }
    if (edges.size() > kMostEdges) {
        const auto isInView = [&](const GraphPoint& point) {
            return point.y >= visible.top() && point.y <= visible.bottom();
        };
        std::erase_if(edges, [&](std::size_t edge) {
            return !isInView(layout.edges[edge].front()) && !isInView(layout.edges[edge].back());
        });
    }
    const std::size_t stride = (edges.size() / kMostEdges) + 1;
    std::vector<std::size_t> sample;
    for (std::size_t at = 0; at < edges.size(); at += stride) {
        sample.push_back(edges[at]);
    }
    return sample;
}

void paintEdge(QPainter& painter, const Colours& colours, const GraphScene& scene, std::size_t index, bool isPlain)
{
    const GraphEdge& edge = scene.graph.edges[index];
    const std::vector<GraphPoint>& points = scene.layout.edges[index];
    const bool isLit = scene.current && scene.isRelated[edge.from] && scene.isRelated[edge.to];
    const QColor own =
        isLit && edge.state == GraphState::Neutral ? colours.colour(Token::Accent) : colourOf(colours, edge.state);
    const float fade = scene.current ? 0.85F : 0.45F;
    const QColor colour = isLit ? own : blend(own, colours.colour(Token::Canvas), fade);
    if (isPlain) {
        painter.setPen(QPen(colour, 0));
        painter.drawLine(QPointF(points.front().x, points.front().y), QPointF(points.back().x, points.back().y));
        return;
    }
    const QPainterPath path = pathOf(points);
    painter.strokePath(path, QPen(colour, 1, edge.isDashed ? Qt::DashLine : Qt::SolidLine));
    const QPointF tip = path.currentPosition();
    const double back = points.back().x > points.front().x ? -6 : 6;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF({tip, tip + QPointF(back, -3), tip + QPointF(back, 3)}));
    if (!edge.label.empty() && (isLit || !scene.current)) {
        const GraphPoint& from = points[points.size() - 2];
        const QPointF middle = (QPointF(from.x, from.y) + tip) / 2;
        painter.setPen(colours.colour(Token::Muted));
        drawElided(painter, {middle.x() - 54, middle.y() - 18, 108, 16}, toShown(edge.label), Qt::AlignHCenter);
    }
}

void paintNode(QPainter& painter, const Colours& colours, const GraphScene& scene, std::size_t index)
{
    const GraphNode& node = scene.graph.nodes[index];
    const QRectF box = rectOf(scene.layout.nodes[index]).adjusted(0.5, 0.5, -0.5, -0.5);
    const bool isCurrent = scene.current == index;
    const bool isNeutral = node.state == GraphState::Neutral;
    const QColor colour = colourOf(colours, node.state);
    const QColor line = isNeutral ? blend(colours.colour(Token::Line), colour, 0.3F) : colour;
    painter.setOpacity(scene.current && !scene.isRelated[index] ? kFaded : 1);
    painter.setPen(isCurrent ? QPen(colours.colour(Token::Text), 2)
                             : QPen(line, 1, node.state == GraphState::Unknown ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(isCurrent ? colours.colour(Token::Selection)
                               : blend(colours.colour(Token::Panel), colour,
                                       isNeutral || node.state == GraphState::Open ? 0 : 0.14F));
    const double radius = node.isRound ? 13 : 4;
    painter.drawRoundedRect(box, radius, radius);
    if (painter.worldTransform().m11() < kLeastScaleForText) {
        return;
    }
    const QRectF first(box.left() + 10, box.top() + (node.caption.empty() ? 0 : 1), box.width() - 18, 25);
    const QRectF text = first.adjusted(isNeutral ? 0 : kSignWidth, 0, 0, 0);
    painter.setFont(QApplication::font());
    painter.setPen(colour);
    painter.drawText(first, Qt::AlignVCenter, signOf(node.state));
    painter.setPen(colours.colour(Token::Text));
    drawElided(painter, text, toShown(node.label));
    painter.setFont(Theme::captionFont());
    painter.setPen(colours.colour(Token::Muted));
    drawElided(painter, text.translated(0, 16), toShown(node.caption));
}

} // namespace

QRectF rectOf(const GraphBox& box)
{
    return {box.x, box.y, box.width, box.height};
}

QColor colourOf(const Colours& colours, GraphState state)
{
    static constexpr std::array kTokens{Token::Muted,   Token::Ok,    Token::Accent,
                                        Token::Warning, Token::Error, Token::Muted};
    return colours.colour(kTokens.at(static_cast<std::size_t>(state)));
}

void paintGraph(QPainter& painter, const Colours& colours, const GraphScene& scene, const QRectF& visible)
{
    std::vector<std::size_t> edges = edgesToDraw(scene.layout, visible);
    std::ranges::stable_partition(edges, [&](std::size_t index) {
        const GraphEdge& edge = scene.graph.edges[index];
        return !scene.current || !scene.isRelated[edge.from] || !scene.isRelated[edge.to];
    });
    const bool isPlain = edges.size() > kMostSmoothEdges;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, !isPlain);
    painter.setFont(Theme::captionFont());
    for (const std::size_t edge : edges) {
        paintEdge(painter, colours, scene, edge, isPlain);
    }
    painter.setRenderHint(QPainter::Antialiasing, painter.worldTransform().m11() >= kLeastScaleForText);
    for (const GraphHeading& heading : scene.layout.headings) {
        if (rectOf(heading.box).intersects(visible)) {
            QFont font = heading.isOfColumn ? QApplication::font() : Theme::captionFont();
            font.setWeight(heading.isOfColumn ? QFont::DemiBold : QFont::Normal);
            painter.setFont(font);
            painter.setPen(colours.colour(heading.isOfColumn ? Token::Text : Token::Muted));
            drawElided(painter, rectOf(heading.box), toShown(heading.text));
        }
    }
    for (std::size_t node = 0; node < scene.graph.nodes.size(); ++node) {
        if (rectOf(scene.layout.nodes[node]).intersects(visible)) {
            paintNode(painter, colours, scene, node);
        }
    }
    painter.restore();
}

void paintGraphLegend(QPainter& painter, const Colours& colours, const Graph& graph, const QRectF& strip)
{
    painter.fillRect(strip, colours.colour(Token::Canvas));
    painter.setFont(Theme::captionFont());
    QRectF rest = strip.adjusted(16, 0, 0, 0);
    for (const GraphKey& key : graph.legend) {
        const QString text = (signOf(key.state) + ' ' + toShown(key.meaning)).trimmed();
        painter.setPen(colourOf(colours, key.state));
        painter.drawText(rest, Qt::AlignVCenter, text);
        rest.setLeft(rest.left() + painter.fontMetrics().horizontalAdvance(text) + 16);
    }
}

QSize wholeSize(const GraphScene& scene)
{
    return {std::max(qRound(scene.layout.size.x), 640),
            qRound(scene.layout.size.y) + (scene.graph.legend.empty() ? 1 : kGraphLegendHeight)};
}

void paintWholeGraph(QPainter& painter, const Colours& colours, const GraphScene& scene)
{
    const QRectF all({}, wholeSize(scene));
    painter.fillRect(all, colours.colour(Token::Canvas));
    paintGraph(painter, colours, scene, all);
    paintGraphLegend(painter, colours, scene.graph, all.adjusted(0, scene.layout.size.y, 0, 0));
}

std::string graphPng(const Graph& graph)
{
    constexpr double kMostPixels = 8000;
    const GraphScene scene{graph, layOut(graph)};
    const QSize size = wholeSize(scene);
    const double scale = std::min(2.0, kMostPixels / std::max(size.width(), size.height()));
    QImage image((size * scale).expandedTo({1, 1}), QImage::Format_RGB32);
    QPainter painter(&image);
    painter.scale(scale, scale);
    paintWholeGraph(painter, Colours(false), scene);
    painter.end();
    return toPng(image);
}

} // namespace assay

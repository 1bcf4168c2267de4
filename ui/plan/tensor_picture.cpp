#include "ui/plan/tensor_picture.h"

#include "analysis/plan/layout/notation.h"
#include "analysis/plan/simulate/simulate.h"
#include "models/qt_text.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <ranges>

namespace assay::plan {

namespace {

constexpr int kLineHeight = 17;
constexpr int kLeastPictureHeight = 64;
/// Room for the bar that marks a faulty dimension.
constexpr double kRim = 6;
constexpr double kSlabGap = 8;
constexpr std::size_t kMostStripes = 8;
constexpr double kSmallestElement = 7;

bool runsAcross(std::size_t dimension, const Shape& shape)
{
    return (shape.size() - dimension) % 2 == 1;
}

bool contains(const Block& block, const Index& element)
{
    return std::ranges::all_of(std::views::iota(std::size_t{0}, element.size()), [&](std::size_t at) {
        return element[at] >= block.begin[at] && element[at] < block.begin[at] + block.shape[at];
    });
}

/// Slanted, so that they are not taken for blocks.
QBrush stripesOf(const Colours& colours, const std::vector<Rank>& ranks, const QRectF& rect)
{
    const std::size_t count = std::min(ranks.size(), kMostStripes);
    const double reach = (rect.width() + rect.height()) / 2;
    QLinearGradient gradient(rect.topLeft(), rect.topLeft() + QPointF(reach, reach));
    for (std::size_t at = 0; at < count; ++at) {
        for (const double end : {0.001, 0.999}) {
            gradient.setColorAt((static_cast<double>(at) + end) / static_cast<double>(count),
                                rankColour(colours, ranks[at]));
        }
    }
    return gradient;
}

} // namespace

QColor rankColour(const Colours& colours, Rank rank)
{
    constexpr std::array kOrder = {Series::Compute, Series::Communication, Series::Memory, Series::Host,
                                   Series::Stall,   Series::Sync,          Series::Other};
    const auto at = static_cast<std::size_t>(rank);
    return blend(colours.colour(kOrder[at % kOrder.size()]), colours.colour(Token::Canvas),
                 0.15F + (0.3F * static_cast<float>(at / kOrder.size() % 3)));
}

QString rankText(Rank rank, const Mesh& mesh)
{
    QStringList coordinates;
    for (Axis axis = 0; axis < mesh.axisCount(); ++axis) {
        coordinates << QString("%1 %2").arg(toShown(mesh.names[axis])).arg(mesh.coordinateOf(rank, axis));
    }
    return QString("rank %1 (%2)").arg(rank).arg(coordinates.join(", "));
}

TensorPicture::TensorPicture(const Theme& theme)
    : m_theme(theme)
{
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&theme, &Theme::changed, this, qOverload<>(&QWidget::update));
}

void TensorPicture::setScene(TensorScene scene)
{
    m_scene = std::move(scene);
    m_pieces.clear();
    const auto& [shape, mesh, layout, roles, faults, wrong] = m_scene;
    const bool canDraw = layout && !layoutFault(*layout, shape, mesh) && mesh.rankCount() <= kMostSimulatedRanks;
    for (Rank rank = 0; canDraw && rank < mesh.rankCount(); ++rank) {
        const Block block = blockOf(rank, *layout, shape, mesh);
        auto piece = std::ranges::find(m_pieces, block.begin, [](const Piece& each) { return each.block.begin; });
        (piece != m_pieces.end() ? *piece : m_pieces.emplace_back(Piece{block})).holders.push_back(rank);
    }
    QStringList lines;
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        lines << dimensionText(dimension);
    }
    setAccessibleDescription(lines.join('\n'));
    setMinimumHeight(kLeastPictureHeight + (kLineHeight * static_cast<int>(shape.size())));
    update();
}

void TensorPicture::paint(QPainter& painter) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(Theme::captionFont());
    if (m_pieces.empty()) {
        painter.fillRect(frame(), QBrush(translucent(m_theme.colour(Token::Muted), 0.35F), Qt::BDiagPattern));
        painter.setPen(m_theme.colour(Token::Muted));
        const bool hasTooMany = m_scene.mesh.rankCount() > kMostSimulatedRanks;
        const char* cause = hasTooMany ? "Too many ranks to draw" : "The layout does not fit";
        painter.drawText(frame(), Qt::AlignCenter, m_scene.layout ? cause : "No layout");
    }
    for (const Piece& piece : m_pieces) {
        paintPiece(painter, piece);
    }
    paintDimensions(painter);
}

bool TensorPicture::event(QEvent* event)
{
    const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr;
    if (help == nullptr) {
        return QWidget::event(event);
    }
    QStringList lines;
    for (const auto& [block, holders] : m_pieces) {
        if (rectOf(block, block).contains(help->pos())) {
            QStringList ranges;
            for (std::size_t at = 0; at < block.shape.size(); ++at) {
                ranges << QString("%1:%2").arg(block.begin[at]).arg(block.begin[at] + block.shape[at]);
            }
            lines << QString("[%1] is held by").arg(ranges.join(", "));
            std::ranges::transform(holders, std::back_inserter(lines),
                                   [&](Rank rank) { return rankText(rank, m_scene.mesh); });
        }
    }
    QToolTip::showText(help->globalPos(), lines.isEmpty() ? QString() : toToolTip(lines.join('\n')), this);
    return true;
}

void TensorPicture::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paint(painter);
}

QRectF TensorPicture::frame() const
{
    const QRectF room =
        QRectF(rect()).adjusted(kRim, kRim, 0, -kRim - (kLineHeight * static_cast<double>(m_scene.shape.size())));
    // A vector is a strip, and a scalar a square.
    const double side = std::min(room.height(), 40.0);
    QRectF part(0, 0, m_scene.shape.empty() ? side : room.width(), m_scene.shape.size() < 2 ? side : room.height());
    part.moveCenter(room.center());
    return part;
}

QRectF TensorPicture::rectOf(const Block& part, const Block& block) const
{
    const Shape& shape = m_scene.shape;
    const QRectF whole = frame();
    std::array starts{whole.top(), whole.left()};
    std::array lengths{whole.height(), whole.width()};
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        // Along an outer dimension, a block is one slab however many elements it has.
        const bool isOuter = dimension + 2 < shape.size();
        const Block& taken = isOuter ? block : part;
        const std::size_t direction = runsAcross(dimension, shape) ? 1 : 0;
        const double gap = isOuter ? std::min(kSlabGap, lengths[direction] / 16) : 0;
        const double step = (lengths[direction] + gap) / static_cast<double>(shape[dimension]);
        starts[direction] += step * static_cast<double>(taken.begin[dimension]);
        lengths[direction] = std::max(1.0, (step * static_cast<double>(taken.shape[dimension])) - gap);
    }
    return {starts[1], starts[0], lengths[1], lengths[0]};
}

QStringList TensorPicture::holdersTexts(const Piece& piece) const
{
    QStringList ranks;
    for (const Rank rank : piece.holders) {
        ranks << QString::number(rank);
    }
    const QString noun = ranks.size() == 1 ? "rank " : "ranks ";
    const QString list = m_pieces.size() == 1 ? "all ranks" : noun + ranks.join(", ");
    const QString full = m_scene.layout && !m_scene.layout->partial.empty() ? "partial on " + list : list;
    return {full, list, ranks.join(",")};
}

QString TensorPicture::dimensionText(std::size_t dimension) const
{
    const auto& [shape, mesh, layout, roles, faults, wrong] = m_scene;
    QString text = QString("dim %1: %2").arg(dimension).arg(shape[dimension]);
    if (layout && !axisFault(*layout, mesh) && dimension < layout->map.size() && !layout->map[dimension].empty()) {
        text += " over " + toShown(axesText(layout->map[dimension], mesh));
    }
    if (dimension < roles.size() && roles[dimension] != Role::Free) {
        text += roles[dimension] == Role::Whole ? " · must be whole" : " · reduced";
    }
    return text;
}

void TensorPicture::paintPiece(QPainter& painter, const Piece& piece) const
{
    const QRectF rect = rectOf(piece.block, piece.block);
    const QColor panel = m_theme.colour(Token::Panel);
    painter.fillRect(rect, stripesOf(m_theme, piece.holders, rect));
    const Block first{piece.block.begin, Shape(m_scene.shape.size(), 1)};
    const QSizeF element = rectOf(first, piece.block).size();
    painter.setPen(QPen(translucent(panel, 0.3F), 1));
    for (int at = 1; element.width() >= kSmallestElement && at < qRound(rect.width() / element.width()); ++at) {
        painter.drawLine(QLineF(rect.topLeft(), rect.bottomLeft()).translated(at * element.width(), 0));
    }
    for (int at = 1; element.height() >= kSmallestElement && at < qRound(rect.height() / element.height()); ++at) {
        painter.drawLine(QLineF(rect.topLeft(), rect.topRight()).translated(0, at * element.height()));
    }
    painter.setPen(QPen(panel, 3));
    painter.drawRect(rect);

    for (const QString& text : holdersTexts(piece)) {
        QRectF label(0, 0, painter.fontMetrics().horizontalAdvance(text) + 8, kLineHeight - 1);
        label.moveCenter(rect.center());
        if (rect.contains(label)) {
            painter.fillRect(label, translucent(panel, 0.85F));
            painter.setPen(m_theme.colour(Token::Text));
            painter.drawText(label, Qt::AlignCenter, text);
            break;
        }
    }
    if (m_scene.wrongElement && contains(piece.block, *m_scene.wrongElement)) {
        const QPointF centre = rectOf({*m_scene.wrongElement, first.shape}, piece.block).center();
        QRectF mark(0, 0, 16, 16);
        mark.moveCenter(centre);
        painter.fillRect(mark, panel);
        m_theme.icon(Severity::Error).paint(&painter, mark.toRect().adjusted(1, 1, -1, -1));
    }
}

void TensorPicture::paintDimensions(QPainter& painter) const
{
    const Shape& shape = m_scene.shape;
    const QRectF whole = frame();
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        const bool isFaulty = std::ranges::count(m_scene.faultyDimensions, dimension) > 0;
        const bool isAcross = runsAcross(dimension, shape);
        const bool isOuter = dimension + 2 < shape.size();
        const QColor colour = m_theme.colour(isFaulty ? Token::Error : Token::Muted);
        const QRect line(static_cast<int>(kRim), height() - (kLineHeight * static_cast<int>(shape.size() - dimension)),
                         width(), kLineHeight);
        painter.setPen(colour);
        painter.drawText(line, Qt::AlignVCenter, QString(isOuter ? "⇒⇓" : "→↓").mid(isAcross ? 0 : 1, 1));
        painter.drawText(line.adjusted(18, 0, 0, 0), Qt::AlignVCenter,
                         dimensionText(dimension) + (isFaulty ? "  ✗" : ""));
        if (isFaulty) {
            painter.fillRect(isAcross ? QRectF(whole.left(), whole.top() - kRim, whole.width(), 3)
                                      : QRectF(whole.left() - kRim, whole.top(), 3, whole.height()),
                             colour);
        }
    }
}

} // namespace assay::plan

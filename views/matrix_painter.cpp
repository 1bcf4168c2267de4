#include "views/matrix_painter.h"

#include "models/qt_text.h"
#include "views/controls.h"

#include <QPainter>

namespace assay {

namespace {

constexpr int kGap = 8;
constexpr int kLineHeight = 24;
constexpr int kSmallestHeatCell = 3;
constexpr int kNarrowestCell = 32;
constexpr int kWidestCell = 220;
constexpr int kWidestRowLabel = 340;
/// Below this size, cells have no room for a gap between them.
constexpr int kSmallestSpacedCell = 8;
/// The signs of so many cells decide the width of all.
constexpr std::size_t kMeasuredCells = 2000;

int widthOf(const QString& text)
{
    return QFontMetrics(Theme::captionFont()).horizontalAdvance(text);
}

int widestOf(const std::vector<std::string>& labels)
{
    const QFontMetrics metrics(Theme::captionFont());
    int widest = 0;
    for (std::size_t at = 0; at < labels.size(); ++at) {
        // Of very many labels, those at either end speak for all.
        if (at < kMeasuredCells || labels.size() - at <= kMeasuredCells) {
            widest = std::max(widest, metrics.horizontalAdvance(toShown(labels[at], 200)));
        }
    }
    return widest;
}

int widestSign(const Matrix& matrix)
{
    std::vector<std::string> signs(std::min(kMeasuredCells, matrix.rows.size() * matrix.columns.size()));
    for (std::size_t at = 0; at < signs.size(); ++at) {
        signs[at] = matrix.cell({at / matrix.columns.size(), at % matrix.columns.size()}).sign;
    }
    return widestOf(signs);
}

int legendHeight(const Matrix& matrix)
{
    return matrix.legend.empty() && !matrix.heat && matrix.columnAxis.empty() ? 0 : kLineHeight + 4;
}

/// The places [first, end) along one direction that show between `start` and `limit`.
std::pair<std::size_t, std::size_t> visibleRange(int start, int limit, int scroll, int step, std::size_t count)
{
    const int end = (std::max(0, limit - start) + scroll + step - 1) / step;
    return {static_cast<std::size_t>(scroll / step), std::min(count, static_cast<std::size_t>(end))};
}

/// Labels every 1st, 2nd, 5th, 10th, ... place, whichever first gives a label its `needed` pixels.
std::size_t labelStride(int needed, int step)
{
    for (int decade = 1;; decade *= 10) {
        for (const int stride : {decade, 2 * decade, 5 * decade}) {
            if (stride * step >= needed) {
                return static_cast<std::size_t>(stride);
            }
        }
    }
}

class MatrixPainter {
public:
    MatrixPainter(QPainter& painter, const Matrix& matrix, const MatrixGeometry& geometry, QSize room,
                  const Colours& colours)
        : m_painter(painter)
        , m_matrix(matrix)
        , m_geometry(geometry)
        , m_room(room)
        , m_colours(colours)
        , m_rows(visibleRange(geometry.origin.y(), room.height(), geometry.scroll.y(), geometry.cell.height(),
                              matrix.rows.size()))
        , m_columns(visibleRange(geometry.origin.x(), room.width(), geometry.scroll.x(), geometry.cell.width(),
                                 matrix.columns.size()))
        , m_cold(colours.colour(Token::Raised))
        , m_hot(colours.colour(matrix.heat ? matrix.heat->colour : Series::Stall))
    {
    }

    void paintCells(std::optional<MatrixIndex> current)
    {
        m_painter.setClipRect(QRect(m_geometry.origin - QPoint(1, 1), QPoint(m_room.width(), m_room.height())));
        const QMargins gap(0, 0, m_geometry.cell.width() >= kSmallestSpacedCell ? 1 : 0,
                           m_geometry.cell.height() >= kSmallestSpacedCell ? 1 : 0);
        for (std::size_t row = m_rows.first; row < m_rows.second; ++row) {
            for (std::size_t column = m_columns.first; column < m_columns.second; ++column) {
                paintCell(m_geometry.rectOf({row, column}) - gap, m_matrix.cell({row, column}));
            }
        }
        if (current) {
            m_painter.setPen(QPen(m_colours.colour(Token::Text), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
            m_painter.drawRect(m_geometry.rectOf(*current) - gap);
        }
        m_painter.setClipping(false);
    }

    void paintRowLabels(std::optional<MatrixIndex> current)
    {
        const int width = m_geometry.origin.x() - (2 * kGap);
        paintText({kGap, m_geometry.origin.y() - kLineHeight, width, kLineHeight}, m_matrix.rowAxis, Token::Muted);
        m_painter.setClipRect(QRect(0, m_geometry.origin.y() - 6, m_geometry.origin.x(), m_room.height()));
        const std::size_t stride = labelStride(m_painter.fontMetrics().height(), m_geometry.cell.height());
        for (std::size_t row = m_rows.first; row < m_rows.second; ++row) {
            if (row % stride == 0) {
                const int top = m_geometry.rectOf({row, 0}).center().y() - (kLineHeight / 2);
                paintText({kGap, top, width, kLineHeight}, m_matrix.rows[row],
                          current && current->row == row ? Token::Accent : Token::Text);
            }
        }
        m_painter.setClipping(false);
    }

    void paintColumnLabels(std::optional<MatrixIndex> current)
    {
        const int step = m_geometry.cell.width();
        const std::size_t stride =
            m_matrix.heat ? labelStride(std::min(widestOf(m_matrix.columns), kWidestCell) + kGap, step) : 1;
        const int top = m_geometry.origin.y() - kLineHeight;
        m_painter.setClipRect(QRect(m_geometry.origin.x(), top, m_room.width(), kLineHeight));
        for (std::size_t column = m_columns.first; column < m_columns.second; ++column) {
            if (column % stride == 0) {
                paintText({m_geometry.rectOf({0, column}).left(), top, step * static_cast<int>(stride), kLineHeight},
                          m_matrix.columns[column], current && current->column == column ? Token::Accent : Token::Muted,
                          stride == 1 ? Qt::AlignHCenter : Qt::AlignLeft);
            }
        }
        m_painter.setClipping(false);
    }

    void paintLegend()
    {
        int left = kGap;
        const auto take = [&left](int width, int gap) {
            return QRect(std::exchange(left, left + width + gap), 6, width, kLineHeight - 6);
        };
        const auto say = [&](const std::string& text, int gap) {
            paintText(take(widthOf(toShown(text)) + 2, gap), text, Token::Muted);
        };
        if (!m_matrix.columnAxis.empty()) {
            say("Columns: " + m_matrix.columnAxis, 3 * kGap);
        }
        if (const std::optional<HeatScale>& heat = m_matrix.heat) {
            say(heat->leastLabel, kGap);
            const QRect bar = take(96, kGap).adjusted(0, 4, 0, -4);
            QLinearGradient gradient(bar.topLeft(), bar.topRight());
            gradient.setStops({{0, m_cold}, {1, m_hot}});
            m_painter.fillRect(bar, gradient);
            say(heat->mostLabel, 3 * kGap);
        }
        for (const MatrixKey& key : m_matrix.legend) {
            paintCell(take(std::max(22, widthOf(toShown(key.sign)) + kGap), 6), {key.state, key.sign});
            say(key.meaning, 2 * kGap);
        }
    }

private:
    void paintText(const QRect& rect, std::string_view text, Token token, Qt::Alignment alignment = Qt::AlignLeft)
    {
        m_painter.setPen(m_colours.colour(token));
        m_painter.drawText(rect, static_cast<int>(alignment | Qt::AlignVCenter),
                           m_painter.fontMetrics().elidedText(toShown(text), Qt::ElideMiddle, rect.width()));
    }

    [[nodiscard]] QColor fillOf(const MatrixCell& cell) const
    {
        const auto tinted = [this](Token token) {
            return blend(m_colours.colour(Token::Canvas), m_colours.colour(token), 0.3F);
        };
        switch (cell.state) {
        case CellState::Heat:
            return blend(m_cold, m_hot, m_matrix.heat ? static_cast<float>(shareOf(*m_matrix.heat, cell.value)) : 0);
        case CellState::Good:
            return tinted(Token::Ok);
        case CellState::Caution:
            return tinted(Token::Warning);
        case CellState::Bad:
            return tinted(Token::Error);
        case CellState::Neutral:
            return m_cold;
        default:
            return m_colours.colour(Token::Canvas);
        }
    }

    void paintCell(const QRect& rect, const MatrixCell& cell)
    {
        const QColor fill = fillOf(cell);
        if (cell.state == CellState::Unknown) {
            m_painter.fillRect(rect, QBrush(translucent(m_colours.colour(Token::Muted), 0.4F), Qt::BDiagPattern));
        } else if (cell.state != CellState::Empty) {
            m_painter.fillRect(rect, fill);
        }
        if (cell.sign.empty() || rect.height() < 12 || rect.width() < 10) {
            return;
        }
        const QString sign = toShown(cell.sign);
        const QString shown = m_painter.fontMetrics().elidedText(sign, Qt::ElideRight, rect.width() - 2);
        // Part of a number would mislead.
        if (cell.state != CellState::Heat || shown == sign) {
            m_painter.setPen(cell.state == CellState::Heat ? textOn(fill) : m_colours.colour(Token::Text));
            m_painter.drawText(rect, Qt::AlignCenter, shown);
        }
    }

    QPainter& m_painter;
    const Matrix& m_matrix;
    const MatrixGeometry& m_geometry;
    QSize m_room;
    const Colours& m_colours;
    std::pair<std::size_t, std::size_t> m_rows;
    std::pair<std::size_t, std::size_t> m_columns;
    QColor m_cold;
    QColor m_hot;
};

} // namespace

QRect MatrixGeometry::rectOf(MatrixIndex index) const
{
    const QPoint offset(static_cast<int>(index.column) * cell.width(), static_cast<int>(index.row) * cell.height());
    return {origin - scroll + offset, cell};
}

std::optional<MatrixIndex> MatrixGeometry::indexAt(QPoint point) const
{
    const QPoint within = point - origin + scroll;
    if (point.x() < origin.x() || point.y() < origin.y() || !QRect({}, content).contains(within)) {
        return std::nullopt;
    }
    return MatrixIndex{static_cast<std::size_t>(within.y() / cell.height()),
                       static_cast<std::size_t>(within.x() / cell.width())};
}

MatrixGeometry layOutMatrix(const Matrix& matrix, QSize room)
{
    const int labels = std::max(widestOf(matrix.rows), widthOf(toShown(matrix.rowAxis))) + 2;
    const QPoint origin(std::min(labels, kWidestRowLabel) + (2 * kGap), legendHeight(matrix) + kLineHeight);
    const auto rows = static_cast<int>(matrix.rows.size());
    const auto columns = static_cast<int>(matrix.columns.size());
    const QSize fitting((room.width() - origin.x() - kGap) / std::max(1, columns),
                        (room.height() - origin.y() - kGap) / std::max(1, rows));
    const int wanted =
        std::clamp(std::max(widestOf(matrix.columns), widestSign(matrix)) + (2 * kGap), kNarrowestCell, kWidestCell);
    const QSize cell = matrix.heat ? QSize(std::clamp(fitting.width(), kSmallestHeatCell, 2 * wanted),
                                           std::clamp(fitting.height(), kSmallestHeatCell, kRowHeight))
                                   : QSize(std::clamp(fitting.width(), wanted - kGap, wanted + (4 * kGap)), kRowHeight);
    return {origin, cell, {columns * cell.width(), rows * cell.height()}, {}};
}

void paintMatrix(QPainter& painter, const Matrix& matrix, const MatrixGeometry& geometry, QSize room,
                 const Colours& colours, std::optional<MatrixIndex> current)
{
    painter.fillRect(QRect({}, room), colours.colour(Token::Canvas));
    painter.setFont(Theme::captionFont());
    MatrixPainter parts(painter, matrix, geometry, room, colours);
    parts.paintLegend();
    parts.paintRowLabels(current);
    parts.paintColumnLabels(current);
    parts.paintCells(current);
}

} // namespace assay

#include "ui/llk/word_bits_view.h"

#include "models/qt_text.h"

#include <QPainter>

#include <fmt/format.h>

namespace assay::llk {

namespace {

constexpr int kBits = 32;
constexpr int kLaneHeight = 18;
constexpr int kMargin = 12;
constexpr int kLabelWidth = 74;

} // namespace

WordBitsView::WordBitsView(const Theme& theme)
    : m_theme(theme)
{
    setAccessibleName("Bits by thread");
    connect(&theme, &Theme::changed, this, qOverload<>(&QWidget::update));
}

void WordBitsView::setWriters(std::span<const Writer> writers)
{
    m_bits = bitsOf(writers);
    QStringList lines;
    for (const Thread thread : every<Thread>()) {
        if (const WordBits::Lane& lane = m_bits.lanes[thread]; lane.writes > 0) {
            lines << toQt(fmt::format("{}: {}; atomic {:#010x}, otherwise {:#010x}{}", wordOf(thread),
                                      countOf(lane.writes, "write"), lane.atomic, lane.other,
                                      lane.isInexact ? "; a mask is not known exactly" : ""));
        }
    }
    setFixedHeight(((static_cast<int>(lines.size()) + 3) * kLaneHeight) + kMargin);
    setAccessibleDescription(lines.join('\n'));
    setToolTip(toToolTip(accessibleDescription()));
    setVisible(!writers.empty());
    update();
}

std::vector<Export> WordBitsView::exports()
{
    return pictureExports(accessibleName(), size(), [this](QPainter& painter) {
        painter.fillRect(rect(), m_theme.colour(Token::Canvas));
        paint(painter);
    });
}

void WordBitsView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paint(painter);
}

void WordBitsView::paint(QPainter& painter) const
{
    painter.setFont(Theme::captionFont());
    const double step = static_cast<double>(width() - kLabelWidth - (2 * kMargin)) / kBits;
    double top = 4;
    const auto cell = [&](int bit) {
        return QRectF(kMargin + kLabelWidth + ((kBits - 1 - bit) * step), top + 2, step - 1, kLaneHeight - 4);
    };
    const auto lane = [&](const QString& label, const QColor& colour, std::uint32_t solid, std::uint32_t hatched) {
        top += kLaneHeight;
        painter.setPen(m_theme.colour(Token::Text));
        painter.drawText(QRectF(kMargin, top, kLabelWidth, kLaneHeight), Qt::AlignVCenter, label);
        for (int bit = 0; bit < kBits; ++bit) {
            painter.fillRect(cell(bit), (solid >> bit & 1U) != 0 ? colour : m_theme.colour(Token::Raised));
            if ((hatched >> bit & 1U) != 0) {
                painter.fillRect(cell(bit), QBrush((solid >> bit & 1U) != 0 ? m_theme.colour(Token::Canvas) : colour,
                                                   Qt::Dense5Pattern));
            }
        }
    };
    painter.setPen(m_theme.colour(Token::Muted));
    for (const int bit : {31, 24, 16, 8, 0}) {
        painter.drawText(cell(bit).adjusted(-10, 0, 10, 0), Qt::AlignCenter, QString::number(bit));
    }
    static constexpr Per<Thread, Series> kColours{
        {Series::Memory, Series::Compute, Series::Communication, Series::Host}};
    for (const Thread thread : every<Thread>()) {
        if (const WordBits::Lane& own = m_bits.lanes[thread]; own.writes > 0) {
            lane(toQt(wordOf(thread)) + (own.isInexact ? " ?" : ""), m_theme.colour(kColours[thread]), own.atomic,
                 own.other);
        }
    }
    lane("Contested", m_theme.colour(Token::Error), m_bits.contested, 0);
    painter.setPen(m_theme.colour(Token::Muted));
    painter.drawText(QRectF(kMargin, top + kLaneHeight + 2, width(), kLaneHeight), Qt::AlignVCenter,
                     "Solid: atomic. Dotted: not atomic. ?: a mask is inexact.");
}

} // namespace assay::llk

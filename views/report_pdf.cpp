#include "views/report_pdf.h"

#include "models/qt_text.h"
#include "views/report_drawing.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextCursor>

namespace assay {

namespace {

const Colours kLight{false};

/// Above and below the text of a page, in pixels at 96 to the inch.
constexpr int kHeaderHeight = 30;
constexpr int kFooterHeight = 30;
constexpr int kPixelsPerInch = 96;

void paintMargins(QPainter& painter, const QRectF& paper, const PrintedPages& pages, const QString& number)
{
    QFont font = Theme::captionFont();
    font.setPointSizeF(7.5);
    painter.setFont(font);
    painter.setPen(kLight.colour(Token::Muted));
    painter.drawText(paper, Qt::AlignBottom | Qt::AlignRight, number);
    painter.drawText(
        paper, Qt::AlignBottom | Qt::AlignLeft,
        painter.fontMetrics().elidedText(toShown(pages.title), Qt::ElideRight, qRound(paper.width() * 0.8)));
    if (!pages.banner.empty()) {
        const QRectF banner(0, 0, paper.width(), kHeaderHeight - 10);
        painter.fillRect(banner, kLight.colour(Token::Error));
        font.setBold(true);
        painter.setFont(font);
        painter.setPen(kLight.colour(Token::Canvas));
        painter.drawText(banner, Qt::AlignCenter, toShown(pages.banner));
    }
}

int pageOf(const QTextBlock& block)
{
    const QTextDocument& document = *block.document();
    const double top = document.documentLayout()->blockBoundingRect(block).top();
    const QTextLine first = block.layout()->lineAt(0);
    return static_cast<int>((top + (first.isValid() ? first.y() : 0) + 1) / document.pageSize().height()) + 1;
}

/// A heading, or a line that ends in a colon, narrow or as Chinese writes it.
bool leadsIn(const QTextBlock& block)
{
    return block.blockFormat().headingLevel() > 0 || block.text().endsWith(':') || block.text().endsWith(u'：');
}

void keepHeadingsWithTheirText(QTextDocument& document)
{
    for (QTextBlock block = document.begin(); block.next().isValid(); block = block.next()) {
        QTextBlock text = block;
        while (text.next().isValid() && leadsIn(text)) {
            text = text.next();
        }
        if (text != block && pageOf(block) != pageOf(text)) {
            QTextBlockFormat format;
            format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
            QTextCursor(block).mergeBlockFormat(format);
        }
    }
}

/// Qt's PDF has no links within a document, so each becomes the number of its page.
void layOut(QTextDocument& document)
{
    std::map<QString, QTextCursor> anchors;
    std::vector<std::pair<QString, QTextCursor>> links;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        for (QTextBlock::iterator part = block.begin(); !part.atEnd(); ++part) {
            const QTextFragment fragment = part.fragment();
            QTextCursor cursor(&document);
            cursor.setPosition(fragment.position());
            cursor.setPosition(fragment.position() + fragment.length(), QTextCursor::KeepAnchor);
            for (const QString& name : fragment.charFormat().anchorNames()) {
                anchors.emplace('#' + name, cursor);
            }
            if (const QString target = fragment.charFormat().anchorHref(); target.startsWith('#')) {
                links.emplace_back(target, cursor);
            }
        }
    }
    QTextCharFormat muted;
    muted.setForeground(kLight.colour(Token::Muted));
    for (auto& [target, cursor] : links) {
        cursor.setCharFormat(muted);
    }
    keepHeadingsWithTheirText(document);
    for (auto& [target, cursor] : links) {
        if (const auto anchor = anchors.find(target); anchor != anchors.end()) {
            cursor.clearSelection();
            cursor.insertText(QString(" (page %1)").arg(pageOf(anchor->second.block())));
        }
    }
}

} // namespace

std::string toPdf(const PrintedPages& pages)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(toShown(pages.title));
    writer.setCreator("Assay");
    writer.setResolution(kPixelsPerInch);
    writer.setPageLayout(
        QPageLayout(QPageSize(QPageSize::A4), QPageLayout::Portrait, {18, 10, 18, 10}, QPageLayout::Millimeter));
    const QRectF paper(0, 0, writer.width(), writer.height());
    const QSizeF body(paper.width(), paper.height() - kHeaderHeight - kFooterHeight);

    QFont font = Theme::captionFont();
    font.setHintingPreference(QFont::PreferNoHinting);
    QTextDocument document;
    document.documentLayout()->setPaintDevice(&writer);
    document.setUseDesignMetrics(true);
    document.setDefaultFont(font);
    document.setDefaultStyleSheet(richTextStyle(kLight));
    document.setDocumentMargin(0);
    document.setHtml(toQt(pages.html).replace("<img ", QString("<img width=\"%1\" ").arg(body.width() - 2)));
    document.setPageSize(body);
    layOut(document);

    QPainter painter(&writer);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette.setColor(QPalette::Text, kLight.colour(Token::Text));
    for (int page = 0; page < document.pageCount() && (page == 0 || writer.newPage()); ++page) {
        paintMargins(painter, paper, pages, QString("%1 of %2").arg(page + 1).arg(document.pageCount()));
        context.clip = QRectF({0, page * body.height()}, body);
        painter.save();
        painter.translate(0, kHeaderHeight - context.clip.top());
        painter.setClipRect(context.clip);
        document.documentLayout()->draw(&painter, context);
        painter.restore();
    }
    painter.end();
    return buffer.data().toStdString();
}

} // namespace assay

#include "views/details_view.h"

#include "models/qt_text.h"

#include <QApplication>
#include <QClipboard>

namespace assay {

namespace {

/// Laying out rich text is slow, so the pane shows this much. Copying gives everything.
constexpr std::size_t kMostRows = 200;
constexpr std::size_t kMostValueBytes = 600;
constexpr std::size_t kGlimpseBytes = 88;
constexpr auto kCopyLink = "copy";

QString escaped(std::string_view text)
{
    return toShown(text, kMostValueBytes).toHtmlEscaped();
}

/// A long label or value gets the whole width.
QString rowPattern(const Detail& detail)
{
    constexpr std::size_t kLongLabel = 18;
    constexpr std::size_t kLongValue = 48;
    if (detail.label.empty()) {
        return "<tr><td colspan='2'>%1%2</td></tr>";
    }
    if (detail.value.size() > kLongValue) {
        return "<tr><td colspan='2'><span class='label'>%1</span><br>%2</td></tr>";
    }
    if (detail.label.size() > kLongLabel && !contains(detail.label, " ")) {
        return "<tr><td colspan='2' class='label'>%1</td></tr><tr><td width='46%'></td><td width='54%'>%2</td></tr>";
    }
    return "<tr><td class='label' width='46%'>%1</td><td width='54%'>%2</td></tr>";
}

QString sectionHtml(const DetailSection& section)
{
    QString html = QString("<p class='section'>%1</p><table width='100%' cellspacing='0'>").arg(escaped(section.title));
    for (const Detail& detail : std::span(section.details).first(std::min(section.details.size(), kMostRows))) {
        const bool isGlimpse = section.isBrief || detail.link != SliceId::None;
        QString value = toShown(detail.value, isGlimpse ? kGlimpseBytes : kMostValueBytes).toHtmlEscaped();
        if (detail.link != SliceId::None) {
            value = QString("<a href='%1'>%2</a>").arg(QString::number(indexOf(detail.link)), value);
        }
        if (section.isCode) {
            value = "<span class='code'>" + value.replace("\\n  ", "<br>&nbsp;&nbsp;") + "</span>";
        }
        html += rowPattern(detail).arg(escaped(detail.label), value);
    }
    html += "</table>";
    if (section.details.size() > kMostRows) {
        html += QString("<p class='label'>%1 more. Copy all to see them.</p>").arg(section.details.size() - kMostRows);
    }
    return html;
}

std::string plainText(const Details& details)
{
    std::string text = details.title + '\n' + details.subtitle + '\n';
    for (const std::string& warning : details.warnings) {
        text += warning + '\n';
    }
    for (const DetailSection& section : details.sections) {
        text += section.details.empty() ? "" : '\n' + section.title + '\n';
        for (const Detail& detail : section.details) {
            text += detail.label + '\t' + detail.value + '\n';
        }
    }
    return text;
}

} // namespace

DetailsView::DetailsView(const Theme& theme)
    : m_theme(theme)
{
    setAccessibleName("Details");
    setOpenLinks(false);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(12);
    connect(this, &QTextBrowser::anchorClicked, this, &DetailsView::follow);
    connect(&theme, &Theme::changed, this, &DetailsView::render);
}

void DetailsView::setDetails(Details details)
{
    m_details = std::move(details);
    render();
}

void DetailsView::render()
{
    const auto colour = [this](Token token) { return m_theme.colour(token).name(); };
    document()->setDefaultStyleSheet(
        QString("p { margin: 0 0 4px 0; } td { padding: 2px 8px 2px 0; font-size: 9pt; }"
                "a { color: %1; text-decoration: none; } .label { color: %2; font-size: 9pt; }"
                ".warning { color: %3; font-size: 9pt; } .title { font-weight: 600; }"
                ".section { font-weight: 600; font-size: 9pt; margin-top: 16px; }"
                ".code { font-family: '%4'; font-size: 8pt; }")
            .arg(colour(Token::Accent), colour(Token::Muted), colour(Token::Warning), Theme::monoFont().family()));
    QString html = QString("<p class='title'>%1</p><p class='label'>%2%3<a href='%4'>%5</a></p>")
                       .arg(toShown(m_details.title, kMostValueBytes / 2).toHtmlEscaped(), escaped(m_details.subtitle),
                            m_details.subtitle.empty() || m_details.sections.empty() ? "" : " · ", kCopyLink,
                            m_details.sections.empty() ? "" : "Copy all");
    for (const std::string& warning : m_details.warnings) {
        html += QString("<p class='warning'>⚠ %1</p>").arg(escaped(warning));
    }
    for (const DetailSection& section : m_details.sections) {
        html += section.details.empty() ? QString() : sectionHtml(section);
    }
    setHtml(html);
}

void DetailsView::follow(const QUrl& link)
{
    if (link.toString() == kCopyLink) {
        QApplication::clipboard()->setText(toQt(plainText(m_details)));
    } else {
        Q_EMIT linkFollowed(idAt<SliceId>(link.toString().toUInt()));
    }
}

} // namespace assay

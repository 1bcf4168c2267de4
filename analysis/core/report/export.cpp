#include "analysis/core/report/export.h"

#include "analysis/core/io/files.h"
#include "analysis/core/markdown_text.h"
#include "analysis/core/report/markdown_table.h"
#include "analysis/core/report/safe_markdown.h"
#include "analysis/core/text.h"
#include "analysis/core/workbook.h"

#include <QByteArray>
#include <QDate>

#include <fmt/format.h>

#include <array>

namespace assay {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kListedProblems = 30;
/// Nobody reads more of one table on paper, and Qt's time to lay it out grows faster than its rows.
constexpr std::size_t kPrintedRows = 100;
constexpr auto kPage = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "generated/report_page.inc"
});

std::string bannerOf(const Report& report)
{
    const std::size_t errors = report.count(Severity::Error);
    return errors > 0 ? fmt::format("DRAFT: {} outstanding", countOf(errors, "error")) : "DRAFT";
}

std::string figureText(const Figure& figure, std::string_view picture)
{
    const std::string title = escaped(figure.title);
    if (!picture.empty()) {
        return fmt::format("### {0}\n\n![{0}](data:image/png;base64,{1})\n\n", title,
                           QByteArray(picture.data(), std::ssize(picture)).toBase64().toStdString());
    }
    return fmt::format("### {}\n\n{}\n\n", title, markdownTable(tableOf(figure)));
}

std::string problemsText(const Report& report)
{
    std::vector<Diagnostic> problems = report.problems;
    std::erase_if(problems, [](const Diagnostic& problem) { return problem.severity == Severity::Note; });
    std::ranges::stable_sort(problems, std::greater(), &Diagnostic::severity);
    std::string text = problems.empty() ? "" : "### Outstanding\n\n";
    for (Diagnostic& problem : std::span(problems).first(std::min(problems.size(), kListedProblems))) {
        problem.file = fs::path(problem.file).filename().string();
        text += fmt::format("- {}\n", escaped(describe(problem)));
    }
    return problems.size() > kListedProblems
               ? fmt::format("{}- And {} more.\n", text, problems.size() - kListedProblems)
               : text;
}

std::string recordText(const Report& report)
{
    std::string text = fmt::format(
        "## Evidence and checks\n\nAssay {} exported this report on {}, with {} and {}. `assay-cli check` on this file "
        "tells whether it and its evidence are unchanged. These checks ran:\n\n",
        ASSAY_VERSION, QDate::currentDate().toString(Qt::ISODate).toStdString(),
        countOf(report.count(Severity::Error), "error"), countOf(report.count(Severity::Warning), "warning"));
    for (const std::string& check : report.checks) {
        text += fmt::format("- {}\n", escaped(check));
    }
    std::vector<TextRow> rows{{"Input", "SHA-256"}};
    for (const Artifact& capture : report.captures) {
        rows.push_back({"**" + escaped(capture.path.filename().string()) + "**", codeSpan(capture.sha256)});
    }
    for (const Artifact& file : report.files) {
        const bool isOutside = file.path.is_absolute() || file.path.string().starts_with("..");
        rows.push_back({escaped((isOutside ? file.path.filename() : file.path).string()), codeSpan(file.sha256)});
    }
    return fmt::format("{}\n{}\n\n{}", text, rows.size() > 1 ? tableText(rows) : "", problemsText(report));
}

/// Each part is closed on its own, so that a fence or a comment which an author left open cannot swallow the record.
SafeMarkdown textOf(const Report& report, const ExportOptions& options, bool withFigures)
{
    std::string text = SafeMarkdown(report.summary).toMarkdown() + '\n';
    for (std::size_t at = 0; withFigures && at < report.figures.size(); ++at) {
        text += figureText(report.figures[at], at < options.pictures.size() ? options.pictures[at] : "");
    }
    return SafeMarkdown(text + SafeMarkdown(report.details).toMarkdown() + '\n' + recordText(report));
}

std::string pageOf(const PrintedPages& pages, const std::vector<Passage>& headings)
{
    std::string contents;
    for (const Passage& heading : headings) {
        if (heading.level == 2) {
            contents += fmt::format("<a href=\"#{}\">{}</a>\n", anchorOf(heading), escapedHtml(heading.text));
        }
    }
    return fmt::format(fmt::runtime(kPage[0].second), fmt::arg("title", escapedHtml(pages.title)),
                       fmt::arg("style", kPage[1].second), fmt::arg("banner", pages.banner),
                       fmt::arg("contents", contents), fmt::arg("body", pages.html));
}

Result<std::string> workbookOf(const Report& report, const SafeMarkdown& text, const std::string& banner)
{
    TableBuilder passages(text.passages());
    passages.add({.name = "Heading", .isTitle = true},
                 [](const Passage& passage) { return passage.level > 0 ? Cell(passage.text) : Cell(); });
    passages.add({.name = "Text", .isProse = true},
                 [](const Passage& passage) { return passage.level > 0 ? Cell() : Cell(passage.text); });
    std::vector<Sheet> sheets = report.sheets;
    for (const Figure& figure : report.figures) {
        sheets.push_back({figure.title, tableOf(figure)});
    }
    sheets.push_back({"Report", passages.finish()});
    for (Sheet& sheet : sheets) {
        sheet.name.insert(0, banner.empty() ? "" : "DRAFT ");
        sheet.pageHeader = banner;
    }
    return toWorkbook(sheets);
}

Result<std::string> contentOf(const Report& report, ReportFormat format, const ExportOptions& options)
{
    const std::string banner = options.isDraft ? bannerOf(report) : "";
    const SafeMarkdown text = textOf(report, options, format != ReportFormat::Workbook);
    if (format == ReportFormat::Workbook) {
        return workbookOf(report, text, banner);
    }
    if (format == ReportFormat::Markdown) {
        return (banner.empty() ? "" : fmt::format("> **{}**\n\n", banner)) + text.toMarkdown();
    }
    const PrintedPages pages{
        report.title, text.toHtml(format == ReportFormat::Pdf ? Excerpt{.mostRows = kPrintedRows} : Excerpt()), banner};
    return format == ReportFormat::Pdf ? options.toPdf(pages) : pageOf(pages, text.headings());
}

} // namespace

std::optional<Diagnostic> objectionTo(const Report& report)
{
    const std::size_t errors = report.count(Severity::Error);
    if (errors == 0) {
        return std::nullopt;
    }
    return Diagnostic{
        "export_refused", Severity::Error,
        fmt::format("The report has {}, so it can only be exported as a draft.", countOf(errors, "error")),
        report.root.string()};
}

Result<> exportReport(const Report& report, const fs::path& file, const ExportOptions& options)
{
    const std::optional<ReportFormat> format = reportFormatOf(file);
    if (!format || (format == ReportFormat::Pdf && !options.toPdf)) {
        return failure("usage", file,
                       format ? "A PDF needs the window's program: use assay --export."
                              : "The name must end in .html, .pdf, .md or .xlsx.");
    }
    if (const std::optional<Diagnostic> objection = objectionTo(report); objection && !options.isDraft) {
        return Failure(*objection);
    }
    Seal seal{ASSAY_VERSION, options.isDraft,
              normalPath(report.root).lexically_relative(normalPath(file).parent_path()), report.captures,
              report.checks};
    seal.artifacts.insert(seal.artifacts.end(), report.files.begin(), report.files.end());
    std::vector<fs::path> evidence;
    std::ranges::transform(seal.artifacts, std::back_inserter(evidence),
                           [&](const Artifact& artifact) { return report.root / artifact.path; });
    return contentOf(report, *format, options)
        .and_then([&](std::string content) { return sealed(std::move(content), *format, seal); })
        .and_then([&](std::string_view content) { return saveExport(file, content, evidence); });
}

} // namespace assay

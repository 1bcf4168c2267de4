#include "analysis/core/report/export.h"

#include "analysis/core/io/files.h"
#include "analysis/core/report/picture_pipe.h"
#include "analysis/core/text.h"
#include "analysis/findings/publish/report.h"
#include "analysis/kinds.h"
#include "app/cli/documents.h"
#include "app/cli/trace/session.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

namespace {

struct ExportArguments : DocumentArguments {
    std::string output;
    bool isDraft = false;
};

Result<Report> draftedReport(const std::string& trace, Session& session, const Progress& progress)
{
    const TraceArguments arguments{.path = {trace}, .operators = {.callStacks = true}};
    return catalogFor(arguments)
        .and_then(
            [&](const auto& catalog) { return session.prepare(arguments, catalog, trace::SheetKind::Needs::Frames); })
        .and_then([&](const trace::SheetSource& source) { return findings::reportOf(source, progress); });
}

Result<Report> reportOf(const ExportArguments& arguments, const DocumentKind* kind, Session& session, Output& output)
{
    if (kind != nullptr) {
        return kind->report
                   ? kind->report(arguments.request(output))
                   : failure("no_report", arguments.path, fmt::format("There is no report of {}.", kind->name));
    }
    return isWorkspace(arguments.path) ? findings::reportOf(arguments.path, output.progress())
                                       : draftedReport(arguments.path, session, output.progress());
}

ExitStatus runExport(const ExportArguments& arguments, const CommonOptions& common, Output& output)
{
    const std::optional<ReportFormat> format = reportFormatOf(arguments.output);
    if (!format || format == ReportFormat::Pdf) {
        return output.refuseUsage("The output must end in .html, .md or .xlsx. For PDF, use assay --export.");
    }
    const DocumentKind* kind = kindOf(arguments.path);
    if (std::string misfit = arguments.misfit(kind); !misfit.empty()) {
        return output.refuseUsage(std::move(misfit));
    }
    Session session(common, output);
    Result<Report> report = reportOf(arguments, kind, session, output);
    if (!report) {
        return output.reject(report.error());
    }
    if (std::optional<Diagnostic> objection = objectionTo(*report); objection && !arguments.isDraft) {
        objection->hint = "Add --draft for that.";
        report->problems.push_back(*objection);
        return output.finish(report->problems, Json::object(), "");
    }
    ExportOptions options{arguments.isDraft};
    if (format != ReportFormat::Workbook && !report->figures.empty()) {
        options.pictures = drawElsewhere(report->figures)
                               .or_else([&](const Diagnostic& note) { session.add({&note, 1}); })
                               .value_or(options.pictures);
    }
    if (const Result<> saved = exportReport(*report, arguments.output, options); !saved) {
        return output.reject(saved.error());
    }
    // The user has accepted the errors of a draft.
    for (Diagnostic& problem : report->problems) {
        problem.severity = std::min(problem.severity, Severity::Warning);
    }
    session.add(report->problems);
    return session.finish(
        {{"file", arguments.output}, {"draft", arguments.isDraft}},
        fmt::format("Wrote {}{}\n", printable(arguments.output), arguments.isDraft ? ", as a draft" : ""));
}

} // namespace

Command exportCommand()
{
    const auto arguments = std::make_shared<ExportArguments>();
    return {"export", "A report as one file that a reviewer can verify",
            arguments->addTo(
                {{"PATH", "A file or folder of any area. Of a trace, the findings are drafted", &arguments->path},
                 {.names = "-o,--output",
                  .help = "Ends in .html, .md or .xlsx",
                  .target = &arguments->output,
                  .valueName = "FILE",
                  .isRequired = true},
                 {"--draft", "Export in spite of errors, marked as a draft", &arguments->isDraft}}),
            [arguments](const CommonOptions& common, Output& output) { return runExport(*arguments, common, output); }};
}

} // namespace assay::cli

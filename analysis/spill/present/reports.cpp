#include "analysis/spill/present/reports.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/markdown_text.h"
#include "analysis/core/report/markdown_table.h"
#include "analysis/spill/present/columns.h"
#include "analysis/spill/present/study_figures.h"
#include "analysis/spill/present/study_prose.h"
#include "analysis/spill/present/study_sheets.h"

#include <fmt/format.h>

#include <ranges>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

std::string paragraphOf(const Verdict& verdict)
{
    return fmt::format("**{}** {}\n\n", escaped(verdict.headline), escaped(verdict.explanation));
}

/// Without the columns that would not fit a page, and that the report gives elsewhere.
Table forPaper(const StudySheet& sheet)
{
    constexpr auto kLeftOut = wordList("variants.K005", "variants.K004", "variants.knobs", "points.note");
    Table table = sheet.table;
    for (TableColumn& column : table.columns) {
        column.heading.isDetail =
            column.heading.isDetail || std::ranges::count(kLeftOut, sheet.name + '.' + column.heading.name) > 0;
    }
    return table;
}

Artifact artifactOf(const fs::path& root, const fs::path& file, const Progress& progress = {})
{
    return {normalPath(file).lexically_relative(root), orReject(sha256OfFile(file, progress))};
}

} // namespace

std::string summaryOf(const StudyAnalysis& analysis)
{
    const Study& study = analysis.study;
    std::string text = fmt::format("# {}\n\n{}", escaped(study.name), paragraphOf(verdictOf(analysis)));
    for (const KeyFigure& figure : keyFiguresOf(analysis)) {
        text += fmt::format("- {}: {} ({})\n", figure.label, figure.value, figure.note);
    }
    text += "\n## Findings\n\n";
    for (std::size_t at = 0; at < study.sweeps.size(); ++at) {
        text += fmt::format("Sweep {}. {}", codeSpan(study.sweeps[at].id), paragraphOf(verdictOn(analysis, at)));
    }
    text += study.pairs.empty() ? "" : paragraphOf(verdictOnPairs(analysis));
    for (std::size_t at = 0; at < study.pairs.size(); ++at) {
        text += fmt::format("- {}. {}\n", codeSpan(study.pairs[at].id), escaped(describePair(analysis, at)));
    }
    text += '\n' + paragraphOf(verdictOnLocalUse(analysis));
    text += analysis.capabilities.empty() ? "" : paragraphOf(verdictOnCapability(analysis));
    text += analysis.motifMap ? paragraphOf(verdictOnMotifs(analysis)) : "";
    return text + (std::ranges::any_of(study.variants, &Variant::isTimed) ? fmt::format("{}\n", kIntervalCaveat) : "");
}

Result<Report> reportOf(const AnalysisPtr& analysis, const Progress& progress)
{
    const Study& study = analysis->study;
    Report report{
        .title = study.name,
        .summary = summaryOf(*analysis),
        .root = study.folder(),
        .checks = {"ST01 to ST05, on the study", "NN1 to NN4 and M1 to M3, on its variants, sweeps and pairs"},
        .problems = analysis->problems()};
    std::ranges::transform(figuresOf(*analysis), std::back_inserter(report.figures), &StudyFigure::figure);
    if (!study.motifs.empty()) {
        report.figures.push_back({.title = "Motif map", .graph = std::make_shared<const Graph>(motifGraph(*analysis))});
    }
    for (const StudySheet& sheet : sheetsOf(analysis)) {
        report.details += fmt::format("## {}\n\n{}\n\n", sheet.title, markdownTable(forPaper(sheet)));
        report.sheets.push_back({sheet.title, sheet.table});
    }
    return orRejection([&] {
        report.files.push_back(artifactOf(report.root, study.file));
        for (const fs::path& file : filesOf(study)) {
            if (isRegularFile(report.root / file)) {
                report.captures.push_back({file, orReject(sha256OfFile(report.root / file, progress))});
            }
        }
        return std::move(report);
    });
}

Result<Report> reportOf(const VerifiedBundle& bundle, const fs::path& path, const Progress& progress)
{
    if (!bundle.analysis) {
        return Failure(bundle.problems.back());
    }
    return orRejection([&] {
        Report report = orReject(reportOf(bundle.analysis, progress));
        report.checks.emplace_back("RB01 to RB05, on the bundle");
        report.problems.insert(report.problems.end(), bundle.problems.begin(), bundle.problems.end());
        if (bundle.unpacked) {
            report.root = normalPath(path).parent_path();
            report.captures = {artifactOf(report.root, path, progress)};
            report.files.clear();
        }
        return report;
    });
}

Table ledgerTable(const Capsule& capsule, Ledger ledger)
{
    const LedgerInfo& info = infoOf(ledger);
    std::vector<std::string_view> keys{"id", info.summary};
    for (const auto* more : {&info.immutable, &info.otherRequired}) {
        std::ranges::copy_if(*more, std::back_inserter(keys),
                             [&](std::string_view key) { return key != info.summary; });
    }
    std::vector<TextRow> rows;
    for (const LedgerItem& item : capsule.items(ledger)) {
        TextRow& row = rows.emplace_back();
        for (const std::string_view key : keys) {
            row.push_back(
                fmt::to_string(fmt::join(entriesIn(item.fields[key]) | std::views::transform(scalarIn), ", ")));
        }
    }
    Columns<TextRow> table(std::move(rows));
    for (std::size_t column = 0; column < keys.size(); ++column) {
        table.text({std::string(keys[column])}, [column](const TextRow& row) { return row[column]; });
    }
    return table.finish();
}

std::string summaryOf(const Capsule& capsule)
{
    const auto scalar = [&](std::string_view path) {
        return escaped(orRejection([&] { return scalarIn(capsule.at(path)); }).value_or(""));
    };
    std::string text = fmt::format("# {}\n\nStage {}, as of {}. {}\n\n", scalar("profile.project_name"),
                                   scalar("profile.current_stage"), scalar("profile.last_updated"),
                                   scalar("profile.scope_lock.research_question_1liner"));
    using enum Ledger;
    for (const Ledger ledger : {Hypothesis, Claim, Evidence, Verdict, Experiment, Gap, Question, Source}) {
        if (!capsule.items(ledger).empty()) {
            text +=
                fmt::format("## {}\n\n{}\n\n", infoOf(ledger).title, markdownTable(ledgerTable(capsule, ledger), 1000));
        }
    }
    return text;
}

Result<Report> capsuleReport(const fs::path& file, const fs::path& previous)
{
    return orRejection([&] {
        const Capsule capsule = orReject(Capsule::read(file));
        Report report{.title = file.filename(),
                      .summary = summaryOf(capsule),
                      .root = normalPath(file).parent_path(),
                      .checks = {"CAP01 to CAP12, on the capsule"},
                      .problems = checkAlone(capsule)};
        report.files.push_back(artifactOf(report.root, file));
        if (!previous.empty()) {
            std::ranges::move(checkAgainst(capsule, orReject(Capsule::read(previous))),
                              std::back_inserter(report.problems));
            report.checks.push_back(fmt::format("CAP20 to CAP26, against {}", previous.filename().string()));
            report.files.push_back(artifactOf(report.root, previous));
        }
        for (const Ledger ledger : every<Ledger>()) {
            report.sheets.push_back({std::string(infoOf(ledger).title), ledgerTable(capsule, ledger)});
        }
        return report;
    });
}

} // namespace assay::spill

#include "analysis/ppu/present/study.h"

#include "analysis/core/io/sha256.h"
#include "analysis/core/markdown_text.h"
#include "analysis/core/report/markdown_table.h"
#include "analysis/ppu/present/parts.h"

#include <fmt/format.h>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kMostReportRows = 30;

std::string scopeOf(const Examined& file)
{
    if (file.evidence) {
        return std::string(schemaOf(file.evidence->kind()).scope);
    }
    return std::string(file.timeline ? wordOf(Reach::OwnerLocal, kReachWords) : "") +=
           file.counters || file.launch ? wordOf(Reach::DeviceGlobal, kReachWords) : "";
}

/// Journals first, as they hold the conclusions. The envelopes of one extraction are shown together, so once.
std::vector<const Examined*> reportedFiles(const Study& study)
{
    std::vector<const Examined*> files;
    std::set<std::string> enveloped;
    for (const Examined& file : study.files) {
        if (const auto envelope = file.sealed<Envelope>();
            !envelope || enveloped.insert(envelope->current->id).second) {
            files.push_back(&file);
        }
    }
    std::ranges::stable_partition(files, [](const Examined* file) { return file->journal != nullptr; });
    return files;
}

std::string claimsText(const Presentation& shown)
{
    std::string text;
    for (const Claim& claim : shown.claims) {
        text += fmt::format("### {}\n\n", escaped(claim.title));
        for (const Statement& statement : claim.statements) {
            text += fmt::format("- **{}:** {}\n", wordOf(statement.reach, kReachWords), escaped(statement.text));
        }
        text += '\n';
    }
    return text;
}

void addResult(const Study& study, const Examined& file, Report& report)
{
    Presentation shown = present(study, file);
    if (shown.verdict.headline.empty()) {
        return;
    }
    const std::string name = study.nameOf(file.file);
    const std::string scope = scopeOf(file);
    std::string& text = file.journal ? report.summary : report.details;
    text += fmt::format("## {}: {}\n\n{}{}. {}\n\n{}", titleOf(file), escaped(name),
                        scope.empty() ? "" : fmt::format("**{}:** ", scope), escaped(shown.verdict.headline),
                        escaped(shown.verdict.explanation), claimsText(shown));
    for (Exhibit& exhibit : shown.exhibits) {
        if (exhibit.title != "Samples") {
            text += fmt::format("### {} ({})\n\n{}\n\n", exhibit.title, wordOf(exhibit.reach, kReachWords),
                                markdownTable(exhibit.table, kMostReportRows));
        }
        report.sheets.push_back({fmt::format("{} {}", report.sheets.size(), exhibit.title), std::move(exhibit.table),
                                 fmt::format("{} ({})", name, wordOf(exhibit.reach, kReachWords))});
    }
    for (Figure& chart : shown.charts) {
        chart.title =
            fmt::format("{}: {}", file.file.parent_path() == study.root ? name : study.nameOf(file.file.parent_path()),
                        chart.title);
        report.figures.push_back(std::move(chart));
    }
}

std::vector<Artifact> artifactsOf(const Study& study)
{
    std::map<fs::path, std::string> hashes;
    for (const Examined& file : study.files) {
        hashes[file.file] = file.role == Role::Sealed && file.evidence ? file.evidence->file.sha256
                                                                       : sha256OfFile(file.file).value_or("");
        for (const Descriptor& input : file.evidence ? file.evidence->bound : std::vector<Descriptor>()) {
            hashes.emplace(input.path, input.sha256);
        }
    }
    for (const Link& link : study.links) {
        hashes.emplace(link.file, link.sha256);
    }
    std::vector<Artifact> artifacts;
    artifacts.reserve(hashes.size());
    for (const auto& [file, hash] : hashes) {
        artifacts.push_back({study.nameOf(file), hash});
    }
    return artifacts;
}

} // namespace

Verdict verdictOf(const Study& study)
{
    const auto count = [&](const auto& fits) {
        return static_cast<std::uint64_t>(std::ranges::count_if(study.files, fits));
    };
    const std::uint64_t sealedCount = count([](const Examined& file) { return file.role == Role::Sealed; });
    if (const std::uint64_t rejectedCount = count(&Examined::isRejected); rejectedCount > 0) {
        return {fmt::format("{} of {} {} rejected", rejectedCount, countOf(study.files.size(), "file"),
                            rejectedCount == 1 ? "is" : "are"),
                "No number is shown from a rejected file, or from anything that rests on it."};
    }
    if (sealedCount == 0) {
        return {"Nothing here is sealed yet",
                "It can be looked at. A conclusion needs a result that binds its inputs by hash."};
    }
    const std::uint64_t reusableCount =
        count([](const Examined& file) { return file.role == Role::Sealed && file.evidence->isReusable(); });
    return {fmt::format("{} derived again, and found unchanged", countOf(sealedCount, "sealed result")),
            fmt::format("{} can be built on. Accepted means sound data, not a proven cause.",
                        reusableCount == sealedCount ? "All" : std::to_string(reusableCount))};
}

Table resultTable(const StudyPtr& study)
{
    TableBuilder<Examined> table({study, &study->files});
    table.add({"file", "File", Unit::Text, true}, [study](const Examined& file) { return study->nameOf(file.file); });
    table.add({"kind", "Kind"}, titleOf);
    table.add({"standing", "Standing"}, [](const Examined& file) {
        return file.isRejected() ? fmt::format("rejected: {}", file.problems.front().rule) : standingOf(file);
    });
    table.add({.name = "scope", .label = "Scope", .blankMeans = "It holds no numbers"},
              [](const Examined& file) { return scopeOf(file).empty() ? Cell() : Cell(scopeOf(file)); });
    return table.finish();
}

Report reportOf(const Study& study)
{
    const Verdict verdict = verdictOf(study);
    const Table results = resultTable(std::make_shared<const Study>(study));
    Report report{.title = "PPU evidence: " + study.root.filename().string(),
                  .sheets = {{"Results", results}},
                  .root = study.root,
                  .files = artifactsOf(study),
                  .checks = {"Each sealed PPU document: its descriptors, its id, and its result derived again from the "
                             "files that it binds",
                             "Each journal row: its fields, its route, and the hash, id and grade of its evidence"},
                  .problems = study.problems()};
    report.summary = fmt::format("# {}\n\n{}. {}\n\nA **device-global** statement is about the whole device. An "
                                 "**owner-local** one is about single threads, "
                                 "each on its own clock.\n\n{}\n\n",
                                 escaped(report.title), escaped(verdict.headline), escaped(verdict.explanation),
                                 markdownTable(results));
    for (const Examined* file : reportedFiles(study)) {
        addResult(study, *file, report);
    }
    report.summary += report.figures.empty() ? "" : "## Figures\n";
    return report;
}

} // namespace assay::ppu

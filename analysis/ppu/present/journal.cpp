#include "analysis/ppu/present/journal.h"

#include "analysis/ppu/present/parts.h"

#include <fmt/format.h>

namespace assay::ppu {

namespace {

/// People often leave out the full stop.
std::string asSentence(const std::string& text)
{
    return !text.empty() && std::isalnum(static_cast<unsigned char>(text.back())) != 0 ? text + '.' : text;
}

Reach reachOf(const JournalRow& row)
{
    if (row.route == "joint") {
        return Reach::Between;
    }
    return row.route == "timeline" ? Reach::OwnerLocal : Reach::DeviceGlobal;
}

} // namespace

std::vector<ReuseRow> reuseOf(const Journal& journal, const Present& present)
{
    std::vector<ReuseRow> rows;
    for (const JudgedRow& judged : journal.rows) {
        if (judged.row) {
            rows.push_back({*judged.row, checkReuse(*judged.row, present, journal.workspace)});
        }
    }
    return rows;
}

Table reuseTable(std::vector<ReuseRow> rows)
{
    TableBuilder table(std::move(rows));
    table.add({"state", "State"}, [](const ReuseRow& each) { return wordOf(each.check.state, kReuseWords); });
    table.add({"finding", "Finding", Unit::Text, true}, [](const ReuseRow& each) { return each.row.finding; });
    table.add({"reason", "Why", Unit::Text, true}, [](const ReuseRow& each) { return each.check.reason; });
    table.add({"artifact", "Artifact"},
              [](const ReuseRow& each) { return std::string_view(each.check.hasArtifact ? "present" : "absent"); });
    table.add({.name = "kernel", .label = "Kernel", .blankMeans = "That takes the artifact and the current kernel"},
              [](const ReuseRow& each) {
                  return each.check.isOfKernel
                             ? Cell(std::string_view(each.check.isOfKernel == true ? "current" : "another"))
                             : Cell();
              });
    table.add({.name = "evidence", .label = "Evidence", .isDetail = true},
              [](const ReuseRow& each) { return each.row.artifact; });
    return table.finish();
}

Presentation presentJournal(const Journal& journal)
{
    const auto acceptedCount =
        std::ranges::count_if(journal.rows, [](const JudgedRow& each) { return each.problems.empty(); });
    Presentation shown{
        {fmt::format("The evidence is valid for {} of {}", acceptedCount, countOf(journal.rows.size(), "conclusion")),
         "Assay checks the evidence that a row cites, and not what its author makes of it."}};
    for (const JudgedRow& judged : journal.rows) {
        if (!judged.row) {
            continue;
        }
        const JournalRow& row = *judged.row;
        const std::string finding = judged.problems.empty()
                                        ? row.finding
                                        : fmt::format("Rejected ({}): {}", judged.problems.front().rule, row.finding);
        shown.claims.push_back({row.question,
                                {{reachOf(row), fmt::format("{} Decision: {} Evidence: {}. Void if: {}.",
                                                            asSentence(finding), asSentence(row.decisionImpact),
                                                            row.artifact, fmt::join(row.conditions, "; "))}}});
    }
    return shown;
}

} // namespace assay::ppu

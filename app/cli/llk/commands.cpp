#include "app/cli/llk/commands.h"

#include "analysis/core/text.h"
#include "analysis/llk/open.h"
#include "analysis/llk/publish/report.h"
#include "app/cli/groups.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace llk;

Option required(Option option)
{
    option.isRequired = true;
    return option;
}

Option archOption(std::string& target)
{
    return required({"--arch", "The architecture", &target, "", choicesOf<Arch>()});
}

Option registryOption(std::string& target)
{
    return {"--registry", "Keys that replace the built-in registry's, in place of your usual file", &target, "FILE"};
}

std::string wholeText(const Table& table)
{
    std::vector<std::string> lines(table.rowCount + 1);
    for (const TableColumn& column : table.columns) {
        Texts cells{column.heading.name};
        for (std::size_t row = 0; row < table.rowCount; ++row) {
            cells.push_back(printable(displayText(column.cell(row), column.heading.unit)));
        }
        const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
        const bool isId =
            isIn(column.heading.name, wordList("Candidate", "Seam", "Annotation", "Entry", "Prior entry", "Id"));
        for (std::size_t at = 0; at < cells.size() && (isId || !column.heading.isDetail); ++at) {
            lines[at] += fmt::format(fmt::runtime(column.heading.unit == Unit::Text ? "{:<{}}  " : "{:>{}}  "),
                                     cells[at], width);
        }
    }
    std::string text;
    for (const std::string& line : lines) {
        text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
    }
    return table.rowCount > 0 ? text : "None.\n";
}

std::vector<Option> RunArguments::around(std::string name, std::string help, std::vector<Option> others)
{
    others.insert(others.begin(), {std::move(name), std::move(help), &path});
    others.insert(others.end(), {{"--audit", "The audit, in place of the one that the review names", &audit, "FILE"},
                                 {"--source", "The source tree, likewise", &source, "DIR"},
                                 {"--prior", "The review of an earlier run, likewise", &prior, "FILE"}});
    return others;
}

Result<Run> RunArguments::open(Output& output) const
{
    return openAny(path, {{}, audit, source, prior}, output.progress()).and_then(withAudit);
}

ExitStatus finishWith(const RunState& state, Output& output, Json fields, std::string_view text)
{
    const Tally tally = tallyOf(state);
    const Headline headline = headlineOf(state);
    fields.update({{"run", state.run.review ? Json(state.review->run) : Json()},
                   {"arch", wordOf(state.audit.arch)},
                   {"status", wordOf(state.review->status)},
                   {"degraded", state.audit.degraded},
                   {"candidates", tally.candidates},
                   {"unreviewed", tally.unreviewed},
                   {"carried_over", tally.carried},
                   {"races", tally.races},
                   {"other_flags", tally.flagged},
                   {"open_seams", tally.openSeams},
                   {"unconfirmed_annotations", tally.unconfirmed},
                   {"open_bounds", tally.openBounds},
                   {"unopened_files", tally.unopenedFiles}});
    // `check` judges a review. Here a violation that was there before is no failure of the command.
    std::vector<Diagnostic> problems = problemsOf(state.run);
    std::erase_if(problems, [](const Diagnostic& problem) { return problem.rule == "not_checked"; });
    for (Diagnostic& problem : problems) {
        problem.severity = std::min(problem.severity, Severity::Warning);
    }
    return output.finish(
        problems, fields,
        fmt::format("{}.\n{}\n{}{}", headline.headline, headline.explanation, text.empty() ? "" : "\n", text));
}

CommandGroup llkCommands()
{
    CommandGroup group{"llk", "Tenstorrent LLK race audits", {extractCommand()}};
    for (const auto commands : {auditCommands, reviewCommands, runCommands}) {
        std::ranges::move(commands(), std::back_inserter(group.commands));
    }
    return group;
}

} // namespace assay::cli

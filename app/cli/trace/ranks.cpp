#include "app/cli/trace/ranks.h"

#include "analysis/core/text.h"
#include "analysis/trace/ranks/overview.h"
#include "analysis/trace/ranks/sheets.h"
#include "app/cli/trace/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace trace::ranks;
namespace fs = std::filesystem;

namespace {

constexpr std::size_t kShownRows = 8;

struct RanksArguments {
    std::vector<std::string> paths;
    std::string output;
    std::string gpusPerNode;
};

Json fieldsOf(const Study& study, const std::vector<fs::path>& files)
{
    const Cluster& cluster = *study.cluster;
    return {{"rank_count", cluster.ranks.size()},
            {"missing_count", cluster.missingCount},
            {"collective_count", cluster.matches.size()},
            {"straggler", cluster.straggler ? Json(cluster.ranks[*cluster.straggler].number) : Json()},
            {"verdict", verdictOf(study).headline},
            {"straggler_activity", toJson(tableOf(study.lateness.value_or(Lateness())))},
            {"clocks",
             {{"disagree", cluster.alignment.clocksDisagree},
              {"spread_ns", cluster.alignment.spreadNs},
              {"residual_ns", cluster.alignment.residualNs},
              {"statement", describeClocks(cluster)}}},
            {"ranks", toJson(breakdownTable(study.cluster))},
            {"files", std::vector<std::string>(files.begin(), files.end())}};
}

std::string textOf(const Study& study, std::span<const RankSheet> sheets)
{
    std::string text = toPlainText(study);
    for (const auto& [sheet, title, leadOf] : sheets) {
        if (sheet.table.rowCount > 0 &&
            (sheet.name.starts_with("straggler_") || sheet.name == "nccl_summary_implicit_sync")) {
            const std::string part = sheet.table.rowCount > kShownRows ? fmt::format(", first {} of {}", kShownRows,
                                                                                     formatCount(sheet.table.rowCount))
                                                                       : "";
            text += fmt::format("\n{}{}\n{}", title, part, toAlignedText(sheet.table, kShownRows));
        }
    }
    return text;
}

ExitStatus runRanks(const RanksArguments& arguments, const Summariser& summarise, const CommonOptions& common,
                    Output& output)
{
    const Result<Study> study = studyRanks(
        std::vector<fs::path>(arguments.paths.begin(), arguments.paths.end()), toInteger(arguments.gpusPerNode),
        common.noCache ? std::nullopt : std::optional(Cache::ofUser()), output.progress(), summarise);
    if (!study) {
        return output.reject(study.error());
    }
    const std::vector<RankSheet> sheets = sheetsOf(*study);
    const Result<std::vector<fs::path>> files =
        arguments.output.empty() ? std::vector<fs::path>()
                                 : writeSheets(*study->cluster, sheets, arguments.output, output.progress());
    if (!files) {
        return output.reject(files.error());
    }
    return output.finish(study->problems, output.isJson() ? fieldsOf(*study, *files) : Json::object(),
                         textOf(*study, sheets));
}

} // namespace

Command ranksCommand(const Summariser& summarise)
{
    const auto arguments = std::make_shared<RanksArguments>();
    const auto checkCount = [](const std::string& text) {
        return toInteger(text) > 0 ? "" : "expected a number above 0";
    };
    return {"ranks",
            "Match the collectives of many ranks, and find the straggler",
            {{.names = "TRACE",
              .help = "The trace of each rank, or a folder of them",
              .target = &arguments->paths,
              .takesSeveral = true},
             {"-o,--output", "Write the sheets into this folder, as CSV", &arguments->output, "DIR"},
             {"--gpus-per-node",
              "By default, as many as the first trace describes",
              &arguments->gpusPerNode,
              "N",
              {},
              checkCount}},
            [arguments, summarise](const CommonOptions& common, Output& output) {
                return runRanks(*arguments, summarise, common, output);
            }};
}

Command ranksCommand()
{
    return ranksCommand(summariseFiles);
}

} // namespace assay::cli

#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/spill/kernels/comparison.h"
#include "analysis/spill/present/kernel_sheets.h"
#include "analysis/spill/read/tools.h"
#include "app/cli/spill/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::spill {

namespace {

using cli::Json;

struct ReadArguments {
    std::vector<std::string> files;
    std::vector<std::string> baseline;
    std::vector<std::string> compare;
    std::string metric;
    std::string decimal;
    std::string arch;
    std::string block;
    std::string dynamicSmem;
    bool failsOnSpill = false;
    bool listsLaunches = false;
    bool isCsv = false;
};

struct Listing {
    std::string key;
    std::string title;
    Table table;
};

/// The one that --csv prints comes last.
std::vector<Listing> listingsOf(const ReadArguments& arguments, const KernelSetPtr& set, const KernelSetPtr& other)
{
    std::vector<Listing> listings{{"source_lines", "Local loads and stores by source line", sourceLineTable(set)},
                                  {"kernels", "", kernelTable(set)}};
    if (!set->bench.empty()) {
        listings.push_back({"tritonbench", "", tableOf(set->bench)});
    }
    if (other) {
        listings.push_back({"changes", "Against " + printable(other->files.front().native()), changeTable(other, set)});
    }
    if (arguments.listsLaunches) {
        listings.push_back({"launches", "Launches", launchTable(set)});
    }
    if (!arguments.metric.empty()) {
        listings.push_back({"metrics", "Metrics", findMetrics(set, arguments.metric)});
    }
    return listings;
}

std::string overviewOf(const KernelSet& set, std::vector<Listing> listings)
{
    const Verdict verdict = verdictOf(set);
    std::string text = std::string(trimmed(verdict.headline + ' ' + verdict.explanation)) + '\n';
    std::swap(listings[0], listings[1]);
    for (const Listing& listing : listings) {
        text += listing.key == "metrics" && listing.table.rowCount == 0 ? "\nNo metric matches.\n"
                                                                        : titled(listing.title, listing.table);
    }
    return text;
}

ExitStatus runRead(const ReadArguments& arguments, Output& output)
{
    const ReadOptions options{fromWord<Decimal>(arguments.decimal), arguments.arch, toDouble(arguments.block),
                              toDouble(arguments.dynamicSmem)};
    const auto read = [&](const std::vector<std::string>& files) {
        return files.empty() ? KernelSetPtr() : readKernels({files.begin(), files.end()}, options, output.progress());
    };
    const Result<KernelSetPtr> set = read(arguments.files);
    const Result<KernelSetPtr> other =
        set ? read(arguments.baseline.empty() ? arguments.compare : arguments.baseline) : set;
    if (!other) {
        return output.reject(other.error());
    }
    const std::vector<Listing> listings = listingsOf(arguments, *set, *other);
    Json fields = Json::object();
    std::string text;
    if (output.isJson()) {
        std::ranges::for_each(listings,
                              [&](const Listing& listing) { fields[listing.key] = cli::toJson(listing.table); });
    } else {
        text = arguments.isCsv ? toCsv(listings.back().table) : overviewOf(**set, listings);
    }

    std::vector<std::string> objections;
    if (arguments.failsOnSpill || !arguments.baseline.empty()) {
        objections = arguments.baseline.empty() ? spillObjections(**set) : baselineObjections(**other, **set);
        fields["gate"] = {{"passed", objections.empty()}, {"reasons", objections}};
        const std::string outcome =
            objections.empty() ? "\nPassed.\n" : fmt::format("\nFailed.\n{}\n", fmt::join(objections, "\n"));
        text += arguments.isCsv ? "" : outcome;
    }
    const ExitStatus status = output.finish((*set)->problems, fields, text);
    return !objections.empty() && status == ExitStatus::Accepted ? ExitStatus::GateClosed : status;
}

struct OccupancyArguments {
    std::string arch;
    std::string regs;
    std::string block;
    std::string smem;
    std::string barriers;
    std::string smemConfig;
    std::string curve;
};

constexpr auto kCurves = wordList("regs", "block", "smem");

ExitStatus runOccupancy(const OccupancyArguments& arguments, Output& output)
{
    const Result<Architecture> architecture = findArchitecture(arguments.arch);
    if (!architecture) {
        return output.reject(architecture.error());
    }
    const auto number = [](const std::string& text) { return toInteger(text).value_or(0); };
    const BlockNeeds needs{number(arguments.regs), number(arguments.block), number(arguments.smem),
                           number(arguments.barriers), toInteger(arguments.smemConfig)};
    const Occupancy occupancy = occupancyOf(*architecture, needs);
    Json fields{{"arch", architecture->name()},
                {"blocks_per_sm", occupancy.blocks},
                {"occupancy_pct", occupancy.percent},
                {"limiters", split(occupancy.limiters(","), ',')}};
    std::string text = fmt::format("{}% occupancy. {}\n\nBlocks that each resource allows:\n",
                                   textOf(occupancy.percent), explainOccupancy(*architecture, needs));
    for (const auto& [limiter, blocks] : occupancy.limits) {
        fields["limits"][wordOf(limiter)] = blocks;
        text += fmt::format("  {:<10}{:>5}\n", wordOf(limiter), blocks);
    }
    if (const auto* curve = std::ranges::find(kCurves, arguments.curve); curve != kCurves.end()) {
        Figure figure = occupancyFigures(*architecture, needs).at(static_cast<std::size_t>(curve - kCurves.begin()));
        figure.curves.resize(1);
        Table table = tableOf(figure);
        table.columns.erase(table.columns.begin());
        fields["curve"] = cli::toJson(table);
        text = toCsv(table);
    }
    std::vector<Diagnostic> problems;
    if (occupancy.blocks == 0) {
        problems.push_back({"cannot_launch", Severity::Warning, "Not one block fits on an SM."});
    }
    return output.finish(problems, fields, text);
}

/// In the order of Tool.
using ToolArguments = std::array<std::string, wordsOf(Tool()).size()>;

ExitStatus runTools(const ToolArguments& arguments, Output& output)
{
    Result<ToolPaths> paths = readToolPaths();
    for (const Tool tool : every<Tool>()) {
        if (const std::string& given = arguments.at(static_cast<std::size_t>(tool)); paths && !given.empty()) {
            (*paths)[tool] = given == "PATH" ? "" : given;
            paths = saveToolPaths(*paths).map([&] { return *paths; });
        }
    }
    if (!paths) {
        return output.reject(paths.error());
    }
    Json fields;
    std::string text;
    for (const Tool tool : every<Tool>()) {
        const std::optional<std::filesystem::path> found = findTool(tool);
        fields[wordOf(tool)] = found ? Json(found->string()) : Json();
        text += fmt::format("{:<11}{}\n", wordOf(tool), printable(found.value_or("not found").native()));
    }
    return output.finish({}, fields, text);
}

} // namespace

Command readCommand()
{
    return makeCommand(
        "read", "Registers, spills and occupancy of the kernels in some files", runRead, [](ReadArguments& to) {
            return std::vector<Option>{
                {"FILE",
                 "ncu CSV or report, ptxas or build log, resource dump, SASS, cubin, Triton cache or TritonBench "
                 "results; - for standard input",
                 &to.files},
                {"--fail-on-spill", "Exit with 3 if a kernel spills, or its files cannot rule that out",
                 &to.failsOnSpill},
                {"--baseline", "Exit with 3 only if a kernel spills more than in this file, or has less occupancy",
                 &to.baseline, "FILE"},
                {.names = "--compare",
                 .help = "List the changes from this file",
                 .target = &to.compare,
                 .valueName = "FILE",
                 .excludes = {"--baseline"}},
                {"--metric", "List the ncu metrics whose name or section contains this", &to.metric, "TEXT"},
                {"--launches", "List each launch", &to.listsLaunches},
                {"--csv", "Print the last of those tables as CSV, with every column", &to.isCsv},
                {"--decimal", "The decimal mark of an ncu CSV, if it is misjudged", &to.decimal, "",
                 choicesOf<Decimal>()},
                {"--arch", "For a file that names none, such as sm_90", &to.arch, "ARCH"},
                countOption("--block", "Threads per block, for a file that gives none; 256 is assumed", to.block, 1),
                countOption("--dynamic-smem", "Bytes of dynamic shared memory, likewise", to.dynamicSmem)};
        });
}

Command occupancyCommand()
{
    return makeCommand(
        "occupancy", "How many blocks fit on an SM, and what limits them", runOccupancy, [](OccupancyArguments& to) {
            std::vector<Option> options{{"--arch", "Such as sm_90", &to.arch, "ARCH"},
                                        countOption("--regs", "Registers per thread", to.regs),
                                        countOption("--block", "Threads per block", to.block, 1)};
            std::ranges::for_each(options, [](Option& option) { option.isRequired = true; });
            options.insert(
                options.end(),
                {countOption("--smem", "Bytes of shared memory per block, static and dynamic", to.smem),
                 countOption("--barriers", "Barriers per block", to.barriers),
                 countOption("--smem-config", "Bytes of shared memory per SM, if not the most", to.smemConfig),
                 {"--curve", "Print occupancy against this, as CSV", &to.curve, "", {kCurves.begin(), kCurves.end()}}});
            return options;
        });
}

Command toolsCommand()
{
    return makeCommand("tools", "Show or choose the NVIDIA programs that Assay reads through", runTools,
                       [](ToolArguments& to) {
                           std::vector<Option> options;
                           for (const Tool tool : every<Tool>()) {
                               options.push_back({fmt::format("--{}", wordOf(tool)),
                                                  "Use this one from now on; the word PATH goes back to searching",
                                                  &to.at(static_cast<std::size_t>(tool)), "FILE"});
                           }
                           return options;
                       });
}

} // namespace assay::spill

#include "analysis/trace/compare/comparison.h"

#include "analysis/core/text.h"
#include "analysis/trace/gpu/gpu_timeline.h"
#include "analysis/trace/gpu/kernel_summary.h"
#include "analysis/trace/ops/call_stack.h"
#include "analysis/trace/sheets/operator_table.h"
#include "analysis/trace/steps/annotations.h"

#include <fmt/format.h>
#include <tbb/parallel_invoke.h>

#include <cmath>

namespace assay::trace {

namespace {

constexpr std::string_view kNotComparable = "not_comparable";

struct Place {
    std::string module;
    std::string op;
    Both<Nanoseconds> timeNs{};
    Both<NodeId> work{NodeId::None, NodeId::None};
};

/// The common ancestors, summed by the module and the operators that they lie in.
std::vector<Place> placesOf(const TreeDiff& diff)
{
    const auto launcherOf = [&](const CommonAncestor& ancestor, std::size_t side) {
        const OpTree& tree = diff.tree(side);
        const NodeId node = ancestor.nodes.at(side);
        const NodeId op = node == NodeId::None || tree.isOperator(node) ? node : tree.operatorAbove(node);
        return op != NodeId::None ? op : tree.operatorAbove(ancestor.firstWork.at(side));
    };
    const auto moduleOf = [&](const CommonAncestor& ancestor) {
        const std::size_t side = ancestor.firstWork[0] != NodeId::None ? 0 : 1;
        const std::vector<NodeId> modules = modulesAbove(diff.tree(side), ancestor.firstWork.at(side));
        return modules.empty()
                   ? ""
                   : trimmed(withoutFinalNumber(diff.tree(side).nameOf(modules.back())).substr(kModulePrefix.size()));
    };
    StringPool modules;
    const Partition groups(diff.ancestors.size(), [&](std::size_t at, GroupKey& key) {
        const CommonAncestor& ancestor = diff.ancestors[at];
        key.add(modules.intern(moduleOf(ancestor)));
        for (std::size_t side = 0; side < 2; ++side) {
            const NodeId op = launcherOf(ancestor, side);
            key.add(op == NodeId::None ? StringId::None : diff.tree(side).name[op]);
        }
    });
    std::vector<Place> places;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const CommonAncestor& first = diff.ancestors[groups[group].front()];
        const std::string op = diff.nameOf({.nodes = {launcherOf(first, 0), launcherOf(first, 1)}});
        Place& place = places.emplace_back(Place{std::string(moduleOf(first)), op.empty() ? "(no operator)" : op});
        for (const std::uint32_t at : groups[group]) {
            for (std::size_t side = 0; side < 2; ++side) {
                const NodeId work = diff.ancestors[at].firstWork.at(side);
                place.timeNs.at(side) += diff.ancestors[at].busyNs.at(side);
                place.work.at(side) = std::min(place.work.at(side), work);
            }
        }
    }
    return places;
}

Table placesTable(const TreeDiffPtr& diff, const std::shared_ptr<const std::vector<Place>>& places, std::size_t side)
{
    TableBuilder table(places);
    table.add({.name = "Module", .isTitle = true, .blankMeans = "No module was recorded around it"},
              [](const Place& place) { return textOrBlank(place.module); });
    table.add({.name = "Operator", .isTitle = true}, [](const Place& place) { return std::string_view(place.op); });
    table.add({.name = "Time (ms)", .unit = Unit::Milliseconds},
              [side](const Place& place) { return place.timeNs.at(side); });
    table.leadTo([diff, side](const Place& place) {
        return place.work.at(side) == NodeId::None ? EventId::None : diff->tree(side).event[place.work.at(side)];
    });
    return table.finish();
}

Both<Table> forBoth(const auto& tableOf)
{
    Both<Table> tables;
    tbb::parallel_invoke([&] { tables[0] = tableOf(0); }, [&] { tables[1] = tableOf(1); });
    return tables;
}

void addTotals(Comparison& comparison, const OpScope& source, std::size_t side)
{
    const TraceAnalysis& analysis = source.operators->analysis();
    for (std::size_t device = 0; device < analysis.devices.size(); ++device) {
        const Breakdown time = breakdownOf(analysis.devices[device].activity, source.scope.windows(device));
        for (const auto& [change, timeNs] : {std::pair(&comparison.total, time.totalNs),
                                             {&comparison.busy, time.busyNs},
                                             {&comparison.idle, time.idleNs},
                                             {&comparison.exposedComm, time.exposedCommNs}}) {
            change->timeNs.at(side) = saturatingAdd(change->timeNs.at(side), timeNs);
        }
    }
    const auto caution = [&](std::string message) {
        comparison.cautions.push_back(
            {std::string(kNotComparable), Severity::Warning, std::move(message), analysis.file.string()});
    };
    if (analysis.isIncomplete()) {
        caution(fmt::format("Part of trace {} is lost, so its times are too low.", side + 1));
    } else if (comparison.busy.timeNs.at(side) == 0) {
        caution(fmt::format("Trace {} has no GPU work here.", side + 1));
    }
}

} // namespace

std::optional<double> TimeChange::percent() const
{
    return timeNs[0] == 0 ? std::nullopt : std::optional(percentOf(timeNs[1] - timeNs[0], timeNs[0]));
}

std::string TimeChange::describe() const
{
    if (timeNs[0] == timeNs[1]) {
        return "no change";
    }
    const std::optional<double> change = percent();
    return change ? fmt::format("{:+.1f}%", *change) : "new";
}

std::string Comparison::verdict() const
{
    const std::optional<double> change = total.percent();
    if (!change || total.timeNs[1] == 0) {
        return "One of the traces has no GPU work to compare.";
    }
    if (total.timeNs[0] == total.timeNs[1]) {
        return fmt::format("Both traces take {}.", formatDuration(total.timeNs[0]));
    }
    return fmt::format("Trace 2 takes {} {} time than trace 1: {} against {}.", formatPercent(std::abs(*change)),
                       *change > 0 ? "more" : "less", formatDuration(total.timeNs[1]), formatDuration(total.timeNs[0]));
}

CompareBy Comparison::likeliestGrouping() const
{
    const auto hasOperators = [](const OpScopePtr& source) {
        return std::ranges::count(source->operators->unified, false, &Call::isSynthetic) > 0;
    };
    return std::ranges::all_of(diff->sources, hasOperators) ? CompareBy::Operator : CompareBy::Kernel;
}

JoinedTable Comparison::changes(CompareBy by) const
{
    using Keys = std::vector<std::string_view>;
    using Metrics = std::vector<Metric>;
    const Both<OpScopePtr>& sources = diff->sources;
    const auto byOperators = [&](OperatorKey key, const Keys& keys) {
        return joinTables(
            forBoth([&](std::size_t side) { return tabulateOperators(sources.at(side), key).table; }), keys,
            Metrics{{"Time (ms)"}, {"Calls"}, {"TFLOP/s", false}, {"TB/s", false}, {"Efficiency (%)", false}});
    };
    switch (by) {
    case CompareBy::Category:
        return byOperators(OperatorKey::Category, {"Category", "is_recompute"});
    case CompareBy::Operator:
        return byOperators(OperatorKey::Name, {"Operator", "is_recompute"});
    case CompareBy::Shapes:
        return byOperators(OperatorKey::Shapes, {"Operator", "Shapes", "is_recompute"});
    case CompareBy::Kernel:
        return joinTables(
            forBoth([&](std::size_t side) {
                return summarizeKernels(groupKernels(sources.at(side)->operators), sources.at(side)->scope).table;
            }),
            Keys{"Kernel name"}, Metrics{{"Kernel duration (µs)_sum"}, {"Kernel duration (µs)_count"}});
    case CompareBy::GpuTime:
        return joinTables(forBoth([&](std::size_t side) {
                              return gpuTimelineTable(diff->tree(side).analysis, sources.at(side)->scope);
                          }),
                          Keys{"type"}, Metrics{{"time ms"}}, false);
    case CompareBy::Tree:
        break;
    }
    const auto places = std::make_shared<const std::vector<Place>>(placesOf(*diff));
    return joinTables({placesTable(diff, places, 0), placesTable(diff, places, 1)}, Keys{"Module", "Operator"},
                      Metrics{{"Time (ms)"}});
}

Result<ComparisonPtr> compareTraces(const Both<OpScopePtr>& sources, const Progress& progress)
{
    return diffTrees(sources, progress).map([&](const TreeDiffPtr& diff) {
        Comparison comparison{diff};
        addTotals(comparison, *sources[0], 0);
        addTotals(comparison, *sources[1], 1);
        const auto differs = [&](std::string_view noun, const auto& countIn) {
            const Both<std::size_t> counts{countIn(*diff->tree(0).analysis), countIn(*diff->tree(1).analysis)};
            if (counts[0] != counts[1] && counts[0] * counts[1] > 0) {
                comparison.cautions.push_back(
                    {"different_extent", Severity::Warning,
                     fmt::format("Trace 1 has {} and trace 2 has {}, so their totals cover different work.",
                                 countOf(counts[0], noun), counts[1]),
                     diff->tree(1).analysis->file.string()});
            }
        };
        differs("device", [](const TraceAnalysis& analysis) { return analysis.devices.size(); });
        if (sources[0]->scope.isWhole()) {
            differs("step", [](const TraceAnalysis& analysis) { return findSteps(analysis).size(); });
        }
        return std::make_shared<const Comparison>(std::move(comparison));
    });
}

OperatorOptions optionsToCompare(OperatorOptions wanted, const TraceAnalysis& first, const TraceAnalysis& second)
{
    const bool firstHasFrames = hasPythonFrames(*first.trace);
    // Where neither has any, a call stack still names its kernel.
    wanted.callStacks = firstHasFrames == hasPythonFrames(*second.trace) && (firstHasFrames || wanted.callStacks);
    return wanted;
}

std::optional<std::string> regressionOf(const Comparison& comparison, Gate gate, double mostPercent)
{
    if (const auto unsound = std::ranges::find(comparison.cautions, kNotComparable, &Diagnostic::rule);
        unsound != comparison.cautions.end()) {
        return "The traces cannot be judged. " + unsound->message;
    }
    for (const auto& [change, without] : {std::pair(&comparison.busy, Gate::Total), {&comparison.total, Gate::Busy}}) {
        if (gate != without && change->percent() > mostPercent) {
            return fmt::format("{} time grew by {:.2f}%, from {} to {}, and the limit is {}%.", change->name,
                               change->percent().value_or(0), formatDuration(change->timeNs[0]),
                               formatDuration(change->timeNs[1]), mostPercent);
        }
    }
    return std::nullopt;
}

} // namespace assay::trace

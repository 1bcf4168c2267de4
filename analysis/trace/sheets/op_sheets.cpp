#include "analysis/trace/sheets/op_sheets.h"

#include "analysis/core/text.h"
#include "analysis/trace/compare/diff_sheets.h"
#include "analysis/trace/ops/call_stack.h"
#include "analysis/trace/sheets/call_columns.h"

#include <fmt/format.h>

#include <set>

namespace assay::trace {

namespace {

constexpr std::string_view kKernelTime = "Kernel Time (µs)";
constexpr std::array kMeanAndDeviation{Stat::Mean, Stat::Std};
constexpr std::array kMedianAndRange{Stat::Median, Stat::Min, Stat::Max};

std::string parentModuleOf(const OpTree& tree, NodeId node)
{
    const std::vector<NodeId> modules = modulesAbove(tree, node);
    return modules.empty() ? "NA" : withoutNumbers(tree.nameOf(modules.back()));
}

/// The parts of keys that are texts, or that options add.
class KeyParts {
public:
    explicit KeyParts(const Operators& operators)
        : m_operators(operators)
    {
    }

    void addArguments(const Call& call, GroupKey& key)
    {
        const OpTree& tree = m_operators.tree;
        const auto [known, isNew] = m_threads.try_emplace(tree.events().track[tree.event[call.node]]);
        if (isNew) {
            known->second = m_texts.intern(fmt::format("{}", fmt::join(threadNamesOf(tree, call.node), "\n")));
        }
        addShapeKey(m_operators, call, key);
        key.add(known->second, m_operators.isRecomputed(call.node));
    }

    void addContext(const Call& call, GroupKey& key)
    {
        key.add(m_operators.isRecomputed(call.node), m_operators.options.inference
                                                         ? m_texts.intern(parentModuleOf(m_operators.tree, call.node))
                                                         : StringId::None);
    }

    void addKernelCount(const Call& call, GroupKey& key) const
    {
        key.add(m_operators.options.inference ? call.workCount : 0);
    }

    void addParams(const Call& call, GroupKey& key)
    {
        key.add(call.name, m_texts.intern(m_operators.estimateOf(call)->params), m_operators.isRecomputed(call.node));
    }

private:
    const Operators& m_operators;
    StringPool m_texts;
    std::map<TrackId, StringId> m_threads;
};

void addContextColumns(CallColumns& columns, const Operators& operators)
{
    if (operators.options.inference) {
        columns.add({"parent_module"}, [](const OpScope& source, const CallGroup& group) {
            return parentModuleOf(source.tree(), group.first().node);
        });
    }
    columns.addRecompute();
}

void addArgumentKeyColumns(CallColumns& columns)
{
    columns.addName();
    columns.addCategory();
    columns.addThread();
    columns.addArguments(Brackets::Round);
}

CallColumns launchersBy(const OpScopePtr& source, StringId Call::* part)
{
    KeyParts parts(*source->operators);
    const auto addKey = [&](const Call& call, GroupKey& key) {
        key.add(call.*part);
        parts.addContext(call, key);
    };
    return {source, groupCalls(source, source->operators->launchers,
                               {.addKey = addKey, .measuresSubtrees = part == &Call::name})};
}

CallStack stackOf(const OpScope& source, const CallGroup& group)
{
    std::vector<NodeId> kernels;
    std::ranges::transform(group.kernels, std::back_inserter(kernels), &KernelDetail::first);
    return group.first().isSynthetic ? CallStack{{std::string(source.tree().nameOf(kernels.front()))}}
                                     : callStackOf(source.tree(), kernels);
}

void addHostColumns(CallColumns& columns)
{
    columns.add({.name = "total_duration_us", .unit = Unit::Microseconds}, [](const OpScope&, const CallGroup& group) {
        return group.host.count > 0 ? Cell(group.hostNs) : Cell();
    });
    for (const auto& [name, stat] : {std::pair("mean_duration_us", Stat::Mean), {"std_duration_us", Stat::Std}}) {
        columns.add({.name = name, .unit = Unit::Microseconds},
                    [which = stat](const OpScope&, const CallGroup& group) { return statOf(group.host, which); });
    }
}

void addRates(CallColumns& columns, std::span<const Stat> which)
{
    columns.addStats("TB/s", &CallGroup::terabytesPerSecond, Unit::Number, which);
    columns.addStats("TFLOPS/s", &CallGroup::teraflopsPerSecond, Unit::Number, which);
}

void addModelColumns(CallColumns& columns)
{
    columns.addFigure({"perf_params"}, [](const Estimate& estimate) {
        std::vector<std::string> entries;
        for (const auto& [name, literal] : paramsOf(estimate)) {
            entries.push_back(fmt::format("'{}': {}", name, literal));
        }
        return fmt::format("{{{}}}", fmt::join(entries, ", "));
    });
    columns.add({"has_perf_model"},
                [](const OpScope&, const CallGroup& group) { return group.first().estimate != EstimateId::None; });
}

void addStackColumns(CallColumns& columns)
{
    columns.add({"entry_point"}, [](const OpScope& source, const CallGroup& group) {
        const std::string entry = stackOf(source, group).entryPoint(source.text(group.first().name));
        return entry.empty() ? "Not found" : entry;
    });
    columns.add({"call_stack_full"},
                [](const OpScope& source, const CallGroup& group) { return stackOf(source, group).toPython(); });
}

std::string_view sheetOf(const Operators& operators, const Call& call)
{
    const OpInfo& info = *operators.infoOfName[call.name];
    return operators.estimateOf(call)->pass == Pass::Own ? info.sheet : info.backwardSheet;
}

/// A number or a truth value as such, and a text without its quotes.
Cell paramCell(const Estimate& estimate, std::string_view name)
{
    const auto params = paramsOf(estimate);
    const auto param = std::ranges::find(params, name, &decltype(params)::value_type::first);
    if (param == params.end() || param->second == "None") {
        return {};
    }
    const std::string_view literal = param->second;
    if (const std::optional<std::int64_t> integer = toInteger(literal)) {
        return *integer;
    }
    if (literal == "True" || literal == "False") {
        return literal == "True";
    }
    return toDouble(literal) ? numberOrBlank(toDouble(literal))
                             : Cell(literal.starts_with('\'') ? literal.substr(1, literal.size() - 2) : literal);
}

void addParamColumns(CallColumns& columns, const Operators& operators)
{
    std::set<const Model*> models;
    std::set<std::string_view> added;
    for (const CallGroup& group : columns.groups()) {
        const Estimate& example = *operators.estimateOf(group.first());
        for (const auto& param :
             models.insert(example.model).second ? paramsOf(example) : decltype(paramsOf(example))()) {
            if (added.insert(param.first).second) {
                columns.addFigure({fmt::format("param: {}", param.first)},
                                  [name = param.first](const Estimate& estimate) { return paramCell(estimate, name); });
            }
        }
    }
}

} // namespace

Table opsSummaryByCategory(const OpScopePtr& source)
{
    CallColumns columns = launchersBy(source, &Call::category);
    columns.addCategory();
    addContextColumns(columns, *source->operators);
    columns.addCount("Count");
    columns.addTime("total_direct_kernel_time_ms", &CallGroup::timeNs, Unit::Milliseconds);
    columns.addPercentages();
    return columns.finish();
}

Table opsSummary(const OpScopePtr& source)
{
    CallColumns columns = launchersBy(source, &Call::name);
    columns.addName();
    addContextColumns(columns, *source->operators);
    columns.addTime("total_direct_kernel_time_sum", &CallGroup::timeNs);
    columns.addTime("total_subtree_kernel_time_sum", &CallGroup::subtreeNs);
    columns.addTime("total_direct_kernel_time_ms", &CallGroup::timeNs, Unit::Milliseconds);
    if (!source->operators->options.inference) {
        columns.addTime("total_subtree_kernel_time_ms", &CallGroup::subtreeNs, Unit::Milliseconds);
    }
    columns.addCount("Count");
    columns.add({"Categories"}, [](const OpScope& scope, const CallGroup& group) {
        std::set<std::string_view> categories;
        for (const Call* call : group.calls) {
            categories.insert(scope.text(call->category));
        }
        return fmt::format("[{}]", fmt::join(categories | std::views::transform(pythonString), ", "));
    });
    columns.addPercentages();
    return columns.finish();
}

Table opsUniqueArgs(const OpScopePtr& source)
{
    constexpr std::string_view kDirect = "total_direct_kernel_time";
    constexpr std::string_view kSubtree = "total_subtree_kernel_time";

    KeyParts parts(*source->operators);
    const auto addKey = [&](const Call& call, GroupKey& key) {
        parts.addArguments(call, key);
        parts.addContext(call, key);
        parts.addKernelCount(call, key);
    };
    CallColumns columns(source,
                        groupCalls(source, source->operators->launchers, {addKey, Grouping::Kernels::ByTime, true}));
    addArgumentKeyColumns(columns);
    addContextColumns(columns, *source->operators);
    columns.addKernelCount();
    columns.addCount("operation_count");
    for (const Stat& stat : kAllStats) {
        columns.addStats(kDirect, &CallGroup::time, Unit::Microseconds, {&stat, 1});
        columns.addStats(kSubtree, &CallGroup::subtree, Unit::Microseconds, {&stat, 1});
    }
    columns.addTime(fmt::format("{}_sum", kDirect), &CallGroup::timeNs);
    columns.addTime(fmt::format("{}_sum", kSubtree), &CallGroup::subtreeNs);
    columns.addUid("ex_UID");
    columns.addKernelDetails();
    columns.addPercentages();
    return columns.finish();
}

Table unifiedPerfSummary(const OpScopePtr& source, const TreeDiffPtr& diff)
{
    return unifiedPerfSummary(source, unifiedGroups(source), diff);
}

CallGroups unifiedGroups(const OpScopePtr& source)
{
    KeyParts parts(*source->operators);
    const auto addKey = [&](const Call& call, GroupKey& key) { parts.addArguments(call, key); };
    return groupCalls(source, source->operators->unified, {addKey, Grouping::Kernels::ByLaunch});
}

Table unifiedPerfSummary(const OpScopePtr& source, const CallGroups& groups, const TreeDiffPtr& diff)
{
    const Operators& operators = *source->operators;
    CallColumns columns(source, groups);
    const bool hasFigures = columns.anyHasFigures();
    const bool hasRoofline = columns.anyHasRoofline();

    addArgumentKeyColumns(columns);
    columns.addRecompute();
    columns.addUid("ex_UID");
    columns.addCount("operation_count");
    addHostColumns(columns);
    if (hasFigures) {
        columns.addWork();
        columns.addSpec();
        if (hasRoofline) {
            columns.addBound("Roofline Bound");
        }
        addRates(columns, kMeanAndDeviation);
    }
    columns.addStats(kKernelTime, &CallGroup::time, Unit::Microseconds, kMeanAndDeviation);
    columns.addTime(fmt::format("{}_sum", kKernelTime), &CallGroup::timeNs);
    if (diff) {
        addDiffColumns(columns, diff);
    }
    columns.addStats("duration_us", &CallGroup::host, Unit::Microseconds, kMedianAndRange);
    if (hasFigures) {
        addRates(columns, kMedianAndRange);
    }
    if (hasRoofline) {
        columns.addRooflineTime();
        columns.addStats("Pct Roofline", &CallGroup::percentOfRoofline, Unit::Percent);
    }
    columns.addStats(kKernelTime, &CallGroup::time, Unit::Microseconds, kMedianAndRange);
    columns.addKernelDetails(operators.options.recompute && !operators.options.callStacks);
    addModelColumns(columns);
    if (operators.options.callStacks) {
        addStackColumns(columns);
    }
    columns.addPercentages();
    columns.add({"model_error"}, [](const OpScope& scope, const CallGroup& group) {
        return group.modelled == nullptr ? Cell() : textOrBlank(scope.operators->estimateOf(*group.modelled)->error);
    });
    return columns.finish();
}

std::vector<std::string> categorySheetsOf(const Operators& operators)
{
    std::set<std::string_view> names;
    for (const Call& call : operators.modelled) {
        names.insert(sheetOf(operators, call));
    }
    names.erase("");
    return {names.begin(), names.end()};
}

Table categorySheet(const OpScopePtr& source, std::string_view name)
{
    const Operators& operators = *source->operators;
    KeyParts parts(operators);
    const auto addKey = [&](const Call& call, GroupKey& key) {
        if (sheetOf(operators, call) == name) {
            parts.addParams(call, key);
            parts.addKernelCount(call, key);
        }
    };
    CallColumns columns(source, groupCalls(source, operators.modelled, {addKey, Grouping::Kernels::ByTime}));
    columns.addName();
    addParamColumns(columns, operators);
    columns.addRecompute();
    columns.addKernelCount();
    columns.addWork("_first");
    addRates(columns, kAllStats);
    columns.addThread("_first");
    columns.addSpec();
    if (columns.anyHasRoofline()) {
        columns.addRooflineTime();
        columns.addBound("Roofline Bound_first");
        columns.addStats("Pct Roofline", &CallGroup::percentOfRoofline, Unit::Percent);
    }
    columns.addKernelDetails();
    columns.addArguments(Brackets::Square, "_first");
    columns.addStats(kKernelTime, &CallGroup::time, Unit::Microseconds);
    columns.addTime(fmt::format("{}_sum", kKernelTime), &CallGroup::timeNs);
    columns.addCount("name_count");
    columns.addUid("UID_first");
    return columns.finish();
}

} // namespace assay::trace

#include "analysis/trace/sheets/rocprof_sheets.h"

#include "analysis/core/text.h"
#include "analysis/trace/sheets/call_columns.h"

namespace assay::trace {

namespace {

/// The first whose word is in the name decides.
constexpr auto kCategories = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"gemm", "GEMM"},
    {"matmul", "GEMM"},
    {"cijk", "GEMM"},
    {"elementwise", "Elementwise"},
    {"reduce", "Reduction"},
    {"sum", "Reduction"},
    {"conv", "Convolution"},
    {"norm", "Normalization"},
    {"flash", "Attention"},
    {"attn", "Attention"},
    {"fmha", "Attention"},
    {"copy", "Memory"},
});

std::string_view categoryOf(const TraceAnalysis& analysis, EventId kernel)
{
    if (analysis.isCollective(kernel)) {
        return "COMM";
    }
    const std::string name = lowerCased(analysis.trace->events.nameOf(kernel));
    const auto* found =
        std::ranges::find_if(kCategories, [&](const auto& entry) { return contains(name, entry.first); });
    return found == kCategories.end() ? "Other" : found->second;
}

struct Group {
    EventId longest = EventId::None;
    std::string_view category;
    Nanoseconds totalNs = 0;
    std::int64_t count = 0;
    Stats stats;
    Nanoseconds cumulativeNs = 0;
};

/// Puts the largest total first, and returns the sum.
Nanoseconds rank(std::vector<Group>& groups)
{
    std::ranges::stable_sort(groups, {}, [](const Group& group) { return std::pair(-group.totalNs, group.count); });
    Nanoseconds sumNs = 0;
    for (Group& group : groups) {
        group.cumulativeNs = sumNs += group.totalNs;
    }
    return sumNs;
}

std::vector<Group> groupByName(const TraceAnalysis& analysis, const Scope& scope, Nanoseconds shorterThanNs = kLatest)
{
    const Trace& trace = *analysis.trace;
    const Partition byName(trace.gpuEvents.size(), [&](std::size_t at, GroupKey& key) {
        const EventId event = trace.gpuEvents[at].event;
        if (trace.kind[event] == EventKind::Kernel && trace.events.durationNs[event] < shorterThanNs &&
            scope.includes(analysis, event)) {
            key.add(trace.events.name[event]);
        }
    });
    std::vector<Group> groups(byName.size());
    for (std::size_t index = 0; index < groups.size(); ++index) {
        Group& group = groups[index];
        std::vector<double> durationsNs;
        group.longest = trace.gpuEvents[byName[index].front()].event;
        for (const std::uint32_t at : byName[index]) {
            const EventId kernel = trace.gpuEvents[at].event;
            const Nanoseconds durationNs = trace.events.durationNs[kernel];
            group.longest = durationNs > trace.events.durationNs[group.longest] ? kernel : group.longest;
            group.totalNs += durationNs;
            durationsNs.push_back(static_cast<double>(durationNs));
        }
        group.category = categoryOf(analysis, group.longest);
        group.count = std::ssize(durationsNs);
        group.stats = statsOf(durationsNs);
    }
    return groups;
}

void addName(const AnalysisPtr& analysis, TableBuilder<Group>& table)
{
    table.add({.name = "name", .isTitle = true, .abbreviate = shortKernelName},
              [analysis](const Group& group) { return analysis->trace->events.nameOf(group.longest); });
    table.leadTo(&Group::longest);
}

void addPercentages(TableBuilder<Group>& table, Nanoseconds sumNs)
{
    for (const auto& [name, time] :
         {std::pair("Percentage (%)", &Group::totalNs), {"Cumulative Percentage (%)", &Group::cumulativeNs}}) {
        table.add({.name = name, .unit = Unit::Percent},
                  [sumNs, part = time](const Group& group) { return percentOrBlank(group.*part, sumNs); });
    }
}

} // namespace

Table rocprofTimeline(const AnalysisPtr& analysis, const Scope& scope)
{
    struct Row {
        std::string_view type;
        Nanoseconds timeNs;
        Nanoseconds totalNs;
        StringId device;
    };
    const Trace& trace = *analysis->trace;
    std::vector<Row> rows;
    for (std::size_t index = 0; index < analysis->devices.size(); ++index) {
        const Device& device = analysis->devices[index];
        std::array<Coverage, 2> unions; // of kernels, and of the rest
        for (const EventId event : device.events) {
            unions[trace.kind[event] == EventKind::Kernel ? 0 : 1].add(trace.events.span(event));
        }
        std::array<Nanoseconds, 3> timesNs{};
        for (const Interval window : scope.isWhole() ? std::span(&device.windows.all, 1) : scope.windows(index)) {
            timesNs = {timesNs[0] + unions[0].within(window), timesNs[1] + unions[1].within(window),
                       timesNs[2] + device.activity.busy->within(window)};
        }
        const Interval session = analysis->metadata.session.length() > 0 ? analysis->metadata.session : trace.extent;
        const Nanoseconds totalNs = scope.isWhole() ? std::max(session.length(), timesNs[2]) : scope.windowsNs(index);
        for (const auto& [type, timeNs] : {std::pair("total_time", totalNs),
                                           {"kernel", timesNs[0]},
                                           {"memory", timesNs[1]},
                                           {"busy_time", timesNs[2]},
                                           {"idle", totalNs - timesNs[2]}}) {
            rows.push_back({type, timeNs, totalNs, device.pid});
        }
    }
    TableBuilder table(std::move(rows));
    table.add({.name = "type", .isTitle = true}, &Row::type);
    table.add({.name = "time ms", .unit = Unit::Milliseconds}, &Row::timeNs);
    table.add({.name = "percent", .unit = Unit::Percent},
              [](const Row& row) { return percentOrBlank(row.timeNs, row.totalNs); });
    if (analysis->devices.size() > 1) {
        table.add({"device"}, [analysis](const Row& row) { return analysis->trace->text(row.device); });
    }
    return table.finish();
}

Table kernelsByName(const AnalysisPtr& analysis, const Scope& scope)
{
    std::vector<Group> groups = groupByName(*analysis, scope);
    const Nanoseconds sumNs = rank(groups);
    TableBuilder table(std::move(groups));
    addName(analysis, table);
    table.add({.name = "Count", .unit = Unit::Count}, &Group::count);
    std::size_t stat = 0;
    for (const char* name : {"Mean", "Median", "Std", "Min", "Max"}) {
        table.add({.name = std::string(name) + " Kernel Time (µs)", .unit = Unit::Microseconds},
                  [which = kAllStats.at(stat++)](const Group& group) { return statOf(group.stats, which); });
    }
    addPercentages(table, sumNs);
    table.add({.name = "Total Kernel Time (ms)", .unit = Unit::Milliseconds}, &Group::totalNs);
    table.add({"Category"}, &Group::category);
    return table.finish();
}

Table kernelsByCategory(const AnalysisPtr& analysis, const Scope& scope)
{
    std::vector<Group> categories;
    for (const Group& group : groupByName(*analysis, scope)) {
        const auto known = std::ranges::find(categories, group.category, &Group::category);
        Group& sum = known != categories.end() ? *known : categories.emplace_back(Group{group.longest, group.category});
        sum.totalNs += group.totalNs;
        sum.count += group.count;
    }
    const Nanoseconds sumNs = rank(categories);
    TableBuilder table(std::move(categories));
    table.add({.name = "op category", .isTitle = true}, &Group::category);
    table.add({.name = "Count", .unit = Unit::Count}, &Group::count);
    table.add({.name = "total_direct_kernel_time_ms", .unit = Unit::Milliseconds}, &Group::totalNs);
    addPercentages(table, sumNs);
    return table.finish();
}

Table shortKernelsByName(const AnalysisPtr& analysis, const Scope& scope, Nanoseconds shorterThanNs)
{
    std::vector<Group> all = groupByName(*analysis, scope);
    std::vector<Group> groups = groupByName(*analysis, scope, shorterThanNs);
    rank(groups);
    TableBuilder table(std::move(groups));
    addName(analysis, table);
    table.add({.name = "Short Kernel count", .unit = Unit::Count}, &Group::count);
    table.add({.name = "Short Kernel duration (µs) sum", .unit = Unit::Microseconds}, &Group::totalNs);
    table.add({.name = "Short Kernel duration (µs) mean", .unit = Unit::Microseconds},
              [](const Group& group) { return group.stats.mean; });
    table.add({.name = "Short Kernel duration (µs) percent of total time", .unit = Unit::Percent},
              [sumNs = rank(all)](const Group& group) { return percentOrBlank(group.totalNs, sumNs); });
    return table.finish();
}

} // namespace assay::trace

#include "analysis/trace/sheets/call_groups.h"

#include "analysis/core/sort_runs.h"

#include <tbb/parallel_for.h>

namespace assay::trace {

namespace {

/// FLOPs or bytes a nanosecond, in 10^12 a second.
constexpr double kTeraPerSecond = 1e-3;

class Measurer {
public:
    Measurer(const OpScope& source, const Grouping& grouping)
        : m_source(source)
        , m_grouping(grouping)
    {
    }

    void measure(CallGroup& group)
    {
        const OpTree& tree = m_source.tree();
        group.longest = std::ranges::max(group.calls, {}, &Call::timeNs);
        group.time = timesOf(group, group.timeNs, [](const Call& call) { return call.timeNs; });
        if (tree.analysis->trace->kind[tree.event[group.first().node]] != EventKind::GpuOperator) {
            group.host = timesOf(group, group.hostNs, [&](const Call& call) { return tree.span(call.node).length(); });
        }
        if (m_grouping.measuresSubtrees) {
            group.subtree =
                timesOf(group, group.subtreeNs, [&](const Call& call) { return tree.busyNs(tree.workOf(call.node)); });
        }
        std::ranges::for_each(m_rates, &std::vector<double>::clear);
        for (const Call* call : group.calls) {
            if (const Estimate* estimate = m_source.operators->estimateOf(*call)) {
                addFigures(group, *call, *estimate);
            }
        }
        group.teraflopsPerSecond = statsOf(m_rates[0]);
        group.terabytesPerSecond = statsOf(m_rates[1]);
        group.percentOfRoofline = statsOf(m_rates[2]);
        if (m_grouping.kernels != Grouping::Kernels::Unlisted) {
            group.kernels = detailKernels(*m_source.operators, group.calls, m_grouping.kernels);
        }
    }

private:
    Stats timesOf(const CallGroup& group, Nanoseconds& totalNs, const auto& timeOf)
    {
        m_times.clear();
        for (const Call* call : group.calls) {
            const Nanoseconds timeNs = timeOf(*call);
            totalNs = saturatingAdd(totalNs, timeNs);
            m_times.push_back(static_cast<double>(timeNs));
        }
        return statsOf(m_times);
    }

    void addFigures(CallGroup& group, const Call& call, const Estimate& estimate)
    {
        if (group.modelled == nullptr || (estimate.flops && !m_source.operators->estimateOf(*group.modelled)->flops)) {
            group.modelled = &call;
        }
        const std::optional<Roofline> roofline = m_source.rooflineOf(call);
        const std::optional<double> rooflineNs = roofline ? std::optional(roofline->timeNs) : std::nullopt;
        group.roofline = group.roofline ? group.roofline : roofline;
        group.computeBoundNs += roofline && roofline->isComputeBound ? call.timeNs : 0;
        const auto record = [&](KnownSum& sum, std::vector<double>& rates, std::optional<double> amount, double scale) {
            if (amount && call.timeNs > 0) {
                sum = {sum.amount + *amount, saturatingAdd(sum.timeNs, call.timeNs)};
                rates.push_back(scale * *amount / static_cast<double>(call.timeNs));
            }
        };
        record(group.flops, m_rates[0], estimate.flops, kTeraPerSecond);
        record(group.bytes, m_rates[1], estimate.bytes, kTeraPerSecond);
        record(group.rooflineNs, m_rates[2], rooflineNs, 100);
    }

    const OpScope& m_source;
    const Grouping& m_grouping;
    std::vector<double> m_times;
    std::array<std::vector<double>, 3> m_rates;
};

} // namespace

bool OpScope::includes(const Call& call) const
{
    return scope.isWhole() ||
           scope.includes(operators->analysis(),
                          tree().event[call.workCount > 0 ? operators->workOf(call).front() : call.node]);
}

const Platform* OpScope::platformOf(const Call& call) const
{
    const std::size_t device =
        call.workCount > 0 ? operators->analysis().deviceOf(tree().event[operators->workOf(call).front()]) : 0;
    return platforms[device].platform.get();
}

std::optional<Roofline> OpScope::rooflineOf(const Call& call) const
{
    const Estimate* estimate = operators->estimateOf(call);
    const Platform* platform = platformOf(call);
    return estimate != nullptr && platform != nullptr ? trace::rooflineOf(*estimate, text(call.category), *platform)
                                                      : std::nullopt;
}

Result<OpScopePtr> scopeOperators(const OperatorsPtr& operators, const Scope& scope, const std::string& platform)
{
    return knownPlatforms().and_then([&](const std::vector<PlatformPtr>& known) {
        return (platform.empty() ? PlatformPtr() : findPlatform(known, platform)).map([&](const PlatformPtr& wanted) {
            return std::make_shared<const OpScope>(
                OpScope{operators, scope, choosePlatforms(operators->analysis(), known, wanted)});
        });
    });
}

CallGroups groupCalls(const OpScopePtr& source, std::span<const Call> calls, const Grouping& grouping)
{
    const Partition partition(calls.size(), [&](std::size_t call, GroupKey& key) {
        if (source->includes(calls[call])) {
            grouping.addKey(calls[call], key);
        }
    });
    // The groups are large, so they are put in order before they are made.
    struct Place {
        Nanoseconds timeNs = 0;
        std::int64_t uid = 0;
        std::size_t group = 0;
    };
    std::vector<Place> order;
    for (std::size_t group = 0; group < partition.size(); ++group) {
        Place& place = order.emplace_back(Place{0, calls[partition[group].front()].uid, group});
        for (const std::uint32_t call : partition[group]) {
            place.timeNs = saturatingAdd(place.timeNs, calls[call].timeNs);
        }
    }
    sortRunsBy(order, [](const Place& place) { return std::pair(-place.timeNs, place.uid); });

    const auto owner = std::make_shared<std::pair<OpScopePtr, std::vector<CallGroup>>>(source, order.size());
    std::vector<CallGroup>& groups = owner->second;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, groups.size()), [&](const auto& some) {
        Measurer measurer(*source, grouping);
        for (std::size_t at = some.begin(); at != some.end(); ++at) {
            std::ranges::transform(partition[order[at].group], std::back_inserter(groups[at].calls),
                                   [&](std::uint32_t call) { return &calls[call]; });
            measurer.measure(groups[at]);
        }
    });
    Nanoseconds cumulativeNs = 0;
    for (CallGroup& group : groups) {
        group.cumulativeNs = cumulativeNs = saturatingAdd(cumulativeNs, group.timeNs);
    }
    return {owner, &groups};
}

void addShapeKey(const Operators& operators, const Call& call, GroupKey& key)
{
    const Signature& signature = operators.arguments.of(call.node);
    key.add(call.name, call.category, signature.dims, signature.types, signature.strides, signature.concrete);
}

std::vector<KernelDetail> detailKernels(const Operators& operators, std::span<const Call* const> calls,
                                        Grouping::Kernels order)
{
    struct Occurrences {
        const Call* lastCall = nullptr;
        std::size_t inLastCall = 0;
        std::vector<std::size_t> details;
    };
    const OpTree& tree = operators.tree;
    std::map<std::pair<StringId, TrackId>, Occurrences> byKernel;
    std::vector<KernelDetail> details;
    std::vector<std::vector<double>> durationsNs;
    std::vector<NodeId> work;
    for (const Call* call : calls) {
        work.assign(operators.workOf(*call).begin(), operators.workOf(*call).end());
        if (order == Grouping::Kernels::ByLaunch) {
            sortRunsBy(work, [&](NodeId node) { return std::pair(tree.uidOf(tree.parent[node]), tree.event[node]); });
        } else {
            tree.sortByTime(work);
        }
        for (const NodeId node : work) {
            Occurrences& seen = byKernel[{tree.name[node], tree.events().track[tree.event[node]]}];
            seen.inLastCall = std::exchange(seen.lastCall, call) == call ? seen.inLastCall + 1 : 0;
            if (seen.inLastCall == seen.details.size()) {
                seen.details.push_back(details.size());
                details.push_back({node});
                durationsNs.emplace_back();
            }
            const std::size_t detail = seen.details[seen.inLastCall];
            details[detail].totalNs += tree.span(node).length();
            durationsNs[detail].push_back(static_cast<double>(tree.span(node).length()));
        }
    }
    for (std::size_t detail = 0; detail < details.size(); ++detail) {
        details[detail].durationNs = statsOf(durationsNs[detail]);
    }
    sortRunsBy(details,
               [&](const KernelDetail& detail) { return std::pair(detail.totalNs, tree.nameOf(detail.first)); });
    return details;
}

} // namespace assay::trace

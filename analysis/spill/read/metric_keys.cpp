#include "analysis/spill/read/metric_keys.h"

#include "analysis/core/text.h"

#include <unordered_map>

namespace assay::spill {

namespace {

using enum Quantity;

constexpr PerKey<KeyInfo> kKeys{{{
    {Word, 0, {"launch__execution_model"}, "Launch Execution Model"},
    {Count, 0, {"launch__registers_per_thread"}, "Registers Per Thread"},
    {Time, 2, {"gpu__time_duration.sum"}, "Duration"},
    {Count, {}, {"launch__block_size"}, "Block Size"},
    {Bytes, {}, {"launch__shared_mem_per_block_static"}, "Static Shared Memory Per Block"},
    {Bytes, {}, {"launch__shared_mem_per_block_dynamic"}, "Dynamic Shared Memory Per Block"},
    {Bytes, {}, {"launch__shared_mem_config_size"}, "Shared Memory Configuration Size"},
    {Number, {}, {"launch__cluster_size"}, "Cluster Size"},
    {Number, 2, {"sm__maximum_warps_per_active_cycle_pct"}, "Theoretical Occupancy"},
    {Number, 2, {"sm__warps_active.avg.pct_of_peak_sustained_active"}, "Achieved Occupancy"},
    {Count, 1, {"sass__inst_executed_local_loads", "smsp__sass_inst_executed_op_local_ld.sum"}},
    {Count, 1, {"sass__inst_executed_local_stores", "smsp__sass_inst_executed_op_local_st.sum"}},
    {Count, 1, {"sass__inst_executed_register_spilling"}},
    {Count,
     1,
     {"derived__local_spilling_requests", "sass__inst_executed_register_spilling_mem_local"},
     "Local Memory Spilling Requests"},
    {Number, 1, {"derived__local_spilling_requests_pct"}, "Local Memory Spilling Request Overhead"},
    {Count,
     {},
     {"derived__shared_spilling_requests", "sass__inst_executed_register_spilling_mem_shared"},
     "Shared Memory Spilling Requests"},
}}};

} // namespace

const KeyInfo& infoOf(Key key)
{
    return kKeys[key];
}

std::optional<KeyMatch> findKey(std::string_view name)
{
    static const auto kByName = [] {
        std::unordered_map<std::string, KeyMatch> byName;
        for (const Key key : every<Key>()) {
            byName[lowerCased(kKeys[key].label)] = {key, 0};
            byName[std::string(kKeys[key].metrics[0])] = {key, 0};
            byName[std::string(kKeys[key].metrics[1])] = {key, 1};
        }
        byName.erase("");
        return byName;
    }();
    if (const std::size_t open = name.rfind(" ("); name.ends_with(')') && open != std::string_view::npos) {
        name = name.substr(open + 2, name.size() - open - 3);
    }
    const auto found = kByName.find(lowerCased(trimmed(name)));
    return found != kByName.end() ? std::optional(found->second) : std::nullopt;
}

std::string metricsUpTo(int tier)
{
    std::string list;
    for (const KeyInfo& info : kKeys.all) {
        if (info.tier && *info.tier <= tier) {
            list.append(list.empty() ? "" : ",").append(info.metrics[0]);
        }
    }
    return list;
}

} // namespace assay::spill

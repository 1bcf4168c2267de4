#include "analysis/spill/study/capability.h"

#include <fmt/format.h>

namespace assay::spill {

namespace {

Availability availabilityOf(const VariantResult& result, Key key)
{
    const std::optional<Profile>& profile = result.evidence.profile;
    if (result.ncuError) {
        return Availability::Error;
    }
    if (profile && profile->has(key)) {
        return Availability::Measured;
    }
    return profile && profile->isMentioned[key] ? Availability::NotAvailable : Availability::Absent;
}

std::optional<int> tierOf(const CapabilityRow& row)
{
    for (int tier = kHighestTier; tier >= 0; --tier) {
        if (std::ranges::all_of(every<Key>(), [&](Key key) {
                return !isNeeded(key, row.backend, tier) || row.cells[key].best == Availability::Measured;
            })) {
            return tier;
        }
    }
    return std::nullopt;
}

void markDrift(CapabilityRow& row, const CapabilityRow& other)
{
    if (std::tie(row.gpu, row.replayMode, row.backend) == std::tie(other.gpu, other.replayMode, other.backend)) {
        for (const Key key : every<Key>()) {
            row.cells[key].drifts = row.cells[key].drifts || row.cells[key].best != other.cells[key].best;
        }
    }
}

} // namespace

bool isNeeded(Key key, Backend backend, int tier)
{
    return infoOf(key).tier.value_or(kHighestTier + 1) <= tier && (key != Key::Model || backend != Backend::Cuda);
}

Feasibility CapabilityRow::feasibility() const
{
    if (!tier) {
        return Feasibility::Infeasible;
    }
    return *tier >= 1 ? Feasibility::Feasible : Feasibility::LaunchOnly;
}

std::string CapabilityRow::title() const
{
    return fmt::format("{} on {}{}{}", wordOf(backend), gpu.empty() ? "an unnamed GPU" : gpu,
                       ncu.empty() ? "" : ", ncu " + ncu, replayMode.empty() ? "" : ", " + replayMode + " replay");
}

std::vector<CapabilityRow> capabilitiesOf(const Study& study, std::span<const VariantResult> results)
{
    std::vector<CapabilityRow> rows;
    std::map<std::tuple<std::string_view, std::string_view, std::string_view, Backend>, std::size_t> rowOf;
    for (VariantId id = 0; id < results.size(); ++id) {
        const Variant& variant = study.variants[id];
        const Environment& on = variant.environment;
        const Provenance provenance = results[id].provenance.verdict;
        // These say nothing sure of the backend that they name.
        if (!variant.isProfiled() || provenance == Provenance::Fallback || provenance == Provenance::Conflict ||
            provenance == Provenance::Mixed) {
            continue;
        }
        const auto [entry, isNew] = rowOf.try_emplace({on.gpu, on.ncu, on.replayMode, variant.backend}, rows.size());
        CapabilityRow& row = isNew ? rows.emplace_back(CapabilityRow{on.gpu, on.ncu, on.replayMode, variant.backend})
                                   : rows[entry->second];
        row.variants.push_back(id);
        for (const Key key : every<Key>()) {
            if (const Availability seen = availabilityOf(results[id], key); isNew || seen > row.cells[key].best) {
                row.cells[key] = {seen, id};
            }
        }
    }
    for (CapabilityRow& row : rows) {
        row.tier = tierOf(row);
        std::ranges::for_each(rows, [&](const CapabilityRow& other) { markDrift(row, other); });
    }
    return rows;
}

std::vector<HardwareRow> hardwareOf(const Study& study, std::span<const VariantResult> results)
{
    std::vector<HardwareRow> rows;
    std::map<std::pair<std::string, std::string>, std::size_t> rowOf;
    for (VariantId id = 0; id < results.size(); ++id) {
        const Environment& on = study.variants[id].environment;
        const VariantResult& result = results[id];
        const bool knowsSm = result.evidence.profile && !result.evidence.profile->sms.empty();
        const std::string& gpu = on.gpu.empty() ? result.device.name : on.gpu;
        const std::string arch = on.arch.empty() && knowsSm ? fmt::format("sm_{}", result.evidence.profile->sms.front())
                                                            : result.evidence.arch;
        const auto [entry, isNew] = rowOf.try_emplace({gpu, arch}, rows.size());
        HardwareRow& row = isNew ? rows.emplace_back(HardwareRow{gpu, arch}) : rows[entry->second];
        row.smCount = firstOf({row.smCount, on.smCount, result.device.smCount});
        row.variants.push_back(id);
        if (const Result<Architecture> limits = findArchitecture(arch)) {
            row.limits = *limits;
        }
        if (!on.ncu.empty() && std::ranges::count(row.ncuVersions, on.ncu) == 0) {
            row.ncuVersions.push_back(on.ncu);
        }
    }
    return rows;
}

} // namespace assay::spill

#include "analysis/spill/kernels/evidence.h"

#include "analysis/core/stats.h"
#include "analysis/spill/kernels/local_use.h"

namespace assay::spill {

namespace {

std::int64_t toCount(Value value)
{
    return static_cast<std::int64_t>(std::clamp(value.value_or(0), 0.0, 1e15));
}

void addOccupancy(Measures& measures, const Evidence& evidence)
{
    if (measures.regs && measures.threads && measures.smem) {
        const Value config = evidence.metric(Key::SmemConfig);
        measures.needs = {toCount(measures.regs), toCount(measures.threads), toCount(measures.smem),
                          toCount(evidence.logged ? evidence.logged->barriers : Value()),
                          config ? std::optional(toCount(config)) : std::nullopt};
        if (const Result<Architecture> architecture = findArchitecture(evidence.arch)) {
            measures.occupancyPercent = measures.modelled.emplace(occupancyOf(*architecture, *measures.needs)).percent;
        }
    }
    if (const Value measured = evidence.metric(Key::OccTheory)) {
        measures.occupancyPercent = toHundredths(*measured);
    }
}

} // namespace

Profile profileOf(std::span<const Launch* const> launches)
{
    Profile profile{.launchCount = launches.size()};
    PerKey<std::vector<double>> values;
    for (const Launch* launch : launches) {
        for (const Key key : every<Key>()) {
            profile.isMentioned[key] = profile.isMentioned[key] || launch->mentioned[static_cast<std::size_t>(key)];
            if (const Value value = launch->values[key]) {
                values[key].push_back(*value);
            }
        }
        if (launch->model) {
            profile.models.add(*launch->model);
        } else {
            ++profile.withoutModel;
        }
        const auto counts = [&](Key key) { return isPositive(launch->values[key]); };
        profile.spilling += counts(Key::SpillReq) || counts(Key::SpillInst) || counts(Key::SpillShared) ? 1U : 0U;
        if (launch->sm && std::ranges::count(profile.sms, *launch->sm) == 0) {
            profile.sms.push_back(*launch->sm);
        }
    }
    for (const Key key : every<Key>()) {
        profile.medians[key] = values[key].empty() ? Value() : statsOf(values[key]).median;
    }
    return profile;
}

const Origin* Evidence::origin(Role role) const
{
    const auto found = std::ranges::find(origins, role, &Origin::role);
    return found != origins.end() ? &*found : nullptr;
}

bool areOfOneBinary(Value profiledRegs, Value compiledRegs)
{
    constexpr double kLeastReported = 16;
    return !profiledRegs || !compiledRegs ||
           std::max(kLeastReported, *profiledRegs) == std::max(kLeastReported, *compiledRegs);
}

Measures measure(const Evidence& evidence)
{
    const LoggedFunction logged = evidence.logged.value_or(LoggedFunction());
    const DumpedFunction dumped = evidence.dumped.value_or(DumpedFunction());
    const Value shared = evidence.metric(Key::SpillShared);
    Measures measures{.regs = firstOf({evidence.metric(Key::Regs), logged.regs, dumped.regs}),
                      .threads = firstOf({evidence.metric(Key::Block), evidence.shape.threads}),
                      .smem = plus(firstOf({evidence.metric(Key::SmemStatic), logged.smem, dumped.smem(evidence.arch)}),
                                   firstOf({evidence.metric(Key::SmemDynamic), evidence.shape.dynamicSmem, 0})),
                      .stack = std::max(logged.stack, dumped.stack),
                      .spillRequests = firstOf(
                          {evidence.metric(Key::SpillReq), minus(evidence.metric(Key::SpillInst), shared.value_or(0))}),
                      .sharedRequests = shared,
                      .localRequests = plus(evidence.metric(Key::LocalLd), evidence.metric(Key::LocalSt)),
                      .spillBytes = logged.spillBytes()};
    if (evidence.sass) {
        measures.sassBytes = evidence.sass->local.loadBytes + evidence.sass->local.storeBytes;
    }
    addOccupancy(measures, evidence);
    measures.local = localUseOf(evidence, measures);
    return measures;
}

std::optional<SpillAmounts> spillAmountsOf(std::span<const Measures* const> kernels)
{
    for (const auto source : every<SpillAmounts::Source>()) {
        SpillAmounts spills{source};
        for (const Measures* kernel : kernels) {
            if (const Value amount =
                    source == SpillAmounts::Source::Requests ? kernel->allSpillRequests() : kernel->spillBytes) {
                spills.amounts.push_back(*amount);
            }
        }
        if (spills.amounts.size() == kernels.size()) {
            return spills;
        }
    }
    return std::nullopt;
}

} // namespace assay::spill

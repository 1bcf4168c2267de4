#include "analysis/spill/study/variants.h"

#include "analysis/core/text.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <cmath>

namespace assay::spill {

namespace {

/// How many places away in the list a verified variant may be, to vouch for one that has only a cache.
constexpr std::size_t kAuditReach = 10;
constexpr double kNoisyShare = 0.10;
constexpr double kDriftShare = 0.05;

using Judged = Reasoned<Provenance>;

Model expectedModel(const Variant& variant)
{
    return variant.backend == Backend::Tile ? Model::Tile : Model::Simt;
}

Judged wrongModel(const Variant& variant, std::string_view witness)
{
    return variant.backend == Backend::Tile
               ? Judged{Provenance::Fallback, fmt::format("{} SIMT: Triton fell back to its PTX backend.", witness)}
               : Judged{Provenance::Conflict, fmt::format("{} Tile, which this backend does not use.", witness)};
}

std::optional<Judged> faultOf(const Variant& variant, const VariantResult& result)
{
    const Evidence& evidence = result.evidence;
    if (variant.failed || result.hasFailedToCompile) {
        return Judged{Provenance::Failed, variant.failed.value_or("Its log says that the compilation failed.")};
    }
    for (const Value regs :
         {evidence.logged ? evidence.logged->regs : Value(), evidence.dumped ? evidence.dumped->regs : Value()}) {
        if (!areOfOneBinary(evidence.metric(Key::Regs), regs)) {
            return Judged{Provenance::BinaryMismatch,
                          fmt::format("It ran with {} registers and was compiled with {}, so its files are of "
                                      "different binaries.",
                                      textOf(evidence.metric(Key::Regs)), textOf(regs))};
        }
    }
    const bool enablesTile = variant.environment.isOn(kEnableTile);
    if (variant.backend == Backend::Ptx && enablesTile) {
        return Judged{Provenance::Conflict, "It is meant for the PTX backend, but ENABLE_TILE is 1."};
    }
    if (variant.backend == Backend::Tile && !enablesTile && variant.environment.variables.contains(kEnableTile)) {
        return Judged{Provenance::Conflict, "It is meant for the Tile backend, but ENABLE_TILE is not 1."};
    }
    return std::nullopt;
}

std::optional<Judged> byProfile(const Variant& variant, const VariantResult& result, const Profile& profile)
{
    const Model expected = expectedModel(variant);
    if (profile.models.areBoth()) {
        return Judged{Provenance::Mixed, "Some of its launches ran as SIMT and some as Tile."};
    }
    if (profile.withoutModel > 0) {
        return std::nullopt;
    }
    if (profile.models.only() != expected) {
        return wrongModel(variant, "Nsight Compute saw it run as");
    }
    if (result.cache.only().value_or(expected) != expected) {
        return Judged{Provenance::Conflict, fmt::format("It ran as {}, but its cache is of the other backend, and so "
                                                        "probably stale.",
                                                        wordOf(expected))};
    }
    return Judged{Provenance::Verified, fmt::format("Nsight Compute saw every launch run as {}.", wordOf(expected))};
}

/// All but the audit, which needs the other variants' verdicts.
Judged provenanceOf(const Variant& variant, const VariantResult& result)
{
    const Evidence& evidence = result.evidence;
    if (std::optional<Judged> fault = faultOf(variant, result)) {
        return *fault;
    }
    if (std::optional<Judged> seen = evidence.profile ? byProfile(variant, result, *evidence.profile) : std::nullopt) {
        return *seen;
    }
    if (variant.backend == Backend::Cuda && (evidence.logged || evidence.dumped || evidence.profile)) {
        return {Provenance::Static, "CUDA has no other backend to fall back to, and its files have the kernel."};
    }
    if (variant.isProfiled()) {
        return {Provenance::Unknown, evidence.profile
                                         ? "Its export lacks the execution model, which needs the raw page of Nsight "
                                           "Compute 2025.4 or later."
                                         : "Its export gives no launch of the kernel."};
    }
    if (result.cache.areBoth()) {
        return {Provenance::Mixed, "Its cache has files of both backends."};
    }
    if (result.cache.only() == expectedModel(variant)) {
        return {Provenance::Unaudited, "Only its cache shows the backend, and no like variant near it was verified."};
    }
    return result.cache.only()
               ? wrongModel(variant, "Its cache shows")
               : Judged{Provenance::Unknown, variant.files.empty() ? "It has no files yet."
                                                                   : "None of its files shows which backend ran it."};
}

void audit(const Study& study, std::span<VariantResult> results, VariantId id)
{
    const Variant& variant = study.variants[id];
    for (VariantId near = id - std::min(id, kAuditReach); near < std::min(results.size(), id + kAuditReach + 1);
         ++near) {
        const Variant& other = study.variants[near];
        if (results[near].provenance.verdict == Provenance::Verified && other.backend == variant.backend &&
            other.workload == variant.workload && other.environment.gpu == variant.environment.gpu) {
            results[id].provenance = {Provenance::Audited,
                                      fmt::format("Its cache shows the backend, and {} was verified.", other.id)};
            return;
        }
    }
}

std::optional<Backend> backendUsedBy(const Variant& variant, const VariantResult& result)
{
    if (result.isAdmitted()) {
        return variant.backend;
    }
    return result.provenance.verdict == Provenance::Fallback ? std::optional(Backend::Ptx) : std::nullopt;
}

Reasoned<Numerics> numericsOf(const Variant& variant)
{
    const Environment& environment = variant.environment;
    const std::optional<Check>& check = variant.timings.check;
    if (variant.backend != Backend::Cuda &&
        !(environment.variables.contains(kApprox) && environment.variables.contains(kFtz))) {
        return {Numerics::Unrecorded, fmt::format("{} and {} are not both recorded.", kApprox, kFtz)};
    }
    if (!check || (check->kind == Check::Kind::Tolerance && check->isInteger)) {
        return {Numerics::Unchecked, check ? "Integers must be compared bit by bit." : "Its output was not checked."};
    }
    if (check->mismatches > 0 || check->nonfinite > 0) {
        return {Numerics::Fail, fmt::format("Outputs that differ from the reference: {}; that are not finite: {}.",
                                            textOf(check->mismatches), textOf(check->nonfinite))};
    }
    if (check->kind == Check::Kind::Tolerance && check->maxAbsError > check->atol && check->maxRelError > check->rtol) {
        return {Numerics::Fail, fmt::format("Its errors are {} (absolute) and {} (relative), over {} and {}.",
                                            check->maxAbsError, check->maxRelError, check->atol, check->rtol)};
    }
    if (variant.backend == Backend::Tile && check->subnormalsFlushed &&
        isPositive(check->subnormalsFlushed) != environment.isOn(kFtz)) {
        return {Numerics::FtzMismatch,
                fmt::format("It flushed {} subnormals, though {} is {}.", textOf(check->subnormalsFlushed), kFtz,
                            environment.isOn(kFtz) ? "on" : "off")};
    }
    return {Numerics::Pass, "Its output agrees with the reference."};
}

Reasoned<TimingState> timingOf(const Study& study, const Variant& variant, const VariantResult& result)
{
    using enum TimingState;
    if (!result.samples) {
        return {Untimed, "It has no timings. Nsight Compute's durations do not count, as replay perturbs them."};
    }
    const Samples& samples = *result.samples;
    const auto share = [&](double part) { return formatPercent(100 * std::abs(part) / samples.median); };
    if (samples.sorted.size() < kFewestSamples) {
        return {TooFew,
                fmt::format("It has {}, and needs {}.", countOf(samples.sorted.size(), "timing"), kFewestSamples)};
    }
    if (!isPositive(variant.timings.warmup)) {
        return {NoWarmup, "No warm-up is recorded."};
    }
    if (result.numerics.verdict != Numerics::Pass) {
        return {Unchecked, "It is not known to compute the right result. " + result.numerics.reason};
    }
    if (samples.iqr > kNoisyShare * samples.median) {
        return {Noisy, fmt::format("The interquartile range is {} of the median.", share(samples.iqr))};
    }
    if (std::abs(samples.drift) > kDriftShare * samples.median) {
        return {Drift, fmt::format("The two halves of the run differ by {}.", share(samples.drift))};
    }
    if (study.hasSessionDrift) {
        return {Drift, "The first variant took another time when it was repeated at the end of the session."};
    }
    return {Ok, fmt::format("{}, with an interquartile range of {}.", countOf(samples.sorted.size(), "timing"),
                            share(samples.iqr))};
}

std::vector<Reasoned<HardwareNote>> hardwareNotesOf(const Variant& variant, const Evidence& evidence)
{
    const Environment& environment = variant.environment;
    const std::optional<std::int64_t> sm = smNumberOf(environment.arch);
    std::vector<Reasoned<HardwareNote>> notes;
    for (const std::int64_t ranOn : evidence.profile ? evidence.profile->sms : std::vector<std::int64_t>()) {
        if (sm && ranOn != *sm && notes.empty()) {
            notes.push_back({HardwareNote::HardwareMismatch,
                             fmt::format("It was profiled on sm_{}, and the study says {}.", ranOn, environment.arch)});
        }
    }
    std::vector<std::string> lacking;
    for (const auto& [part, version, least] : {std::tuple("", &environment.arch, "sm_100"),
                                               {"CUDA ", &environment.cuda, "13.1"},
                                               {"ncu ", &environment.ncu, "2025.4"},
                                               {"driver ", &environment.driver, "590"}}) {
        if (variant.backend == Backend::Tile && isOlder(*version, least)) {
            lacking.push_back(fmt::format("{}{} is below {}", part, *version, least));
        }
    }
    if (!lacking.empty()) {
        notes.push_back({HardwareNote::TileUnsupported,
                         fmt::format("The Tile backend may not be supported: {}.", fmt::join(lacking, ", "))});
    }
    return notes;
}

std::vector<std::int64_t> numbersIn(std::string_view version)
{
    constexpr std::string_view kDigits = "0123456789";
    version.remove_prefix(std::min(version.find_first_of(kDigits), version.size()));
    std::vector<std::int64_t> numbers;
    for (const std::string_view part : split(version.substr(0, version.find_first_not_of("0123456789.")), '.')) {
        numbers.push_back(toInteger(part).value_or(0));
    }
    return numbers;
}

} // namespace

bool isOlder(std::string_view version, std::string_view than)
{
    const std::vector<std::int64_t> numbers = numbersIn(version);
    return !numbers.empty() && numbers < numbersIn(than);
}

void judgeVariants(const Study& study, std::span<VariantResult> results)
{
    tbb::parallel_for(VariantId{0}, results.size(), [&](VariantId id) {
        const Variant& variant = study.variants[id];
        VariantResult& result = results[id];
        result.provenance = provenanceOf(variant, result);
        result.numerics = numericsOf(variant);
        result.samples = variant.isTimed() ? std::optional(summarise(variant.timings.samplesUs)) : std::nullopt;
        result.timing = timingOf(study, variant, result);
        result.hardwareNotes = hardwareNotesOf(variant, result.evidence);
    });
    for (VariantId id = 0; id < results.size(); ++id) {
        if (results[id].provenance.verdict == Provenance::Unaudited) {
            audit(study, results, id);
        }
        results[id].backendUsed = backendUsedBy(study.variants[id], results[id]);
    }
}

} // namespace assay::spill

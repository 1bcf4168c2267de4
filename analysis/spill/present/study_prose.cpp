#include "analysis/spill/present/study_prose.h"

#include "analysis/core/text.h"
#include "analysis/spill/present/kernel_sheets.h"

#include <fmt/format.h>

namespace assay::spill {

namespace {

std::string sentences(std::vector<std::string> parts)
{
    std::erase(parts, "");
    return fmt::to_string(fmt::join(parts, " "));
}

std::uint64_t countIf(const auto& things, const auto& holds)
{
    return static_cast<std::uint64_t>(std::ranges::count_if(things, holds));
}

std::string headlineOf(const Sweep& sweep, const SweepResult& result)
{
    switch (result.verdict) {
    case SweepVerdict::TooFew:
        return fmt::format("Too few points: {} admitted, and a sweep needs 3.", result.points.size());
    case SweepVerdict::Confounded:
        return fmt::format("Confounded: the points also differ in {}.", fmt::join(result.confounders, ", "));
    case SweepVerdict::NoSpillData:
        return "The files do not give spills for every point.";
    case SweepVerdict::NoEffect:
        return fmt::format("Nothing changes with {}, so it may not have been applied.", sweep.knob);
    case SweepVerdict::NoSpill:
        return fmt::format("No value of {} spills.", sweep.knob);
    case SweepVerdict::AlwaysSpills:
        return fmt::format("It spills from the first point, {} = {}.", sweep.knob, textOf(result.knobAt(result.onset)));
    case SweepVerdict::Onset:
        break;
    }
    return fmt::format("Spills begin at {} = {}.", sweep.knob, textOf(result.knobAt(result.onset)));
}

/// The first few, since a sweep may have a thousand points.
std::string listed(std::vector<std::string> items)
{
    constexpr std::size_t kMost = 6;
    if (const std::size_t count = items.size(); count > kMost) {
        items.resize(kMost);
        items.back() = fmt::format("and {} more", count - kMost + 1);
    }
    return fmt::to_string(fmt::join(items, ", "));
}

std::string bestOf(const StudyAnalysis& analysis, const Sweep& sweep, const SweepResult& result)
{
    std::vector<std::string> parts;
    if (result.best) {
        std::vector<std::string> ties;
        std::ranges::transform(result.ties, std::back_inserter(ties),
                               [&](std::size_t tie) { return textOf(result.knobAt(tie)); });
        parts.push_back(
            fmt::format("The fastest point{} is {}, at {} µs{}.",
                        sweep.maxSpill ? fmt::format(" with spills of at most {}", textOf(sweep.maxSpill)) : "",
                        textOf(result.knobAt(result.best)),
                        textOf(analysis.variants[result.points[*result.best].variant].goodSamples()->median),
                        ties.empty() ? "" : ", tied with " + listed(ties)));
    }
    if (result.bestStatic) {
        parts.push_back(fmt::format("The highest occupancy without spills is at {}, which is no claim of speed.",
                                    textOf(result.knobAt(result.bestStatic))));
    }
    return sentences(parts);
}

std::string cliffsOf(const SweepResult& result)
{
    std::vector<std::string> cliffs;
    cliffs.reserve(result.cliffs.size());
    for (const Cliff& cliff : result.cliffs) {
        cliffs.push_back(fmt::format("{} (×{:.2f}, {})", textOf(result.knobAt(cliff.point)), cliff.ratio.estimate,
                                     cliff.cause == CliffCause::Both ? "spill and occupancy" : wordOf(cliff.cause)));
    }
    return cliffs.empty() ? "" : fmt::format("Time jumps at {}.", listed(cliffs));
}

std::string describe(const StudyAnalysis& analysis, const RewriteSummary& summary)
{
    constexpr auto kVerdicts =
        wordList("helps some workloads and hurts others", "helps in general", "is not shown to help in general");
    const auto where = [&](std::string_view verb, std::span<const std::size_t> pairs) {
        std::vector<std::string> places;
        for (const std::size_t pair : pairs) {
            const Variant& variant = analysis.study.variants[analysis.study.pairs[pair].b];
            Settings knobs = variant.knobs;
            knobs.erase("pointer_style");
            places.push_back(knobs.empty() ? variant.workload
                                           : fmt::format("{} ({})", variant.workload, spill::describe(knobs)));
        }
        return places.empty() ? "" : fmt::format("It {} {}.", verb, listed(places));
    };
    return sentences({fmt::format("On {}, the rewrite to descriptors {}.", wordOf(summary.backend),
                                  kVerdicts.at(static_cast<std::size_t>(summary.verdict))),
                      where("helps", summary.helping), where("hurts", summary.hurting)});
}

DetailSection timingSection(const VariantResult& result)
{
    DetailSection section{"Timing",
                          {{std::string(wordOf(result.timing.verdict)), result.timing.reason},
                           {std::string(wordOf(result.numerics.verdict)), result.numerics.reason}}};
    if (const std::optional<Samples>& samples = result.samples) {
        section.details.push_back({"Median", textOf(samples->median) + " µs"});
        if (const auto interval = samples->interval) {
            section.details.push_back(
                {"95% interval", fmt::format("{} to {} µs", textOf(interval->first), textOf(interval->second))});
        }
    }
    return section;
}

DetailSection setUpSection(const Variant& variant)
{
    DetailSection section{
        "Set-up",
        {{"kernel", variant.kernel}, {"workload", variant.workload}, {"knobs", spill::describe(variant.knobs)}}};
    for (const EnvironmentText& text : kEnvironmentTexts) {
        section.details.push_back({std::string(text.key), variant.environment.*text.member});
    }
    section.details.push_back({"env", spill::describe(variant.environment.variables)});
    section.details.push_back({"binary", variant.binarySha256.substr(0, 16)});
    std::erase_if(section.details, [](const Detail& detail) { return detail.value.empty(); });
    return section;
}

} // namespace

std::string describe(const Settings& settings)
{
    std::string text;
    for (const auto& [name, value] : settings) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
    }
    return text;
}

Verdict verdictOf(const StudyAnalysis& analysis)
{
    const std::vector<Variant>& variants = analysis.study.variants;
    if (variants.empty()) {
        return {"The study has no variants yet.", "Add the files that your tools wrote."};
    }
    if (std::ranges::none_of(variants, &Variant::hasResults)) {
        return {"The study has no results yet.", "Run it, or add the files that your tools wrote."};
    }
    const std::string admission =
        analysis.admittedCount() < variants.size() ? verdictOnAdmission(analysis).headline : "";
    const auto concluded =
        std::ranges::find_if(analysis.sweeps, [](const SweepResult& sweep) { return sweep.shape.has_value(); });
    Verdict verdict = verdictOnLocalUse(analysis);
    if (concluded != analysis.sweeps.end()) {
        verdict = verdictOn(analysis, static_cast<std::size_t>(concluded - analysis.sweeps.begin()));
    } else if (!analysis.pairs.empty()) {
        verdict = verdictOnPairs(analysis);
    }
    if (analysis.admittedCount() == 0) {
        return {"No variant is admitted, so nothing is concluded.", analysis.variants.front().provenance.reason};
    }
    return {verdict.headline, sentences({admission, verdict.explanation})};
}

Verdict verdictOnAdmission(const StudyAnalysis& analysis)
{
    const std::size_t leftOut = analysis.variants.size() - analysis.admittedCount();
    if (leftOut == 0) {
        return {"Every variant is admitted."};
    }
    return {fmt::format("{} of {} {} not admitted.", formatCount(leftOut), countOf(analysis.variants.size(), "variant"),
                        leftOut == 1 ? "is" : "are"),
            "Only verified, static and audited variants feed a conclusion."};
}

Verdict verdictOn(const StudyAnalysis& analysis, std::size_t sweep)
{
    const Sweep& own = analysis.study.sweeps[sweep];
    const SweepResult& result = analysis.sweeps[sweep];
    if (!result.shape) {
        return {headlineOf(own, result), "Nothing is concluded."};
    }
    return {headlineOf(own, result),
            sentences({result.shape == Shape::NonMonotone ? "Spills do not rise steadily with the pressure." : "",
                       bestOf(analysis, own, result), cliffsOf(result),
                       result.fit ? fmt::format("A descriptive fit of time on spills and occupancy has R² = {:.2f}.",
                                                result.fit->r2)
                                  : ""})};
}

Verdict verdictOnPairs(const StudyAnalysis& analysis)
{
    const std::uint64_t compared =
        countIf(analysis.pairs, [](const PairResult& pair) { return pair.ratio.has_value(); });
    const std::uint64_t sound =
        countIf(analysis.pairs, [](const PairResult& pair) { return pair.status == PairStatus::Ok; });
    std::vector<std::string> parts;
    if (sound < analysis.pairs.size()) {
        parts.push_back(
            fmt::format("Nothing is concluded from {}.", countOf(analysis.pairs.size() - sound, "further pair")));
    }
    for (const RewriteSummary& summary : analysis.rewrites) {
        parts.push_back(describe(analysis, summary));
    }
    if (sound == 0) {
        return {"No pair can be compared.",
                "Each is confounded, has no contrast, or has a variant that is not admitted."};
    }
    return {compared > 0 ? fmt::format("Time changes in {} of {}.", countIf(analysis.pairs, &PairResult::changesTime),
                                       countOf(compared, "timed pair"))
                         : fmt::format("Registers or spills change in {} of {}.",
                                       countIf(analysis.pairs, &PairResult::changesResources), countOf(sound, "pair")),
            sentences(parts)};
}

Verdict verdictOnLocalUse(const StudyAnalysis& analysis)
{
    constexpr auto kCalibrations =
        wordList("No variant has an expected class, so the thresholds are not calibrated here.",
                 "Every variant with an expected class has that class.",
                 "A variant lacks its expected class, so every class has low confidence.");
    constexpr auto kUses = wordList("with no local memory", "with mainly spills", "with mainly arrays", "with both",
                                    "with spills to shared memory", "with local use of unknown cause",
                                    "with counters that disagree", "not measured");
    std::vector<std::string> counts;
    for (const LocalClass kind : every<LocalClass>()) {
        if (const auto count = std::ranges::count(analysis.variants, kind, &VariantResult::localClass); count > 0) {
            counts.push_back(fmt::format("{} {}", count, kUses.at(static_cast<std::size_t>(kind))));
        }
    }
    return {counts.empty() ? "No variant is admitted." : fmt::format("Variants: {}.", fmt::join(counts, ", ")),
            std::string(kCalibrations.at(static_cast<std::size_t>(analysis.calibration)))};
}

Verdict verdictOnCapability(const StudyAnalysis& analysis)
{
    if (analysis.capabilities.empty()) {
        return {"No variant is profiled.",
                "The template `probe` shows which metrics Nsight Compute gives for each backend."};
    }
    return {
        fmt::format("Spills can be measured on {} of {}.",
                    std::ranges::count(analysis.capabilities, Feasibility::Feasible, &CapabilityRow::feasibility),
                    countOf(analysis.capabilities.size(), "set-up")),
        "Tier 0 gives registers and the backend, tier 1 spills and local traffic, and tier 2 duration and occupancy."};
}

Verdict verdictOnMotifs(const StudyAnalysis& analysis)
{
    constexpr auto kStates = wordList("incomplete", "one-sided", "complete");
    return analysis.motifMap ? Verdict{fmt::format("The motif map is {}.",
                                                   kStates.at(static_cast<std::size_t>(analysis.motifMap->verdict))),
                                       analysis.motifMap->reason}
                             : Verdict{"The study has no motifs."};
}

std::string describePair(const StudyAnalysis& analysis, std::size_t pair)
{
    const Pair& own = analysis.study.pairs[pair];
    const PairResult& result = analysis.pairs[pair];
    const Variant& a = analysis.study.variants[own.a];
    const Variant& b = analysis.study.variants[own.b];
    const VariantId doubted = analysis.variants[own.a].isAdmitted() ? own.b : own.a;
    switch (result.status) {
    case PairStatus::NotAdmitted:
        return fmt::format("{} is not admitted. {}", analysis.study.variants[doubted].id,
                           analysis.variants[doubted].provenance.reason);
    case PairStatus::Confounded:
        return fmt::format("{} and {} also differ in {}, so nothing is concluded.", a.id, b.id,
                           fmt::join(result.confounders, ", "));
    case PairStatus::NoContrast:
        return fmt::format("{} and {} do not differ in {}.", a.id, b.id, own.factor);
    case PairStatus::Ok:
        break;
    }
    const auto change = [](Value value) { return (isPositive(value) ? "+" : "") + textOf(value); };
    return fmt::format("From {} to {}: registers {}, spills {}{}, occupancy {} points; {}.", a.id, b.id,
                       change(result.regs), change(result.spills),
                       result.spillSource ? fmt::format(" {}", wordOf(result.spillSource)) : "",
                       change(result.occupancy),
                       result.ratio ? fmt::format("time ×{:.3f} ({:.3f} to {:.3f})", result.ratio->estimate,
                                                  result.ratio->low, result.ratio->high)
                                    : "the times are not compared, as both need good timings");
}

std::string noteOn(const SweepResult& sweep, std::size_t point)
{
    std::vector<std::string> notes;
    const auto noteIf = [&](bool holds, const char* note) {
        if (holds) {
            notes.emplace_back(note);
        }
    };
    noteIf(sweep.onset == point, "onset");
    noteIf(sweep.best == point, "fastest");
    noteIf(std::ranges::binary_search(sweep.ties, point), "tied with the fastest");
    noteIf(sweep.bestStatic == point, "best without timing");
    if (const auto cliff = std::ranges::find(sweep.cliffs, point, &Cliff::point); cliff != sweep.cliffs.end()) {
        notes.push_back(fmt::format("cliff ({})", wordOf(cliff->cause)));
    }
    return fmt::to_string(fmt::join(notes, ", "));
}

std::array<KeyFigure, 4> keyFiguresOf(const StudyAnalysis& analysis)
{
    const auto admitted = [&](const auto& holds) {
        return countIf(analysis.variants,
                       [&](const VariantResult& result) { return result.isAdmitted() && holds(result); });
    };
    const auto amount = [](const VariantResult& result) {
        return std::max(result.measures.allSpillRequests(), result.measures.spillBytes);
    };
    const auto share = [](std::uint64_t part, std::uint64_t whole) {
        return whole == 0 ? std::string("–") : fmt::format("{} of {}", formatCount(part), formatCount(whole));
    };
    const std::uint64_t measured = admitted([&](const VariantResult& result) { return amount(result).has_value(); });
    const std::uint64_t timed = admitted([](const VariantResult& result) { return result.samples.has_value(); });
    const std::uint64_t tested =
        countIf(analysis.hypotheses, [](const Hypothesis& each) { return each.verdict != Support::Untested; });
    return {
        {{"Admitted", share(analysis.admittedCount(), analysis.variants.size()), "with a known backend"},
         {"Spilling",
          share(admitted([&](const VariantResult& result) { return isPositive(amount(result)); }), measured),
          measured > 0 ? "admitted and measured" : "no spills are measured"},
         {"Good timings",
          share(admitted([](const VariantResult& result) { return result.goodSamples() != nullptr; }), timed),
          timed > 0 ? "admitted and timed" : "nothing is timed"},
         {"Hypotheses supported",
          share(countIf(analysis.hypotheses, [](const Hypothesis& each) { return each.verdict == Support::Supported; }),
                tested),
          tested > 0 ? "of those tested" : "none is tested"}}};
}

Details detailsOf(const StudyAnalysis& analysis, VariantId id)
{
    const Variant& variant = analysis.study.variants[id];
    const VariantResult& result = analysis.variants[id];
    Details details{
        .title = variant.id,
        .subtitle = fmt::format("{}, {}", wordOf(variant.backend), result.isAdmitted() ? "admitted" : "not admitted"),
        .sections = {{"Provenance", {{std::string(wordOf(result.provenance.verdict)), result.provenance.reason}}}}};
    std::ranges::transform(result.hardwareNotes, std::back_inserter(details.warnings), &Reasoned<HardwareNote>::reason);
    for (const Diagnostic& remark : result.remarks) {
        details.warnings.push_back(
            fmt::format("{}: {}", std::filesystem::path(remark.file).filename().string(), remark.message));
    }
    std::vector<DetailSection> measured = sectionsOf(result.evidence, result.measures);
    // The first is its class, which is a conclusion.
    std::move(measured.begin() + (result.isAdmitted() ? 0 : 1), measured.end(), std::back_inserter(details.sections));
    details.sections.insert(details.sections.begin() + 1, timingSection(result));
    details.sections.push_back(setUpSection(variant));
    return details;
}

} // namespace assay::spill

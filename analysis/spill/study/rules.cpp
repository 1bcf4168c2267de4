#include "analysis/core/text.h"
#include "analysis/spill/study/analysis.h"

#include <fmt/format.h>

#include <set>

namespace assay::spill {

namespace {

class Findings {
public:
    explicit Findings(const StudyAnalysis& analysis)
        : m_analysis(analysis)
        , m_study(analysis.study)
    {
    }

    void checkProfile(const Variant& variant, const VariantResult& result);
    void checkVariant(const Variant& variant, const VariantResult& result);
    void checkSweep(const Sweep& sweep, const SweepResult& result);
    void checkConfounders(const auto& subject, std::span<const std::string> confounders)
    {
        if (!confounders.empty()) {
            add("M3", Severity::Warning, subject,
                fmt::format("It is confounded, and concludes nothing: its variants also differ in {}.",
                            fmt::join(confounders, ", ")));
        }
    }

    void adviseOnVariant(const Variant& variant, const VariantResult& result);
    void adviseOnPair(const Pair& pair, const PairResult& result);
    void adviseOnCapability(const CapabilityRow& row);

    std::vector<Diagnostic> all;

private:
    /// `subject` has an id and a line.
    void add(std::string_view rule, Severity severity, const auto& subject, std::string_view message)
    {
        all.push_back({std::string(rule),
                       severity,
                       printable(fmt::format("{}: {}", subject.id, message)),
                       m_study.file,
                       {.line = subject.line}});
    }

    const StudyAnalysis& m_analysis;
    const Study& m_study;
    std::set<std::tuple<std::string_view, std::string_view, std::string_view>> m_fileRemarks;
};

void Findings::checkProfile(const Variant& variant, const VariantResult& result)
{
    const Profile profile = result.evidence.profile.value_or(Profile());
    std::vector<std::string_view> lacking;
    for (const Key key : every<Key>()) {
        if (isNeeded(key, variant.backend, 1) && !profile.has(key)) {
            lacking.push_back(infoOf(key).metrics[0]);
        }
    }
    if (result.isAdmitted() && !lacking.empty()) {
        add("NN3", Severity::Error, variant, fmt::format("Its profile lacks {}.", fmt::join(lacking, ", ")));
    }
    if (variant.backend != Backend::Cuda && (profile.launchCount == 0 || profile.withoutModel > 0)) {
        add("NN4", Severity::Error, variant,
            profile.launchCount == 0 ? "Its profile has no launch of the kernel."
                                     : "A launch lacks launch__execution_model. Export the raw page.");
    }
}

void Findings::checkVariant(const Variant& variant, const VariantResult& result)
{
    const Environment& environment = variant.environment;
    if (!result.isAdmitted() && result.provenance.verdict != Provenance::Failed) {
        add("NN1", Severity::Error, variant,
            fmt::format("It is not admitted ({}). {}", wordOf(result.provenance.verdict), result.provenance.reason));
    }
    if (variant.isProfiled()) {
        checkProfile(variant, result);
    }
    if (variant.isTimed() && result.timing.verdict != TimingState::Ok) {
        add("M1", Severity::Warning, variant,
            fmt::format("Its timings are not used ({}). {}", wordOf(result.timing.verdict), result.timing.reason));
    }
    if (variant.isTimed() && (environment.clocks != "locked" || environment.isBareMetal != true)) {
        add("M2", Severity::Warning, variant,
            environment.clocks != "locked" ? "Its clocks are not recorded as locked."
                                           : "Its machine is not recorded as bare metal.");
    }
}

void Findings::checkSweep(const Sweep& sweep, const SweepResult& result)
{
    std::set<std::string> unproven;
    for (const VariantId id : sweep.variants) {
        if (m_study.variants[id].backend == Backend::Tile) {
            unproven.insert(m_study.variants[id].environment.gpu);
        }
    }
    for (const CapabilityRow& row : m_analysis.capabilities) {
        if (row.backend == Backend::Tile && row.feasibility() == Feasibility::Feasible) {
            unproven.erase(row.gpu);
        }
    }
    for (const std::string& gpu : unproven) {
        add("NN2", Severity::Error, sweep,
            fmt::format("Nothing shows that spills of Tile kernels can be measured on {}. Profile one there first.",
                        gpu.empty() ? "its GPU" : gpu));
    }
    checkConfounders(sweep, result.confounders);
}

void Findings::adviseOnVariant(const Variant& variant, const VariantResult& result)
{
    for (const Diagnostic& remark : result.remarks) {
        if (m_fileRemarks.emplace(remark.file, remark.rule, remark.message).second) {
            all.push_back(remark);
        }
    }
    for (const auto& [note, reason] : result.hardwareNotes) {
        add(wordOf(note), note == HardwareNote::HardwareMismatch ? Severity::Warning : Severity::Note, variant, reason);
    }
    const Measures& measures = result.measures;
    if (variant.failed) {
        add("failed", Severity::Warning, variant, *variant.failed);
    }
    if (!result.isAdmitted()) {
        return;
    }
    if (variant.expectedClass.value_or(measures.local.kind) != measures.local.kind) {
        add("K005", Severity::Warning, variant,
            fmt::format("It is {} and was expected to be {}, so no class in this study is trusted.",
                        wordOf(measures.local.kind), wordOf(variant.expectedClass)));
    }
    const Result<Architecture> known = findArchitecture(result.evidence.arch);
    if (measures.needs && !known && !measures.occupancyPercent) {
        add(known.error().rule, Severity::Note, variant, known.error().message);
    }
    if (measures.occupancyPercent == 0) {
        add("cannot_launch", Severity::Warning, variant, "Not one of its blocks fits on an SM.");
    }
}

void Findings::adviseOnPair(const Pair& pair, const PairResult& result)
{
    constexpr auto kMessages = wordList(
        "Tile has approximations or flushing off where the PTX backend has them on, so equal variables do not mean "
        "equal numerics.",
        "The numeric mode changes how much it spills.",
        R"(A rewrite is judged only with a as "pointer" and b as "descriptor".)");
    if (result.advisory) {
        add(wordOf(result.advisory), Severity::Note, pair, kMessages.at(static_cast<std::size_t>(*result.advisory)));
    }
}

void Findings::adviseOnCapability(const CapabilityRow& row)
{
    std::vector<std::string_view> keys;
    for (const Key key : every<Key>()) {
        if (row.cells[key].drifts) {
            keys.push_back(wordOf(key));
        }
    }
    if (!keys.empty()) {
        add("metric_drift", Severity::Note, m_study.variants[row.variants.front()],
            fmt::format("For {}, another version of ncu differs in {}.", row.title(), fmt::join(keys, ", ")));
    }
}

} // namespace

std::vector<Diagnostic> violationsOf(const StudyAnalysis& analysis)
{
    const Study& study = analysis.study;
    Findings findings(analysis);
    for (VariantId id = 0; id < study.variants.size(); ++id) {
        findings.checkVariant(study.variants[id], analysis.variants[id]);
    }
    for (std::size_t at = 0; at < study.sweeps.size(); ++at) {
        findings.checkSweep(study.sweeps[at], analysis.sweeps[at]);
    }
    for (std::size_t at = 0; at < study.pairs.size(); ++at) {
        findings.checkConfounders(study.pairs[at], analysis.pairs[at].confounders);
    }
    return std::move(findings.all);
}

std::vector<Diagnostic> advisoriesOf(const StudyAnalysis& analysis)
{
    const Study& study = analysis.study;
    Findings findings(analysis);
    if (study.hasSessionDrift) {
        findings.all.push_back(
            {"session_drift",
             Severity::Warning,
             "The first variant took another time at the end of the run, so no timings are compared.",
             study.file,
             {.line = study.tree.root()["session_drift"].line()}});
    }
    for (VariantId id = 0; id < study.variants.size(); ++id) {
        findings.adviseOnVariant(study.variants[id], analysis.variants[id]);
    }
    for (std::size_t at = 0; at < study.pairs.size(); ++at) {
        findings.adviseOnPair(study.pairs[at], analysis.pairs[at]);
    }
    std::ranges::for_each(analysis.capabilities, [&](const CapabilityRow& row) { findings.adviseOnCapability(row); });
    return std::move(findings.all);
}

} // namespace assay::spill

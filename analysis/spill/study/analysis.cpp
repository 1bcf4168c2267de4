#include "analysis/spill/study/analysis.h"

#include <tbb/parallel_for.h>

namespace assay::spill {

namespace {

Calibration calibrate(const Study& study, std::span<VariantResult> results)
{
    Calibration calibration = Calibration::Absent;
    for (VariantId id = 0; id < results.size(); ++id) {
        if (const auto expected = study.variants[id].expectedClass; expected && results[id].isAdmitted()) {
            const bool agrees = *expected == results[id].measures.local.kind;
            calibration = std::max(calibration, agrees ? Calibration::Passed : Calibration::Failed);
        }
    }
    if (calibration == Calibration::Failed) {
        std::ranges::for_each(results,
                              [](VariantResult& result) { result.measures.local.confidence = Confidence::Low; });
    }
    return calibration;
}

void compare(StudyAnalysis& analysis, const Progress& progress)
{
    const Study& study = analysis.study;
    analysis.sweeps.resize(study.sweeps.size());
    analysis.pairs.resize(study.pairs.size());
    tbb::parallel_for(std::size_t{0}, study.sweeps.size() + study.pairs.size(), [&](std::size_t at) {
        if (progress.isCancelled()) {
            return;
        }
        if (const std::size_t pair = at - study.sweeps.size(); at >= study.sweeps.size()) {
            analysis.pairs[pair] = analysePair(study, analysis.variants, study.pairs[pair]);
        } else {
            analysis.sweeps[at] = analyseSweep(study, analysis.variants, study.sweeps[at]);
        }
    });
}

void conclude(StudyAnalysis& analysis)
{
    const Study& study = analysis.study;
    analysis.capabilities = capabilitiesOf(study, analysis.variants);
    analysis.hardware = hardwareOf(study, analysis.variants);
    analysis.rewrites = summariseRewrites(study, analysis.pairs);
    for (const Motif& motif : study.motifs) {
        analysis.motifs.push_back(testMotif(analysis, motif));
    }
    analysis.motifMap = study.motifs.empty() ? std::nullopt : std::optional(judgeMotifMap(analysis));
    analysis.hypotheses = testHypotheses(analysis);
    analysis.violations = violationsOf(analysis);
    analysis.advisories = advisoriesOf(analysis);
}

} // namespace

std::vector<Diagnostic> StudyAnalysis::problems() const
{
    std::vector<Diagnostic> all = violations;
    all.insert(all.end(), advisories.begin(), advisories.end());
    return all;
}

std::size_t StudyAnalysis::admittedCount() const
{
    return static_cast<std::size_t>(std::ranges::count_if(variants, &VariantResult::isAdmitted));
}

Result<AnalysisPtr> analyse(Study study, const Progress& progress)
{
    Result<std::vector<VariantResult>> variants = gatherEvidence(study, progress);
    if (!variants) {
        return Failure(variants.error());
    }
    auto analysis = std::make_shared<StudyAnalysis>(StudyAnalysis{std::move(study), std::move(*variants)});
    progress.report("Comparing timings");
    judgeVariants(analysis->study, analysis->variants);
    analysis->calibration = calibrate(analysis->study, analysis->variants);
    compare(*analysis, progress);
    if (progress.isCancelled()) {
        return cancelled();
    }
    conclude(*analysis);
    return analysis;
}

Result<AnalysisPtr> analyseFile(const std::filesystem::path& path, const Progress& progress)
{
    return readStudy(path).and_then([&](Study study) { return analyse(std::move(study), progress); });
}

} // namespace assay::spill

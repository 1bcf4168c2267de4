// A study with every kit applied. Only admitted variants feed a conclusion, and a confounded comparison has none.
#pragma once

#include "analysis/spill/study/capability.h"
#include "analysis/spill/study/pairs.h"
#include "analysis/spill/study/sweeps.h"

namespace assay::spill {

/// Whether K005 gave the variants the classes that their authors expected.
enum class Calibration : std::uint8_t { Absent, Passed, Failed };
constexpr auto wordsOf(Calibration /*tag*/)
{
    return wordList("absent", "passed", "failed");
}

enum class Prediction : std::uint8_t { Untestable, Confirmed, Refuted };
constexpr auto wordsOf(Prediction /*tag*/)
{
    return wordList("untestable", "confirmed", "refuted");
}

/// K010.
struct MotifResult : Reasoned<Prediction> {
    std::optional<std::size_t> point; ///< of its sweep: the one that predicts
};

enum class MapState : std::uint8_t { Incomplete, OneSided, Complete };
constexpr auto wordsOf(MapState /*tag*/)
{
    return wordList("incomplete", "one_sided", "complete");
}

enum class Support : std::uint8_t { Untested, Supported, NotSupported };
constexpr auto wordsOf(Support /*tag*/)
{
    return wordList("untested", "supported", "not_supported");
}

struct Hypothesis : Reasoned<Support> {
    std::string_view id;
    std::string_view statement;
};

/// The results lie in the order of the study's own lists.
struct StudyAnalysis {
    Study study;
    std::vector<VariantResult> variants;
    Calibration calibration = Calibration::Absent;
    std::vector<CapabilityRow> capabilities;
    std::vector<HardwareRow> hardware;
    std::vector<SweepResult> sweeps;
    std::vector<PairResult> pairs;
    std::vector<RewriteSummary> rewrites;
    std::vector<MotifResult> motifs;
    std::optional<Reasoned<MapState>> motifMap; ///< if it has motifs
    std::vector<Hypothesis> hypotheses;
    std::vector<Diagnostic> violations; ///< of NN1 to NN4 and M1 to M3
    std::vector<Diagnostic> advisories; ///< of the kits, and on the files

    [[nodiscard]] std::vector<Diagnostic> problems() const;
    [[nodiscard]] std::size_t admittedCount() const;
};

using AnalysisPtr = std::shared_ptr<const StudyAnalysis>;

/// It runs none of the study's commands.
[[nodiscard]] Result<AnalysisPtr> analyse(Study study, const Progress& progress = {});
[[nodiscard]] Result<AnalysisPtr> analyseFile(const std::filesystem::path& path, const Progress& progress = {});

// Its last steps. Each needs the members before its own.
[[nodiscard]] MotifResult testMotif(const StudyAnalysis& analysis, const Motif& motif);
[[nodiscard]] Reasoned<MapState> judgeMotifMap(const StudyAnalysis& analysis);
[[nodiscard]] std::vector<Hypothesis> testHypotheses(const StudyAnalysis& analysis);
[[nodiscard]] std::vector<Diagnostic> violationsOf(const StudyAnalysis& analysis);
[[nodiscard]] std::vector<Diagnostic> advisoriesOf(const StudyAnalysis& analysis);

} // namespace assay::spill

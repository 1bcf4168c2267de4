// Every command that running a study would start. Making the plan starts nothing, and running it needs the plan's
// digest from the person, which no file can give.
#pragma once

#include "analysis/spill/study/study.h"

#include <chrono>

namespace assay::spill {

inline constexpr std::size_t kMostRunVariants = 1024;
/// In each variant's own folder.
inline constexpr std::string_view kCacheFolderName = "triton-cache";

enum class Step : std::uint8_t { Compile, Resources, Sass, Time, Profile };
constexpr auto wordsOf(Step /*tag*/)
{
    return wordList("compile", "resources", "sass", "time", "profile");
}

/// The first is the program: its absolute path, or its bare name if it was not found.
using Argv = std::vector<std::string>;

struct PlannedStep {
    Step step = Step::Compile;
    std::vector<Argv> attempts; ///< a profile is tried again with fewer metrics

    [[nodiscard]] bool hasProgram() const { return attempts.front().front().starts_with('/'); }
};

struct PlannedVariant {
    std::string id;
    std::filesystem::path out;
    std::map<std::string, std::string> variables; ///< on top of ours; "" unsets
    std::vector<PlannedStep> steps;
};

/// A question to the machine or a tool, asked before the first variant.
struct Probe {
    enum class Subject : std::uint8_t { Gpu, Cuda, Ncu, Metrics, Python, TileIr };

    Subject subject = Subject::Gpu;
    Argv argv;
};

struct RunPlan {
    Study study;
    std::filesystem::path out;
    std::chrono::milliseconds timeout{};
    std::vector<Probe> probes;
    std::vector<PlannedVariant> variants;
    std::string text;   ///< all of it, for a person to read
    std::string digest; ///< the SHA-256 of `text`

    [[nodiscard]] std::filesystem::path resultFile() const { return out / kStudyFileName; }
};

[[nodiscard]] bool hasRunBlock(const Study& study);
/// The first of results, results-2 and so on that is new or empty, beside the study.
[[nodiscard]] std::filesystem::path suggestedOutput(const Study& study);
/// Refuses with RUN02 to RUN06.
[[nodiscard]] Result<RunPlan> planRun(Study study, const std::filesystem::path& out);

} // namespace assay::spill

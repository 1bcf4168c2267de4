// A study file: variants of kernels with the files that tools wrote for each, and the sweeps and pairs to compare.
#pragma once

#include "analysis/core/documents/field.h"
#include "analysis/spill/kernels/evidence.h"

namespace assay::spill {

inline constexpr std::string_view kStudySchema = "assay.spill-study/1";
inline constexpr std::string_view kStudyFileName = "study.json";

inline constexpr std::string_view kEnableTile = "ENABLE_TILE";
inline constexpr std::string_view kApprox = "TILEIR_ENABLE_APPROX";
inline constexpr std::string_view kFtz = "TILEIR_ENABLE_FTZ";

enum class Backend : std::uint8_t { Cuda, Ptx, Tile };
constexpr auto wordsOf(Backend /*tag*/)
{
    return wordList("cuda", "ptx", "tile");
}

/// By name. A number is kept as its plain text, so that 2 and 2.0 are one setting.
using Settings = std::map<std::string, std::string, std::less<>>;

/// A text that was not recorded is empty.
struct Environment {
    std::string gpu;
    std::string arch;
    std::string driver;
    std::string cuda;
    std::string ncu;
    std::string triton;
    std::string tileir;
    std::string python;
    std::string clocks;
    std::string replayMode;
    Value smCount;
    std::optional<bool> isBareMetal;
    Settings variables; ///< "" is recorded as unset

    [[nodiscard]] bool isOn(std::string_view variable) const;
    /// "approx=0,ftz=1".
    [[nodiscard]] std::string numericMode() const;
};

struct EnvironmentText {
    std::string_view key;
    std::string Environment::* member;
    bool isFactor;
};

inline constexpr auto kEnvironmentTexts = std::to_array<EnvironmentText>({
    {"gpu", &Environment::gpu, true},
    {"arch", &Environment::arch, true},
    {"driver", &Environment::driver, true},
    {"cuda", &Environment::cuda, true},
    {"ncu", &Environment::ncu, false},
    {"triton", &Environment::triton, true},
    {"tileir", &Environment::tileir, true},
    {"python", &Environment::python, false},
    {"clocks", &Environment::clocks, true},
    {"replay_mode", &Environment::replayMode, false},
});

/// How a variant's output was compared with a reference.
struct Check {
    enum class Kind : std::uint8_t { Bitwise, Tolerance };
    friend constexpr auto wordsOf(Kind /*tag*/) { return wordList("bitwise", "tolerance"); }

    Kind kind = Kind::Bitwise;
    double mismatches = 0;
    double nonfinite = 0;
    double maxAbsError = 0;
    double maxRelError = 0;
    double atol = 0;
    double rtol = 0;
    bool isInteger = false;
    Value subnormalsFlushed;
};

/// What a timing harness prints.
struct Timings {
    Value warmup;
    std::vector<double> samplesUs; ///< in the order of the run
    std::optional<Check> check;
};

/// With the study's defaults and environment merged in.
struct Variant {
    std::string id;
    std::string kernel;
    std::string workload;
    Backend backend = Backend::Cuda;
    Settings knobs;
    Environment environment;
    LaunchShape shape;
    Timings timings;
    std::optional<LocalClass> expectedClass;
    std::string binarySha256;
    std::optional<std::string> failed;
    std::map<Role, std::filesystem::path> files; ///< from the study's folder
    std::uint64_t line = 0;

    [[nodiscard]] bool isTimed() const { return !timings.samplesUs.empty(); }
    [[nodiscard]] bool hasResults() const { return !files.empty() || failed || isTimed(); }
    [[nodiscard]] bool isProfiled() const { return files.contains(Role::Ncu); }
    /// `num_ctas` and `occupancy` are 1 unless they are given. Any other is empty.
    [[nodiscard]] std::string knob(std::string_view name) const;
};

/// An index into Study::variants.
using VariantId = std::size_t;

struct Sweep {
    std::string id;
    std::string knob;
    std::vector<VariantId> variants;
    Value maxSpill;
    std::uint64_t line = 0;
};

struct Pair {
    std::string id;
    std::string factor;
    VariantId a = 0; ///< the baseline
    VariantId b = 0;
    std::uint64_t line = 0;
};

enum class MotifKind : std::uint8_t { Gemm, Norm, Reduction, Other };
constexpr auto wordsOf(MotifKind /*tag*/)
{
    return wordList("gemm", "norm", "reduction", "other");
}

/// A claim that a microbenchmark's sweep predicts whether a real operator spills.
struct Motif {
    std::string id;
    MotifKind kind = MotifKind::Other;
    std::size_t sweep = 0;
    VariantId variant = 0;
    double at = 0;
    std::string explanation;
    std::uint64_t line = 0;
};

/// A picture that the author made.
struct AuthorFigure {
    std::string id;
    std::filesystem::path file;
    std::vector<VariantId> variants;
    std::uint64_t line = 0;
};

struct Study {
    Tree tree; ///< the runner reads its own part, whose faults do not stop an analysis
    std::filesystem::path file;
    std::string text;
    std::string name;
    std::string templateName;
    bool hasSessionDrift = false;
    std::vector<std::filesystem::path> sources; ///< that its commands compile or run
    std::vector<Variant> variants;
    std::vector<Sweep> sweeps;
    std::vector<Pair> pairs;
    std::vector<Motif> motifs;
    std::vector<AuthorFigure> figures;

    [[nodiscard]] std::filesystem::path folder() const { return file.parent_path(); }
};

[[nodiscard]] bool looksLikeStudy(const std::filesystem::path& file);
/// The file itself, or the study.json of a folder.
[[nodiscard]] std::filesystem::path studyFileAt(const std::filesystem::path& path);

/// These refuse with ST01 to ST05.
[[nodiscard]] Result<Study> parseStudy(std::string text, const std::filesystem::path& file);
[[nodiscard]] Result<Study> readStudy(const std::filesystem::path& path);
[[nodiscard]] Result<Timings> parseTimings(std::string_view json, const std::filesystem::path& file);

/// What differs among the variants besides `declared`, by name. A comparison of them is confounded if anything does.
[[nodiscard]] std::vector<std::string> confoundersOf(std::span<const Variant* const> variants,
                                                     std::string_view declared);
[[nodiscard]] bool differIn(const Variant& a, const Variant& b, std::string_view factor);
/// Empty if it is unset.
[[nodiscard]] std::string factorOf(const Variant& variant, std::string_view factor);

} // namespace assay::spill

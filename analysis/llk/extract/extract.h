// Makes a fact base from a tree of LLK headers, or from the kernels that a build log names.
#pragma once

#include "analysis/core/progress.h"
#include "analysis/llk/registry.h"

namespace assay::llk {

struct ExtractRequest {
    Arch arch = Arch::Wormhole;
    std::filesystem::path input;    ///< the tree, or the log
    std::filesystem::path output;   ///< the facts; the defines or the coverage go beside them
    std::filesystem::path hardware; ///< if empty, it is looked for in the tree
    std::filesystem::path registry;
    Texts defines; ///< further ones, as NAME or NAME=VALUE
    bool usesCache = true;
    bool isPlain = false;            ///< one whole parse after another, with no short cut
    std::filesystem::path extractor; ///< in place of assay-llk-clang
};

enum class UnitStatus : std::uint8_t {
    NoParse,
    NonKernel,
    NoSource,
    ExecFail,
    EmptyOut,
    ParseFail,
    HostLeak,
    ParseHole,
    Ok
};
constexpr auto wordsOf(UnitStatus /*tag*/)
{
    return wordList("SKIP-noparse", "NON-KERNEL-CMD", "SKIP-nosrc", "EXEC-FAIL", "EMPTY-OUT", "PARSE-FAIL", "HOST-LEAK",
                    "PARSE-HOLE", "ok");
}

struct UnitOutcome {
    std::string label;
    UnitStatus status = UnitStatus::Ok;
    std::uint64_t facts = 0;
    std::uint64_t parseErrors = 0;
};

struct Extraction {
    std::vector<UnitOutcome> units;
    std::uint64_t parsedAfresh = 0; ///< the others came from the cache, or were skipped
    std::filesystem::path source;   ///< what the facts' paths are relative to
    std::vector<std::filesystem::path> written;
    std::vector<Diagnostic> problems;
};

[[nodiscard]] Result<Extraction> extractTree(const ExtractRequest& request, const Progress& progress = {});
/// Only -I, -D and the source file are taken from a command. None is run.
[[nodiscard]] Result<Extraction> extractBuildLog(const ExtractRequest& request, const Progress& progress = {});

/// The folder with llk_lib, given that folder, tt-llk or tt-metal.
[[nodiscard]] std::optional<std::filesystem::path> findTree(const std::filesystem::path& folder,
                                                            const Registry& registry, Arch arch);
[[nodiscard]] bool isBuildLog(std::string_view text);
/// As a POSIX shell would, but with no expansion. Nothing if a quote is left open.
[[nodiscard]] std::optional<Texts> shellWords(std::string_view command);

[[nodiscard]] std::string factsName(Arch arch);
[[nodiscard]] std::string definesName(Arch arch);
[[nodiscard]] std::string coverageName(Arch arch);

/// The rows of a kernel coverage file.
[[nodiscard]] Result<std::vector<UnitOutcome>> readCoverage(const std::filesystem::path& file);
[[nodiscard]] std::uint64_t holesIn(std::span<const UnitOutcome> units);

} // namespace assay::llk

// Opening whatever a tool wrote. The kind is told by content, and a report or a binary is turned into text by the
// user's own tool.
#pragma once

#include "analysis/spill/read/compiler_output.h"
#include "analysis/spill/read/ncu_export.h"
#include "analysis/spill/read/triton_cache.h"
#include "analysis/spill/read/tritonbench.h"

namespace assay::spill {

inline constexpr std::size_t kCaptureLimitBytes = std::size_t{2} << 30;

/// What a file tells of a kernel. The words are the keys of a variant's `files`.
enum class Role : std::uint8_t { Ncu, Ptxas, Resources, Sass, Cache };
constexpr auto wordsOf(Role /*tag*/)
{
    return wordList("ncu", "ptxas", "resources", "sass", "cache");
}

/// One file. It may play several roles, as a cubin does.
struct ToolFile {
    std::filesystem::path file;
    std::shared_ptr<const NcuExport> ncu;
    std::optional<PtxasLog> log;
    std::vector<DumpedFunction> dump;
    std::vector<SassFunction> sass;
    std::optional<TritonCache> cache;
    std::vector<BenchResult> bench;
    LaunchShape shape;
    std::string collectedBy; ///< the version of ncu that made a report
    std::vector<Diagnostic> remarks;

    [[nodiscard]] bool plays(Role role) const;
};

/// Quick, from the start of the file.
[[nodiscard]] bool looksLikeCapture(const std::filesystem::path& path);

/// A file, or a folder as a Triton cache.
[[nodiscard]] Result<ToolFile> openCapture(const std::filesystem::path& path, std::optional<Decimal> decimal = {},
                                           const Progress& progress = {});
/// The same, in one role only. It fails if the file cannot play that.
[[nodiscard]] Result<ToolFile> openAs(Role role, const std::filesystem::path& path, const Progress& progress = {});
/// The text whose lines the records of that role count.
[[nodiscard]] Result<std::string> textOf(Role role, const std::filesystem::path& path, const Progress& progress = {});

} // namespace assay::spill

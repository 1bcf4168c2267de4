// The user's own NVIDIA programs, which turn reports and binaries into text. Assay ships none, and never takes their
// names from a file that it opens.
#pragma once

#include "analysis/core/progress.h"
#include "analysis/core/words.h"

#include <map>

namespace assay::spill {

enum class Tool : std::uint8_t { Ncu, Cuobjdump, Nvdisasm };
constexpr auto wordsOf(Tool /*tag*/)
{
    return wordList("ncu", "cuobjdump", "nvdisasm");
}

/// Those that the user has chosen over the ones on PATH.
using ToolPaths = std::map<Tool, std::filesystem::path>;

[[nodiscard]] Result<ToolPaths> readToolPaths();
/// An empty path goes back to PATH.
[[nodiscard]] Result<> saveToolPaths(const ToolPaths& paths);
[[nodiscard]] std::optional<std::filesystem::path> findTool(Tool tool);

/// Its standard output, from an empty folder and in the C locale. Without the tool it fails with `ncu_missing` or the
/// like, and shows the command. `subject` is for messages.
[[nodiscard]] Result<std::string> runTool(Tool tool, std::vector<std::string> arguments,
                                          const std::filesystem::path& subject, const Progress& progress);

/// As a shell would need it typed.
[[nodiscard]] std::string commandLine(std::span<const std::string> argv);

} // namespace assay::spill

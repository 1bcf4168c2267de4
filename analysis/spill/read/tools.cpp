#include "analysis/spill/read/tools.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/process.h"
#include "analysis/core/markdown_text.h"
#include "analysis/core/text.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/temporary_folder.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr int kFormat = 1;

fs::path settingsFile()
{
    return configFolder() / "nvidia-tools.json";
}

std::string shellWord(std::string_view word)
{
    const auto isPlain = [](char c) { return isWordCharacter(c) || contains("_-+=/.,:@%", {&c, 1}); };
    if (!word.empty() && std::ranges::all_of(word, isPlain)) {
        return std::string(word);
    }
    std::string quoted = "'";
    for (const char c : printable(word)) {
        quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    }
    return quoted + "'";
}

} // namespace

Result<ToolPaths> readToolPaths()
{
    const auto read = [](const Field& settings) {
        ToolPaths paths;
        for (const Tool tool : every<Tool>()) {
            if (const Field path = settings[wordOf(tool)]) {
                paths[tool] = path.string();
            }
        }
        return paths;
    };
    return isRegularFile(settingsFile()) ? readStoredFile(settingsFile(), kFormat, read) : ToolPaths();
}

Result<> saveToolPaths(const ToolPaths& paths)
{
    nlohmann::json settings{{"format", kFormat}};
    for (const auto& [tool, path] : paths) {
        if (path.empty()) {
            continue;
        }
        if (!findProgram(normalPath(path).native())) {
            return failure("usage", path, fmt::format("This is no program, so it cannot be {}.", wordOf(tool)));
        }
        settings[wordOf(tool)] = normalPath(path).string();
    }
    return saveWithFolders(settingsFile(),
                           settings.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

std::optional<fs::path> findTool(Tool tool)
{
    const ToolPaths chosen = readToolPaths().value_or(ToolPaths());
    return findProgram(chosen.contains(tool) ? chosen.at(tool).native() : wordOf(tool));
}

Result<std::string> runTool(Tool tool, std::vector<std::string> arguments, const fs::path& subject,
                            const Progress& progress)
{
    const std::string_view name = wordOf(tool);
    const std::optional<fs::path> program = findTool(tool);
    arguments.insert(arguments.begin(), program.value_or(name));
    if (!program) {
        return failure(fmt::format("{}_missing", name), subject,
                       fmt::format("This file is read through NVIDIA's {0}, which is not on PATH. Name it with "
                                   "`assay-cli spill tools --{0} PATH`, or open the output of: {1}",
                                   name, commandLine(arguments)));
    }
    progress.report(fmt::format("Running {}", name));
    // ncu takes options from a config.ncu-cfg in the current folder.
    return makeTemporaryFolder()
        .and_then([&](const TemporaryFolder& empty) {
            return runProcess({.argv = arguments, .folder = *empty, .environment = {{"LC_ALL", "C"}}}, progress);
        })
        .and_then([&](ProcessOutcome outcome) -> Result<std::string> {
            if (!outcome.succeeded()) {
                const std::string_view said = trimmed(outcome.err.empty() ? outcome.out : outcome.err);
                return failure(fmt::format("{}_failed", name), subject,
                               fmt::format("{} {}: {}", name, outcome.ending(), printable(said.substr(0, 400))));
            }
            return std::move(outcome.out);
        });
}

std::string commandLine(std::span<const std::string> argv)
{
    std::string line;
    for (const std::string& word : argv) {
        line += (line.empty() ? "" : " ") + shellWord(word);
    }
    return line;
}

} // namespace assay::spill

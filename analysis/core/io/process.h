// Running another program, with no shell. It ends, with all that it started, when the job is cancelled or times out.
#pragma once

#include "analysis/core/progress.h"

#include <chrono>
#include <map>

namespace assay {

struct ProcessRequest {
    std::vector<std::string> argv;                  ///< the first is a path, or a name on PATH
    std::filesystem::path folder;                   ///< the current one if empty
    std::map<std::string, std::string> environment; ///< on top of ours; an empty value unsets
    std::string input;
    std::optional<std::chrono::milliseconds> timeout;
    std::size_t outputLimitBytes = std::size_t{1} << 30;
    /// Gets both streams as they come, on the calling thread.
    std::function<void(std::string_view)> onOutput;
};

struct ProcessOutcome {
    enum class End : std::uint8_t { Exited, Crashed, TimedOut };

    End end = End::Exited;
    int status = 0;
    std::string out;
    std::string err;

    [[nodiscard]] bool succeeded() const { return end == End::Exited && status == 0; }
    /// "exited with status 2", "crashed" or "timed out".
    [[nodiscard]] std::string ending() const;
};

/// Fails only if the program cannot be started, prints too much or is cancelled.
[[nodiscard]] Result<ProcessOutcome> runProcess(const ProcessRequest& request, const Progress& progress = {});

/// On PATH.
[[nodiscard]] std::optional<std::filesystem::path> findProgram(std::string_view name);
/// Where the running program lies.
[[nodiscard]] std::filesystem::path programFolder();

} // namespace assay

// A folder that keeps captures and documents together. Its assay.json names the captures by relative path and hash, so
// it can be moved, and is written the same way each time, so it can be kept in git.
#pragma once

#include "analysis/core/marks.h"
#include "analysis/core/progress.h"

namespace assay {

struct Capture {
    std::filesystem::path path;
    std::string title;  ///< may be empty
    std::string sha256; ///< of the file as it is stored; empty if it was not recorded
    std::string role;   ///< what it is to the workspace's documents; empty if they do not rest on it
    std::vector<Mark> marks;
    std::string stored; ///< its entry as it was read, so that what Assay does not know survives a save
};

struct Workspace {
    std::filesystem::path folder;
    std::string title;
    std::vector<Capture> captures;
    std::string stored;

    /// Null if there is none.
    [[nodiscard]] Capture* find(const std::filesystem::path& capture);
};

/// Whether `path` is a folder or an assay.json, rather than a capture.
[[nodiscard]] bool isWorkspace(const std::filesystem::path& path);
[[nodiscard]] bool hasWorkspace(const std::filesystem::path& folder);
[[nodiscard]] Result<Workspace> readWorkspace(const std::filesystem::path& path);

/// Reads, changes and saves it, or makes a new one, while other instances wait.
[[nodiscard]] Result<> updateWorkspace(const std::filesystem::path& folder,
                                       const std::function<Result<>(Workspace&)>& change);

/// Lists these files too, with their hashes. Those among `documents` are meant to change, and get none.
[[nodiscard]] Result<> addCaptures(const std::filesystem::path& folder, std::span<const Capture> captures,
                                   const Progress& progress = {},
                                   std::span<const std::filesystem::path> documents = {});

/// Fails with a warning if the file is missing, or not the one whose hash was recorded.
[[nodiscard]] Result<> verifyCapture(const Capture& capture, const Progress& progress = {});
/// The warnings of them all.
[[nodiscard]] std::vector<Diagnostic> verifyCaptures(std::span<const Capture> captures, const Progress& progress = {});

/// Points the capture that has the hash of `file` at it. If none has, `former` becomes `file` with its new hash, unless
/// documents rest on it.
[[nodiscard]] Result<> relinkCapture(const std::filesystem::path& folder, const std::filesystem::path& file,
                                     const std::filesystem::path& former = {}, const Progress& progress = {});

} // namespace assay

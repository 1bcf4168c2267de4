// A folder that keeps captures together. Its assay.json names them by relative path and hash, so it can be moved.
#pragma once

#include "analysis/core/progress.h"

namespace assay {

struct Capture {
    std::filesystem::path path;
    std::string title;  ///< may be empty
    std::string sha256; ///< of the file as it is stored; empty if it was not recorded
};

struct Workspace {
    std::string title;
    std::vector<Capture> captures;
};

/// Whether `path` is a folder or an assay.json, rather than a capture.
[[nodiscard]] bool isWorkspace(const std::filesystem::path& path);
[[nodiscard]] Result<Workspace> readWorkspace(const std::filesystem::path& path);

/// Fails with a warning if the file is not the one whose hash was recorded.
[[nodiscard]] Result<> verifyCapture(const Capture& capture, const Progress& progress = {});

} // namespace assay

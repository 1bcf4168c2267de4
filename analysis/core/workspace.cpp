#include "analysis/core/workspace.h"

#include "analysis/core/io/json_file.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay {

namespace fs = std::filesystem;

namespace {

constexpr int kFormat = 1;
constexpr std::string_view kManifest = "assay.json";

bool isFolder(const fs::path& path)
{
    std::error_code missing;
    return fs::is_directory(path, missing);
}

} // namespace

bool isWorkspace(const fs::path& path)
{
    return isFolder(path) || path.filename() == kManifest;
}

Result<Workspace> readWorkspace(const fs::path& path)
{
    const fs::path manifest = isFolder(path) ? path / kManifest : path;
    if (std::error_code error; isFolder(path) && !fs::exists(manifest, error) && !error) {
        return failure("not_a_workspace", path,
                       fmt::format("This folder has no {}. Open a trace inside it instead.", kManifest));
    }
    Workspace workspace;
    const Result<> read = readVersionedJson(manifest, kFormat, [&](const nlohmann::json& document) {
        workspace.title = document.value("title", "");
        for (const nlohmann::json& entry : document.at("captures").get_ref<const nlohmann::json::array_t&>()) {
            std::string relative = entry.at("path");
            std::ranges::replace(relative, '\\', '/');
            workspace.captures.push_back(
                {manifest.parent_path() / relative, entry.value("title", ""), lowerCased(entry.value("sha256", ""))});
        }
    });
    if (read && workspace.captures.empty()) {
        return failure("bad_document", manifest, "The workspace lists no captures.");
    }
    return read.map([&] { return workspace; });
}

Result<> verifyCapture(const Capture& capture, const Progress& progress)
{
    return sha256OfFile(capture.path, progress).and_then([&](const std::string& hash) -> Result<> {
        if (hash == capture.sha256) {
            return {};
        }
        return Failure({"capture_changed", Severity::Warning,
                        fmt::format("This is not the file that the workspace recorded: its SHA-256 is now {}.", hash),
                        capture.path.string()});
    });
}

} // namespace assay

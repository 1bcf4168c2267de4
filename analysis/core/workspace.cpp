#include "analysis/core/workspace.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay {

namespace fs = std::filesystem;

namespace {

constexpr int kFormat = 1;
constexpr std::string_view kManifest = "assay.json";

fs::path pathIn(std::string relative, const fs::path& folder)
{
    std::ranges::replace(relative, '\\', '/');
    return normalPath(folder / relative);
}

nlohmann::json objectIn(const std::string& stored)
{
    return stored.empty() ? nlohmann::json::object() : nlohmann::json::parse(stored);
}

void setUnlessEmpty(nlohmann::json& object, const char* key, const auto& value)
{
    if (value.empty()) {
        object.erase(key);
    } else {
        object[key] = value;
    }
}

std::string textOf(const Workspace& workspace)
{
    nlohmann::json document = objectIn(workspace.stored);
    document["format"] = kFormat;
    setUnlessEmpty(document, "title", workspace.title);
    document["captures"] = nlohmann::json::array();
    for (const Capture& capture : workspace.captures) {
        nlohmann::json& entry = document["captures"].emplace_back(objectIn(capture.stored));
        if (!entry.contains("path") || pathIn(entry["path"], workspace.folder) != capture.path) {
            entry["path"] = normalPath(capture.path).lexically_relative(workspace.folder).generic_string();
        }
        setUnlessEmpty(entry, "title", capture.title);
        setUnlessEmpty(entry, "sha256", capture.sha256);
        setUnlessEmpty(entry, "role", capture.role);
        setUnlessEmpty(entry, "marks", toJson(capture.marks));
    }
    return document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

} // namespace

Capture* Workspace::find(const fs::path& capture)
{
    const auto found = std::ranges::find(captures, normalPath(capture), &Capture::path);
    return found == captures.end() ? nullptr : &*found;
}

bool isWorkspace(const fs::path& path)
{
    return isFolder(path) || path.filename() == kManifest;
}

bool hasWorkspace(const fs::path& folder)
{
    std::error_code unknown;
    return fs::exists(folder / kManifest, unknown) || unknown;
}

Result<Workspace> readWorkspace(const fs::path& path)
{
    if (isFolder(path) && !hasWorkspace(path)) {
        return failure("not_a_workspace", path,
                       fmt::format("This folder has no {}. Open a trace inside it instead.", kManifest));
    }
    const fs::path manifest = isFolder(path) ? path / kManifest : path;
    return readStoredFile(manifest, kFormat, [&](const Field& root) {
        Workspace workspace{normalPath(manifest).parent_path()};
        workspace.title = stringIfAny(root["title"]);
        workspace.stored = root.json().dump();
        for (const Field& entry : root["captures"].items()) {
            workspace.captures.push_back({pathIn(entry["path"].string(), workspace.folder), stringIfAny(entry["title"]),
                                          lowerCased(stringIfAny(entry["sha256"])), stringIfAny(entry["role"]),
                                          marksIn(entry["marks"]), entry.json().dump()});
        }
        if (workspace.captures.empty()) {
            reject("bad_document", manifest, "The workspace lists no captures.");
        }
        return workspace;
    });
}

Result<> updateWorkspace(const fs::path& folder, const std::function<Result<>(Workspace&)>& change)
{
    const fs::path manifest = normalPath(folder / kManifest);
    const FolderLock lock(folder);
    Result<Workspace> workspace = hasWorkspace(folder) ? readWorkspace(folder) : Workspace{manifest.parent_path()};
    if (!workspace) {
        return Failure(workspace.error());
    }
    const std::string before = textOf(*workspace);
    return change(*workspace).and_then([&]() -> Result<> {
        const std::string after = textOf(*workspace);
        return after == before ? Result<>() : saveFile(manifest, after);
    });
}

Result<> addCaptures(const fs::path& folder, std::span<const Capture> captures, const Progress& progress,
                     std::span<const fs::path> documents)
{
    std::vector<Capture> hashed;
    for (const Capture& capture : captures) {
        const bool hasNoHash = isFolder(capture.path) || std::ranges::count(documents, capture.path) > 0;
        const Result<std::string> hash = hasNoHash ? std::string() : sha256OfFile(capture.path, progress);
        if (!hash) {
            return Failure(hash.error());
        }
        hashed.push_back({normalPath(capture.path), capture.title, *hash, "", capture.marks});
    }
    return updateWorkspace(folder, [&](Workspace& workspace) {
        std::ranges::copy_if(hashed, std::back_inserter(workspace.captures),
                             [&](const Capture& capture) { return workspace.find(capture.path) == nullptr; });
        return Result<>();
    });
}

Result<> verifyCapture(const Capture& capture, const Progress& progress)
{
    const auto warn = [&](const char* rule, std::string message) {
        return Failure({.rule = rule,
                        .severity = Severity::Warning,
                        .message = std::move(message),
                        .file = capture.path.string(),
                        .hint = "Relink the capture."});
    };
    if (isFolder(capture.path)) {
        return {}; // its area binds what is in it
    }
    if (!isRegularFile(capture.path)) {
        return warn("capture_missing", "The capture that the workspace recorded is not there.");
    }
    return sha256OfFile(capture.path, progress).and_then([&](const std::string& hash) -> Result<> {
        if (hash == capture.sha256 || capture.sha256.empty()) {
            return {};
        }
        return warn("capture_changed",
                    fmt::format("This is not the file that the workspace recorded: its SHA-256 is now {}.", hash));
    });
}

std::vector<Diagnostic> verifyCaptures(std::span<const Capture> captures, const Progress& progress)
{
    std::vector<Diagnostic> problems;
    for (const Capture& capture : captures) {
        if (const Result<> same = verifyCapture(capture, progress); !same) {
            problems.push_back(same.error());
        }
    }
    return problems;
}

Result<> relinkCapture(const fs::path& folder, const fs::path& file, const fs::path& former, const Progress& progress)
{
    const auto relink = [&](Workspace& workspace, const std::string& hash) -> Result<> {
        Capture* capture = former.empty() ? nullptr : workspace.find(former);
        if (const auto same = std::ranges::find(workspace.captures, hash, &Capture::sha256);
            same != workspace.captures.end() && (capture == nullptr || capture->sha256 != hash)) {
            capture = &*same;
        }
        if (capture == nullptr || (capture->sha256 != hash && !capture->role.empty())) {
            return failure("other_capture", file,
                           "No capture of the workspace has this file's hash. To base the report on it, analyse it "
                           "into the same folder.");
        }
        capture->path = normalPath(file);
        capture->sha256 = hash;
        return {};
    };
    return readWorkspace(folder)
        .and_then([&](const Workspace&) { return sha256OfFile(file, progress); })
        .and_then([&](const std::string& hash) {
            return updateWorkspace(folder, [&](Workspace& workspace) { return relink(workspace, hash); });
        });
}

} // namespace assay

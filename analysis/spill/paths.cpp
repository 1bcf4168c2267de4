#include "analysis/spill/paths.h"

#include "analysis/core/io/files.h"

#include <algorithm>

namespace assay::spill {

namespace fs = std::filesystem;

bool staysInside(const fs::path& folder, const fs::path& relative)
{
    const auto leadsOut = [](const fs::path& path) { return path.empty() || *path.begin() == ".."; };
    const std::string& text = relative.native();
    const bool isWindowsRoot = text.starts_with('\\') || (text.size() > 2 && text[1] == ':');
    if (relative.is_absolute() || isWindowsRoot || text.find('\0') != std::string::npos ||
        leadsOut(relative.lexically_normal())) {
        return false;
    }
    std::error_code error;
    const fs::path root = normalPath(folder);
    const fs::path resolved = fs::weakly_canonical(root / relative, error);
    return !error && !leadsOut(resolved.lexically_relative(root));
}

bool isNewOrEmpty(const fs::path& folder)
{
    std::error_code error;
    return isFolder(folder) ? fs::is_empty(folder, error) : !fs::exists(fs::symlink_status(folder, error));
}

std::vector<fs::path> filesBelow(const fs::path& folder)
{
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
         entry != end; entry.increment(error)) {
        if (!fs::is_directory(entry->symlink_status(error))) {
            files.push_back(entry->path().lexically_relative(folder));
        }
    }
    std::ranges::sort(files);
    return files;
}

Result<> copyFile(const fs::path& from, const fs::path& to)
{
    return makeFolder(to.parent_path()).and_then([&]() -> Result<> {
        std::error_code error;
        fs::copy_file(from, to, error);
        return error ? systemFailure(from, "copy the file to " + to.string(), error.value()) : Result<>();
    });
}

Result<> saveWithFolders(const fs::path& path, std::string_view content)
{
    return makeFolder(path.parent_path()).and_then([&] { return saveFile(path, content); });
}

} // namespace assay::spill

#include "analysis/spill/read/triton_cache.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/read/lines.h"

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

void addFile(TritonCache& cache, std::string_view path)
{
    const fs::path name = path.substr(path.find_last_of("/\\") + 1);
    const std::string extension = lowerCased(name.extension().native());
    if (extension == ".tileir" || extension == ".ptx") {
        cache[name.stem()].add(extension == ".ptx" ? Model::Simt : Model::Tile);
    } else if (extension == ".cubin") {
        cache.try_emplace(name.stem());
    }
}

bool holdsCompiledKernel(const fs::path& folder)
{
    return std::ranges::any_of(filesIn(folder, ".cubin"), [](fs::path file) {
        return isRegularFile(file.replace_extension(".ttir")) || isRegularFile(file.replace_extension(".json"));
    });
}

} // namespace

bool looksLikeCacheListing(std::string_view text)
{
    const std::vector<std::string_view> lines = split(text.substr(0, 4096), '\n');
    const auto isProse = [](std::string_view line) { return contains(trimmed(line), " ") && !contains(line, "/"); };
    return !readCacheListing(text).empty() && std::ranges::none_of(lines, isProse) && !contains(text, " -");
}

TritonCache readCacheListing(std::string_view text)
{
    TritonCache cache;
    Lines lines(text);
    while (const std::optional<std::string_view> line = lines.next()) {
        addFile(cache, trimmed(*line));
    }
    return cache;
}

TritonCache readCacheFolder(const fs::path& folder)
{
    TritonCache cache;
    for (const fs::path& file : filesBelow(folder)) {
        addFile(cache, file.native());
    }
    return cache;
}

bool looksLikeCacheFolder(const fs::path& folder)
{
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        if (isFolder(entry->path()) && holdsCompiledKernel(entry->path())) {
            return true;
        }
    }
    return holdsCompiledKernel(folder);
}

LaunchShape shapeBeside(const fs::path& cubin)
{
    const fs::path metadata = fs::path(cubin).replace_extension(".json");
    if (!isRegularFile(metadata)) {
        return {};
    }
    LaunchShape shape;
    for (const auto& [extension, model] :
         {std::pair(".ptx", Model::Simt), {".tileIR", Model::Tile}, {".tileir", Model::Tile}}) {
        shape.model = isRegularFile(fs::path(cubin).replace_extension(extension)) ? model : shape.model;
    }
    const auto read = [&](const Tree& tree) {
        return orRejection([&] {
            // The Tile backend ignores num_warps.
            return LaunchShape{shape.model == Model::Tile ? Value() : 32 * tree.root()["num_warps"].positiveNumber(),
                               tree.root()["shared"].number(), shape.model};
        });
    };
    return readTree(metadata).and_then(read).value_or(shape);
}

} // namespace assay::spill

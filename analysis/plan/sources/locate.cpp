#include "analysis/plan/sources/locate.h"

#include "analysis/core/io/files.h"

#include <fmt/format.h>

namespace assay::plan {

namespace fs = std::filesystem;

Result<fs::path> locate(const fs::path& given, std::string_view project, std::initializer_list<fs::path> parts)
{
    const fs::path start = fs::absolute(given).lexically_normal();
    for (const fs::path& part : parts) {
        // Climbing out of `given` may lead to the root, as long as the part lies back down the same way.
        fs::path root = start.has_filename() ? start : start.parent_path();
        for (auto steps = std::distance(part.begin(), part.end()); steps >= 0; --steps, root = root.parent_path()) {
            fs::path found = root / part;
            const bool isWithin = (found / "").string().starts_with((start / "").string());
            if (isWithin && (isFolder(found) || isRegularFile(found))) {
                return found;
            }
        }
    }
    return failure("bad_checkout", given,
                   fmt::format("This is not a {} checkout: it has no {}.", project, parts.begin()->string()));
}

} // namespace assay::plan

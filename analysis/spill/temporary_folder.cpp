#include "analysis/spill/temporary_folder.h"

#include <cstdlib>

namespace assay::spill {

namespace fs = std::filesystem;

Result<TemporaryFolder> makeTemporaryFolder(const fs::path& parent)
{
    std::error_code unknown;
    const fs::path place = parent.empty() ? fs::temp_directory_path(unknown) : parent;
    std::string name = place / ".assay-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        return systemFailure(place, "make a folder", errno);
    }
    return TemporaryFolder(new fs::path(name), [](const fs::path* folder) {
        std::error_code ignored;
        fs::remove_all(*folder, ignored);
        delete folder;
    });
}

} // namespace assay::spill

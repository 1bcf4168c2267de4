// What this area opens. Each function reads on the calling thread, and gives what builds the view on the UI thread.
#pragma once

#include "ui/area.h"

namespace assay::spill {

[[nodiscard]] Result<Area::ViewMaker> loadKernels(const std::filesystem::path& path, const Progress& progress);
/// A study that is refused still opens, in the editor.
[[nodiscard]] Result<Area::ViewMaker> loadStudy(const std::filesystem::path& path, const Progress& progress);
[[nodiscard]] Result<Area::ViewMaker> loadBundle(const std::filesystem::path& path, const Progress& progress);
[[nodiscard]] Result<Area::ViewMaker> loadCapsule(const std::filesystem::path& path);

} // namespace assay::spill

#include "analysis/spill/bundle/bundle.h"
#include "analysis/spill/capsule/capsule.h"
#include "ui/areas.h"
#include "ui/spill/dialogs.h"
#include "ui/spill/views.h"

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

std::optional<fs::path> claim(const fs::path& path)
{
    const bool isOwn =
        looksLikeBundle(path) || looksLikeStudy(studyFileAt(path)) || looksLikeCapsule(path) || looksLikeCapture(path);
    return isOwn ? std::optional(path) : std::nullopt;
}

Result<Area::ViewMaker> load(const fs::path& path, bool /*usesCache*/, const Progress& progress)
{
    if (looksLikeBundle(path)) {
        return loadBundle(path, progress);
    }
    if (looksLikeStudy(studyFileAt(path))) {
        return loadStudy(path, progress);
    }
    return looksLikeCapsule(path) ? loadCapsule(path) : loadKernels(path, progress);
}

} // namespace

Area area()
{
    return {.name = "Spills",
            .icon = "graph-up",
            .sampleTitle = "A register-cap sweep",
            .load = load,
            .claim = claim,
            .sample = "spill/cap-sweep/study.json",
            .newTitle = "New spill study or capsule…",
            .create = [](QWidget* parent, const Services& services, const OpenPath& open) {
                askForNewStudy(parent, services, open);
            }};
}

} // namespace assay::spill

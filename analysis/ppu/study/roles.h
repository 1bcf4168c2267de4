// What a file is to this area, by its content, and which files belong together.
#pragma once

#include "analysis/ppu/acu/extraction.h"
#include "analysis/ppu/timeline/receipt.h"

namespace assay::ppu {

enum class Role : std::uint8_t {
    // People write these, so they open in the editor.
    Manifest,
    Dictionary,
    Collection,
    Spec,
    Plan,
    Journal,

    Sealed,
    Buffer,
    AcuReport,
    RawCsv,
    PmCsv,
    Events, ///< a canonical file, or the Perfetto file of a timeline
    Other,  ///< it means something only through the document that binds it
};

[[nodiscard]] constexpr bool isEditable(Role role)
{
    return role <= Role::Journal;
}

/// Nothing if it is none of this area's. It reads only the start of the file.
[[nodiscard]] std::optional<Role> roleOf(const std::filesystem::path& file);

using Inventory = std::map<std::filesystem::path, Role>;

/// The files of a folder and, if it has `acu`, `timeline` or `joint` in it, of the folders below.
[[nodiscard]] Inventory inventoryOf(const std::filesystem::path& folder);

/// What to open for a file or folder: the study that it is part of, or else the file alone. Nothing if it is not ours.
[[nodiscard]] std::optional<std::filesystem::path> studyOf(const std::filesystem::path& path);

/// The file of that role that goes with another: the one with the same prefix, or else the only one in its folder.
/// Empty if there is none.
[[nodiscard]] std::filesystem::path companionOf(const std::filesystem::path& file, Role role,
                                                const Inventory& inventory);
/// "a/fine.timeline" for "a/fine.timeline.manifest.json".
[[nodiscard]] std::filesystem::path prefixOf(const std::filesystem::path& file);

} // namespace assay::ppu

// Writing a result and its side outputs, all or nothing.
#pragma once

#include "analysis/ppu/evidence/examiner.h"

namespace assay::ppu {

/// Gives the whole text to `take`, in pieces.
void stream(const SideOutput& output, const Progress& progress, const std::function<void(std::string_view)>& take);

/// Seals `evidence` and saves it. `target` is a prefix if its kind has side outputs, and otherwise the file.
/// EV-ALIAS: no output may be another one, or any input.
void store(Evidence& evidence, const std::filesystem::path& target, const Progress& progress);

/// For a file that people go on to edit, which is never replaced. Returns it resolved.
[[nodiscard]] std::filesystem::path requireNew(const std::filesystem::path& file);

/// The check of `store` alone, for a step that should not start if it cannot end.
void requireNoAlias(std::span<const std::filesystem::path> outputs, std::span<const Descriptor> inputs);

} // namespace assay::ppu

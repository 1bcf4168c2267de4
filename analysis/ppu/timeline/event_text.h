// The events of the canonical file and of the Perfetto file, as text.
#pragma once

#include "analysis/ppu/timeline/receipt.h"

namespace assay::ppu {

inline constexpr int kOwnerPid = 6;

/// Perfetto has one axis, so owners are put one after the other on it, this far apart.
[[nodiscard]] std::uint64_t displayBandNs(const Timeline& timeline);

/// Both lack their `head`, and refer to `receipt`.
[[nodiscard]] SideOutput canonicalEvents(const Receipt& receipt);
[[nodiscard]] SideOutput perfettoEvents(const Receipt& receipt);

/// The event that names a process or, if `tid` is given, a thread.
void writeName(std::string& out, int pid, std::optional<std::size_t> tid, std::string_view name);

} // namespace assay::ppu

// Refusing a file that is no trace, and saying what it seems to be instead.
#pragma once

#include "analysis/core/diagnostic.h"

namespace assay::trace {

/// How much of a file refuseByContent() wants to see.
inline constexpr std::size_t kBytesToRecognise = 512;

[[nodiscard]] Failure refuseByContent(const std::filesystem::path& file, std::string_view head);

/// For JSON, from its top-level keys.
[[nodiscard]] Failure refuseByKeys(const std::filesystem::path& file, std::span<const std::string> keys);
[[nodiscard]] bool isKnownByKeys(std::span<const std::string> keys);

} // namespace assay::trace

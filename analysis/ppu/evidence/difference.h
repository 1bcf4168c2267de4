// Comparing JSON by value: 12 equals 12.0, and the order of keys does not count.
#pragma once

#include "analysis/core/documents/field.h"

namespace assay::ppu {

[[nodiscard]] bool isSameValue(const Json& a, const Json& b);
/// Within 1e-12, relative or absolute.
[[nodiscard]] bool isClose(double a, double b);

/// Rejects a stored result at the first field that is not what was derived again. Prose, messages, paths and unknown
/// keys are passed over, and what only Assay writes may be absent.
void requireDerived(const Field& stored, const Json& derived);

} // namespace assay::ppu

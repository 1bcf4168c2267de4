// Writing a study file as a person would lay it out.
#pragma once

#include "analysis/core/documents/field.h"
#include "analysis/spill/value.h"

namespace assay::spill {

/// Indented, but with a list or an object of scalars on one line where it fits, and a list of numbers always.
[[nodiscard]] std::string laidOut(const Json& value);
/// Null, an integer or a decimal.
[[nodiscard]] Json jsonOf(Value value);

} // namespace assay::spill

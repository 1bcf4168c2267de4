// Changes that leave a document well-formed, and so get past its syntax to what reads the values.
#pragma once

#include "tests/support/random.h"

#include <string>

namespace assay::fuzz {

/// Replaces a number, a string or a byte, or drops, repeats or moves a line.
[[nodiscard]] std::string mutated(test::Random& random, std::string text);

} // namespace assay::fuzz

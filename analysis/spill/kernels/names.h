// The compiler writes a kernel's name mangled, and Nsight Compute demangles it in a style of its own.
#pragma once

#include <string>

namespace assay::spill {

/// A name that is not mangled stays as it is.
[[nodiscard]] std::string demangled(std::string_view name);

/// What both styles agree on: no return type, namespaces, casts, qualifiers or spaces.
struct NameKey {
    std::string stem;       ///< "reduce<1024,double>"
    std::string parameters; ///< "(double*,double*)"; empty if the name has none
};

[[nodiscard]] NameKey keyOfName(std::string_view name);
/// For a table: the demangled name, without its return type and parameters.
[[nodiscard]] std::string shortName(std::string_view name);

} // namespace assay::spill

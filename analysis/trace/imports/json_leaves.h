// JSON values as flat lists of their scalars, for records that have a few known fields at known places.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace assay::trace {

/// `path` joins the keys above a scalar with dots; arrays add nothing to it. `json` is a view of its text.
using LeafVisitor = std::function<void(std::string_view path, std::string_view json)>;

/// `json` must be valid.
void forEachLeaf(std::string_view json, const LeafVisitor& visit);

} // namespace assay::trace

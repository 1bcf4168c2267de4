// Walks a parsed unit and lists its facts.
#pragma once

#include <clang-c/Index.h>
#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <string>

namespace assay::llk {

/// Those of each file that is wanted, by file and offset. A fact's `file` is the name by which the parser knows it.
[[nodiscard]] nlohmann::ordered_json findFacts(CXTranslationUnit unit, const std::function<bool(CXFile)>& isWanted);

} // namespace assay::llk

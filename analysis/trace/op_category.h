// The category of an operator, such as GEMM or elementwise. The known names are data:
// resources/trace/op_categories.tsv.
#pragma once

#include <string_view>

namespace assay::trace {

/// `firstKernel` names the earliest GPU event that the operator launched itself, if any. The result is static text.
[[nodiscard]] std::string_view categoryOfOperator(std::string_view name, std::string_view firstKernel);

/// For a runtime call that no operator made: "graph" or "runtime".
[[nodiscard]] std::string_view categoryOfBareLaunch(std::string_view name);

/// The name under which an operator is grouped. SGLang numbers each call of its own.
[[nodiscard]] std::string_view groupedName(std::string_view name);

} // namespace assay::trace

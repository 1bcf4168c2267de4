// The ranges that PyTorch's emit_nvtx writes: `aten::mm, seq = 3, op_id = 17, sizes = [[8, 64], [64, 32]]`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace assay::trace {

struct NvtxOperator {
    std::string_view name;
    std::optional<std::int64_t> sequenceNumber;
    std::optional<std::int64_t> id;
    std::string_view sizes; ///< valid JSON, or empty
};

/// Nothing unless the text ends in at least one field.
[[nodiscard]] std::optional<NvtxOperator> parseNvtxOperator(std::string_view text);

} // namespace assay::trace

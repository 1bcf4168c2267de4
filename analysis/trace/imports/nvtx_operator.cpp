#include "analysis/trace/imports/nvtx_operator.h"

#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"

namespace assay::trace {

namespace {

/// Whether it is a JSON list of whole numbers and of such lists.
bool isListOfSizes(std::string_view text)
{
    constexpr int kMostDepth = 8;
    int depth = 0;
    char last = ',';
    for (std::size_t at = 0; at < text.size(); at = skipSpace(text, at + 1)) {
        const char c = text[at];
        const bool wantsItem = last == ',' || last == '[';
        const std::size_t length = std::min(text.find_first_not_of("-0123456789", at), text.size()) - at;
        const bool fits = c == '[' || length > 0 ? wantsItem : (c == ',' && !wantsItem) || (c == ']' && last != ',');
        depth += static_cast<int>(c == '[') - static_cast<int>(c == ']');
        if (!fits || depth > kMostDepth || (depth == 0) != (at + 1 == text.size()) ||
            (length > 0 && !isJsonNumber(text.substr(at, length)))) {
            return false;
        }
        at += length > 0 ? length - 1 : 0;
        last = c;
    }
    return text.starts_with('[') && text.find_first_of("\r\n") == std::string_view::npos && depth == 0;
}

} // namespace

std::optional<NvtxOperator> parseNvtxOperator(std::string_view text)
{
    constexpr std::string_view kEquals = " = ";
    NvtxOperator op{text};
    for (std::size_t equals = 0; (equals = op.name.rfind(kEquals)) != std::string_view::npos;) {
        const std::size_t comma = op.name.rfind(", ", equals);
        if (comma == std::string_view::npos) {
            break;
        }
        const std::string_view key = op.name.substr(comma + 2, equals - comma - 2);
        const std::string_view value = op.name.substr(equals + kEquals.size());
        const bool isList = value.starts_with('[') && value.ends_with(']');
        if (const std::optional<std::int64_t> number = toInteger(value); number && (key == "seq" || key == "op_id")) {
            (key == "seq" ? op.sequenceNumber : op.id) = number;
        } else if (isList && key == "sizes") {
            op.sizes = isListOfSizes(value) ? value : "";
        } else if (!isList || key != "input_op_ids") {
            break;
        }
        op.name = op.name.substr(0, comma);
    }
    return op.name.size() < text.size() ? std::optional(op) : std::nullopt;
}

} // namespace assay::trace

#include "analysis/trace/json/json_tokens.h"

#include <simdjson.h>

namespace assay::trace {

struct JsonTokens::Parser : simdjson::dom::parser {};

JsonTokens::JsonTokens()
    : m_parser(std::make_unique<Parser>())
{
}

JsonTokens::~JsonTokens() = default;

std::span<const std::uint32_t> JsonTokens::find(std::string_view text)
{
    if (m_parser->capacity() <= text.size() &&
        m_parser->allocate(text.size() + (text.size() / 4) + 1) != simdjson::SUCCESS) {
        throw std::bad_alloc();
    }
    auto& stages = *m_parser->implementation;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    if (stages.stage1(bytes, text.size(), simdjson::stage1_mode::regular) != simdjson::SUCCESS) {
        return {};
    }
    return {stages.structural_indexes.get(), stages.n_structural_indexes};
}

} // namespace assay::trace

// Where each token of a JSON text starts, found by the first stage of simdjson.
//
// Its two front ends do not suit traces: the DOM rounds times and rejects huge integers, and On-Demand passes over
// faults in what it skips, so every value would be walked twice. This is the only place that reaches below them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace assay::trace {

class JsonTokens {
public:
    JsonTokens();
    ~JsonTokens();
    JsonTokens(const JsonTokens&) = delete;
    JsonTokens& operator=(const JsonTokens&) = delete;

    /// The offset of every bracket, comma, colon, string and word, valid until the next call. None if the text has
    /// invalid UTF-8, or a string that is not closed or holds a control character. Nothing else is checked.
    [[nodiscard]] std::span<const std::uint32_t> find(std::string_view text);

private:
    struct Parser;
    std::unique_ptr<Parser> m_parser;
};

} // namespace assay::trace

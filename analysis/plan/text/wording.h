// A plan is written in Chinese or in English. Its fixed tokens are asked for by their English, and each sentence is
// given in both languages where it is used.
#pragma once

#include "analysis/plan/sources/signature.h"

#include <fmt/format.h>

namespace assay::plan {

/// Stands where a person must still decide. It is the same in both languages.
inline constexpr std::string_view kOpenMark = "[待确认]";

class Wording {
public:
    enum class Tongue : std::uint8_t { Chinese, English };

    Wording() = default;
    explicit Wording(Tongue tongue)
        : m_tongue(tongue)
    {
    }

    [[nodiscard]] bool isChinese() const { return m_tongue == Tongue::Chinese; }
    [[nodiscard]] std::string token(std::string_view english) const;

    template <typename... Args>
    [[nodiscard]] std::string say(fmt::format_string<const Args&...> english,
                                  fmt::format_string<const Args&...> chinese, const Args&... args) const
    {
        return fmt::vformat(isChinese() ? chinese : english, fmt::make_format_args(args...));
    }

    /// "a, b" or "a、b".
    [[nodiscard]] std::string list(std::span<const std::string> items) const;
    /// The same, with each in backquotes.
    [[nodiscard]] std::string codeList(std::span<const std::string> names) const;
    /// "a; b" or "a；b".
    [[nodiscard]] std::string clauses(std::span<const std::string> items) const;
    /// Two sentences, of which either may be empty.
    [[nodiscard]] std::string then(std::string_view first, std::string_view second) const;
    [[nodiscard]] std::string colon() const { return isChinese() ? "：" : ": "; }
    /// The line "- <token>：<value>".
    [[nodiscard]] std::string field(std::string_view name, std::string_view value) const;
    /// A table under those tokens, and a blank line.
    [[nodiscard]] std::string table(std::initializer_list<std::string_view> header,
                                    std::vector<std::vector<std::string>> rows) const;

    /// The mark, the reason and the code.
    [[nodiscard]] std::string open(OpenCode code, std::string_view reason) const;
    [[nodiscard]] std::string open(const OpenItem& item) const { return open(item.code, reasonFor(item)); }
    [[nodiscard]] std::string reasonFor(const OpenItem& item) const;
    /// What answers the question of scope.
    [[nodiscard]] std::string scopeAnswer(Scope scope) const;

private:
    Tongue m_tongue = Tongue::Chinese;
};

} // namespace assay::plan

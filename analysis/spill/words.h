// The tokens that files and reports use for this area's enums. Each enum has a `wordsOf` beside it, in its order.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace assay::spill {

template <typename... Texts>
constexpr std::array<std::string_view, sizeof...(Texts)> words(const Texts&... texts)
{
    return {texts...};
}

template <typename Enum>
[[nodiscard]] constexpr std::string_view wordOf(Enum value)
{
    return wordsOf(value)[static_cast<std::size_t>(value)];
}

/// Empty for none.
template <typename Enum>
[[nodiscard]] constexpr std::string_view wordOf(std::optional<Enum> value)
{
    return value ? wordOf(*value) : std::string_view();
}

template <typename Enum>
[[nodiscard]] constexpr std::optional<Enum> fromWord(std::string_view word)
{
    const auto all = wordsOf(Enum());
    const auto found = std::ranges::find(all, word);
    return found != all.end() ? std::optional(static_cast<Enum>(found - all.begin())) : std::nullopt;
}

template <typename Enum>
[[nodiscard]] constexpr auto everyOne()
{
    std::array<Enum, wordsOf(Enum()).size()> all{};
    std::ranges::generate(all, [next = 0]() mutable { return static_cast<Enum>(next++); });
    return all;
}

} // namespace assay::spill

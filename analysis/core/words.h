// The words that files and commands use for the values of an enum. They stand beside it, in its order:
//
//     enum class Arch : std::uint8_t { Wormhole, Blackhole };
//     constexpr auto wordsOf(Arch /*tag*/) { return wordList("wormhole", "blackhole"); }
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <optional>
#include <string_view>

namespace assay {

/// Takes no `std::string`, whose view would dangle.
template <std::same_as<const char*>... Word>
constexpr std::array<std::string_view, sizeof...(Word)> wordList(Word... words)
{
    return {words...};
}

template <typename Enum>
concept Worded = std::is_enum_v<Enum> && requires { wordsOf(Enum()); };

template <Worded Enum>
inline constexpr auto kWords = wordsOf(Enum());

/// For an enum that is spelled in several ways.
template <typename Enum, std::size_t Count>
[[nodiscard]] constexpr std::string_view wordOf(Enum value, const std::array<std::string_view, Count>& words)
{
    return words[static_cast<std::size_t>(value)];
}

template <Worded Enum>
[[nodiscard]] constexpr std::string_view wordOf(Enum value)
{
    return wordOf(value, kWords<Enum>);
}

/// Empty for none.
template <Worded Enum>
[[nodiscard]] constexpr std::string_view wordOf(std::optional<Enum> value)
{
    return value ? wordOf(*value) : std::string_view();
}

template <Worded Enum>
[[nodiscard]] constexpr std::optional<Enum> fromWord(std::string_view word)
{
    const auto found = std::ranges::find(kWords<Enum>, word);
    return found == kWords<Enum>.end() ? std::nullopt : std::optional(static_cast<Enum>(found - kWords<Enum>.begin()));
}

template <Worded Enum>
[[nodiscard]] constexpr auto every()
{
    std::array<Enum, kWords<Enum>.size()> values{};
    std::ranges::generate(values, [next = 0]() mutable { return static_cast<Enum>(next++); });
    return values;
}

} // namespace assay

// Row numbers. Each kind has a type of its own, so that one cannot be passed for another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace assay {

template <typename T>
concept Id = std::is_enum_v<T> && requires { T::None; };

inline constexpr std::uint32_t kNoRow = std::numeric_limits<std::uint32_t>::max();

enum class StringId : std::uint32_t { None = kNoRow };
enum class SliceId : std::uint32_t { None = kNoRow };
enum class TrackId : std::uint32_t { None = kNoRow };

template <Id T>
[[nodiscard]] constexpr std::size_t indexOf(T id)
{
    return static_cast<std::size_t>(id);
}

template <Id T>
[[nodiscard]] constexpr T idAt(std::size_t index)
{
    return static_cast<T>(index);
}

} // namespace assay

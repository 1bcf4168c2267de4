// What was measured, and on what. Results are combined only if these agree, as whole JSON values.
#pragma once

#include "analysis/core/documents/field.h"

#include <array>

namespace assay::ppu {

using Keys = std::span<const std::string_view>;

inline constexpr auto kIdentityKeys =
    std::to_array<std::string_view>({"kernel_name", "kernel_specialization", "workload_identity", "device_identity",
                                     "runtime_identity", "cache_policy", "clock_configuration"});
inline constexpr Keys kEnvironmentKeys = Keys(kIdentityKeys).last(4);

/// Of a grid or a block.
struct Extent {
    std::array<std::uint64_t, 3> xyz{1, 1, 1};

    /// Stops at the largest value.
    [[nodiscard]] std::uint64_t count() const;
    /// "4 × 4 × 1".
    [[nodiscard]] std::string text() const;

    friend bool operator==(const Extent&, const Extent&) = default;
};

[[nodiscard]] Extent extentIn(const Field& field);

class Identity {
public:
    Identity() = default;
    explicit Identity(Json fields);
    /// Those keys of an object, each of which must have its type.
    Identity(const Field& object, Keys keys);

    /// Null if it has no such key.
    [[nodiscard]] const Json& operator[](std::string_view key) const;
    /// The value as it is if that is text, and otherwise as JSON; empty if it has none.
    [[nodiscard]] std::string text(std::string_view key) const;
    /// An object with those keys, in that order.
    [[nodiscard]] Json json(Keys keys) const;
    /// "cache_policy is "warm" against "cold"", for the first that differs; empty if none does.
    [[nodiscard]] std::string differenceFrom(const Identity& other, Keys keys) const;

private:
    std::shared_ptr<const Json> m_fields;
};

} // namespace assay::ppu

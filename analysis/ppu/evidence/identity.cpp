#include "analysis/ppu/evidence/identity.h"

#include "analysis/core/text.h"
#include "analysis/ppu/evidence/difference.h"
#include "analysis/ppu/evidence/json_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace {

const Json& checkedValue(const Field& field, std::string_view key)
{
    if (key == "device_identity") {
        std::ignore = field["physical_device"].unsignedInteger();
    } else if (key == "runtime_identity") {
        field.require(!field.members().empty(), "must not be empty");
    } else if (key == "grid" || key == "block") {
        std::ignore = extentIn(field);
    } else if (key == "warmup" || key == "iterations") {
        std::ignore = field.integer(key == "warmup" ? 0 : 1);
    } else {
        std::ignore = field.text();
    }
    return field.json();
}

Json fieldsIn(const Field& object, Keys keys)
{
    Json fields;
    for (const std::string_view key : keys) {
        fields[std::string(key)] = checkedValue(object[key], key);
    }
    return fields;
}

} // namespace

std::uint64_t Extent::count() const
{
    std::uint64_t product = 1;
    for (const std::uint64_t side : xyz) {
        if (__builtin_mul_overflow(product, side, &product)) {
            return std::numeric_limits<std::uint64_t>::max();
        }
    }
    return product;
}

std::string Extent::text() const
{
    return fmt::format("{}", fmt::join(xyz, " × "));
}

Extent extentIn(const Field& field)
{
    const std::vector<Field> sides = field.items();
    field.require(sides.size() == 3, "must be [x, y, z]");
    Extent extent;
    std::ranges::transform(sides, extent.xyz.begin(), [](const Field& side) { return side.integer(1); });
    return extent;
}

Identity::Identity(Json fields)
    : m_fields(std::make_shared<const Json>(std::move(fields)))
{
}

Identity::Identity(const Field& object, Keys keys)
    : Identity(fieldsIn(object, keys))
{
}

const Json& Identity::operator[](std::string_view key) const
{
    static const Json kNone;
    return m_fields && m_fields->contains(key) ? m_fields->at(std::string(key)) : kNone;
}

std::string Identity::text(std::string_view key) const
{
    const Json& value = (*this)[key];
    if (value.is_null()) {
        return {};
    }
    return value.is_string() ? value.get<std::string>() : canonicalText(value);
}

Json Identity::json(Keys keys) const
{
    Json fields;
    for (const std::string_view key : keys) {
        fields[std::string(key)] = (*this)[key];
    }
    return fields;
}

std::string Identity::differenceFrom(const Identity& other, Keys keys) const
{
    for (const std::string_view key : keys) {
        if (!isSameValue((*this)[key], other[key])) {
            return printable(
                fmt::format("\"{}\" is {} against {}", key, canonicalText((*this)[key]), canonicalText(other[key])));
        }
    }
    return {};
}

} // namespace assay::ppu

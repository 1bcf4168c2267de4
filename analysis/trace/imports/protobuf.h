// Walks a protobuf message from a file that cannot be trusted. A field of an unexpected wire type reads as 0 or as
// empty, and broken framing throws protozero::exception, which attempt() catches.
#pragma once

#include <protozero/pbf_reader.hpp>

#include <array>
#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace assay::trace {

struct ProtoField {
    std::uint32_t number = 0;
    std::uint64_t value = 0; ///< a varint, or the bits of a fixed number
    std::string_view bytes;
    bool hasBytes = false;

    [[nodiscard]] std::int64_t asSigned() const { return static_cast<std::int64_t>(value); }
    [[nodiscard]] double asDouble() const { return std::bit_cast<double>(value); }
};

[[gnu::always_inline]] inline void forEachField(std::string_view message, const auto& visit)
{
    for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) {
        ProtoField field{reader.tag()};
        if (reader.wire_type() == protozero::pbf_wire_type::varint) {
            field.value = reader.get_uint64();
        } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
            const protozero::data_view view = reader.get_view();
            field.bytes = {view.data(), view.size()};
            field.hasBytes = true;
        } else {
            const bool isWide = reader.wire_type() == protozero::pbf_wire_type::fixed64;
            field.value = isWide ? reader.get_fixed64() : reader.get_fixed32();
        }
        visit(field);
    }
}

/// The last field of each number below `Count`, for small messages.
template <std::size_t Count>
[[nodiscard]] std::array<ProtoField, Count> fieldsOf(std::string_view message)
{
    std::array<ProtoField, Count> fields{};
    forEachField(message, [&](const ProtoField& field) {
        if (field.number < Count) {
            fields[field.number] = field;
        }
    });
    return fields;
}

/// Calls `visit(bytes)` for each field with this number.
void forEachNumbered(std::string_view message, std::uint32_t number, const auto& visit)
{
    forEachField(message, [&](const ProtoField& field) {
        if (field.number == number) {
            visit(field.bytes);
        }
    });
}

/// The values of a repeated varint, packed or not.
void forEachVarint(const ProtoField& field, const auto& visit)
{
    if (!field.hasBytes) {
        visit(field.value);
    }
    const char* end = field.bytes.data() + field.bytes.size();
    for (const char* at = field.bytes.data(); at != end;) {
        visit(protozero::decode_varint(&at, end));
    }
}

/// False if `read` met broken framing.
[[nodiscard]] bool attempt(const auto& read)
{
    try {
        read();
        return true;
    } catch (const protozero::exception&) {
        return false;
    }
}

/// Removes a varint from the front. Nothing if it is cut or too long.
[[nodiscard]] inline std::optional<std::uint64_t> takeVarint(std::string_view& bytes)
{
    const char* at = bytes.data();
    std::uint64_t value = 0;
    if (!attempt([&] { value = protozero::decode_varint(&at, bytes.data() + bytes.size()); })) {
        return std::nullopt;
    }
    bytes.remove_prefix(static_cast<std::size_t>(at - bytes.data()));
    return value;
}

enum class Wrapping : std::uint8_t { Zlib, Gzip };

/// For a compressed field. Nothing if it is damaged, or would pass 64 MiB.
[[nodiscard]] std::optional<std::string> inflated(std::string_view bytes, Wrapping wrapping);

} // namespace assay::trace

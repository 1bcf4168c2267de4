// JSON text as Python's json module writes it. Evidence ids are hashes of such text, so it must agree to the byte.
#pragma once

#include "analysis/core/documents/field.h"

namespace assay::ppu {

/// The shortest digits that round-trip: "2.0", "1e-05", "1.5e+16".
void appendReal(std::string& out, double value);

/// Keys sorted by code point, no spaces, and only quotes, backslashes and controls escaped.
[[nodiscard]] std::string canonicalText(const Json& value);
[[nodiscard]] std::string digestOf(const Json& value);
/// Indented by two spaces, in ASCII, with a final line break.
[[nodiscard]] std::string fileText(const Json& value);
/// The same in UTF-8, for a file that people go on to edit.
[[nodiscard]] std::string editableText(const Json& value);

[[nodiscard]] Json valueOrNull(const Field& field);
template <typename T, typename Value = Json> // a parameter, so that this header does without the library's own
[[nodiscard]] Value valueOrNull(const std::optional<T>& value)
{
    return value ? Value(*value) : Value();
}

/// Without the keys `path` and `declared_path`, at any depth.
[[nodiscard]] Json viewOf(const Json& value);
/// The keys must be distinct. O(n), where adding them one by one is O(n²).
[[nodiscard]] Json objectOf(std::vector<std::pair<std::string, Json>> members);

/// Members of an object in a top-level list, as `fileText` would write them. Those that many events share are made
/// once.
[[nodiscard]] std::string membersText(const Json& object, int depth = 2);

/// Writes such an object without building it.
class ObjectWriter {
public:
    explicit ObjectWriter(std::string& out, int depth = 2)
        : m_out(out)
        , m_depth(depth)
        , m_start(out.size())
    {
    }

    /// Keys are not escaped.
    ObjectWriter& integer(std::string_view key, std::uint64_t value);
    ObjectWriter& real(std::string_view key, double value);
    ObjectWriter& text(std::string_view key, std::string_view value);
    ObjectWriter& members(std::string_view membersText);
    /// It must be closed before this one goes on.
    [[nodiscard]] ObjectWriter object(std::string_view key);
    /// After at least one member.
    void close();

private:
    void name(std::string_view key);

    std::string& m_out;
    int m_depth;
    std::size_t m_start;
};

} // namespace assay::ppu

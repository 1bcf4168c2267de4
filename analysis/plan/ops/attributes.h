// The arguments of a call that are not tensors.
#pragma once

#include "analysis/plan/layout/shape.h"

#include <variant>

namespace assay::plan {

/// std::monostate is null.
using Attribute = std::variant<std::monostate, bool, std::int64_t, std::vector<std::int64_t>, std::string>;

/// In the order in which they were given.
class Attributes {
public:
    using Entry = std::pair<std::string, Attribute>;

    /// Null if there is none of that name.
    [[nodiscard]] const Attribute* find(std::string_view name) const;
    void set(std::string_view name, Attribute value);

    [[nodiscard]] auto begin() const { return m_entries.begin(); }
    [[nodiscard]] auto end() const { return m_entries.end(); }

    friend bool operator==(const Attributes&, const Attributes&) = default;

private:
    std::vector<Entry> m_entries;
};

/// As JSON and Python write it; anything else is a text.
[[nodiscard]] Attribute parseAttribute(std::string_view text);
/// "dim=-1 shape=[4,6]", with or without commas between.
[[nodiscard]] Result<Attributes> parseAttributes(std::string_view text);

[[nodiscard]] std::string attributeText(const Attribute& value);
[[nodiscard]] std::string attributesText(const Attributes& attributes);

} // namespace assay::plan

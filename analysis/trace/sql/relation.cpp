#include "analysis/trace/sql/relation.h"

#include "analysis/core/sort_runs.h"

#include <numeric>
#include <ranges>

namespace assay::trace::sql {

namespace {

using Rows = Column<std::uint32_t>;

/// A counting sort, after only the distinct texts have been compared.
Rows sortByText(const Attribute& attribute, const Rows& rows)
{
    Rows slots; // the code plus one, which wraps None to 0
    std::vector<std::uint32_t> counts(1);
    for (const std::uint32_t row : rows) {
        const std::uint32_t slot = static_cast<std::uint32_t>(attribute.code(row)) + 1;
        if (slot >= counts.size()) {
            counts.resize(std::size_t{slot} + 1);
        }
        ++counts[slot];
        slots.push(slot);
    }
    std::vector<std::uint32_t> used;
    std::ranges::copy_if(std::views::iota(1U, static_cast<std::uint32_t>(counts.size())), std::back_inserter(used),
                         [&](std::uint32_t slot) { return counts[slot] > 0; });
    std::ranges::sort(used, {}, [&](std::uint32_t slot) { return attribute.textOf(idAt<StringId>(slot - 1)); });
    std::uint32_t next = std::exchange(counts[0], 0);
    for (const std::uint32_t slot : used) {
        next += std::exchange(counts[slot], next);
    }
    Rows sorted;
    sorted.extend(rows.size());
    for (std::size_t at = 0; at < rows.size(); ++at) {
        sorted[counts[slots[at]]++] = rows[at];
    }
    return sorted;
}

Rows sortByInteger(const Attribute& attribute, const Rows& rows)
{
    Rows sorted;
    std::vector<std::pair<std::int64_t, std::uint32_t>> keyed;
    for (const std::uint32_t row : rows) {
        if (const std::optional<std::int64_t> value = attribute.integer(row)) {
            keyed.emplace_back(*value, row);
        } else {
            sorted.push(row);
        }
    }
    sortRunsBy(keyed, [](const auto& entry) { return entry.first; });
    std::ranges::copy(std::views::values(keyed), sorted.extend(keyed.size()).begin());
    return sorted;
}

} // namespace

std::span<const std::uint32_t> Indexes::by(const Relation& relation, std::size_t rowCount, const std::vector<int>& keys)
{
    if (const auto known = m_indexes.find(keys); known != m_indexes.end()) {
        return known->second;
    }
    Rows rows;
    for (std::uint32_t row = 0; row < rowCount; ++row) {
        if (!relation.exists || relation.exists(row)) {
            rows.push(row);
        }
    }
    for (const int key : keys | std::views::reverse) {
        const Attribute& attribute = relation.attributes[static_cast<std::size_t>(key)];
        rows = attribute.code ? sortByText(attribute, rows) : sortByInteger(attribute, rows);
    }
    return m_indexes[keys] = std::move(rows);
}

} // namespace assay::trace::sql

// A table keyed by ids from a file. They are nearly always small and dense, which costs one array access; any other
// id costs a hash, and never memory in proportion to its value.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

namespace assay::trace {

template <typename Value>
class IdMap {
public:
    void set(std::uint64_t id, Value value)
    {
        constexpr std::size_t kSlack = 1024;
        if (id >= m_dense.size() && id < (2 * m_setCount) + kSlack) {
            m_dense.resize(id + 1);
        }
        ++m_setCount;
        if (id < m_dense.size()) {
            m_dense[id] = std::move(value);
        } else {
            m_sparse.insert_or_assign(id, std::move(value));
        }
    }

    /// Null if it was never set.
    [[nodiscard]] const Value* find(std::uint64_t id) const
    {
        if (id < m_dense.size()) {
            if (const std::optional<Value>& entry = m_dense[id]) {
                return &*entry;
            }
        }
        const auto found = m_sparse.find(id);
        return found == m_sparse.end() ? nullptr : &found->second;
    }

    [[nodiscard]] Value valueOr(std::uint64_t id, Value fallback) const
    {
        const Value* found = find(id);
        return found != nullptr ? *found : fallback;
    }

private:
    std::vector<std::optional<Value>> m_dense;
    std::unordered_map<std::uint64_t, Value> m_sparse;
    std::size_t m_setCount = 0;
};

} // namespace assay::trace

// What the JSON and the YAML parser both build: the values of a document, and the line of each.
#pragma once

#include "analysis/core/documents/field.h"

#include <nlohmann/json.hpp>

#include <mutex>
#include <unordered_map>
#include <unordered_set>

namespace assay {

struct TreeData {
    struct Origin {
        const Json* parent = nullptr;
        std::uint32_t position = 0; ///< among the parent's parts
        std::uint32_t line = 1;
    };

    std::filesystem::path file;
    Json json;
    std::vector<std::uint32_t> lines; ///< in pre-order; a member has the line of its key

    /// The index behind it is made at the first complaint.
    [[nodiscard]] const Origin& originOf(const Json* value) const;

private:
    mutable std::once_flag m_indexed;
    mutable std::unordered_map<const Json*, Origin> m_origins;
};

/// Takes a parser's events, and rejects what is past a limit.
class TreeBuilder {
public:
    TreeBuilder(const std::filesystem::path& file, RepeatedKeys repeats);

    [[nodiscard]] std::size_t depth() const { return m_open.size(); }
    [[nodiscard]] bool wantsKey() const { return !m_open.empty() && m_open.back().value->is_object() && !m_slot; }

    void key(std::string name, std::uint32_t line);
    Json& scalar(Json value, std::uint32_t line);
    /// With an empty array or object.
    void open(Json container, std::uint32_t line);
    const Json& close();
    [[nodiscard]] Tree finish() { return Tree(std::move(m_data)); }

private:
    struct Open {
        Json* value = nullptr;
        /// Gathered apart, as the library's own list copies its members whenever it grows.
        std::vector<std::pair<std::string, Json>> members;
        std::unordered_set<std::string> keys; ///< only of a large object
    };

    [[nodiscard]] static bool repeats(Open& object, const std::string& name);

    std::shared_ptr<TreeData> m_data;
    RepeatedKeys m_repeats;
    std::vector<Open> m_open;
    Json* m_slot = nullptr; ///< of the key that awaits its value
};

} // namespace assay

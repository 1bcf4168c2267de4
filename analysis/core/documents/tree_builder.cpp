#include "analysis/core/documents/tree_builder.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

namespace assay {

namespace {

constexpr std::size_t kMostDepth = 256;
constexpr std::size_t kSmallObject = 32;

} // namespace

const TreeData::Origin& TreeData::originOf(const Json* value) const
{
    std::call_once(m_indexed, [this] {
        const auto visit = [this](const auto& self, const Json& node, Origin origin) -> void {
            origin.line = lines[m_origins.size()];
            m_origins.emplace(&node, origin);
            std::uint32_t position = 0;
            for (auto part = node.begin(); node.is_structured() && part != node.end(); ++part) {
                self(self, *part, {&node, position++});
            }
        };
        m_origins.reserve(lines.size());
        visit(visit, json, {});
    });
    return m_origins.at(value);
}

TreeBuilder::TreeBuilder(const std::filesystem::path& file, RepeatedKeys repeats)
    : m_data(std::make_shared<TreeData>())
    , m_repeats(repeats)
{
    m_data->file = file;
}

bool TreeBuilder::repeats(Open& object, const std::string& name)
{
    const auto& members = object.members;
    if (members.size() < kSmallObject) {
        return std::ranges::any_of(members, [&](const auto& member) { return member.first == name; });
    }
    for (std::size_t at = object.keys.size(); at < members.size(); ++at) {
        object.keys.insert(members[at].first);
    }
    return object.keys.contains(name);
}

void TreeBuilder::key(std::string name, std::uint32_t line)
{
    Open& object = m_open.back();
    if (m_repeats == RepeatedKeys::Refuse && repeats(object, name)) {
        reject("repeated_key", m_data->file, fmt::format("The key \"{}\" is given twice.", printable(name)),
               {.line = line});
    }
    m_slot = &object.members.emplace_back(std::move(name), nullptr).second;
    m_data->lines.push_back(line);
}

Json& TreeBuilder::scalar(Json value, std::uint32_t line)
{
    if (m_slot != nullptr) {
        return *std::exchange(m_slot, nullptr) = std::move(value);
    }
    m_data->lines.push_back(line);
    return m_open.empty() ? m_data->json = std::move(value) : m_open.back().value->emplace_back(std::move(value));
}

void TreeBuilder::open(Json container, std::uint32_t line)
{
    if (m_open.size() == kMostDepth) {
        reject("too_large", m_data->file, fmt::format("The file nests over {} deep.", kMostDepth), {.line = line});
    }
    m_open.push_back({&scalar(std::move(container), line)});
}

const Json& TreeBuilder::close()
{
    Open closed = std::move(m_open.back());
    m_open.pop_back();
    if (closed.value->is_object()) {
        Json::object_t object;
        object.reserve(closed.members.size());
        for (auto& [name, value] : closed.members) {
            object.emplace_back(std::move(name), std::move(value));
        }
        *closed.value = std::move(object);
    }
    return *closed.value;
}

} // namespace assay

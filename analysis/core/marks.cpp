#include "analysis/core/marks.h"

#include <nlohmann/json.hpp>

namespace assay {

std::vector<Mark> mergedMarks(std::vector<Mark> stored, const std::vector<Mark>& before, const std::vector<Mark>& now)
{
    std::erase_if(
        stored, [&](const Mark& mark) { return std::ranges::count(before, mark) + std::ranges::count(now, mark) > 0; });
    stored.insert(stored.begin(), now.begin(), now.end());
    return stored;
}

nlohmann::json toJson(Interval interval)
{
    return {{"start_ns", interval.startNs}, {"end_ns", interval.endNs}};
}

nlohmann::json toJson(const std::vector<Mark>& marks)
{
    nlohmann::json list = nlohmann::json::array();
    for (const Mark& mark : marks) {
        list.emplace_back(toJson(mark.time))["note"] = mark.note;
        if (!mark.group.empty()) {
            list.back()["group"] = mark.group;
        }
    }
    return list;
}

Interval intervalIn(const nlohmann::json& object)
{
    return {object.at("start_ns"), object.at("end_ns")};
}

std::vector<Mark> marksIn(const nlohmann::json& list)
{
    std::vector<Mark> marks;
    for (const nlohmann::json& mark : list) {
        marks.push_back({intervalIn(mark), mark.at("note"), mark.value("group", "")});
    }
    return marks;
}

} // namespace assay

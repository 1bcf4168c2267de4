#include "analysis/core/marks.h"

#include "analysis/core/documents/json_file.h"

#include <nlohmann/json.hpp>

#include <cmath>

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

Interval intervalIn(const Field& object)
{
    // A tool such as jq writes a large integer back as a real.
    const auto timeOf = [](const Field& time) {
        const bool isReal = time.json().is_number_float() && std::abs(time.number()) < 0x1p63;
        return isReal ? static_cast<Nanoseconds>(time.number()) : time.integer();
    };
    return {timeOf(object["start_ns"]), timeOf(object["end_ns"])};
}

std::vector<Mark> marksIn(const Field& list)
{
    std::vector<Mark> marks;
    for (const Field& mark : list.itemsIfAny()) {
        marks.push_back({intervalIn(mark), mark["note"].string(), stringIfAny(mark["group"])});
    }
    return marks;
}

} // namespace assay

// Ranges of time that a person keeps, each with a note.
#pragma once

#include "analysis/core/interval.h"

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

namespace assay {

class Field;

struct Mark {
    Interval time;
    std::string note;
    std::string group; ///< the key of the group whose ruler it is on, where each has its own

    friend bool operator==(const Mark&, const Mark&) = default;
};

/// `now`, and then those of `stored` that someone else has added since it was `before`.
[[nodiscard]] std::vector<Mark> mergedMarks(std::vector<Mark> stored, const std::vector<Mark>& before,
                                            const std::vector<Mark>& now);

[[nodiscard]] nlohmann::json toJson(Interval interval);
[[nodiscard]] nlohmann::json toJson(const std::vector<Mark>& marks);
[[nodiscard]] Interval intervalIn(const Field& object);
[[nodiscard]] std::vector<Mark> marksIn(const Field& list);

} // namespace assay

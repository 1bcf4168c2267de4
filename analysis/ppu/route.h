// Which evidence to gather for a question, if any. Each route is complete alone: having evidence never suggests more.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace assay::ppu {

enum class QuestionScope : std::uint8_t { Unknown, Device, InKernel, Relationship };
inline constexpr auto kQuestionScopeWords =
    std::to_array<std::string_view>({"unknown", "device", "in_kernel", "relationship"});

enum class TimelineAtHand : std::uint8_t { None, Coarse, Fine, Mergeable };
inline constexpr auto kTimelineAtHandWords = std::to_array<std::string_view>({"none", "coarse", "fine", "mergeable"});

struct Situation {
    bool isReady = false; ///< a correct kernel and a representative workload exist
    std::string question;
    std::string decision; ///< the edit that depends on the answer
    bool isAnswered = false;
    QuestionScope scope = QuestionScope::Unknown;
    bool hasAcu = false; ///< an accepted extraction of decision grade
    TimelineAtHand timeline = TimelineAtHand::None;
};

struct Route {
    std::string_view rule;
    std::string_view name; ///< "none", "acu", "timeline" or "joint"
    std::string_view advice;
};

[[nodiscard]] Route chooseRoute(const Situation& situation);

} // namespace assay::ppu

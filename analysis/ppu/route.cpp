#include "analysis/ppu/route.h"

#include "analysis/core/text.h"

namespace assay::ppu {

Route chooseRoute(const Situation& situation)
{
    const bool relates = situation.scope == QuestionScope::Relationship;
    if (!situation.isReady) {
        return {"RT-READY", "none", "First get a correct kernel and a representative workload."};
    }
    if (trimmed(situation.question).empty() || trimmed(situation.decision).empty()) {
        return {"RT-QUESTION", "none", "First say what is unknown, and which edit depends on it."};
    }
    if (situation.isAnswered) {
        return {"RT-ANSWERED", "none", "The question has its answer, so make the edit."};
    }
    if (situation.scope <= QuestionScope::Device || (relates && !situation.hasAcu)) {
        return {"RT-ACU", "acu",
                "Collect counters of the kernel without probes, into a new acu/attempt-N. They are device-global."};
    }
    if (relates && situation.timeline == TimelineAtHand::Mergeable) {
        return {"RT-JOINT", "joint",
                "Merge the timeline with the counters, into a new joint/attempt-N. That shows overlap, never a cause."};
    }
    if (situation.timeline == TimelineAtHand::None) {
        return {"RT-COARSE", "timeline",
                "Record a coarse timeline of a few phases, into a new timeline/attempt-N. It is owner-local."};
    }
    return {"RT-FINE", "timeline",
            "Record a fine timeline of the phase in doubt, into a new timeline/attempt-N. It is owner-local."};
}

} // namespace assay::ppu

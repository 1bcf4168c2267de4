#include "analysis/spill/kernels/local_use.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

namespace assay::spill {

namespace {

using enum LocalClass;

constexpr double kSpillShare = 0.8;
constexpr double kArrayShare = 0.2;
/// A frame may be this much larger than its spills for alignment alone.
constexpr double kFrameSlackBytes = 16;

/// Empty if there is none.
std::string_view contradictionIn(const Evidence& evidence, const Measures& measures)
{
    const Value instructions = evidence.metric(Key::SpillInst);
    if (measures.spillRequests > measures.localRequests) {
        return "The counters give more spills than local loads and stores.";
    }
    if (isPositive(minus(evidence.metric(Key::SpillReq), instructions))) {
        return "The counters give more spill requests than spill instructions.";
    }
    if (isPositive(instructions) && measures.allSpillRequests() == 0) {
        return "The counters give spill instructions, but no spill requests.";
    }
    if (isPositive(measures.spillRequests) && evidence.logged && !evidence.logHasSpills) {
        return "The counters give spills, but the compiler's log has none in any function.";
    }
    return {};
}

LocalUse byCounters(const Evidence& evidence, const Measures& measures, double spills, double local)
{
    if (const std::string_view contradiction = contradictionIn(evidence, measures); !contradiction.empty()) {
        return {Inconsistent, Confidence::Low, std::string(contradiction)};
    }
    const bool logAgrees =
        measures.spillBytes && isPositive(measures.spillBytes) == isPositive(measures.allSpillRequests());
    const Confidence confidence = logAgrees ? Confidence::High : Confidence::Medium;
    if (local == 0) {
        return isPositive(measures.sharedRequests)
                   ? LocalUse{SharedSpill, confidence, "It spills only to shared memory."}
                   : LocalUse{None, confidence, "It ran no local loads or stores."};
    }
    const double share = spills / local;
    const LocalClass unlessSpills = share <= kArrayShare ? ArrayDominant : Mixed;
    return {share >= kSpillShare ? SpillDominant : unlessSpills, confidence,
            fmt::format("{} of its {} local loads and stores were spills.", formatPercent(100 * share), textOf(local))};
}

LocalUse byLog(const LoggedFunction& logged, const Measures& measures)
{
    const Confidence confidence = measures.sassBytes ? Confidence::Medium : Confidence::Low;
    if (isPositive(measures.spillBytes)) {
        const std::string spills = fmt::format("ptxas spills {} bytes", textOf(measures.spillBytes));
        if (minus(logged.frame, logged.spillStores) >= kFrameSlackBytes) {
            return {Mixed, confidence,
                    fmt::format("{}, and its stores fill only {} of the frame's {}.", spills,
                                textOf(logged.spillStores), textOf(logged.frame))};
        }
        if (measures.sassBytes > measures.spillBytes) {
            return {Mixed, confidence,
                    fmt::format("{}, and the code moves {} locally.", spills, textOf(measures.sassBytes))};
        }
        return {SpillDominant, confidence, spills + ", which accounts for its frame."};
    }
    if (isPositive(logged.stack)) {
        return {ArrayDominant, confidence,
                fmt::format("It has {} bytes of stack and no spills: a local array, or a call.", textOf(logged.stack))};
    }
    if (isPositive(measures.sassBytes)) {
        return {Unattributed, confidence,
                "It has no frame of its own, yet its code uses local memory, probably in a function that it calls."};
    }
    return {None, confidence, "It has no stack frame and no spills."};
}

} // namespace

LocalUse localUseOf(const Evidence& evidence, const Measures& measures)
{
    if (measures.spillRequests && measures.localRequests) {
        return byCounters(evidence, measures, *measures.spillRequests, *measures.localRequests);
    }
    if (measures.spillBytes && evidence.logged) {
        return byLog(*evidence.logged, measures);
    }
    const Value stack = evidence.dumped ? evidence.dumped->stack : Value();
    if (isPositive(measures.spillRequests)) {
        return {Unattributed, Confidence::Low,
                "It spills, but without counts of its local loads and stores an array cannot be ruled out."};
    }
    if (isPositive(measures.localRequests) || isPositive(stack) || isPositive(measures.sassBytes)) {
        return {Unattributed, Confidence::Low,
                "It uses local memory. Only a log of ptxas -v, or spill counters, can tell spills from arrays."};
    }
    if (measures.localRequests || stack || measures.sassBytes) {
        return {None, Confidence::Low, "It uses no local memory."};
    }
    return {Unknown, Confidence::Low, "Nothing that was recorded says whether it uses local memory."};
}

} // namespace assay::spill

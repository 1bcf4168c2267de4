// reconfig-stall.
#include "analysis/core/text.h"
#include "analysis/llk/check/checkers.h"
#include "analysis/llk/facts/tokens.h"

#include <fmt/format.h>

namespace assay::llk {

namespace {

/// What the ops before a write have done to the thread's unit. Engines are bits.
struct Drain {
    unsigned held = 0;
    unsigned everNamed = 0;
    const Op* stall = nullptr;    ///< the last
    const Op* consumer = nullptr; ///< the last that ended a stall's hold
};

unsigned enginesNamedBy(const Op& stall, const std::vector<Texts>& engines)
{
    const std::string_view condition = stall.condition();
    unsigned named = 0;
    for (std::size_t engine = 0; engine < engines.size(); ++engine) {
        if (std::ranges::any_of(engines[engine], [&](const std::string& token) { return hasWord(condition, token); })) {
            named |= 1U << engine;
        }
    }
    return named;
}

std::pair<std::string_view, std::string_view> hintOf(const Drain& drain)
{
    if (drain.held != 0) {
        return {"PARTIAL_MATH_DRAIN", "The stall waits for only one of the thread's engines"};
    }
    if (drain.stall == nullptr) {
        return {"NO_UNIT_DRAIN", "No stall comes before the write"};
    }
    if (drain.everNamed != 0) {
        return {"DRAIN_REARMED", "The unit was given work again after the stall"};
    }
    return {"THCON_ONLY", "No stall before the write waits for this thread's unit"};
}

void flagUndrained(const Body& body, const Ops& writes, const Drain& drain, Results& results)
{
    const auto [hint, reason] = hintOf(drain);
    const Op& first = *writes.front();
    Finding& finding =
        results.flag(Checker::Reconfig, first, hint, "reconfig_stall",
                     fmt::format("{}. The function has {}.", reason, countOf(writes.size(), "undrained write")));
    finding.function = body.scope->name;
    finding.thread = body.thread;
    if (first.config && first.config->word) {
        finding.resources = {wordResource(*first.config->word)};
    }
    for (const Op* write : std::span(writes).subspan(1)) {
        cite(finding, *write, Role::Site);
    }
    if (drain.stall != nullptr) { // it fails to guard, so it is shown but is no site
        finding.evidence.push_back({siteOf(*drain.stall), Role::Guard, body.thread, describe(*drain.stall->fact)});
    }
    if (drain.consumer != nullptr) {
        cite(finding, *drain.consumer, Role::Consumer);
    }
}

} // namespace

Ops checkReconfiguration(const Subject& subject, Results& results)
{
    const Registry& registry = subject.rules.registry;
    const Body& body = subject.body;
    if (!containsAny(lowerCased(body.scope->name), registry.reconfigFunctions)) {
        return {};
    }
    const std::vector<Texts>& engines = registry.drainTokens[body.thread];
    Drain drain;
    Drain atFirst;
    Ops drained;
    Ops undrained;
    for (const Op* op : subject.file.within(body)) {
        if ((op->config || op->reconfigures) &&
            !containsAny(op->config ? op->config->target : op->fact->text, registry.latchedFields)) {
            atFirst = undrained.empty() ? drain : atFirst;
            (!engines.empty() && drain.held == (1U << engines.size()) - 1 ? drained : undrained).push_back(op);
        }
        if (op->isStall) {
            drain.held |= enginesNamedBy(*op, engines);
            drain.everNamed |= drain.held;
            drain.stall = op;
        } else if (drain.held != 0 && op->consumer &&
                   (op->consumer == Consumer::Mop || wordOf(*op->consumer) == wordOf(body.thread))) {
            drain.held = 0;
            drain.consumer = op;
        }
    }
    if (!undrained.empty()) {
        flagUndrained(body, undrained, atFirst, results);
    }
    return drained;
}

} // namespace assay::llk

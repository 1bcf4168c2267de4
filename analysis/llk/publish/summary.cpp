// The counts and sentences of tables.h.
#include "analysis/core/text.h"
#include "analysis/llk/catalogue.h"
#include "analysis/llk/publish/tables.h"

#include <fmt/format.h>

namespace assay::llk {

namespace {

std::string findingOf(const RunState& state, const Tally& tally)
{
    if (isIn(kEmptyFacts, state.audit.degraded)) {
        return "Nothing was analysed";
    }
    if (state.audit.changedFiles && state.audit.changedFiles->empty()) {
        return "No file changed, so nothing is listed";
    }
    if (state.standing.liveEntries().empty()) {
        return tally.candidates == 0 ? "No known pattern matched"
                                     : countOf(tally.candidates, "candidate") + " to review";
    }
    return fmt::format(
        "Reviewers recorded {} and {}{}", countOf(tally.races, "race"), countOf(tally.flagged, "other flag"),
        tally.unreviewed > 0 ? fmt::format(", with {} to go", countOf(tally.unreviewed, "candidate")) : "");
}

} // namespace

Tally tallyOf(const RunState& state)
{
    const auto count = [](const auto& list, const auto& counts) {
        return static_cast<std::uint64_t>(std::ranges::count_if(list, counts));
    };
    const Review& review = *state.review;
    const std::vector<const Entry*>& entries = state.standing.liveEntries();
    const auto rank = [&](const Entry* entry) { return rankOf(state.standing.effective(*entry)); };
    const std::vector<const Join*> annotations = state.annotations();
    const std::uint64_t seams = state.audit.seams.size() + count(review.seams, [&](const SeamRecord& s) {
                                    return state.audit.findSeam(s.id) == nullptr;
                                });
    return {
        state.audit.findings.size(),
        count(state.items, [](const WorkItem& item) { return item.finding != nullptr && item.entry == nullptr; }),
        count(entries, [](const Entry* entry) { return entry->carried.has_value(); }),
        count(entries, [&](const Entry* entry) { return rank(entry) == kRaceRank; }),
        count(entries, [&](const Entry* entry) { return rank(entry) > 0 && rank(entry) < kRaceRank; }),
        seams,
        seams - count(review.seams, [](const SeamRecord& seam) { return seam.state != SeamState::Open; }),
        annotations.size(),
        count(annotations,
              [&](const Join* join) { return stateOf(*join, state.run.source.get()) != AnnotationState::Confirmed; }),
        count(review.bounds, [](const Bound& bound) { return !bound.isClosed; }),
        review.ledger.files.size(),
        count(review.ledger.files, [](const LedgerRow& row) { return row.state == FileState::NotOpened; })};
}

Headline headlineOf(const RunState& state)
{
    const Tally tally = tallyOf(state);
    const Review& review = *state.review;
    const bool isComplete = review.status == Status::Done && review.mode == Mode::Exhaustive;
    return {fmt::format("{}{}", state.audit.degraded.empty() ? "" : fmt::format("{}. ", kDegraded),
                        findingOf(state, tally)),
            fmt::format("A run on {} in {} mode, which is {}. Its facts have {}. {}", wordOf(review.arch),
                        wordOf(review.mode), wordOf(review.status), countOf(state.audit.parseErrors, "parse error"),
                        isComplete ? "Every file, candidate and proposed seam is accounted for."
                                   : fmt::format("It is bounded by {}.", residueOf(tally)))};
}

std::string residueOf(const Tally& tally)
{
    return fmt::format("{} without a verdict, {}, {}, {} and {}", countOf(tally.unreviewed, "candidate"),
                       countOf(tally.openSeams, "open seam"), countOf(tally.unconfirmed, "unconfirmed annotation"),
                       countOf(tally.openBounds, "open bound"), countOf(tally.unopenedFiles, "unopened file"));
}

Texts limitsOf(Arch arch, std::span<const SourceStatus> sources, const Registry& registry)
{
    std::map<Texts, std::vector<std::string_view>> limited;
    for (const HazardClass hazard : every<HazardClass>()) {
        if (authoritiesAtHand(hazard, arch, sources, registry).empty()) {
            limited[authoritiesFor(hazard, arch, registry)].push_back(wordOf(hazard));
        }
    }
    Texts limits;
    limits.reserve(limited.size());
    for (const auto& [authorities, classes] : limited) {
        limits.push_back(fmt::format("Without {}, {} {} limited to UNCERTAIN.", fmt::join(authorities, " or "),
                                     fmt::join(classes, ", "), classes.size() == 1 ? "is" : "are"));
    }
    return limits;
}

std::string boundedBy(const std::string& source, Arch arch, const Registry& registry)
{
    if (isIn(source, authoritiesFor(HazardClass::Latency, arch, registry))) {
        return "instruction-latency is limited to UNCERTAIN";
    }
    if (isIn(source, authoritiesFor(HazardClass::Mmio, arch, registry))) {
        return "Eight classes need another authority";
    }
    if (source == "code") {
        return "Nothing can be cited, dismissed, discharged or carried over";
    }
    return source == "dataflow-api" ? "What a CB or NoC call issues is unknown" : "No verdict depends on it alone";
}

} // namespace assay::llk

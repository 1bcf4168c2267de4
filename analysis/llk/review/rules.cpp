#include "analysis/llk/review/rules.h"

#include "analysis/core/text.h"
#include "analysis/llk/review/standing.h"

#include <fmt/format.h>

#include <set>

namespace assay::llk {

namespace {

bool isBlank(std::string_view text)
{
    return trimmed(text).empty();
}

std::string nameOf(const Entry& entry)
{
    return fmt::format("{} entry {} at {}", wordOf(entry.verdict), entry.id, shortName(entry.site));
}

std::string nameOf(const Join& join)
{
    return fmt::format("{} record {}", wordOf(join.type), join.id);
}

std::string nameOf(const SeamRecord& seam)
{
    return "seam " + seam.id;
}

std::string nameOf(const Bound& bound)
{
    return fmt::format("bound {} ({})", bound.id, bound.text);
}

std::string nameOf(const LedgerRow& row)
{
    return "file " + row.file;
}

std::string nameOf(const ReconcileRow& row)
{
    return "prior entry " + row.prior;
}

const Bound* openBoundOn(const Review& review, HazardClass hazard)
{
    const auto bound =
        std::ranges::find_if(review.bounds, [&](const Bound& b) { return !b.isClosed && isIn(hazard, b.classes); });
    return bound == review.bounds.end() ? nullptr : &*bound;
}

class RuleChecker {
public:
    RuleChecker(const Review& review, const Run& run)
        : m_review(review)
        , m_run(run)
        , m_standing(review)
        , m_isDone(review.status == Status::Done)
        , m_isExhaustive(m_isDone && review.mode == Mode::Exhaustive)
    {
        for (const Finding& finding : run.audit ? std::span(run.audit->findings) : std::span<const Finding>()) {
            m_candidates.insert(finding.id);
        }
    }

    RuleCheck run(const Review* previous)
    {
        if (m_run.audit && m_run.audit->arch != m_review.arch) {
            fail("M00", m_review.origin,
                 fmt::format("The review is of {}, and the audit of {}.", wordOf(m_review.arch),
                             wordOf(m_run.audit->arch)));
            return m_result;
        }
        m_result.comparedWithPrevious = previous != nullptr;
        previous != nullptr ? checkAgainst(*previous) : skip("M01 and M02", "the previous state of the review");
        for (const Entry& entry : m_review.entries) {
            checkReferences(entry);
            checkEntry(entry);
        }
        for (const Entry* entry : m_standing.liveEntries()) {
            checkLiveEntry(*entry);
        }
        for (const Join& join : m_review.joins) {
            checkReferences(join);
            checkJoin(join);
        }
        checkSeams();
        checkCoverage();
        m_run.audit ? checkAgainst(*m_run.audit) : skip("M06, M08 and M15 to M18, in part,", "the audit");
        m_run.prior ? checkReconciliation(*m_run.prior) : skip("M20", "a prior run");
        if (!m_run.source) {
            skip("M19", "the source tree");
        }
        std::ranges::stable_sort(m_result.violations, {}, &Diagnostic::rule);
        return std::move(m_result);
    }

private:
    void fail(std::string_view rule, const Origin& origin, std::string_view message)
    {
        m_result.violations.push_back({std::string(rule),
                                       Severity::Error,
                                       printable(message),
                                       m_run.files.review.string(),
                                       {origin.line > 0 ? std::optional(origin.line) : std::nullopt}});
    }

    /// "The <record> <complaint>."
    void failIf(bool isBroken, std::string_view rule, const auto& record, std::string_view complaint)
    {
        if (isBroken) {
            fail(rule, record.origin, fmt::format("The {} {}.", nameOf(record), complaint));
        }
    }

    void skip(std::string_view rules, std::string_view input)
    {
        m_result.notes.push_back({"not_checked", Severity::Note,
                                  fmt::format("{} cannot be checked without {}.", rules, input),
                                  m_run.files.review.string()});
    }

    void checkKept(const auto& record, const void* now)
    {
        if (now == nullptr) {
            fail("M01", {}, fmt::format("The {} is gone.", nameOf(record)));
        }
    }

    /// It may only have gained its second signature.
    template <typename Record>
    void checkUnchanged(Record earlier, const Record* now, std::optional<Signature> Record::* second)
    {
        checkKept(earlier, now);
        if (now != nullptr) {
            earlier.*second = earlier.*second ? earlier.*second : now->*second;
            failIf(earlier != *now, "M02", *now, "has been changed. A correction is a new record that supersedes it");
        }
    }

    void checkAgainst(const Review& previous)
    {
        for (const Entry& entry : previous.entries) {
            checkUnchanged(entry, m_standing.entry(entry.id), &Entry::verified);
        }
        for (const Join& join : previous.joins) {
            checkUnchanged(join, m_standing.join(join.id), &Join::confirmed);
        }
        for (const SeamRecord& seam : previous.seams) {
            checkKept(seam, m_standing.seam(seam.id));
        }
        for (const Bound& bound : previous.bounds) {
            checkKept(bound, findById(m_review.bounds, bound.id));
        }
    }

    /// Only an earlier record can be superseded; a circle would leave none of its records live.
    template <typename Record>
    void checkSuperseded(const Record& record, const Record* earlier)
    {
        failIf(!record.supersedes.empty() && (earlier == nullptr || earlier >= &record), "M08", record,
               fmt::format("supersedes {}, which is no earlier record", record.supersedes));
    }

    void checkReferences(const Entry& entry)
    {
        failIf(m_run.audit && !entry.candidate.empty() && !m_candidates.contains(entry.candidate), "M08", entry,
               "names a candidate that the audit lacks");
        for (const std::string& seam : entry.seams) {
            failIf(m_standing.seam(seam) == nullptr, "M08", entry,
                   fmt::format("rests on {}, which the review lacks", seam));
        }
        const Entry* earlier = m_standing.entry(entry.supersedes);
        checkSuperseded(entry, earlier);
        failIf(earlier != nullptr && rankOf(earlier->verdict) > rankOf(entry.verdict) &&
                   std::ranges::all_of(entry.cites, &Citation::isAutomatic),
               "M04", entry, "lowers the verdict that it supersedes, and cites no evidence");
    }

    void checkEntry(const Entry& entry)
    {
        const bool isDismissed = entry.verdict == Verdict::Dismissed;
        failIf(restsOnAssumption(entry.verdict) && isBlank(entry.safeBecause), "M07", entry,
               "does not say what makes it safe");
        failIf((isDismissed || entry.verdict == Verdict::FalsePositive) && entry.cites.empty(), "M13", entry,
               "needs a citation of the source");
        failIf(isDismissed && entry.candidate.empty(), "M13", entry, "dismisses no candidate");
        failIf(entry.isValueGated && rankOf(entry.verdict) == kRaceRank && isBlank(entry.reachability.text), "M13",
               entry, "depends on a value, and does not say how that value is reached");
        const Preflight& preflight = m_review.preflight;
        failIf(!preflight.choice || entry.author.at < preflight.author.at, "M14", entry,
               "comes before the reviewer's choice in the source preflight");
    }

    void checkLiveEntry(const Entry& entry)
    {
        for (const std::string& id : entry.seams) {
            if (const SeamRecord* seam = m_standing.seam(id)) {
                failIf(seam->state == SeamState::NoAuthority && rankOf(m_standing.effective(entry)) < kUncertainRank,
                       "M11", entry,
                       fmt::format("rests on {}, which no authority decides, so it must be at least UNCERTAIN", id));
                failIf(m_isDone && seam->state == SeamState::Open, "M17", entry,
                       fmt::format("rests on {}, which is open", id));
            }
        }
        if (!isGrounded(entry, m_review, *m_run.registry)) {
            failIf(true, "M12", entry,
                   fmt::format("needs a current revision of an authority that is at hand: {}. Without one it can only "
                               "be UNCERTAIN",
                               fmt::join(authoritiesFor(entry.hazard, m_review.arch, *m_run.registry), " or ")));
        }
        failIf(m_isExhaustive && rankOf(entry.verdict) > 0 &&
                   (!entry.verified || isSamePerson(entry.verified->by, entry.author.by)),
               "M18", entry, "has not been verified by a second person");
        checkFreshness(entry);
        if (restsOnOldPage(entry)) {
            m_result.notes.push_back(
                {"old_page",
                 Severity::Note,
                 printable(fmt::format("The {} rests on a page that is undated or over 92 days old.", nameOf(entry))),
                 m_run.files.review.string(),
                 {entry.origin.line}});
        }
    }

    void checkFreshness(const auto& record)
    {
        for (const Citation& citation : record.cites) {
            if (m_isDone && isAnyStale({&citation, 1}, m_run.source.get())) {
                failIf(true, "M19", record, fmt::format("cites {}, which has changed", describe(citation)));
            }
        }
    }

    void checkReferences(const Join& join)
    {
        failIf(m_standing.entry(join.target) == nullptr, "M08", join,
               fmt::format("targets {}, which is no entry", join.target));
        failIf(!join.seam.empty() && m_standing.seam(join.seam) == nullptr, "M08", join,
               fmt::format("names {}, which the review lacks", join.seam));
        const Join* earlier = m_standing.join(join.supersedes);
        checkSuperseded(join, earlier);
        failIf(earlier != nullptr && earlier->type != JoinType::Annotation, "M04", join,
               "supersedes a record that is no annotation");
    }

    void checkJoin(const Join& join)
    {
        const Entry* target = m_standing.entry(join.target);
        if (join.type == JoinType::Escalation) {
            failIf(target != nullptr && rankOf(join.verdict) <= rankOf(target->verdict), "M03", join,
                   "does not rank above the verdict of its target");
        } else if (join.type == JoinType::Annotation) {
            failIf(join.verdict != Verdict::AnnotatedSafe, "M05", join, "must have the verdict ANNOTATED-SAFE");
            failIf(target != nullptr && rankOf(m_standing.effective(*target)) == 0, "M05", join,
                   "stands beside no flag");
            failIf(join.cites.empty(), "M05", join, "needs a citation of the source");
            failIf(join.confirmed && (isBlank(join.confirmed->by) || join.confirmed->at.empty()), "M05", join,
                   "does not say who confirmed it and when");
        } else {
            std::set<HazardClass> classes;
            std::ranges::transform(join.chain, std::inserter(classes, classes.end()), &ChainLink::hazard);
            failIf(join.verdict != Verdict::EmergentRace, "M10", join, "must have the verdict EMERGENT-RACE");
            failIf(m_standing.stateOfSeam(join.seam) != SeamState::Unmet, "M10", join, "needs a seam that is unmet");
            failIf(classes.size() < 2, "M10", join, "needs a chain over two classes or more");
            failIf(isBlank(join.fix), "M10", join, "proposes no fix");
            m_raisedSeams.insert(join.seam);
        }
        if (m_standing.isLive(join)) {
            checkFreshness(join);
        }
    }

    void checkSeams()
    {
        for (const SeamRecord& seam : m_review.seams) {
            const bool isUnmet = seam.state == SeamState::Unmet;
            failIf((isUnmet || seam.state == SeamState::Discharged) && seam.cites.empty(), "M09", seam,
                   "needs a citation of the source");
            failIf(isUnmet && !m_raisedSeams.contains(seam.id), "M10", seam, "is unmet, but has no emergent race");
            checkFreshness(seam);
        }
    }

    void checkCoverage()
    {
        for (const LedgerRow& row : m_review.ledger.files) {
            failIf(!m_listedFiles.insert(row.file).second, "M15", row, "is in the ledger twice");
            failIf((row.state == FileState::Abstained || row.state == FileState::OutOfScope) && isBlank(row.reason),
                   "M15", row, "needs the reason why it was not audited");
            failIf(m_isExhaustive && row.state == FileState::NotOpened, "M18", row, "was not opened");
        }
        for (const Bound& bound : m_review.bounds) {
            failIf(bound.isClosed && isBlank(bound.closer), "M16", bound, "does not say what closed it");
            failIf(m_isExhaustive && !bound.isClosed, "M18", bound, "is open");
        }
        for (const ReconcileRow& row : m_review.reconcile) {
            failIf(m_isExhaustive && row.outcome == Outcome::NotFound, "M18", row, "was not found again");
        }
        for (const HazardClass hazard : every<HazardClass>()) {
            const std::optional<ClassState>& state = m_review.classes[hazard];
            if (!state) {
                fail("M06", {}, fmt::format("The class {} is missing.", wordOf(hazard)));
            } else if (const Bound* bound = openBoundOn(m_review, hazard); bound != nullptr && state->isClosed) {
                fail("M16", state->origin,
                     fmt::format("The class {} is closed while the {} is open.", wordOf(hazard), nameOf(*bound)));
            }
        }
    }

    void checkAgainst(const Audit& audit)
    {
        for (const HazardClass hazard : every<HazardClass>()) {
            if (const std::optional<ClassState>& state = m_review.classes[hazard];
                state && state->candidates != audit.count(hazard)) {
                fail("M06", state->origin,
                     fmt::format("The class {} has {} here, and {} in the audit.", wordOf(hazard),
                                 countOf(state->candidates, "candidate"), audit.count(hazard)));
            }
        }
        for (const std::string& file : filesOf(audit)) {
            failIf(!m_listedFiles.contains(file), "M15", LedgerRow{file}, "is not in the ledger");
        }
        for (const std::string& note : audit.notes()) {
            if (std::ranges::find(m_review.bounds, note, &Bound::text) == m_review.bounds.end()) {
                fail("M16", {}, fmt::format("The audit's note \"{}\" is no bound of the review.", note));
            }
        }
        for (const Finding& finding : audit.findings) {
            if (m_isDone && m_standing.entryFor(finding.id) == nullptr) {
                fail("M17", {}, fmt::format("The candidate {} has no verdict.", finding.id));
            }
        }
        for (const Seam& seam : audit.seams) {
            failIf(m_isExhaustive && m_standing.stateOfSeam(seam.id) == SeamState::Open, "M18", SeamRecord{seam.id},
                   "is open");
        }
    }

    void checkReconciliation(const Review& prior)
    {
        std::multiset<std::string_view> rows;
        for (const ReconcileRow& row : m_review.reconcile) {
            rows.insert(row.prior);
            const Entry* entry = m_standing.entry(row.entry);
            failIf(row.outcome == Outcome::Refuted &&
                       (row.cites.empty() || entry == nullptr || !isGrounded(*entry, m_review, *m_run.registry)),
                   "M20", row, "is refuted without a citation, or without an entry that has its own authority");
        }
        const Standing earlier(prior);
        for (const Entry* entry : earlier.liveEntries()) {
            if (const std::size_t count = rows.count(entry->id); count != 1) {
                fail("M20", {},
                     fmt::format("The prior run's {} has {} of reconciliation, and needs one.", nameOf(*entry),
                                 countOf(count, "row")));
            }
        }
    }

    const Review& m_review;
    const Run& m_run;
    const Standing m_standing;
    bool m_isDone;
    bool m_isExhaustive; ///< and done
    std::unordered_set<std::string_view> m_candidates;
    std::unordered_set<std::string_view> m_listedFiles;
    std::unordered_set<std::string_view> m_raisedSeams;
    RuleCheck m_result;
};

} // namespace

bool RuleCheck::provesNothingLost() const
{
    return comparedWithPrevious && (violations.empty() || violations.front().rule > "M05");
}

std::vector<Diagnostic> RuleCheck::all() const
{
    std::vector<Diagnostic> both = violations;
    both.insert(both.end(), notes.begin(), notes.end());
    return both;
}

RuleCheck checkRules(const Review& review, const Run& run, const Review* previous)
{
    return RuleChecker(review, run).run(previous);
}

Texts filesOf(const Audit& audit)
{
    Texts files;
    std::ranges::transform(audit.files, std::back_inserter(files), &AuditedFile::file);
    for (const Finding& finding : audit.files.empty() ? std::span(audit.findings) : std::span<const Finding>()) {
        files.push_back(finding.anchor.file);
    }
    sortDistinct(files);
    return files;
}

void reopenBoundedClasses(Review& review)
{
    for (const HazardClass hazard : every<HazardClass>()) {
        if (std::optional<ClassState>& state = review.classes[hazard];
            state && openBoundOn(review, hazard) != nullptr) {
            state->isClosed = false;
        }
    }
}

} // namespace assay::llk

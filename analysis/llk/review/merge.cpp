#include "analysis/llk/review/merge.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/sha256.h"
#include "analysis/llk/review/actions.h"
#include "analysis/llk/review/carry_over.h"
#include "analysis/llk/review/rules.h"
#include "analysis/llk/review/standing.h"

#include <fmt/format.h>

namespace assay::llk {

namespace {

using Renames = std::map<std::string, std::string>;

void rename(std::string& id, const Renames& renames)
{
    if (const auto found = renames.find(id); found != renames.end()) {
        id = found->second;
    }
}

/// Apart from a second signature, and from when each reviewer carried it over.
template <typename Record>
bool isSameRecord(Record a, const Record& b, std::optional<Signature> Record::* second)
{
    a.*second = b.*second;
    a.author.at = a.carried ? b.author.at : a.author.at;
    return a == b;
}

template <typename Record>
Renames unite(Review& review, std::vector<Record>& ours, std::vector<Record> theirs,
              std::optional<Signature> Record::* second)
{
    Renames renames;
    std::map<std::string, std::size_t> places;
    for (const Record& record : ours) {
        places.emplace(record.id, places.size());
    }
    for (Record& record : theirs) {
        rename(record.supersedes, renames);
        // The new id follows from the record, so that merging twice adds nothing.
        for (const std::string id = record.id;
             places.contains(record.id) && !isSameRecord(record, ours[places[record.id]], second);) {
            renames[id] = record.id += '-' + sha256Of(record.text + describe(record.author)).substr(0, 8);
        }
        const auto [place, isNew] = places.emplace(record.id, ours.size());
        if (isNew) {
            ours.push_back(std::move(record));
        } else if (std::optional<Signature>& own = ours[place->second].*second; !own) {
            own = record.*second;
        } else if (const std::optional<Signature>& other = record.*second; other && other != own) {
            remember(review, {record.id, "Also checked.", *other});
        }
    }
    return renames;
}

void mergeSeams(Review& review, const Review& theirs)
{
    for (const SeamRecord& seam : theirs.seams) {
        SeamRecord* own = findById(review.seams, seam.id);
        if (own == nullptr) {
            review.seams.push_back(seam);
        } else if (*own != seam) {
            // A decision that its own side has since replaced does not compete.
            const bool isOursOld = isIn(remarkOn(*own), theirs.history);
            const bool isTheirsOld = isIn(remarkOn(seam), review.history);
            const bool isSettled = isOursOld != isTheirsOld && std::max(seam.state, own->state) != SeamState::Unmet;
            const bool takesTheirs = isSettled ? isOursOld : seam.state > own->state;
            remember(review, takesTheirs ? std::exchange(*own, seam) : seam);
        }
    }
    for (const Remark& remark : theirs.history) {
        remember(review, remark);
    }
}

void mergeBounds(Review& review, const Review& theirs)
{
    for (Bound bound : theirs.bounds) {
        if (const Bound* namesake = findById(review.bounds, bound.id);
            namesake != nullptr && namesake->text != bound.text) {
            bound.id += '-' + sha256Of(bound.text).substr(0, 8);
        }
        if (Bound* own = findById(review.bounds, bound.id); own == nullptr) {
            review.bounds.push_back(bound);
        } else if (bound.isClosed && !own->isClosed) {
            *own = bound;
        } else if (bound.isClosed && bound.closer != own->closer) {
            remember(review, {bound.id, "Also closed: " + bound.closer});
        }
    }
}

void mergeLedger(Review& review, const Ledger& theirs)
{
    Ledger& ledger = review.ledger;
    ledger.roots.insert(ledger.roots.end(), theirs.roots.begin(), theirs.roots.end());
    sortDistinct(ledger.roots);
    for (LedgerRow row : theirs.files) {
        const auto own = std::ranges::find(ledger.files, row.file, &LedgerRow::file);
        if (own == ledger.files.end()) {
            ledger.files.push_back(row);
            continue;
        }
        if (row.state > own->state) {
            std::swap(row, *own);
        }
        if (row != *own && row.state != FileState::NotOpened) {
            remember(review, {row.file, fmt::format("{}: {}", wordOf(row.state), row.reason), row.author});
        }
    }
}

/// The earlier choice stands, as all entries come after it. A source that either reviewer had was at hand.
void mergePreflight(Review& review, const Preflight& theirs)
{
    Preflight& preflight = review.preflight;
    for (const SourceStatus& source : theirs.sources) {
        if (SourceStatus* own = findById(preflight.sources, source.id); own == nullptr) {
            preflight.sources.push_back(source);
        } else if (source.state == SourceState::Yes && own->state != SourceState::Yes) {
            *own = source;
        }
    }
    if (theirs.choice && theirs.author != preflight.author) {
        const bool isEarlier = !preflight.choice || theirs.author.at < preflight.author.at;
        const Signature other = isEarlier ? std::exchange(preflight.author, theirs.author) : theirs.author;
        if (std::exchange(preflight.choice, theirs.choice)) {
            remember(review, {"preflight", "Proceeded too.", other});
        }
    }
}

void escalateUndecided(Review& review)
{
    std::vector<Join> escalations;
    const Standing standing(review);
    for (const Entry* entry : standing.liveEntries()) {
        const auto id =
            std::ranges::find(entry->seams, SeamState::NoAuthority, std::bind_front(&Standing::stateOfSeam, &standing));
        if (id != entry->seams.end() && rankOf(standing.effective(*entry)) < kUncertainRank) {
            const SeamRecord& seam = *standing.seam(*id);
            escalations.push_back({newId("J"), JoinType::Escalation, entry->id, Verdict::Uncertain,
                                   "No authority decides the seam that it rests on. " + seam.text,
                                   seam.author.by.empty() || seam.author.at.empty() ? entry->author : seam.author,
                                   seam.id});
        }
    }
    std::ranges::move(escalations, std::back_inserter(review.joins));
}

} // namespace

Edit mergeIn(Review theirs)
{
    return [original = std::move(theirs)](Review& review, const Run& run) {
        Review other = original;
        if (other.run != review.run || other.arch != review.arch) {
            reject("other_run", {},
                   fmt::format("The files are of different runs: {} of {}, and {} of {}.", review.run,
                               wordOf(review.arch), other.run, wordOf(other.arch)));
        }
        const Renames renames = unite(review, review.entries, other.entries, &Entry::verified);
        for (Join& join : other.joins) {
            rename(join.target, renames);
        }
        unite(review, review.joins, other.joins, &Join::confirmed);
        for (ReconcileRow& row : other.reconcile) {
            rename(row.entry, renames);
            if (const auto own = std::ranges::find(review.reconcile, row.prior, &ReconcileRow::prior);
                own == review.reconcile.end()) {
                review.reconcile.push_back(row);
            } else if (own->outcome == Outcome::NotFound) {
                *own = row;
            }
        }
        mergeSeams(review, other);
        mergeBounds(review, other);
        mergeLedger(review, other.ledger);
        mergePreflight(review, other.preflight);
        for (const HazardClass hazard : every<HazardClass>()) {
            if (const std::optional<ClassState>& state = other.classes[hazard]; state && state->isClosed) {
                review.classes[hazard] = state;
            }
        }
        review.mode = std::max(review.mode, other.mode);
        reopenBoundedClasses(review);
        escalateUndecided(review);
        reconcileAnew(review, run);
    };
}

} // namespace assay::llk

#include "analysis/llk/review/carry_over.h"

#include "analysis/core/confirmation.h"
#include "analysis/core/documents/field.h"
#include "analysis/core/io/sha256.h"
#include "analysis/llk/review/rules.h"
#include "analysis/llk/review/standing.h"

#include <set>

namespace assay::llk {

namespace {

bool allHold(std::span<const Citation> cites, const SourceTree* source)
{
    return std::ranges::all_of(cites, [&](const Citation& citation) { return locate(citation, source).holds(); });
}

/// A site moves with the citation that holds it.
Site followed(Site site, std::span<const Citation> cites, const SourceTree* source)
{
    for (const Citation& citation : cites) {
        if (citation.file == site.file && citation.lines.holds(site.line)) {
            return {site.file, site.line - citation.lines.from + locate(citation, source).lines.from};
        }
    }
    return site;
}

/// The ordinal in an id shifts when a like site is inserted, so a cited site is found by where it has moved.
class CandidateFinder {
public:
    explicit CandidateFinder(const Run& run)
        : m_source(run.source.get())
    {
        for (const Finding& finding : run.audit->findings) {
            m_byStem.emplace(stemOf(finding.id), &finding);
        }
    }

    [[nodiscard]] const Finding* find(const Entry& entry) const
    {
        const Site site = followed(entry.site, entry.cites, m_source);
        const Finding* sameId = nullptr;
        std::vector<const Finding*> samePlace;
        for (auto [each, end] = m_byStem.equal_range(stemOf(entry.candidate)); each != end; ++each) {
            sameId = each->second->id == entry.candidate ? each->second : sameId;
            if (each->second->anchor == site) {
                samePlace.push_back(each->second);
            }
        }
        return samePlace.size() == 1 && allHold(entry.cites, m_source) ? samePlace.front() : sameId;
    }

private:
    const SourceTree* m_source;
    std::multimap<std::string_view, const Finding*> m_byStem;
};

class Carrier {
public:
    Carrier(Review& review, const Run& run)
        : m_review(review)
        , m_run(run)
        , m_source(run.source.get())
        , m_prior(*run.prior)
        , m_finder(run)
    {
        for (const Entry& entry : review.entries) {
            m_taken.insert({entry.id, entry.candidate});
        }
        m_taken.erase("");
    }

    void run()
    {
        for (const SeamRecord& seam : m_run.prior->seams) {
            if (seam.state != SeamState::Unmet && holds(seam)) {
                carry(seam);
            }
        }
        for (const Entry* entry : m_prior.liveEntries()) {
            if (std::optional<Entry> carried = updated(*entry)) {
                carry(std::move(*carried), m_prior.joinsOn(*entry));
            }
        }
        carryCoverage();
    }

private:
    template <typename Record>
    [[nodiscard]] Record moved(Record record) const
    {
        for (Citation& citation : record.cites) {
            citation.lines = locate(citation, m_source).lines;
        }
        record.carried = record.carried.value_or(Carried{m_run.prior->run, record.author.at});
        record.author.at = nowUtc();
        return record;
    }

    [[nodiscard]] bool holds(const SeamRecord& seam) const
    {
        const Seam* proposed = m_run.audit->findSeam(seam.id);
        return !seam.cites.empty() && allHold(seam.cites, m_source) &&
               (seam.seen.empty() || (proposed != nullptr && summaryOf(*proposed) == seam.seen));
    }

    /// A stale annotation comes along, to be shown as such.
    [[nodiscard]] bool holds(const Join& join) const
    {
        const SeamRecord* seam = m_prior.seam(join.seam);
        const SeamRecord* now = findById(m_review.seams, join.seam);
        const bool isUndisputed = now == nullptr || now->state == SeamState::Open || now->state == SeamState::Unmet;
        return join.type == JoinType::Annotation ||
               (allHold(join.cites, m_source) &&
                (join.type != JoinType::Emergent || (seam != nullptr && holds(*seam) && isUndisputed)));
    }

    /// Nothing unless it holds with all that raised it, or carrying it over would lower it.
    [[nodiscard]] std::optional<Entry> updated(const Entry& prior) const
    {
        const auto lacksAuthority = [&](const std::string& id) {
            const SeamRecord* seam = findById(m_review.seams, id);
            return seam != nullptr && seam->state == SeamState::NoAuthority &&
                   rankOf(m_prior.effective(prior)) < kUncertainRank;
        };
        if (prior.cites.empty() || !allHold(prior.cites, m_source) || m_taken.contains(prior.id) ||
            !std::ranges::all_of(m_prior.joinsOn(prior), [&](const Join* join) { return holds(*join); }) ||
            std::ranges::any_of(prior.seams, lacksAuthority)) {
            return {};
        }
        Entry entry = moved(prior);
        entry.site = followed(prior.site, prior.cites, m_source);
        entry.supersedes.clear();
        if (!prior.candidate.empty()) {
            const Finding* finding = m_finder.find(prior);
            if (finding == nullptr || m_taken.contains(finding->id) ||
                (!prior.seen.empty() && (prior.seen != summaryOf(*finding) || finding->anchor != entry.site))) {
                return {};
            }
            entry.candidate = finding->id;
            entry.site = finding->anchor;
        }
        return isGrounded(entry, m_review, *m_run.registry) ? std::optional(entry) : std::nullopt;
    }

    void carry(const SeamRecord& seam)
    {
        if (SeamRecord& record = opened(seam); record.state == SeamState::Open && record.text.empty()) {
            record = moved(seam);
        }
    }

    SeamRecord& opened(const SeamRecord& seam)
    {
        SeamRecord* record = findById(m_review.seams, seam.id);
        return record != nullptr ? *record : m_review.seams.emplace_back(SeamRecord{seam.id, seam.row});
    }

    void carry(Entry entry, const std::vector<const Join*>& joins)
    {
        Texts seams = entry.seams;
        for (const Join* prior : joins) {
            Join& join = m_review.joins.emplace_back(moved(*prior));
            join.supersedes.clear();
            for (ChainLink& link : join.chain) {
                link.site = followed(link.site, prior->cites, m_source);
            }
            seams.push_back(join.seam);
            if (join.type == JoinType::Emergent) {
                opened(*m_prior.seam(join.seam)) = moved(*m_prior.seam(join.seam));
            }
        }
        for (const std::string& id : seams) {
            if (const SeamRecord* seam = m_prior.seam(id)) {
                opened(*seam);
            }
        }
        m_review.entries.push_back(std::move(entry));
    }

    /// Files that have not changed, and the open bounds that a person added.
    void carryCoverage()
    {
        std::map<std::string_view, const LedgerRow*> rows;
        for (const LedgerRow& row : m_run.prior->ledger.files) {
            rows[row.file] = &row;
        }
        for (LedgerRow& row : m_review.ledger.files) {
            const LedgerRow* prior = row.author.by.empty() && rows.contains(row.file) ? rows[row.file] : nullptr;
            const SourceFile* file = prior != nullptr && !prior->sha256.empty() ? m_source->file(row.file) : nullptr;
            if (file != nullptr && row.state == FileState::NotOpened && sha256Of(file->bytes()) == prior->sha256) {
                row = *prior;
            }
        }
        for (const Bound& bound : m_run.prior->bounds) {
            if (!bound.isClosed && meaningOfNote(bound.text).empty() &&
                findById(m_review.bounds, bound.id) == nullptr) {
                m_review.bounds.push_back(bound);
            }
        }
        reopenBoundedClasses(m_review);
    }

    Review& m_review;
    const Run& m_run;
    const SourceTree* m_source;
    const Standing m_prior;
    const CandidateFinder m_finder;
    std::set<std::string> m_taken; ///< the ids and candidates that this run had entries for
};

class Matcher {
public:
    Matcher(const Standing& standing, const SourceTree* source)
        : m_standing(standing)
        , m_source(source)
    {
        for (const Entry& entry : standing.review().entries) {
            m_successors[entry.supersedes] = &entry;
        }
        for (const Entry* entry : standing.liveEntries()) {
            for (const Citation& citation : entry->cites) {
                m_byHash.emplace(citation.sha256, entry);
            }
        }
    }

    [[nodiscard]] const Entry* match(const Entry& prior) const
    {
        if (const Entry* entry = m_standing.entry(prior.id); entry != nullptr && entry->carried) {
            for (std::size_t step = 0; step < m_successors.size() && !m_standing.isLive(*entry); ++step) {
                entry = m_successors.at(entry->id);
            }
            return entry;
        }
        const auto stands = [&](const Citation& citation) { return locate(citation, m_source).holds(); };
        const Entry* same = m_standing.entryFor(prior.candidate);
        return same != nullptr && (prior.cites.empty() || std::ranges::any_of(prior.cites, stands)) ? same
                                                                                                    : byCitation(prior);
    }

private:
    /// The citation of a whole function is shared by all the sites in it, so that one must also be at the same place.
    [[nodiscard]] const Entry* byCitation(const Entry& prior) const
    {
        for (const Citation& citation : prior.cites) {
            for (auto [each, end] = m_byHash.equal_range(citation.sha256); each != end; ++each) {
                const Entry& entry = *each->second;
                const Citation& shared = *std::ranges::find(entry.cites, citation.sha256, &Citation::sha256);
                if (entry.hazard == prior.hazard && entry.site.file == prior.site.file &&
                    (!citation.isAutomatic ||
                     entry.site.line - shared.lines.from == prior.site.line - citation.lines.from)) {
                    return &entry;
                }
            }
        }
        return nullptr;
    }

    const Standing& m_standing;
    const SourceTree* m_source;
    std::map<std::string_view, const Entry*> m_successors;
    std::multimap<std::string_view, const Entry*> m_byHash;
};

ReconcileRow rowFor(const Entry& prior, const Standing& before, const Entry* entry, const Standing& now)
{
    if (entry == nullptr) {
        return {prior.id, Outcome::NotFound};
    }
    if (entry->verdict == Verdict::FalsePositive && prior.verdict == Verdict::FalsePositive) {
        return {prior.id, Outcome::FalsePositiveCorrect, entry->id};
    }
    if (rankOf(now.effective(*entry)) < rankOf(before.effective(prior))) {
        return {prior.id, Outcome::Refuted, entry->id, entry->cites};
    }
    return {prior.id, Outcome::Confirmed, entry->id};
}

} // namespace

void carryOver(Review& review, const Run& run)
{
    if (run.prior && run.source) {
        Carrier(review, run).run();
    }
    reconcileAnew(review, run);
}

std::vector<ReconcileRow> proposeReconciliation(const Review& review, const Review& prior, const SourceTree* source)
{
    const Standing now(review);
    const Standing before(prior);
    const Matcher matcher(now, source);
    std::vector<ReconcileRow> rows;
    for (const Entry* earlier : before.liveEntries()) {
        rows.push_back(rowFor(*earlier, before, matcher.match(*earlier), now));
    }
    return rows;
}

void reconcileAnew(Review& review, const Run& run)
{
    if (!run.prior) {
        return;
    }
    const Standing standing(review);
    const Standing before(*run.prior);
    std::map<std::string, ReconcileRow> recorded;
    for (const ReconcileRow& row : review.reconcile) {
        recorded[row.prior] = row;
    }
    std::vector<ReconcileRow> rows;
    for (ReconcileRow& row : proposeReconciliation(review, *run.prior, run.source.get())) {
        const ReconcileRow earlier = recorded[row.prior];
        const Entry* kept = standing.entry(earlier.entry);
        if (kept != nullptr && standing.isLive(*kept) && row.outcome == Outcome::NotFound) { // a person's match
            row = rowFor(*before.entry(row.prior), before, kept, standing);
        }
        if (row.entry == earlier.entry && row.outcome == earlier.outcome && !earlier.prior.empty()) {
            row = earlier;
        }
        rows.push_back(row.outcome == Outcome::Refuted && row.cites.empty() ? ReconcileRow{row.prior} : std::move(row));
    }
    review.reconcile = std::move(rows);
}

Edit matchPrior(std::string prior, std::string entry)
{
    return [prior = std::move(prior), entry = std::move(entry)](Review& review, const Run& run) {
        const Entry* earlier = run.prior ? findById(run.prior->entries, prior) : nullptr;
        const Standing now(review);
        const Entry* match = now.entry(entry);
        if (earlier == nullptr || match == nullptr || !now.isLive(*match)) {
            reject("M08", {}, "A match needs an entry of the prior run, and a live one of this run.");
        }
        // The row keeps its place, and so stays under the cursor.
        std::vector<ReconcileRow>& rows = review.reconcile;
        const auto place = std::ranges::find(rows, prior, &ReconcileRow::prior) - rows.begin();
        std::erase_if(rows, [&](const ReconcileRow& row) { return row.prior == prior; });
        rows.insert(rows.begin() + place, rowFor(*earlier, Standing(*run.prior), match, now));
    };
}

std::map<std::string, const Entry*, std::less<>> priorEntriesByCandidate(const Run& run)
{
    std::map<std::string, const Entry*, std::less<>> entries;
    if (run.prior && run.audit) {
        const CandidateFinder finder(run);
        const Standing prior(*run.prior);
        for (const Entry* entry : prior.liveEntries()) {
            if (const Finding* finding = finder.find(*entry)) {
                entries[finding->id] = entry;
            }
        }
    }
    return entries;
}

} // namespace assay::llk

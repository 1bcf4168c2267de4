#include "analysis/llk/review/standing.h"

#include "analysis/core/text.h"
#include "analysis/llk/catalogue.h"

#include <fmt/format.h>

namespace assay::llk {

namespace {

constexpr std::string_view kInternalPages = "confluence";
constexpr std::int64_t kCaveatDays = 92;
constexpr std::int64_t kExpiryDays = 274;

auto lookUp(const auto& map, std::string_view key)
{
    const auto found = map.find(key);
    return found == map.end() ? nullptr : found->second;
}

/// An undated page is older than any.
bool isPageOlderThan(std::int64_t days, const Grounding& grounding, const Entry& entry)
{
    const std::optional<std::int64_t> written = dayOf(grounding.date);
    return grounding.source == kInternalPages && (!written || dayOf(entry.author.at).value_or(0) - *written > days);
}

} // namespace

Standing::Standing(const Review& review)
    : m_review(review)
{
    for (const Entry& entry : review.entries) {
        m_entries[entry.id] = &entry;
        m_supersededEntries.insert(entry.supersedes);
    }
    for (const Join& join : review.joins) {
        m_joins[join.id] = &join;
        m_supersededJoins.insert(join.supersedes);
        m_byTarget.emplace(join.target, &join);
    }
    for (const SeamRecord& seam : review.seams) {
        m_seams[seam.id] = &seam;
    }
    for (const Entry& entry : review.entries) {
        if (!isLive(entry)) {
            continue;
        }
        m_live.push_back(&entry);
        if (const Entry* rival = entryFor(entry.candidate);
            !entry.candidate.empty() && (rival == nullptr || rankOf(effective(entry)) >= rankOf(effective(*rival)))) {
            m_byCandidate[entry.candidate] = &entry;
        }
    }
}

const Entry* Standing::entry(std::string_view id) const
{
    return lookUp(m_entries, id);
}

const Join* Standing::join(std::string_view id) const
{
    return lookUp(m_joins, id);
}

const SeamRecord* Standing::seam(std::string_view id) const
{
    return lookUp(m_seams, id);
}

SeamState Standing::stateOfSeam(std::string_view id) const
{
    const SeamRecord* record = seam(id);
    return record != nullptr ? record->state : SeamState::Open;
}

std::vector<const Join*> Standing::joinsOn(const Entry& entry) const
{
    std::vector<const Join*> joins;
    for (auto [each, end] = m_byTarget.equal_range(entry.id); each != end; ++each) {
        if (isLive(*each->second)) {
            joins.push_back(each->second);
        }
    }
    return joins;
}

Verdict Standing::effective(const Entry& entry) const
{
    Verdict verdict = entry.verdict;
    for (const Join* join : joinsOn(entry)) {
        verdict =
            join->type != JoinType::Annotation && rankOf(join->verdict) > rankOf(verdict) ? join->verdict : verdict;
    }
    return verdict;
}

const Entry* Standing::entryFor(std::string_view candidate) const
{
    return lookUp(m_byCandidate, candidate);
}

AnnotationState stateOf(const Join& annotation, const SourceTree* source)
{
    if (isAnyStale(annotation.cites, source)) {
        return AnnotationState::Stale;
    }
    return annotation.confirmed ? AnnotationState::Confirmed : AnnotationState::Pending;
}

std::string describeConfirmation(const Join& annotation, const SourceTree* source)
{
    const AnnotationState state = stateOf(annotation, source);
    if (!annotation.confirmed) {
        return std::string(wordOf(state));
    }
    const Signature& confirmed = *annotation.confirmed;
    return fmt::format("{}confirmed by {}{}{}", state == AnnotationState::Stale ? "stale; was " : "",
                       isSamePerson(confirmed.by, annotation.author.by) ? "its own author, " : "", describe(confirmed),
                       source == nullptr ? "; not checked against the source" : "");
}

std::string describe(const Signature& author, const std::optional<Carried>& carried)
{
    return carried ? fmt::format("{}, {}, carried over from {}", author.by, carried->at, carried->run)
                   : fmt::format("{}, {}", author.by, author.at);
}

bool isSamePerson(std::string_view a, std::string_view b)
{
    return lowerCased(trimmed(a)) == lowerCased(trimmed(b));
}

Texts authoritiesFor(HazardClass hazard, Arch arch, const Registry& registry)
{
    return hazard == HazardClass::Latency ? Texts{"sfpi-gcc"} : registry.authority[arch];
}

Texts authoritiesAtHand(HazardClass hazard, Arch arch, std::span<const SourceStatus> sources, const Registry& registry)
{
    Texts ids = authoritiesFor(hazard, arch, registry);
    std::erase_if(ids, [&](const std::string& id) {
        const SourceStatus* source = findById(sources, id);
        return source == nullptr || source->state != SourceState::Yes;
    });
    return ids;
}

bool isGrounded(const Entry& entry, const Review& review, const Registry& registry)
{
    const Texts atHand = authoritiesAtHand(entry.hazard, review.arch, review.preflight.sources, registry);
    return !needsAuthority(entry.verdict) || std::ranges::any_of(entry.grounding, [&](const Grounding& grounding) {
        return isIn(grounding.source, atHand) && !trimmed(grounding.revision).empty() &&
               (!isPageOlderThan(kExpiryDays, grounding, entry) || !grounding.reverified.text.empty());
    });
}

bool restsOnOldPage(const Entry& entry)
{
    return std::ranges::any_of(entry.grounding,
                               [&](const Grounding& each) { return isPageOlderThan(kCaveatDays, each, entry); });
}

std::string summaryOf(const Finding& finding)
{
    return fmt::format("{}, {}", finding.fullHint(), countOf(finding.sites.size() + finding.omittedSites, "site"));
}

std::string summaryOf(const Seam& seam)
{
    return countOf(seam.sites.size() + seam.omittedSites, "site");
}

std::vector<const Seam*> seamsUnder(const Finding& finding, const Audit& audit)
{
    using enum HazardClass;
    static constexpr Per<SeamRow, HazardClass> kAssumers{
        {CfgWord, Mmio, Reconfig, Semaphore, Mailbox, Cb, Mmio, SrcReg, Noc, Cb, Latency, Latency}};
    std::vector<const Seam*> seams;
    for (const Seam& seam : audit.seams) {
        const bool isRelated = seam.file.empty()
                                   ? isIn(seam.key, finding.resources)
                                   : seam.function == finding.function && seam.file == finding.anchor.file;
        if (isRelated && kAssumers[seam.row] == classOf(finding.checker)) {
            seams.push_back(&seam);
        }
    }
    return seams;
}

} // namespace assay::llk

// How things stand in a review: which records are live, and what each entry's verdict has become.
#pragma once

#include "analysis/llk/registry.h"
#include "analysis/llk/review/review.h"

#include <unordered_map>
#include <unordered_set>

namespace assay::llk {

/// An index of a review, which must outlive it unchanged. A search that finds nothing gives null.
class Standing {
public:
    explicit Standing(const Review& review);

    [[nodiscard]] const Review& review() const { return m_review; }
    [[nodiscard]] const Entry* entry(std::string_view id) const;
    [[nodiscard]] const Join* join(std::string_view id) const;
    [[nodiscard]] const SeamRecord* seam(std::string_view id) const;
    [[nodiscard]] SeamState stateOfSeam(std::string_view id) const;

    [[nodiscard]] bool isLive(const Entry& entry) const { return !m_supersededEntries.contains(entry.id); }
    [[nodiscard]] bool isLive(const Join& join) const { return !m_supersededJoins.contains(join.id); }
    [[nodiscard]] const std::vector<const Entry*>& liveEntries() const { return m_live; }
    /// The live ones that target it.
    [[nodiscard]] std::vector<const Join*> joinsOn(const Entry& entry) const;
    /// The highest of its own verdict and those of its escalations and emergent races.
    [[nodiscard]] Verdict effective(const Entry& entry) const;
    /// Of its live entries, of which a merge can leave several, the one whose effective verdict is highest.
    [[nodiscard]] const Entry* entryFor(std::string_view candidate) const;

private:
    const Review& m_review;
    std::unordered_map<std::string_view, const Entry*> m_entries;
    std::unordered_map<std::string_view, const Entry*> m_byCandidate;
    std::unordered_map<std::string_view, const Join*> m_joins;
    std::unordered_map<std::string_view, const SeamRecord*> m_seams;
    std::multimap<std::string_view, const Join*> m_byTarget;
    std::unordered_set<std::string_view> m_supersededEntries;
    std::unordered_set<std::string_view> m_supersededJoins;
    std::vector<const Entry*> m_live;
};

enum class AnnotationState : std::uint8_t { Stale, Pending, Confirmed };
constexpr auto wordsOf(AnnotationState /*tag*/)
{
    return wordList("stale", "pending", "confirmed");
}

[[nodiscard]] AnnotationState stateOf(const Join& annotation, const SourceTree* source);
/// The state, with who confirmed it and when, and whether that was its own author.
[[nodiscard]] std::string describeConfirmation(const Join& annotation, const SourceTree* source);
/// "name, time", and the run that it comes from.
[[nodiscard]] std::string describe(const Signature& author, const std::optional<Carried>& carried = {});
[[nodiscard]] bool isSamePerson(std::string_view a, std::string_view b);

/// The sources that can settle a verdict of this class.
[[nodiscard]] Texts authoritiesFor(HazardClass hazard, Arch arch, const Registry& registry);
/// Those of them that are at hand. Without one, the class is limited to UNCERTAIN.
[[nodiscard]] Texts authoritiesAtHand(HazardClass hazard, Arch arch, std::span<const SourceStatus> sources,
                                      const Registry& registry);
/// Whether the entry has the authority that its verdict needs, in this review.
[[nodiscard]] bool isGrounded(const Entry& entry, const Review& review, const Registry& registry);
/// Whether it rests on an internal page that was over 92 days old.
[[nodiscard]] bool restsOnOldPage(const Entry& entry);

/// What a record's `seen` holds: if this changes, the decision does not carry over.
[[nodiscard]] std::string summaryOf(const Finding& finding);
[[nodiscard]] std::string summaryOf(const Seam& seam);
/// The proposed seams on which a SAFE or LATENT verdict on it rests.
[[nodiscard]] std::vector<const Seam*> seamsUnder(const Finding& finding, const Audit& audit);

} // namespace assay::llk

#include "analysis/llk/audit/compare.h"

#include <fmt/format.h>

#include <unordered_map>

namespace assay::llk {

namespace {

/// Upstream's findings have no subject, so against them ours are numbered without theirs.
Texts idsOf(const Audit& audit, bool dropsSubjects)
{
    std::vector<Finding> plain;
    plain.reserve(audit.findings.size());
    for (const Finding& finding : audit.findings) {
        plain.push_back({finding.checker, finding.id, finding.anchor, {}, {}, finding.function, finding.kind});
    }
    if (dropsSubjects) {
        assignIds(plain);
    }
    Texts ids;
    std::ranges::transform(plain, std::back_inserter(ids), &Finding::id);
    return ids;
}

} // namespace

bool Change::isRegression() const
{
    if (kind != ChangeKind::Changed) {
        return kind == ChangeKind::New;
    }
    return (before->looksGuarded() && !after->looksGuarded()) || after->safety == "POTENTIAL_CLOBBER";
}

Result<std::vector<Change>> compareAudits(const Audit& before, const Audit& after)
{
    if (before.arch != after.arch) {
        return failure(
            "other_arch", {},
            fmt::format("An audit of {} cannot be compared with one of {}.", wordOf(after.arch), wordOf(before.arch)));
    }
    const bool dropsSubjects = before.isUpstreams() || after.isUpstreams();
    const Texts earlierIds = idsOf(before, dropsSubjects);
    const Texts laterIds = idsOf(after, dropsSubjects);
    std::unordered_map<std::string_view, const Finding*> unmatched;
    for (std::size_t at = 0; at < earlierIds.size(); ++at) {
        unmatched[earlierIds[at]] = &before.findings[at];
    }
    std::vector<Change> changes;
    for (std::size_t at = 0; at < laterIds.size(); ++at) {
        const Finding* later = &after.findings[at];
        if (const auto earlier = unmatched.extract(laterIds[at])) {
            const bool isSame = earlier.mapped()->fullHint() == later->fullHint();
            changes.push_back({isSame ? ChangeKind::Same : ChangeKind::Changed, earlier.mapped(), later});
        } else {
            changes.push_back({ChangeKind::New, nullptr, later});
        }
    }
    for (std::size_t at = 0; at < earlierIds.size(); ++at) {
        const Finding& earlier = before.findings[at];
        if (unmatched.contains(earlierIds[at]) && after.wasRun[earlier.checker] &&
            (!after.changedFiles || isInScope(earlier, *after.changedFiles))) {
            changes.push_back({ChangeKind::Gone, &earlier});
        }
    }
    std::ranges::stable_sort(changes, {}, &Change::kind);
    return changes;
}

} // namespace assay::llk

#include "analysis/llk/check/checkers.h"

#include <fmt/format.h>

namespace assay::llk {

Finding& Results::flag(Checker checker, const Op& op, std::string_view hint, std::string kind, std::string detail)
{
    Finding& finding = findings.emplace_back(Finding{.checker = checker,
                                                     .anchor = siteOf(op),
                                                     .offset = op.fact->offset,
                                                     .thread = op.thread,
                                                     .function = std::string(op.fact->function),
                                                     .kind = std::move(kind),
                                                     .hint = std::string(hint),
                                                     .detail = std::move(detail)});
    cite(finding, op, Role::Site);
    return finding;
}

void Results::propose(SeamRow row, const Body& body, std::string key, const Ops& sites)
{
    if (!sites.empty()) {
        seams.push_back(seamOf(row, sites.front()->file->path, body.scope->name, std::move(key), sites));
    }
}

Site siteOf(const Op& op)
{
    return {op.file->path, op.fact->line};
}

SeamSite seamSiteOf(const Op& op)
{
    return {siteOf(op), op.thread};
}

void cite(Finding& finding, const Op& op, Role role)
{
    finding.evidence.push_back({siteOf(op), role, op.thread, describe(*op.fact)});
    if (role != Role::Consumer) {
        finding.sites.push_back(siteOf(op));
    }
}

Seam seamOf(SeamRow row, std::string_view file, std::string_view function, std::string key, const Ops& sites)
{
    Seam seam{fmt::format("{}|{}|{}|{}", wordOf(row), file, function, key), row, std::string(file),
              std::string(function), key};
    std::erase(seam.id, ' ');
    seam.resources = {std::move(key)};
    seam.sites.reserve(sites.size());
    for (const Op* op : sites) {
        seam.sites.push_back(seamSiteOf(*op));
    }
    return seam;
}

std::string wordResource(std::int64_t word)
{
    return fmt::format("cfg:{}", word);
}

Ops WholeTree::fewOf(Ops partners) const
{
    if (partners.size() > kMostPartners) {
        std::ranges::stable_partition(
            partners, [&](const Op* op) { return std::ranges::binary_search(changedFiles, op->file->path); });
        partners.resize(kMostPartners);
    }
    return partners;
}

} // namespace assay::llk

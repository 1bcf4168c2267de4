#include "analysis/llk/publish/worklist.h"

#include "analysis/core/text.h"
#include "analysis/llk/catalogue.h"
#include "analysis/llk/review/carry_over.h"

#include <fmt/format.h>

#include <set>

namespace assay::llk {

namespace {

constexpr std::uint32_t kMostListedLines = 1'000'000;

std::vector<WorkItem> itemsOf(const Run& run, const Standing& standing)
{
    std::vector<WorkItem> items;
    std::set<const Entry*> listed;
    const auto add = [&](WorkItem item) {
        if (item.entry != nullptr) {
            item.effective = standing.effective(*item.entry);
            item.isStale = isAnyStale(item.entry->cites, run.source.get());
            item.prior = item.entry->carried ? nullptr : item.prior;
        }
        listed.insert({item.entry, item.prior});
        items.push_back(std::move(item));
    };
    const auto priors = priorEntriesByCandidate(run);
    for (const Finding& finding : run.audit->findings) {
        const auto prior = priors.find(finding.id);
        add({finding.id, classOf(finding.checker), finding.anchor, &finding, standing.entryFor(finding.id),
             prior != priors.end() ? prior->second : nullptr});
    }
    for (const Entry* entry : standing.liveEntries()) {
        if (!listed.contains(entry) &&
            standing.entryFor(entry->candidate) == (entry->candidate.empty() ? nullptr : entry)) {
            add({entry->id, entry->hazard, entry->site, nullptr, entry});
        }
    }
    for (const ReconcileRow& row : standing.review().reconcile) {
        const Entry* prior =
            run.prior && row.outcome == Outcome::NotFound ? findById(run.prior->entries, row.prior) : nullptr;
        if (prior != nullptr && prior->candidate.empty()) {
            add({"prior " + prior->id, prior->hazard, prior->site, nullptr, nullptr, prior});
        }
    }
    std::ranges::stable_sort(items, {}, &WorkItem::hazard);
    return items;
}

} // namespace

std::string WorkItem::state() const
{
    if (entry == nullptr || !effective) {
        return prior != nullptr ? fmt::format("open; was {}", wordOf(prior->verdict)) : "open";
    }
    return fmt::format("{}{}{}", wordOf(entry->verdict),
                       effective != entry->verdict ? fmt::format(" → {}", wordOf(*effective)) : "",
                       isStale ? ", stale" : "");
}

bool WorkItem::isLike(const WorkItem& other) const
{
    const auto keyOf = [](const Finding& f) {
        return std::tie(f.checker, f.kind, f.hint, f.safety, f.function, f.anchor.file);
    };
    return finding != nullptr && other.finding != nullptr && keyOf(*finding) == keyOf(*other.finding);
}

RunState::RunState(Run opened)
    : run(std::move(opened))
    , audit(*run.audit)
    , review(run.review ? run.review : std::make_shared<const Review>(newReview(run)))
    , standing(*review)
    , items(itemsOf(run, standing))
{
}

const WorkItem* RunState::item(std::string_view key) const
{
    const auto found = std::ranges::find(items, key, &WorkItem::key);
    return found == items.end() ? nullptr : &*found;
}

std::vector<Seam> RunState::seams() const
{
    std::vector<Seam> all = audit.seams;
    for (const SeamRecord& record : review->seams) {
        if (audit.findSeam(record.id) != nullptr) {
            continue;
        }
        std::vector<std::string_view> parts = split(record.id, '|');
        parts.resize(std::max<std::size_t>(parts.size(), 4));
        const std::string key(parts[3].empty() ? record.id : parts[3]);
        Seam& seam =
            all.emplace_back(Seam{record.id, record.row, std::string(parts[1]), std::string(parts[2]), key, {}, {key}});
        for (const Citation& citation : record.cites) {
            seam.sites.push_back(
                {{citation.file, citation.lines.from}, threadOf(*run.registry, citation.file, seam.function)});
        }
    }
    return all;
}

std::vector<const Join*> RunState::annotations() const
{
    std::vector<const Join*> live;
    for (const Join& join : review->joins) {
        if (join.type == JoinType::Annotation && standing.isLive(join)) {
            live.push_back(&join);
        }
    }
    std::ranges::stable_sort(live, {}, [&](const Join* join) { return stateOf(*join, run.source.get()); });
    return live;
}

std::vector<const Entry*> RunState::secondChecks() const
{
    std::vector<const Entry*> entries;
    std::ranges::copy_if(standing.liveEntries(), std::back_inserter(entries), [&](const Entry* entry) {
        return review->mode == Mode::Exhaustive &&
               (rankOf(entry->verdict) > 0 || (entry->verdict == Verdict::Safe && !entry->grounding.empty()));
    });
    std::ranges::stable_sort(entries, {},
                             [](const Entry* e) { return std::pair(e->verified.has_value(), -rankOf(e->verdict)); });
    return entries;
}

std::string factListing(const Audit& audit, const FactBase* facts, const std::string& file)
{
    std::map<std::uint32_t, Texts> lines;
    const auto add = [&](std::uint32_t line, const std::string& text) {
        if (line >= 1 && line <= kMostListedLines && !contains(fmt::to_string(fmt::join(lines[line], " ")), text)) {
            lines[line].push_back(printable(text));
        }
    };
    if (const FileFacts* known = facts != nullptr ? facts->find(file) : nullptr) {
        for (const Fact& fact : known->facts) {
            add(fact.line, describe(fact));
        }
    }
    for (const Finding& finding : audit.findings) {
        for (const Evidence& evidence : finding.evidence) {
            if (evidence.site.file == file) {
                add(evidence.site.line, evidence.text);
            }
        }
    }
    std::string text;
    std::uint32_t at = 1;
    for (const auto& [line, parts] : lines) {
        const bool isHeading = !parts.empty() && parts.front().starts_with("function ");
        text.append(line - std::exchange(at, line), '\n') +=
            fmt::format("{}{}", isHeading ? "" : "    ", fmt::join(parts, ";  "));
    }
    return text + '\n';
}

} // namespace assay::llk

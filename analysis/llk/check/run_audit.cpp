#include "analysis/llk/check/run_audit.h"

#include "analysis/core/text.h"
#include "analysis/llk/check/checkers.h"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>

#include <map>
#include <ranges>

namespace assay::llk {

namespace {

/// From the first wait or acquire of each identity to its last post, get or release.
using Windows = std::map<std::string_view, std::pair<std::uint32_t, std::uint32_t>>;

Windows windowsOf(const Body& body)
{
    using enum SyncOp;
    Windows windows;
    for (const Op* op : body.own) {
        if (op->identity.empty() || op->isWrapper) {
            continue;
        }
        auto& [opens, closes] = windows.try_emplace(op->identity, kEndOfFile, 0).first->second;
        if (op->sync == Wait || op->sync == Acquire) {
            opens = std::min(opens, op->fact->offset);
        } else if (op->sync == Post || op->sync == Get || op->sync == Release) {
            closes = op->fact->offset;
        }
    }
    return windows;
}

Results checkFile(const FileOps& file, const Rules& rules)
{
    Results results;
    std::map<const Op*, std::string_view> drained;
    std::vector<Windows> windows;
    for (const Body& body : file.bodies) {
        const Subject subject{rules, file, body};
        for (const auto check : {checkMmio, checkTargets, checkMutexes, checkValidFlags, checkBuffers, checkNoc}) {
            check(subject, results);
        }
        for (const Op* write : checkReconfiguration(subject, results)) {
            drained.emplace(write, body.scope->name);
        }
        windows.push_back(windowsOf(body));
    }
    for (const Op& op : file.ops) {
        if (!op.config && !op.sync && !op.mail && !op.isUnknown) {
            continue;
        }
        KeptOp& kept = results.kept.emplace_back(KeptOp{op});
        if (const auto function = drained.find(&op); function != drained.end()) {
            kept.drainedIn = function->second;
        }
        for (const auto& [identity, window] : windows[op.fact->scope]) {
            if (op.config && window.first < op.fact->offset && op.fact->offset < window.second) {
                kept.windows.emplace_back(identity);
            }
        }
    }
    return results;
}

template <typename T>
std::vector<T> gather(std::span<Results> parts, std::vector<T> Results::* list)
{
    std::size_t count = 0;
    for (const Results& part : parts) {
        count += (part.*list).size();
    }
    std::vector<T> all;
    all.reserve(count);
    for (Results& part : parts) {
        std::ranges::move(part.*list, std::back_inserter(all));
    }
    return all;
}

/// Sorts pointers, as the records are large.
template <typename T>
std::vector<T> sortedBy(std::span<Results> parts, std::vector<T> Results::* list, const auto& keyOf)
{
    std::vector<T*> order;
    for (Results& part : parts) {
        std::ranges::transform(part.*list, std::back_inserter(order), [](T& item) { return &item; });
    }
    std::ranges::stable_sort(order, {}, [&](const T* item) { return keyOf(*item); });
    std::vector<T> sorted;
    sorted.reserve(order.size());
    std::ranges::transform(order, std::back_inserter(sorted), [](T* item) { return std::move(*item); });
    return sorted;
}

std::vector<Finding> findingsOf(std::span<Results> parts)
{
    std::vector<Finding> findings = sortedBy(parts, &Results::findings, [](const Finding& f) {
        return std::tie(f.checker, f.anchor.file, f.offset, f.hint, f.kind);
    });
    for (Finding& finding : findings) {
        sortDistinct(finding.sites);
    }
    assignIds(findings);
    return findings;
}

std::vector<Seam> seamsOf(std::span<Results> parts)
{
    std::vector<Seam> seams;
    for (Seam& seam : sortedBy(parts, &Results::seams, [](const Seam& each) { return std::string_view(each.id); })) {
        if (seams.empty() || seams.back().id != seam.id) {
            seams.push_back(std::move(seam));
        } else {
            std::ranges::move(seam.sites, std::back_inserter(seams.back().sites));
        }
    }
    tbb::parallel_for_each(seams, [](Seam& seam) { sortDistinct(seam.sites); });
    return seams;
}

std::vector<UnknownCall> unknownCallsIn(std::span<const KeptOp> ops)
{
    std::map<std::string_view, UnknownCall> byName;
    for (const KeptOp& kept : ops) {
        if (const std::string_view name = kept.op.fact->name; kept.op.isUnknown) {
            ++byName.try_emplace(name, UnknownCall{std::string(name), siteOf(kept.op)}).first->second.count;
        }
    }
    const auto calls = std::views::values(byName);
    return {calls.begin(), calls.end()};
}

void addFileNotes(Audit& audit, const FactBase& facts)
{
    Texts holes = facts.unplacedErrors > 0 ? Texts{"PARSE_HOLE: ?"} : Texts();
    Texts repairs;
    std::uint64_t partial = 0;
    for (const FileFacts& file : facts.files) {
        audit.files.push_back({file.path, file.facts.size(), file.parseErrors});
        audit.parseErrors += file.parseErrors;
        if (contains(file.path, "sfpu")) {
            partial += file.faultyUnits;
        } else if (file.faultyUnits > 0) {
            holes.push_back("PARSE_HOLE: " + file.path);
        }
        if (file.wasRepaired) {
            repairs.push_back("ATTRIBUTION: " + file.path);
        }
    }
    sortDistinct(holes);
    std::ranges::move(holes, std::back_inserter(audit.degraded));
    std::ranges::move(repairs, std::back_inserter(audit.degraded));
    if (partial > 0) {
        audit.bounds.push_back(fmt::format("SFPU_PARTIAL: {}", partial));
    }
}

void addNotes(Audit& audit, const FactBase& facts, const Defines& defines, const AuditOptions& options)
{
    const auto degrade = [&](bool applies, std::string note) {
        if (applies) {
            audit.degraded.push_back(std::move(note));
        }
    };
    degrade(facts.factCount() == 0, std::string(kEmptyFacts));
    degrade(facts.badRecords > 0, fmt::format("BAD_RECORDS: {}", facts.badRecords));
    addFileNotes(audit, facts);
    degrade(defines.empty(), "NO_DEFINES");
    for (const std::string& path : audit.changedFiles.value_or(Texts())) {
        const FileFacts* file = facts.find(path);
        degrade(file == nullptr || file->facts.empty(), "CHANGED_NO_FACTS: " + path);
    }
    degrade(options.kernelHoles > 0, fmt::format("KERNEL_HOLES: {}", options.kernelHoles));

    if (std::ranges::none_of(facts.files,
                             [](const FileFacts& f) { return !f.facts.empty() && isKernelPath(f.path); })) {
        audit.bounds.emplace_back("NO_KERNEL_FACTS");
    }
    Texts skipped;
    for (const Checker checker : every<Checker>()) {
        audit.wasRun[checker] = isIn(checker, options.checkers);
        if (!audit.wasRun[checker]) {
            skipped.push_back(fmt::format("NOT_RUN: {}", wordOf(checker)));
        }
    }
    sortDistinct(skipped);
    std::ranges::move(skipped, std::back_inserter(audit.bounds));
}

void keepChanged(Audit& audit, const Texts& files)
{
    std::erase_if(audit.findings, [&](const Finding& finding) { return !isInScope(finding, files); });
    std::erase_if(audit.seams, [&](const Seam& seam) {
        return std::ranges::none_of(seam.sites,
                                    [&](const Site& site) { return std::ranges::binary_search(files, site.file); });
    });
}

} // namespace

Audit runAudit(const FactBase& facts, const Registry& registry, const Defines& defines, const AuditOptions& options)
{
    Texts changed = options.changedFiles.value_or(Texts());
    sortDistinct(changed);
    const Rules rules{registry, defines, facts.arch};
    tbb::enumerable_thread_specific<Interpreter> interpreters([&] { return Interpreter(rules); });
    std::vector<Results> parts(facts.files.size() + 3);
    tbb::parallel_for(std::size_t{0}, facts.files.size(), [&](std::size_t file) {
        parts[file] = checkFile(interpreters.local().interpret(facts.files[file]), rules);
    });
    const std::vector<KeptOp> kept = gather(parts, &Results::kept);
    const WholeTree tree{kept, changed};
    const std::span<Results> last = std::span(parts).last(3);
    tbb::parallel_invoke([&] { checkWords(tree, last[0]); }, [&] { checkWaits(tree, last[1]); },
                         [&] { checkMailboxes(tree, last[2]); });

    Audit audit{.arch = facts.arch,
                .parseErrors = facts.badRecords + facts.unplacedErrors,
                .changedFiles = options.changedFiles ? std::optional(changed) : std::nullopt,
                .registrySha256 = registry.sha256,
                .unknownCalls = unknownCallsIn(kept)};
    tbb::parallel_invoke([&] { audit.findings = findingsOf(parts); }, [&] { audit.seams = seamsOf(parts); });
    addNotes(audit, facts, defines, options);
    std::erase_if(audit.findings, [&](const Finding& finding) { return !audit.wasRun[finding.checker]; });
    if (options.changedFiles) {
        keepChanged(audit, changed);
    }
    return audit;
}

} // namespace assay::llk

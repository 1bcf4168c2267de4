// cfg-word-overlap, with seams S01 and S03.
#include "analysis/core/text.h"
#include "analysis/llk/check/checkers.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace assay::llk {

namespace {

struct WordWrite {
    const KeptOp* kept;
    const ConfigWrite* config;
};

using WordWrites = std::vector<WordWrite>;

Ops opsOf(const WordWrites& writes)
{
    Ops ops;
    std::ranges::transform(writes, std::back_inserter(ops), [](const WordWrite& write) { return &write.kept->op; });
    return ops;
}

std::pair<std::string_view, std::string_view> safetyOf(const WordWrites& writes, std::size_t knownThreads)
{
    if (knownThreads < 2) {
        return {"UNRESOLVED_COWRITER", "The thread of a writer is unknown."};
    }
    Per<Thread, std::uint32_t> masks{};
    bool isSure = true;
    for (const auto& [kept, config] : writes) {
        if (kept->op.thread != Thread::Unknown && config->mode != WriteMode::Atomic) {
            return {"POTENTIAL_CLOBBER", "A write is not atomic."};
        }
        masks[kept->op.thread] |= config->mask;
        isSure = isSure && config->isExact && kept->op.thread != Thread::Unknown;
    }
    using enum Thread;
    if (((masks[Unpack] & masks[Math]) | (masks[Unpack] & masks[Pack]) | (masks[Math] & masks[Pack])) != 0) {
        return {"POTENTIAL_CLOBBER", "Two threads write the same bits."};
    }
    if (!isSure) {
        return {"UNKNOWN", "A mask or a thread is not known exactly."};
    }
    return {"SAFE_BY_MASKING", "The writes are atomic, and on separate bits."};
}

void proposeWordSeams(const WholeTree& tree, std::int64_t word, const WordWrites& writes, bool isMasked,
                      Results& results)
{
    Texts resources{wordResource(word)};
    std::map<std::pair<std::string_view, std::string_view>, Ops> drained;
    for (const WordWrite& write : writes) {
        resources.insert(resources.end(), write.kept->windows.begin(), write.kept->windows.end());
        if (const std::optional<std::string_view> function = write.kept->drainedIn) {
            drained[{write.kept->op.file->path, *function}].push_back(&write.kept->op);
        }
    }
    sortDistinct(resources);
    if (!isMasked) {
        results.seams.emplace_back(seamOf(SeamRow::S01, "", "", wordResource(word), opsOf(writes))).resources =
            resources;
    }
    const Ops others = tree.fewOf(opsOf(writes));
    for (auto& [place, sites] : drained) {
        sites.insert(sites.end(), others.begin(), others.end());
        sortDistinct(sites);
        Seam& seam =
            results.seams.emplace_back(seamOf(SeamRow::S03, place.first, place.second, wordResource(word), sites));
        seam.resources = resources;
        seam.omittedSites = writes.size() - sites.size();
    }
}

void checkSharing(const WholeTree& tree, std::int64_t word, const WordWrites& writes, Results& results)
{
    std::set<Thread> threads;
    for (const WordWrite& write : writes) {
        threads.insert(write.kept->op.thread);
    }
    const std::size_t known = threads.size() - threads.count(Thread::Unknown);
    if (known < 2 && (writes.size() < 2 || known == threads.size())) {
        return;
    }
    std::vector<std::string_view> names;
    std::ranges::transform(threads, std::back_inserter(names), [](Thread thread) { return wordOf(thread); });
    const auto [safety, reason] = safetyOf(writes, known);
    Finding& finding = results.flag(Checker::CfgWord, writes.front().kept->op, "CROSS_THREAD_SHARED_WORD",
                                    fmt::format("shared_word@CONFIG:{}", word),
                                    fmt::format("Word {} is written by {}. {}", word, fmt::join(names, ", "), reason));
    finding.safety = safety;
    finding.resources = {wordResource(word)};
    for (const auto& [kept, config] : writes) {
        if (kept != writes.front().kept) {
            cite(finding, kept->op, Role::Partner);
        }
        finding.writers.push_back({siteOf(kept->op), kept->op.thread, std::string(config->field), config->mode,
                                   config->mask, config->isExact});
    }
    proposeWordSeams(tree, word, writes, safety == "SAFE_BY_MASKING", results);
}

void checkClobbering(std::int64_t word, Thread thread, const WordWrites& writes, Results& results)
{
    WordWrites whole;
    WordWrites partial;
    std::set<std::string_view> named;
    for (const WordWrite& write : writes) {
        if (write.kept->op.thread == thread) {
            (write.config->mode == WriteMode::Full ? whole : partial).push_back(write);
        }
    }
    for (const WordWrite& write : whole) {
        named.insert(write.config->field);
    }
    std::erase_if(partial, [&](const WordWrite& write) { return named.contains(write.config->field); });
    if (whole.empty() || partial.empty()) {
        return;
    }
    Finding& finding = results.flag(Checker::CfgWord, whole.front().kept->op, "INTRA_THREAD_CLOBBER",
                                    fmt::format("clobber@CONFIG:{}", word),
                                    fmt::format("{} stores all of word {}, which erases its own write of {}.",
                                                wordOf(thread), word, partial.front().config->field));
    finding.subject = wordOf(thread);
    finding.resources = {wordResource(word)};
    for (const WordWrite& write : std::span(whole).subspan(1)) {
        cite(finding, write.kept->op, Role::Site);
    }
    for (const WordWrite& write : partial) {
        cite(finding, write.kept->op, Role::Partner);
    }
}

} // namespace

void checkTargets(const Subject& subject, Results& results)
{
    const auto flag = [&](const Op& op, std::string_view target, std::string detail) {
        results.flag(Checker::CfgWord, op, "UNRESOLVED", "unresolved_field", std::move(detail)).subject = target;
    };
    for (const Op* op : subject.body.own) {
        if (op->config && (!op->config->word || op->config->isOpenEnded)) {
            flag(*op, op->config->target,
                 op->config->word ? "The word has an offset that is known only at run time."
                                  : "The target names no field that the defines have.");
        } else if (op->fact->family == Family::PointerWrite && op->writeKind.empty() &&
                   containsAny(lowerCased(op->fact->name), subject.rules.registry.driftHints)) {
            flag(*op, op->fact->name, "The pointer looks like configuration, but the registry does not know it.");
        }
    }
}

void checkWords(const WholeTree& tree, Results& results)
{
    std::map<std::int64_t, WordWrites> words;
    for (const KeptOp& kept : tree.ops) {
        if (const std::optional<ConfigWrite>& config = kept.op.config; config && config->word) {
            for (std::int64_t step = 0; step < config->wordCount; ++step) {
                words[*config->word + step].push_back({&kept, &*config});
            }
        }
    }
    for (const auto& [word, writes] : words) {
        checkSharing(tree, word, writes, results);
        for (const Thread thread : {Thread::Math, Thread::Pack, Thread::Unpack}) {
            checkClobbering(word, thread, writes, results);
        }
    }
}

} // namespace assay::llk

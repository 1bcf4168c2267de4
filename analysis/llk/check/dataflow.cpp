// cb-sync and the four NoC checkers, with seams S06, S09 and S10.
#include "analysis/core/text.h"
#include "analysis/llk/check/checkers.h"

#include <fmt/format.h>

#include <map>
#include <ranges>

namespace assay::llk {

namespace {

bool isAtomicSignal(const Op& op)
{
    return op.noc == NocRole::AtomicInc || op.noc == NocRole::AtomicMcast;
}

bool isRead(const Op& op)
{
    return op.fact->family == Family::PointerRead;
}

void checkBalance(std::string_view buffer, const Ops& ops, BufferOp opening, BufferOp closing, Results& results)
{
    const Ops pair = select(ops, [&](const Op& op) { return op.buffer == opening || op.buffer == closing; });
    const std::size_t opened = select(pair, [&](const Op& op) { return op.buffer == opening; }).size();
    if (2 * opened == pair.size()) {
        return;
    }
    const std::string_view hint = opening == BufferOp::Reserve ? "CB_RESERVE_PUSH_IMBALANCE" : "CB_WAIT_POP_IMBALANCE";
    Finding& finding = results.flag(Checker::Cb, *pair.front(), hint, fmt::format("{}@{}", lowerCased(hint), buffer),
                                    fmt::format("Call sites in the function: {} to {}, {} to {}.", opened,
                                                wordOf(opening), pair.size() - opened, wordOf(closing)));
    finding.resources = {fmt::format("cb:{}", buffer)};
    for (const Op* op : std::span(pair).subspan(1)) {
        cite(finding, *op, Role::Partner);
    }
}

/// The last write, and the flushes since.
struct Flushes {
    const Op* write = nullptr;
    const Op* barrier = nullptr;
    const Op* flushed = nullptr;
    const Op* posted = nullptr;

    void stepOver(const Op& op)
    {
        *this = op.is(NocRole::Write) ? Flushes{&op} : *this;
        barrier = op.is(NocRole::Barrier) ? &op : barrier;
        flushed = op.is(NocRole::Flushed) ? &op : flushed;
        posted = op.is(NocRole::Posted) ? &op : posted;
    }

    /// An atomic needs the data to have arrived, and a write only to have left.
    [[nodiscard]] const Op* clearing(const Op& signal) const
    {
        return barrier != nullptr || isAtomicSignal(signal) ? barrier : flushed;
    }
};

void flagSignal(const Op& signal, const Flushes& flushes, Results& results)
{
    const std::string_view single = signal.noc == NocRole::AtomicInc ? "noc_signal:inc" : "noc_signal:set";
    const bool isMulticast = signal.noc == NocRole::AtomicMcast || signal.noc == NocRole::WriteMcast;
    Finding& finding = results.flag(
        Checker::NocSignal, signal, "NOC_SIGNAL_NO_FLUSH", std::string(isMulticast ? "noc_signal:mcast" : single),
        isAtomicSignal(signal) ? "No write barrier comes between the last write and this atomic signal."
                               : "No barrier or flush comes between the last write and this signal.");
    finding.resources = {"noc"};
    if (const Op* weak = flushes.flushed != nullptr ? flushes.flushed : flushes.posted) {
        finding.safety = weak == flushes.flushed ? "FLUSH_NOT_BARRIER" : "POSTED_FLUSH_ONLY";
        cite(finding, *weak, Role::Guard);
    }
    if (flushes.write != nullptr) {
        cite(finding, *flushes.write, Role::Partner);
    }
}

void checkSignals(const Body& body, Results& results)
{
    Flushes flushes;
    Ops cleared;
    for (const Op* op : body.own) {
        flushes.stepOver(*op);
        if (!isAtomicSignal(*op) && op->noc != NocRole::WriteSet && op->noc != NocRole::WriteMcast) {
            continue;
        }
        if (const Op* flush = flushes.clearing(*op)) {
            cleared.insert(cleared.end(), {flush, op});
        } else {
            flagSignal(*op, flushes, results);
        }
    }
    results.propose(SeamRow::S09, body, "noc", cleared);
}

void checkExit(const Subject& subject, Results& results)
{
    if (!isIn(subject.body.scope->name, subject.rules.registry.kernelEntries)) {
        return;
    }
    const Ops ops = select(subject.file.within(subject.body),
                           [](const Op& op) { return isAtomicSignal(op) || op.is(NocRole::AtomicBarrier); });
    if (!ops.empty() && isAtomicSignal(*ops.back())) {
        Finding& finding =
            results.flag(Checker::NocExit, *ops.back(), "NO_ATOMIC_BARRIER_AT_EXIT", "atomic_no_exit_barrier",
                         "No atomic barrier follows the kernel's last atomic.");
        finding.function = subject.body.scope->name;
        finding.resources = {"noc"};
    }
}

void checkReads(const Body& body, Results& results)
{
    const Op* use = nullptr;
    for (const Op* op : std::views::reverse(body.own)) {
        if (op->is(NocRole::Read) && use != nullptr) {
            Finding& finding = results.flag(
                Checker::NocRead, *op, "READ_CONSUMED_BEFORE_BARRIER", "read_consumed_before_barrier",
                fmt::format("{} at line {} comes before any read barrier.", use->fact->name, use->fact->line));
            finding.resources = {"noc"};
            cite(finding, *use, Role::Consumer);
            finding.sites.push_back(siteOf(*use));
        } else if (op->is(NocRole::ReadBarrier)) {
            use = nullptr;
        } else if (op->buffer == BufferOp::Push || op->forwardsRead) {
            use = op;
        }
    }
}

void checkPolls(const Body& body, Results& results)
{
    const Ops invalidations = select(body.own, &Op::invalidates);
    const Ops bare = select(body.own, [&](const Op& op) {
        const auto next = std::ranges::lower_bound(invalidations, op.fact->loopOffset, {},
                                                   [](const Op* call) { return call->fact->offset; });
        return isRead(op) &&
               (next == invalidations.end() || (op.fact->endOffset != 0 && (*next)->fact->offset > op.fact->endOffset));
    });
    Ops polls = select(bare, [](const Op& op) { return contains(op.fact->name, "get_semaphore"); });
    if (polls.empty() && std::ranges::any_of(body.own, &Op::isNocCall)) {
        polls = bare;
    }
    if (!polls.empty()) {
        results
            .flag(Checker::NocPoll, *polls.front(), "MISSING_L1_INVALIDATE", "missing_l1_invalidate",
                  "The loop reads L1 and never invalidates the cache.")
            .resources = {"l1"};
    }
    const Ops sites = select(body.own, [](const Op& op) { return isRead(op) || op.buffer; });
    if (!std::ranges::all_of(sites, [](const Op* op) { return isRead(*op); }) && !select(sites, isRead).empty()) {
        results.propose(SeamRow::S10, body, "l1", sites);
    }
}

} // namespace

void checkBuffers(const Subject& subject, Results& results)
{
    std::map<std::string_view, Ops> buffers;
    for (const Op* op : subject.body.own) {
        if (op->buffer) {
            buffers[op->bufferName()].push_back(op);
        }
    }
    const Ops transfers =
        select(subject.body.own, [](const Op& op) { return op.is(NocRole::Read) || op.is(NocRole::Write); });
    for (const auto& [buffer, ops] : buffers) {
        checkBalance(buffer, ops, BufferOp::Reserve, BufferOp::Push, results);
        checkBalance(buffer, ops, BufferOp::Wait, BufferOp::Pop, results);
        if (Ops sites = select(ops, [](const Op& op) { return op.buffer == BufferOp::Push; });
            !sites.empty() && !transfers.empty()) {
            sites.insert(sites.end(), transfers.begin(), transfers.end());
            results.propose(SeamRow::S06, subject.body, fmt::format("cb:{}", buffer), sites);
        }
    }
}

void checkNoc(const Subject& subject, Results& results)
{
    checkSignals(subject.body, results);
    checkExit(subject, results);
    checkReads(subject.body, results);
    if (subject.rules.arch == Arch::Blackhole) {
        checkPolls(subject.body, results);
    }
}

} // namespace assay::llk

// semaphore-handshake, srcreg-bank and mailbox-sync, with seams S04, S05, S08 and S11.
#include "analysis/core/text.h"
#include "analysis/llk/check/checkers.h"
#include "analysis/llk/facts/tokens.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace assay::llk {

namespace {

bool isConstructorOrDestructor(std::string_view name)
{
    return name.starts_with('~') ||
           (!name.empty() && name.front() >= 'A' && name.front() <= 'Z' && !contains(name, "_"));
}

void setSubject(Finding& finding, std::string_view resource)
{
    finding.subject = resource;
    finding.resources = resource.empty() ? Texts() : Texts{finding.subject};
}

/// Empty if either end is unknown.
std::string channelOf(const Op& op)
{
    static constexpr auto kIds = wordList("UnpackThreadId", "MathThreadId", "PackThreadId");
    for (std::string_view rest = op.fact->argument; !rest.empty() && op.thread != Thread::Unknown;) {
        if (const auto* id = std::ranges::find(kIds, takeToken(rest)); id != kIds.end()) {
            const auto peer = static_cast<Thread>(id - kIds.begin());
            const bool sends = op.mail == MailOp::Write;
            return fmt::format("mailbox:{}>{}", wordOf(sends ? op.thread : peer), wordOf(sends ? peer : op.thread));
        }
    }
    return {};
}

Finding& flagEndpoint(const Op& op, std::string_view hint, std::string detail, Results& results)
{
    return results.flag(Checker::Mailbox, op, hint, fmt::format("mailbox:{}", wordOf(op.mail.value_or(MailOp::Query))),
                        std::move(detail));
}

void checkChannel(const WholeTree& tree, const std::string& channel, const Ops& ends, Results& results)
{
    for (const bool sends : {true, false}) {
        const Ops partners =
            select(ends, [&](const Op& op) { return op.mail == (sends ? MailOp::Read : MailOp::Write); });
        const Ops listed = tree.fewOf(partners);
        for (const Op* op : select(ends, [&](const Op& end) { return (end.mail == MailOp::Write) == sends; })) {
            Finding& finding = flagEndpoint(
                *op, partners.empty() ? "UNPAIRED_ENDPOINT" : "PAIRED_CHANNEL",
                fmt::format("The other end of the channel has {}.", countOf(partners.size(), sends ? "read" : "write")),
                results);
            setSubject(finding, channel);
            finding.omittedSites = partners.size() - listed.size();
            for (const Op* partner : listed) {
                cite(finding, *partner, Role::Partner);
            }
        }
    }
    results.seams.push_back(seamOf(SeamRow::S05, "", "", channel, ends));
}

} // namespace

void checkMutexes(const Subject& subject, Results& results)
{
    std::map<std::string_view, Ops> mutexes;
    for (const Op* op : subject.body.own) {
        if (!op->isWrapper && (op->sync == SyncOp::Acquire || op->sync == SyncOp::Release)) {
            mutexes[op->identity].push_back(op);
        }
    }
    for (const auto& [identity, ops] : mutexes) {
        const std::size_t acquires = select(ops, [](const Op& op) { return op.sync == SyncOp::Acquire; }).size();
        if (2 * acquires == ops.size() || isConstructorOrDestructor(subject.body.scope->name)) {
            continue;
        }
        Finding& finding = results.flag(Checker::Semaphore, *ops.front(), "MUTEX_IMBALANCE", "mutex_imbalance",
                                        fmt::format("The function has {} and {}.", countOf(acquires, "acquire"),
                                                    countOf(ops.size() - acquires, "release")));
        setSubject(finding, identity);
        for (const Op* op : std::span(ops).subspan(1)) {
            cite(finding, *op, Role::Partner);
        }
    }
}

void checkValidFlags(const Subject& subject, Results& results)
{
    const Ops flags = select(subject.body.own, [](const Op& op) { return op.flag.has_value(); });
    for (const Op* op : flags) {
        const bool sets = op->flag == ValidFlag::Set;
        const bool isUnsupported = sets && subject.rules.arch == Arch::Blackhole;
        const std::string_view hint = isUnsupported ? "RAW_SETDVALID_BH" : wordOf(op->flag.value_or(ValidFlag::Set));
        results
            .flag(Checker::SrcReg, *op, hint, sets ? "dvalid:SETDVALID" : "dvalid:CLEARDVALID",
                  isUnsupported ? "Blackhole does not support the bare instruction."
                                : "The other side must flip the bank as often.")
            .resources = {"src"};
    }
    results.propose(SeamRow::S08, subject.body, "src", flags);
    results.propose(SeamRow::S11, subject.body, "lreg", select(subject.body.own, &Op::isSfpu));
}

void checkWaits(const WholeTree& tree, Results& results)
{
    std::set<std::string_view> initialised;
    std::map<std::string_view, Ops> uses;
    for (const KeptOp& kept : tree.ops) {
        if (kept.op.sync == SyncOp::Init) {
            initialised.insert(kept.op.identity);
        }
        if (kept.op.sync && !kept.op.isWrapper) {
            uses[kept.op.identity].push_back(&kept.op);
        }
    }
    for (const auto& [identity, ops] : uses) {
        if (!identity.empty()) {
            results.seams.push_back(seamOf(SeamRow::S04, "", "", std::string(identity), ops));
        }
        if (!identity.empty() && initialised.contains(identity)) {
            continue;
        }
        for (const Op* wait : select(ops, [](const Op& op) { return op.sync == SyncOp::Wait; })) {
            Finding& finding =
                results.flag(Checker::Semaphore, *wait, "WAIT_WITHOUT_INIT", "wait_without_init",
                             identity.empty() ? "The text does not say which semaphore it waits on."
                                              : "No code in the tree initialises this semaphore by name.");
            finding.safety = initialised.contains("") ? "LOW_CONFIDENCE" : "";
            setSubject(finding, identity);
        }
    }
}

void checkMailboxes(const WholeTree& tree, Results& results)
{
    std::map<std::string, Ops> channels;
    for (const KeptOp& kept : tree.ops) {
        if (kept.op.mail) {
            channels[channelOf(kept.op)].push_back(&kept.op);
        }
    }
    for (const Op* op : channels[""]) {
        flagEndpoint(*op, "UNRESOLVED_ENDPOINT", "The thread at one end is unknown.", results);
    }
    channels.erase("");
    for (const auto& [channel, ends] : channels) {
        checkChannel(tree, channel, ends, results);
    }
}

} // namespace assay::llk

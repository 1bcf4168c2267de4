// mmio-race, with seams S02 and S07.
#include "analysis/llk/check/checkers.h"
#include "analysis/llk/facts/tokens.h"

#include <fmt/format.h>

#include <map>
#include <ranges>

namespace assay::llk {

namespace {

/// What follows a point of the function. The guards are the nearest before the next consumer.
struct Ahead {
    const Op* consumer = nullptr;
    const Op* guard = nullptr;
    const Op* registerGuard = nullptr; ///< a guard, or sync_regfile_write
    bool hasUntracked = false;

    void stepBackOver(const Op& op)
    {
        hasUntracked = hasUntracked || op.isUntracked;
        if (op.consumer) {
            *this = {&op, nullptr, nullptr, hasUntracked};
        } else if (op.isDrain || (op.isStall && hasWord(op.condition(), "TRISC_CFG"))) {
            guard = registerGuard = &op;
        } else if (op.isRegfileSync) {
            registerGuard = &op;
        }
    }

    [[nodiscard]] const Op* guardOf(const Op& store) const
    {
        return store.writeKind == "regfile_gpr" ? registerGuard : guard;
    }
};

std::string resourceOf(const Op& store)
{
    if (store.config && store.config->word) {
        return wordResource(*store.config->word);
    }
    if (store.writeKind == "regfile_gpr") {
        return "gpr";
    }
    return store.writeKind == "mop_cfg" ? "mop" : "mmio";
}

std::pair<std::string_view, std::string> hintOf(const Op& store, const Ahead& ahead, const Rules& rules)
{
    if (const Op* guard = ahead.guardOf(store)) {
        return {"LOCALLY_ORDERED", fmt::format("{} follows the store at line {}, before any consumer.",
                                               guard->fact->name, guard->fact->line)};
    }
    if (rules.arch == Arch::Quasar && isIn(store.writeKind, rules.registry.ttsyncKinds) && !ahead.hasUntracked) {
        return {"AUTOTTSYNC_ORDERED",
                "Quasar tracks this kind of store, and no untracked consumer follows in the function."};
    }
    return {"NO_LOCAL_ORDERING", ahead.consumer != nullptr
                                     ? fmt::format("No guard lies between the store and {} at line {}.",
                                                   ahead.consumer->fact->name, ahead.consumer->fact->line)
                                     : "No guard follows the store in this function."};
}

void proposeOrderingSeams(const Body& body, const Ops& stores, const Ops& stallsAndGuarded, Results& results)
{
    std::map<std::string_view, Ops> semaphores;
    for (const Op* op : body.own) {
        if (!op->isWrapper && op->identity.starts_with("sem:")) {
            semaphores.try_emplace(op->identity, stores).first->second.push_back(op);
        }
    }
    for (const auto& [identity, sites] : semaphores) {
        results.propose(SeamRow::S02, body, std::string(identity), sites);
    }
    if (semaphores.empty()) {
        results.propose(SeamRow::S02, body, "stall", stallsAndGuarded);
    }
}

} // namespace

void checkMmio(const Subject& subject, Results& results)
{
    Ahead ahead;
    Ops stores;
    Ops stallsAndGuarded;
    for (const Op* op : std::views::reverse(subject.body.own)) {
        if (!op->writeKind.empty()) {
            auto [hint, detail] = hintOf(*op, ahead, subject.rules);
            Finding& finding = results.flag(Checker::Mmio, *op, hint, std::string(op->writeKind), std::move(detail));
            finding.subject = op->fact->argument;
            finding.resources = {resourceOf(*op)};
            const Op* guard = ahead.guardOf(*op);
            if (guard != nullptr) {
                cite(finding, *guard, Role::Guard);
            }
            if (guard != nullptr && guard->isStall) {
                stallsAndGuarded.insert(stallsAndGuarded.end(), {op, guard});
            }
            if (ahead.consumer != nullptr) {
                cite(finding, *ahead.consumer, Role::Consumer);
            }
            stores.push_back(op);
        }
        ahead.stepBackOver(*op);
    }
    if (!stores.empty()) {
        proposeOrderingSeams(subject.body, stores, stallsAndGuarded, results);
    }
    results.propose(SeamRow::S07, subject.body, "mop",
                    select(subject.body.own, [](const Op& op) { return op.isDrain || op.writeKind == "mop_cfg"; }));
}

} // namespace assay::llk

#include "analysis/spill/kernels/comparison.h"

#include "analysis/core/text.h"
#include "analysis/spill/kernels/names.h"

#include <fmt/format.h>

namespace assay::spill {

namespace {

using Kind = KernelChange::Kind;

/// A fall at an assumed block size may be none at the real one.
bool losesOccupancy(const KernelChange& change)
{
    return change.occupancy.value_or(0) < 0 && !change.after->hasAssumedThreads;
}

bool spillsMore(const KernelChange& change)
{
    const bool begins = change.after->spills() == true && change.before->spills() == false;
    return begins || isPositive(change.spillAmount);
}

KernelChange changeOf(const Kernel& before, const Kernel& after)
{
    const Measures& a = before.measures;
    const Measures& b = after.measures;
    KernelChange change{.before = &before,
                        .after = &after,
                        .spills = spillAmountsOf(std::array{&a, &b}),
                        .regs = minus(b.regs, a.regs),
                        .stack = minus(b.stack, a.stack),
                        .occupancy = minus(b.occupancyPercent, a.occupancyPercent)};
    if (change.spills) {
        change.spillAmount = change.spills->amounts[1] - change.spills->amounts[0];
    }
    if (spillsMore(change) || losesOccupancy(change)) {
        change.kind = Kind::Worse;
    } else if (isChange(change.spillAmount) || (isPositive(change.occupancy) && !after.hasAssumedThreads)) {
        change.kind = Kind::Better;
    } else if (isChange(change.regs) || isChange(change.stack) || isChange(change.occupancy)) {
        change.kind = Kind::Changed;
    }
    return change;
}

std::string titleOf(const Kernel& kernel)
{
    return printable(shortName(kernel.name)) + (kernel.evidence.arch.empty() ? "" : " on " + kernel.evidence.arch);
}

std::optional<std::string> objectionTo(const Kernel& kernel)
{
    const std::optional<bool> spills = kernel.spills();
    if (!spills) {
        return fmt::format("{} may spill. {}", titleOf(kernel), kernel.measures.local.reason);
    }
    if (!*spills) {
        return std::nullopt;
    }
    if (isPositive(kernel.measures.spillBytes) || !kernel.evidence.profile) {
        return fmt::format("{} spills {} bytes.", titleOf(kernel), textOf(kernel.measures.spillBytes));
    }
    return fmt::format("{} spills in {} of {}.", titleOf(kernel), kernel.evidence.profile->spilling,
                       kernel.launches.size() == 1 ? "1 launch" : fmt::format("{} launches", kernel.launches.size()));
}

std::optional<std::string> objectionTo(const KernelChange& change)
{
    const Kernel& kernel = change.kernel();
    if (change.kind == Kind::Added || change.kind == Kind::Removed) {
        return change.kind == Kind::Added ? objectionTo(kernel) : std::nullopt;
    }
    if (change.spills && isPositive(change.spillAmount)) {
        return fmt::format("{} spills {} {}, up from {}.", titleOf(kernel), textOf(change.spills->amounts[1]),
                           wordOf(change.spills->source), textOf(change.spills->amounts[0]));
    }
    if (losesOccupancy(change)) {
        return fmt::format("{} has {}% occupancy, down from {}%.", titleOf(kernel),
                           textOf(kernel.measures.occupancyPercent), textOf(change.before->measures.occupancyPercent));
    }
    // Without amounts in one unit, a stack that has not grown is the only sign that spills have not.
    const bool isCovered = change.spills ? !spillsMore(change) : change.stack && *change.stack <= 0;
    return isCovered ? std::nullopt : objectionTo(kernel);
}

template <typename Subjects>
std::vector<std::string> objectionsTo(const Subjects& subjects, const KernelSet& set)
{
    std::vector<std::string> objections;
    for (const auto& subject : subjects) {
        if (std::optional<std::string> objection = objectionTo(subject)) {
            objections.push_back(std::move(*objection));
        }
    }
    if (std::ranges::count(set.problems, "truncated", &Diagnostic::rule) > 0) {
        objections.emplace_back("Records were cut short, so some kernels were not checked.");
    }
    if (set.kernels.empty()) {
        objections.emplace_back("The files hold no kernel to check.");
    }
    return objections;
}

} // namespace

std::vector<KernelChange> compareKernels(const KernelSet& before, const KernelSet& after)
{
    struct Entry {
        const Kernel* kernel;
        std::string parameters;
    };
    std::map<std::string, std::array<std::vector<Entry>, 2>> byStem;
    for (const std::size_t side : {0U, 1U}) {
        for (const Kernel& kernel : (side == 0 ? before : after).kernels) {
            NameKey key = keyOfName(kernel.symbol);
            byStem[key.stem][side].push_back({&kernel, std::move(key.parameters)});
        }
    }
    std::vector<KernelChange> changes;
    for (auto& [stem, sides] : byStem) {
        const bool hasNoChoice = sides[0].size() == 1 && sides[1].size() == 1;
        for (const Entry& entry : sides[1]) {
            const auto distance = [&](const Entry& old) {
                return std::tuple(smNumberOf(old.kernel->evidence.arch) != smNumberOf(entry.kernel->evidence.arch),
                                  old.kernel->symbol != entry.kernel->symbol, old.parameters != entry.parameters,
                                  old.kernel->measures.threads != entry.kernel->measures.threads,
                                  old.kernel->measures.regs != entry.kernel->measures.regs);
            };
            const auto nearest = std::ranges::min_element(sides[0], {}, distance);
            if (nearest == sides[0].end() || (std::get<0>(distance(*nearest)) && !hasNoChoice)) {
                changes.push_back({.after = entry.kernel, .kind = Kind::Added});
            } else {
                changes.push_back(changeOf(*nearest->kernel, *entry.kernel));
                sides[0].erase(nearest);
            }
        }
        for (const Entry& entry : sides[0]) {
            changes.push_back({.before = entry.kernel, .kind = Kind::Removed});
        }
    }
    std::ranges::stable_sort(changes, {}, &KernelChange::kind);
    return changes;
}

std::vector<std::string> spillObjections(const KernelSet& set)
{
    return objectionsTo(set.kernels, set);
}

std::vector<std::string> baselineObjections(const KernelSet& baseline, const KernelSet& set)
{
    return objectionsTo(compareKernels(baseline, set), set);
}

} // namespace assay::spill

// The eleven checkers and the seams that each proposes. Most look at one function; they run file by file on all cores.
// Those that relate files to each other then run on what the first have set aside for them.
#pragma once

#include "analysis/llk/audit/audit.h"
#include "analysis/llk/check/ops.h"

namespace assay::llk {

/// An op that a checker of the whole tree needs.
struct KeptOp {
    Op op;
    Texts windows;                             ///< for a configuration write, the identities whose window it is in
    std::optional<std::string_view> drainedIn; ///< the reconfiguring function that drains it
};

struct Results {
    std::vector<Finding> findings;
    std::vector<Seam> seams; ///< ids may repeat
    std::vector<KeptOp> kept;

    /// A finding at `op`, which is its first evidence. The reference lasts until the next.
    Finding& flag(Checker checker, const Op& op, std::string_view hint, std::string kind, std::string detail);
    /// A seam of one function.
    void propose(SeamRow row, const Body& body, std::string key, const Ops& sites);
};

[[nodiscard]] Site siteOf(const Op& op);
[[nodiscard]] SeamSite seamSiteOf(const Op& op);
/// A consumer is evidence, but no site.
void cite(Finding& finding, const Op& op, Role role);
[[nodiscard]] Seam seamOf(SeamRow row, std::string_view file, std::string_view function, std::string key,
                          const Ops& sites);
[[nodiscard]] std::string wordResource(std::int64_t word);

[[nodiscard]] Ops select(const Ops& ops, const auto& isWanted)
{
    Ops chosen;
    std::ranges::copy_if(ops, std::back_inserter(chosen), [&](const Op* op) { return std::invoke(isWanted, *op); });
    return chosen;
}

/// The function that a checker looks at.
struct Subject {
    const Rules& rules;
    const FileOps& file;
    const Body& body;
};

void checkMmio(const Subject& subject, Results& results);
void checkTargets(const Subject& subject, Results& results);
void checkMutexes(const Subject& subject, Results& results);
/// Returns the writes that are drained.
Ops checkReconfiguration(const Subject& subject, Results& results);
void checkValidFlags(const Subject& subject, Results& results);
void checkBuffers(const Subject& subject, Results& results);
void checkNoc(const Subject& subject, Results& results);

struct WholeTree {
    std::span<const KeptOp> ops; ///< by file and offset
    const Texts& changedFiles;   ///< sorted

    /// Up to kMostPartners of them. Those in changed files come first, so that the cut does not alter the scope.
    [[nodiscard]] Ops fewOf(Ops partners) const;
};

void checkWords(const WholeTree& tree, Results& results);
void checkWaits(const WholeTree& tree, Results& results);
void checkMailboxes(const WholeTree& tree, Results& results);

} // namespace assay::llk

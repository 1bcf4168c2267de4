// The result of running the checkers: candidates, seams, and the notes that say what was not seen. No hint is a
// verdict.
#pragma once

#include "analysis/core/diagnostic.h"
#include "analysis/llk/words.h"

namespace assay::llk {

struct Site {
    std::string file;
    std::uint32_t line = 0;
    auto operator<=>(const Site&) const = default;
};

enum class Role : std::uint8_t { Site, Guard, Consumer, Partner };
constexpr auto wordsOf(Role /*tag*/)
{
    return wordList("site", "guard", "consumer", "partner");
}

/// A fact that a rule used.
struct Evidence {
    Site site;
    Role role = Role::Site;
    Thread thread = Thread::Unknown;
    std::string text;
};

struct Writer {
    Site site;
    Thread thread = Thread::Unknown;
    std::string field;
    WriteMode mode = WriteMode::Full;
    std::uint32_t mask = 0;
    bool isExact = true;
};

/// A candidate. Kinds and hints are open sets: the registry and upstream's tool can add to them.
struct Finding {
    Checker checker = Checker::Mmio;
    std::string id;
    Site anchor;
    std::optional<std::uint32_t> offset;
    Thread thread = Thread::Unknown;
    std::string function;
    std::string kind;
    std::string subject;
    std::string hint;
    std::string safety;
    std::string detail;
    Texts resources;
    std::vector<Site> sites; ///< sorted and distinct
    std::vector<Evidence> evidence;
    std::vector<Writer> writers; ///< of a shared word
    std::uint64_t omittedSites = 0;

    /// "HINT" or "HINT/safety".
    [[nodiscard]] std::string fullHint() const { return safety.empty() ? hint : hint + '/' + safety; }
    /// Whether the checker saw something that may make it safe.
    [[nodiscard]] bool looksGuarded() const;
};

struct SeamSite : Site {
    Thread thread = Thread::Unknown;
};

struct Seam {
    std::string id;
    SeamRow row = SeamRow::S12;
    std::string file;
    std::string function;
    std::string key;
    std::vector<SeamSite> sites;
    Texts resources;
    std::uint64_t omittedSites = 0;
};

/// Of the partners that many findings or seams share, each lists this many, or the audit would grow with their square.
inline constexpr std::size_t kMostPartners = 64;

struct AuditedFile {
    std::string file;
    std::uint64_t facts = 0;
    std::uint64_t parseErrors = 0;
};

/// A call that looks like synchronisation, which no table of the registry covers.
struct UnknownCall {
    std::string name;
    Site first;
    std::uint64_t count = 0;
};

/// What it was made from. The file holds them relative to itself.
struct AuditInputs {
    std::vector<std::filesystem::path> facts;
    std::filesystem::path defines;
    std::filesystem::path registry;
    std::filesystem::path coverage; ///< of the kernel tier
    std::filesystem::path source;
    std::string root;
    /// Where the window extracted the facts, these two serve the next run.
    std::filesystem::path hardware;
    std::filesystem::path log;
};

struct Audit {
    std::string tool = "assay";
    Arch arch = Arch::Wormhole;
    std::uint64_t parseErrors = 0;
    std::optional<Texts> changedFiles; ///< given if it is scoped to them
    Texts degraded;
    Texts bounds;
    std::string registrySha256;
    AuditInputs inputs;
    std::vector<AuditedFile> files;
    Per<Checker, bool> wasRun{};
    std::vector<Finding> findings; ///< by checker, file, offset, hint and kind
    std::vector<Seam> seams;       ///< by id
    std::vector<UnknownCall> unknownCalls;

    [[nodiscard]] bool isUpstreams() const { return tool != "assay"; }
    [[nodiscard]] std::size_t count(Checker checker) const;
    [[nodiscard]] std::size_t count(HazardClass hazard) const;
    /// The degraded ones, then the bounds.
    [[nodiscard]] Texts notes() const;
    /// Null if there is none.
    [[nodiscard]] const Seam* findSeam(std::string_view id) const;
    /// The folders that were audited.
    [[nodiscard]] Texts roots() const;
};

inline constexpr std::string_view kDegraded = "DEGRADED: not an all-clear";
inline constexpr std::string_view kEmptyFacts = "EMPTY_FACTS";

/// Those that a note concerns.
[[nodiscard]] std::vector<HazardClass> classesOfNote(std::string_view note);
/// What a note means, in a sentence; empty for one of upstream's.
[[nodiscard]] std::string_view meaningOfNote(std::string_view note);
/// What must stand beside the counts: degraded notes as warnings, and bounds, parse errors and the scope as notes.
[[nodiscard]] std::vector<Diagnostic> caveatsOf(const Audit& audit, const std::filesystem::path& file);

/// Gives each its id. They must be in order.
void assignIds(std::span<Finding> findings);
/// The id without its ordinal.
[[nodiscard]] std::string_view stemOf(std::string_view id);
[[nodiscard]] bool isInScope(const Finding& finding, const Texts& sortedFiles);

[[nodiscard]] std::string_view baseName(std::string_view path);
/// "file:line".
[[nodiscard]] std::string describe(const Site& site);
/// The same with the base name.
[[nodiscard]] std::string shortName(const Site& site);

} // namespace assay::llk

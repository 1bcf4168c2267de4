// What named people decided about an audit. Entries and join records are only ever appended: a correction supersedes.
#pragma once

#include "analysis/llk/audit/audit.h"
#include "analysis/llk/review/source_tree.h"

namespace assay::llk {

/// By rank. The last two stand only in join records.
enum class Verdict : std::uint8_t {
    Safe,
    FalsePositive,
    Dismissed,
    Latent,
    HardeningGap,
    Uncertain,
    Race,
    DataRace,
    OrderingRace,
    Deadlock,
    DeadlockOrdering,
    InitBug,
    Corruption,
    LatencyHazard,
    EmergentRace,
    AnnotatedSafe
};
constexpr auto wordsOf(Verdict /*tag*/)
{
    return wordList("SAFE", "FALSE-POSITIVE", "DISMISSED", "LATENT", "HARDENING-GAP", "UNCERTAIN", "RACE", "DATA-RACE",
                    "ORDERING-RACE", "DEADLOCK", "DEADLOCK-ORDERING", "INIT-BUG", "CORRUPTION", "LATENCY-HAZARD",
                    "EMERGENT-RACE", "ANNOTATED-SAFE");
}
inline constexpr Words kEntryVerdicts = Words(kWords<Verdict>).first(static_cast<std::size_t>(Verdict::EmergentRace));

inline constexpr int kUncertainRank = 2;
inline constexpr int kRaceRank = 3;

/// 0 to 3. ANNOTATED-SAFE has none, and gives −1 so that it raises nothing.
[[nodiscard]] constexpr int rankOf(Verdict verdict)
{
    using enum Verdict;
    return verdict == AnnotatedSafe ? -1 : int{verdict >= Latent} + int{verdict >= Uncertain} + int{verdict >= Race};
}

/// Whether it says that the site is safe because of something.
[[nodiscard]] constexpr bool restsOnAssumption(Verdict verdict)
{
    return verdict == Verdict::Safe || verdict == Verdict::Latent;
}

[[nodiscard]] constexpr bool needsAuthority(Verdict verdict)
{
    return verdict != Verdict::Uncertain && verdict != Verdict::Dismissed && verdict != Verdict::FalsePositive;
}

enum class Mode : std::uint8_t { Diff, Bounded, Exhaustive };
constexpr auto wordsOf(Mode /*tag*/)
{
    return wordList("diff", "bounded", "exhaustive");
}

enum class Status : std::uint8_t { Open, Done };
constexpr auto wordsOf(Status /*tag*/)
{
    return wordList("open", "done");
}

enum class SourceState : std::uint8_t { Yes, No, IndexDown, NotApplicable };
constexpr auto wordsOf(SourceState /*tag*/)
{
    return wordList("yes", "no", "index-down", "n/a");
}

enum class Choice : std::uint8_t { Proceed };
constexpr auto wordsOf(Choice /*tag*/)
{
    return wordList("proceed");
}

/// From the least cautious to the most.
enum class SeamState : std::uint8_t { Open, Discharged, NoAuthority, Unmet };
constexpr auto wordsOf(SeamState /*tag*/)
{
    return wordList("open", "discharged", "no-authority", "unmet");
}

enum class JoinType : std::uint8_t { Emergent, Escalation, Annotation };
constexpr auto wordsOf(JoinType /*tag*/)
{
    return wordList("emergent", "escalation", "annotation");
}

/// From the least attention to the most.
enum class FileState : std::uint8_t { NotOpened, OutOfScope, Abstained, Audited };
constexpr auto wordsOf(FileState /*tag*/)
{
    return wordList("not-opened", "out-of-scope", "abstained", "audited");
}

enum class Outcome : std::uint8_t { Confirmed, Refuted, FalsePositiveCorrect, NotFound };
constexpr auto wordsOf(Outcome /*tag*/)
{
    return wordList("confirmed", "refuted", "false-positive-correct", "not-found");
}

/// What a record brings from its file.
struct Origin {
    std::uint64_t line = 0;  ///< 0 for one that was not read from a file
    std::string unknownKeys; ///< as JSON, so that they survive a save

    bool operator==(const Origin& other) const { return unknownKeys == other.unknownKeys; }
};

/// A value that the format gives no type, kept as it was.
struct LooseValue {
    std::string text; ///< empty if it is absent or false
    std::string json; ///< empty if it is that text

    bool operator==(const LooseValue&) const = default;
};

struct Signature {
    std::string by;
    std::string at;
    bool operator==(const Signature&) const = default;
};

/// A record that an earlier run made keeps its author; its own time is when it was carried over.
struct Carried {
    std::string run;
    std::string at;
    bool operator==(const Carried&) const = default;
};

struct Grounding {
    std::string source;
    std::string revision;
    std::string date;
    LooseValue reverified;
    Origin origin;
    bool operator==(const Grounding&) const = default;
};

struct Entry {
    std::string id;
    HazardClass hazard = HazardClass::Mmio;
    std::string candidate; ///< empty for a site that no checker found
    Site site;
    Verdict verdict = Verdict::Uncertain;
    std::string text;
    Signature author;
    std::string safeBecause;
    Texts seams;
    std::vector<Grounding> grounding;
    std::vector<Citation> cites;
    std::string fix;
    LooseValue perf;
    bool isValueGated = false;
    LooseValue reachability;
    std::optional<Signature> verified;
    std::string supersedes;
    std::string seen; ///< the candidate's hint and number of sites at the time
    std::optional<Carried> carried;
    Origin origin;
    bool operator==(const Entry&) const = default;
};

struct SeamRecord {
    std::string id;
    SeamRow row = SeamRow::S12;
    SeamState state = SeamState::Open;
    std::string text;
    std::vector<Citation> cites;
    Signature author;
    std::string seen;
    std::optional<Carried> carried;
    Origin origin;
    bool operator==(const SeamRecord&) const = default;
};

struct ChainLink {
    HazardClass hazard = HazardClass::Mmio;
    Site site;
    std::string resource;
    std::string guarantee;
    bool operator==(const ChainLink&) const = default;
};

struct Join {
    std::string id;
    JoinType type = JoinType::Escalation;
    std::string target;
    Verdict verdict = Verdict::Uncertain;
    std::string text;
    Signature author;
    std::string seam;
    std::vector<ChainLink> chain;
    std::string fix;
    std::vector<Citation> cites;
    std::optional<Signature> confirmed;
    std::string supersedes;
    std::optional<Carried> carried;
    Origin origin;
    bool operator==(const Join&) const = default;
};

struct Bound {
    std::string id;
    std::string text;
    std::vector<HazardClass> classes;
    std::string closer;
    bool isClosed = false;
    Origin origin;
    bool operator==(const Bound&) const = default;
};

struct SourceStatus {
    std::string id;
    SourceState state = SourceState::No;
    std::string note;
    Origin origin;
    bool operator==(const SourceStatus&) const = default;
};

struct Preflight {
    std::vector<SourceStatus> sources;
    std::optional<Choice> choice;
    Signature author; ///< of the first choice; later ones are in the history
    Origin origin;
    bool operator==(const Preflight&) const = default;
};

struct ClassState {
    std::uint32_t candidates = 0;
    bool isClosed = false;
    Origin origin;
    bool operator==(const ClassState&) const = default;
};

struct LedgerRow {
    std::string file;
    FileState state = FileState::NotOpened;
    std::string reason;
    Signature author;
    std::string sha256; ///< of the file as it then was
    Origin origin;
    bool operator==(const LedgerRow&) const = default;
};

struct Ledger {
    Texts roots;
    std::vector<LedgerRow> files;
    Origin origin;
    bool operator==(const Ledger&) const = default;
};

struct ReconcileRow {
    std::string prior;
    Outcome outcome = Outcome::NotFound;
    std::string entry;
    std::vector<Citation> cites;
    Origin origin;
    bool operator==(const ReconcileRow&) const = default;
};

/// A decision for which the format has room only once, such as a seam's state, after another has taken its place.
struct Remark {
    std::string subject;
    std::string text;
    Signature author;
    std::vector<Citation> cites;
    bool operator==(const Remark&) const = default;
};

/// Relative to the review. Each may be empty.
struct ReviewInputs {
    std::string audit;
    std::string source;
    std::string prior;
    bool operator==(const ReviewInputs&) const = default;
};

struct Review {
    std::string run;
    Arch arch = Arch::Wormhole;
    Mode mode = Mode::Bounded;
    Status status = Status::Open;
    std::optional<ReviewInputs> inputs;
    Preflight preflight;
    Per<HazardClass, std::optional<ClassState>> classes;
    std::vector<Entry> entries;
    std::vector<SeamRecord> seams;
    std::vector<Join> joins;
    std::vector<Bound> bounds;
    Ledger ledger;
    std::vector<ReconcileRow> reconcile;
    std::vector<Remark> history;
    Origin origin;
    bool operator==(const Review&) const = default;
};

/// Null if the list has none.
[[nodiscard]] auto* findById(auto& records, std::string_view id)
{
    const auto found =
        std::find_if(records.begin(), records.end(), [&](const auto& record) { return record.id == id; });
    return found == records.end() ? nullptr : &*found;
}

inline constexpr std::string_view kReviewFormat = "assay-llk-review/1";

[[nodiscard]] std::string reviewName(Arch arch);
[[nodiscard]] bool looksLikeReview(std::string_view head);
/// A fault of form is an error of rule M00. The result holds the first, and `faults` gets them all.
[[nodiscard]] Result<Review> parseReview(std::string_view text, const std::filesystem::path& file,
                                         std::vector<Diagnostic>* faults = nullptr);
[[nodiscard]] Result<Review> readReview(const std::filesystem::path& file, std::vector<Diagnostic>* faults = nullptr);
[[nodiscard]] std::string reviewText(const Review& review);

/// Days since 1970, of a text that starts with a valid YYYY-MM-DD.
[[nodiscard]] std::optional<std::int64_t> dayOf(std::string_view date);

} // namespace assay::llk

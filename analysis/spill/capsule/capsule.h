// The capsule: a YAML record of the research, alone or as the first `yaml` fence of a Markdown file. Its ledgers only
// grow, which the rules from CAP20 on check against its previous version.
#pragma once

#include "analysis/core/documents/field.h"
#include "analysis/core/table.h"
#include "analysis/core/words.h"

#include <map>
#include <set>

namespace assay::spill {

enum class Ledger : std::uint8_t { Source, Hypothesis, Verdict, Gap, Claim, Evidence, Experiment, Question };
constexpr auto wordsOf(Ledger /*tag*/)
{
    return wordList("source", "hypothesis", "verdict", "gap", "claim", "evidence", "experiment", "question");
}

struct LedgerInfo {
    std::string_view title;
    std::vector<std::string_view> lists; ///< dotted paths
    std::string_view idPrefix;           ///< empty for any id
    std::size_t idDigits = 0;            ///< 0 for any number
    std::vector<std::string_view> immutable;
    std::vector<std::string_view> otherRequired;
    std::vector<std::string_view> statuses;
    std::string_view summary; ///< the field that says what an item is

    [[nodiscard]] bool fits(std::string_view id) const;
};

[[nodiscard]] const LedgerInfo& infoOf(Ledger ledger);

/// The list whose length each of CAPSULE_HEALTH.counts gives.
inline constexpr auto kCountedLists = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"golden_sources", "GOLDEN_SOURCES"},
    {"verdict_ledger", "VERDICT_LEDGER.items"},
    {"gap_ledger", "GAP_LEDGER.items"},
    {"claim_ledger", "CLAIM_LEDGER.items"},
    {"evidence_ledger", "EVIDENCE_LEDGER.items"},
    {"experiment_ledger", "EXPERIMENT_LEDGER.items"},
    {"open_questions_active", "OPEN_QUESTIONS.active"},
    {"open_questions_closed", "OPEN_QUESTIONS.closed"},
});

struct LedgerItem {
    std::string id;
    Field fields;
    std::string_view list;
};

/// Lines are those of the whole file.
class Capsule {
public:
    /// Fails with CAP01, or with CAP02 if a ledger is not a list of mappings.
    [[nodiscard]] static Result<Capsule> parse(std::string_view text, const std::filesystem::path& file);
    [[nodiscard]] static Result<Capsule> read(const std::filesystem::path& file);

    /// At a dotted path.
    [[nodiscard]] Field at(std::string_view path) const;
    [[nodiscard]] const std::vector<LedgerItem>& items(Ledger ledger) const { return m_items.at(ledger); }
    /// The first with that id; null if there is none.
    [[nodiscard]] const LedgerItem* find(Ledger ledger, const std::string& id) const;
    /// The ids of the tombstones that are whole.
    [[nodiscard]] const std::set<std::string>& buried() const { return m_buried; }

private:
    explicit Capsule(Tree tree);

    Tree m_tree;
    std::map<Ledger, std::vector<LedgerItem>> m_items;
    std::map<std::pair<Ledger, std::string>, std::size_t> m_indices;
    std::set<std::string> m_buried;
};

/// Empty for null, and for what is no scalar.
[[nodiscard]] std::string scalarIn(const Field& field);
[[nodiscard]] bool isNull(const Field& field);
/// A list's items; none for null; anything else alone.
[[nodiscard]] std::vector<Field> entriesIn(const Field& field);
/// The runs of letters, digits, underscores and `alsoInWords`, in all the scalars of a value.
[[nodiscard]] std::vector<std::string> wordsIn(const Field& field, std::string_view alsoInWords = {});

[[nodiscard]] bool looksLikeCapsule(const std::filesystem::path& file);

/// CAP02 to CAP12.
[[nodiscard]] std::vector<Diagnostic> checkAlone(const Capsule& capsule);
/// CAP20 to CAP26.
[[nodiscard]] std::vector<Diagnostic> checkAgainst(const Capsule& capsule, const Capsule& previous);
/// All the rules that apply. `previous` may be null.
[[nodiscard]] std::vector<Diagnostic> checkCapsule(std::string_view text, const std::filesystem::path& file,
                                                   const Capsule* previous);

} // namespace assay::spill

#include "analysis/core/markdown_text.h"
#include "analysis/spill/capsule/rule_list.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

namespace assay::spill {

namespace {

/// The lines of DELTA_LOG that the previous version lacks.
class NewLog {
public:
    NewLog(const Capsule& capsule, const Capsule& previous)
    {
        static const RE2 kRange(R"(\b([A-Z]+)(\d{1,9}) ?\.\. ?([A-Z]*)(\d{1,9})\b)");
        std::set<std::string> old;
        for (const Field& line : entriesIn(previous.at("DELTA_LOG"))) {
            old.insert(textOf(line));
        }
        for (const Field& line : entriesIn(capsule.at("DELTA_LOG"))) {
            if (!old.contains(textOf(line))) {
                m_text += ' ' + textOf(line) + ' ';
                std::ranges::move(wordsIn(line), std::inserter(m_words, m_words.end()));
            }
        }
        re2::StringPiece rest(m_text);
        Range range;
        for (std::string again; RE2::FindAndConsume(&rest, kRange, &range.prefix, &range.first, &again, &range.last);) {
            if (again.empty() || again == range.prefix) {
                m_ranges.push_back(range);
            }
        }
    }

    [[nodiscard]] bool names(const std::string& id) const
    {
        const auto isInside = [&](const Range& range) {
            std::string_view digits = id;
            const auto number = removePrefix(digits, range.prefix) ? toInteger(digits) : std::nullopt;
            return number >= range.first && number <= range.last;
        };
        const bool isOneWord = std::ranges::all_of(id, [](char c) { return isWordCharacter(c) || c == '_'; });
        return isOneWord ? m_words.contains(id) || std::ranges::any_of(m_ranges, isInside) : contains(m_text, id);
    }

private:
    struct Range {
        std::string prefix;
        std::int64_t first = 0;
        std::int64_t last = 0;
    };

    /// A line with a colon in it is a mapping to YAML.
    static std::string textOf(const Field& line)
    {
        return line.json().is_string() ? line.string() : line.json().dump();
    }

    std::string m_text;
    std::set<std::string> m_words;
    std::vector<Range> m_ranges;
};

/// The items of a list that have an id.
std::vector<std::pair<std::string, Field>> identifiedIn(const Field& list)
{
    std::vector<std::pair<std::string, Field>> items;
    for (const Field& item : entriesIn(list)) {
        if (item.json().is_object() && !isNull(item["id"])) {
            items.emplace_back(scalarIn(item["id"]), item);
        }
    }
    return items;
}

std::vector<std::pair<std::string_view, Field>> membersIfAny(const Field& field)
{
    return field && field.json().is_object() ? field.members() : decltype(field.members())();
}

class HistoryRules : public RuleList {
public:
    HistoryRules(const Capsule& capsule, const Capsule& previous)
        : m_capsule(capsule)
        , m_previous(previous)
        , m_log(capsule, previous)
    {
        for (const auto rule : {&HistoryRules::checkLedgers, &HistoryRules::checkPlan, &HistoryRules::checkTombstones,
                                &HistoryRules::checkProgress, &HistoryRules::checkArtifacts}) {
            apply([&] { (this->*rule)(); });
        }
    }

private:
    void checkGone(const std::string& id, const Field& list)
    {
        if (!m_capsule.buried().contains(id)) {
            error("CAP20", list,
                  fmt::format("{} is gone. Restore it, or add a tombstone with its id, a reason and a pointer.", id));
        }
    }

    void checkOrder(const Field& before, const Field& now)
    {
        std::map<std::string, std::size_t> placeOf;
        for (const auto& [id, item] : identifiedIn(before)) {
            placeOf.emplace(id, placeOf.size());
        }
        auto last = placeOf.end();
        for (const auto& [id, item] : identifiedIn(now)) {
            const auto place = placeOf.find(id);
            if (place != placeOf.end() && last != placeOf.end() && place->second < last->second) {
                error("CAP23", item, fmt::format("{} came before {}, and must stay so.", id, last->first));
                return;
            }
            last = place != placeOf.end() ? place : last;
        }
    }

    void checkSurvivor(Ledger ledger, const LedgerItem& before, const LedgerItem& now)
    {
        const auto differs = [&](std::string_view key) {
            const Field old = before.fields[key];
            return isNull(old) || isNull(now.fields[key]) ? isNull(old) != isNull(now.fields[key])
                                                          : old.json() != now.fields[key].json();
        };
        for (const std::string_view key : infoOf(ledger).immutable) {
            if (before.fields[key].exists() && differs(key)) {
                error(
                    "CAP21", now.fields[key],
                    fmt::format("The {} of {} must not change. It was: {}", key, now.id, scalarIn(before.fields[key])));
            }
        }
        if (differs("status") && !m_log.names(now.id)) {
            error("CAP22", now.fields["status"],
                  fmt::format("The status of {} has changed, and no new line of DELTA_LOG names it.", now.id));
        }
        if (ledger != Ledger::Claim) {
            return;
        }
        const std::vector<Field> kept = entriesIn(now.fields["evidence"]);
        for (const Field& entry : entriesIn(before.fields["evidence"])) {
            const std::string id = scalarIn(entry);
            if (std::ranges::count(kept, id, scalarIn) == 0 && !m_capsule.buried().contains(id)) {
                error("CAP23", now.fields["evidence"],
                      fmt::format("{} no longer cites {}, which has no tombstone.", now.id, id));
            }
        }
    }

    void checkLedgers()
    {
        for (const Ledger ledger : every<Ledger>()) {
            for (const LedgerItem& before : m_previous.items(ledger)) {
                const LedgerItem* now = m_capsule.find(ledger, before.id);
                now != nullptr ? checkSurvivor(ledger, before, *now) : checkGone(before.id, m_capsule.at(before.list));
            }
            for (const LedgerItem& now : m_capsule.items(ledger)) {
                if (m_previous.find(ledger, now.id) == nullptr && !m_log.names(now.id)) {
                    warn("CAP26", now.fields, fmt::format("{} is new, and no new line of DELTA_LOG names it.", now.id));
                }
            }
            for (const std::string_view list : infoOf(ledger).lists) {
                checkOrder(m_previous.at(list), m_capsule.at(list));
            }
        }
    }

    /// An item may move to another list of the plan.
    void checkPlan()
    {
        const Field plan = m_capsule.at("EVAL_PLAN");
        std::set<std::string> kept;
        for (const auto& [name, list] : membersIfAny(plan)) {
            std::ranges::for_each(identifiedIn(list), [&](const auto& item) { kept.insert(item.first); });
        }
        for (const auto& [name, before] : membersIfAny(m_previous.at("EVAL_PLAN"))) {
            for (const auto& [id, item] : identifiedIn(before)) {
                if (!kept.contains(id)) {
                    checkGone(id, plan[name]);
                }
            }
            checkOrder(before, plan[name]);
        }
    }

    void checkTombstones()
    {
        for (const std::string& id : m_previous.buried()) {
            if (!m_capsule.buried().contains(id)) {
                error("CAP20", m_capsule.at("TOMBSTONES"), fmt::format("The tombstone of {} is gone.", id));
            }
        }
    }

    void checkProgress()
    {
        constexpr std::string_view kStage = "profile.current_stage";
        constexpr std::string_view kUpdated = "profile.last_updated";
        const auto wentBack = [this](std::string_view path) {
            error("CAP24", m_capsule.at(path),
                  fmt::format("{} went back from {}.", path, scalarIn(m_previous.at(path))));
        };
        const Capsule& plan = stageIn(m_capsule, m_previous) ? m_capsule : m_previous;
        if (stageIn(plan, m_capsule) && stageIn(plan, m_capsule) < stageIn(plan, m_previous)) {
            wentBack(kStage);
        }
        const std::string before = scalarIn(m_previous.at(kUpdated));
        if (const std::string now = scalarIn(m_capsule.at(kUpdated)); isDate(before) && isDate(now) && now < before) {
            wentBack(kUpdated);
        }
    }

    void checkArtifacts()
    {
        const Field index = m_capsule.at("ARTIFACT_INDEX");
        for (const auto& [name, before] : membersIfAny(m_previous.at("ARTIFACT_INDEX"))) {
            if (const Field now = isNull(index) ? index : index[name]; !isNull(before) && isNull(now)) {
                error("CAP25", now, fmt::format("The artifact {} was listed, and must stay so.", name));
            }
        }
    }

    const Capsule& m_capsule;
    const Capsule& m_previous;
    NewLog m_log;
};

} // namespace

std::vector<Diagnostic> checkAgainst(const Capsule& capsule, const Capsule& previous)
{
    return orRejection([&] { return HistoryRules(capsule, previous).finish(); }).value_or(std::vector<Diagnostic>());
}

} // namespace assay::spill

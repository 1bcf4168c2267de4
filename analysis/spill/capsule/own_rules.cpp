#include "analysis/spill/capsule/rule_list.h"
#include "analysis/spill/read/lines.h"
#include "analysis/spill/read/metric_keys.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <chrono>

namespace assay::spill {

namespace {

constexpr std::string_view kVerified = "VERIFIED";

constexpr auto kRequired = wordList(
    "STATE_VERSION", "profile.project_name", "profile.stage_plan", "profile.current_stage", "profile.last_updated",
    "profile.scope_lock", "environment_inventory", "ARTIFACT_INDEX", "EVAL_PLAN", "DELTA_LOG", "CAPSULE_HEALTH");

struct Reference {
    Ledger from;
    std::string_view field;
    std::optional<Ledger> to; ///< without one the field is prose, whose words refer by their form
};

constexpr auto kReferences = std::to_array<Reference>({
    {Ledger::Verdict, "gap_id", Ledger::Gap},
    {Ledger::Verdict, "unblock_requires"},
    {Ledger::Gap, "blocks"},
    {Ledger::Claim, "evidence", Ledger::Evidence},
    {Ledger::Evidence, "source_id", Ledger::Source},
    {Ledger::Experiment, "claims", Ledger::Claim},
    {Ledger::Question, "blocks"},
});

/// With or without what follows its first point.
bool isKnownMetric(std::string_view word)
{
    return std::ranges::any_of(every<Key>(), [&](Key key) {
        return std::ranges::any_of(
            infoOf(key).metrics, [&](std::string_view metric) { return metric == word || upTo(metric, ".") == word; });
    });
}

class OwnRules : public RuleList {
public:
    explicit OwnRules(const Capsule& capsule)
        : m_capsule(capsule)
    {
        for (const auto rule :
             {&OwnRules::checkKeys, &OwnRules::checkReferences, &OwnRules::checkSupport, &OwnRules::checkCounts,
              &OwnRules::checkProfile, &OwnRules::checkToolchain, &OwnRules::checkMetrics}) {
            apply([&] { (this->*rule)(); });
        }
    }

private:
    void require(const Field& field)
    {
        if (!field.exists()) {
            error("CAP02", field, fmt::format("{} is missing.", field.name()));
        }
    }

    void checkKeys()
    {
        std::ranges::for_each(kRequired, [this](std::string_view path) { require(m_capsule.at(path)); });
        for (const Ledger ledger : every<Ledger>()) {
            std::ranges::for_each(infoOf(ledger).lists, [this](std::string_view path) { require(m_capsule.at(path)); });
            for (const LedgerItem& item : m_capsule.items(ledger)) {
                checkItem(ledger, item);
                checkStatus(ledger, item);
            }
        }
        for (const Field& stone : entriesIn(m_capsule.at("TOMBSTONES"))) {
            std::ranges::for_each(wordList("id", "reason", "pointer"),
                                  [&](std::string_view key) { require(stone[key]); });
        }
    }

    void checkItem(Ledger ledger, const LedgerItem& item)
    {
        const LedgerInfo& info = infoOf(ledger);
        const Field id = item.fields["id"];
        require(id);
        for (const auto* keys : {&info.immutable, &info.otherRequired}) {
            std::ranges::for_each(*keys, [&](std::string_view key) { require(item.fields[key]); });
        }
        if (id.exists() && !info.fits(item.id)) {
            error("CAP03", id,
                  fmt::format("The id \"{}\" is not of the form {}{:0{}}.", item.id, info.idPrefix, 1, info.idDigits));
        }
        if (const LedgerItem* first = m_capsule.find(ledger, item.id); first != &item && !item.id.empty()) {
            error("CAP04", id, fmt::format("{} is also the id at line {}.", item.id, first->fields.line()));
        }
        for (const std::string_view key : {"date", "last_updated", "last_verified"}) {
            if (key == "date" || !isNull(item.fields[key])) {
                checkDate(item.fields[key]);
            }
        }
    }

    void checkStatus(Ledger ledger, const LedgerItem& item)
    {
        const std::vector<std::string_view>& statuses = infoOf(ledger).statuses;
        const Field field = item.fields["status"];
        const std::string status = scalarIn(field);
        if (statuses.empty() || !field.exists()) {
            return;
        }
        if (std::ranges::count(statuses, status) == 0) {
            error("CAP07", field,
                  fmt::format("The status of {} must be one of {}.", item.id, fmt::join(statuses, ", ")));
        } else if (ledger == Ledger::Question && (status == "CLOSED") != item.list.ends_with("closed")) {
            error("CAP07", field, fmt::format("{} is {}, so it does not belong in {}.", item.id, status, item.list));
        }
    }

    void checkDate(const Field& field)
    {
        if (field.exists() && !isDate(scalarIn(field))) {
            error("CAP09", field, fmt::format("{} must be a real date, as YYYY-MM-DD.", field.name()));
        }
    }

    void checkReference(const Field& place, const std::string& id, Ledger to)
    {
        if (m_capsule.find(to, id) == nullptr && !(m_capsule.buried().contains(id) && infoOf(to).fits(id))) {
            error("CAP05", place, fmt::format("No {} has the id \"{}\".", wordOf(to), id));
        }
    }

    void checkProse(const Field& prose)
    {
        for (const std::string& word : wordsIn(prose)) {
            for (const Ledger ledger : every<Ledger>()) {
                if (ledger != Ledger::Source && infoOf(ledger).fits(word)) {
                    checkReference(prose, word, ledger);
                }
            }
        }
    }

    void checkReferences()
    {
        for (const Reference& reference : kReferences) {
            const std::optional<Ledger> to = reference.to;
            for (const LedgerItem& item : m_capsule.items(reference.from)) {
                for (const Field& entry : entriesIn(item.fields[reference.field])) {
                    if (to) {
                        checkReference(entry, scalarIn(entry), *to);
                    } else {
                        checkProse(entry);
                    }
                }
            }
        }
    }

    void checkSupport()
    {
        std::set<std::string> cited;
        for (const LedgerItem& claim : m_capsule.items(Ledger::Claim)) {
            bool isSupported = false;
            for (const Field& entry : entriesIn(claim.fields["evidence"])) {
                const LedgerItem* evidence = m_capsule.find(Ledger::Evidence, *cited.insert(scalarIn(entry)).first);
                isSupported = isSupported || (evidence != nullptr && scalarIn(evidence->fields["status"]) == kVerified);
            }
            if (!isSupported && scalarIn(claim.fields["status"]) == kVerified) {
                error("CAP06", claim.fields["status"],
                      fmt::format("{} is VERIFIED, but cites no VERIFIED evidence.", claim.id));
            }
        }
        for (const LedgerItem& evidence : m_capsule.items(Ledger::Evidence)) {
            if (!cited.contains(evidence.id)) {
                warn("CAP11", evidence.fields, fmt::format("No claim cites {}.", evidence.id));
            }
        }
    }

    void checkCounts()
    {
        for (const auto& [key, path] : kCountedLists) {
            const Field count = m_capsule.at(fmt::format("CAPSULE_HEALTH.counts.{}", key));
            const std::size_t length = entriesIn(m_capsule.at(path)).size();
            if (count.exists() && m_capsule.at(path).exists() && toInteger(scalarIn(count)) != length) {
                error("CAP08", count,
                      fmt::format("{} is {}, but {} has {}.", key, scalarIn(count), path, countOf(length, "item")));
            }
        }
    }

    void checkProfile()
    {
        const Field stage = m_capsule.at("profile.current_stage");
        if (stage.exists() && m_capsule.at("profile.stage_plan").exists() && !stageIn(m_capsule, m_capsule)) {
            error("CAP09", stage, fmt::format("The stage \"{}\" is not in stage_plan.", scalarIn(stage)));
        }
        checkDate(m_capsule.at("profile.last_updated"));
    }

    void checkToolchain()
    {
        const Field toolchain = m_capsule.at("environment_inventory.toolchain_to_freeze");
        if (m_capsule.items(Ledger::Experiment).empty() || isNull(toolchain)) {
            return;
        }
        for (const auto& [name, version] : toolchain.members()) {
            if (name.ends_with("_version") && isNull(version)) {
                error("CAP10", version, fmt::format("There are experiments, so {} must be frozen.", name));
            }
        }
    }

    void checkMetrics()
    {
        std::vector<Field> entries = entriesIn(m_capsule.at("EVAL_PLAN.metrics"));
        for (const LedgerItem& hypothesis : m_capsule.items(Ledger::Hypothesis)) {
            std::ranges::copy(entriesIn(hypothesis.fields["metrics_to_observe"]), std::back_inserter(entries));
        }
        for (const Field& entry : entries) {
            for (std::string word : wordsIn(entry, ".")) {
                word.erase(word.find_last_not_of('.') + 1);
                if (contains(word, "__") && !isKnownMetric(word)) {
                    warn("CAP12", entry, fmt::format("{} is none of the metrics that spill studies read.", word));
                }
            }
        }
    }

    const Capsule& m_capsule;
};

} // namespace

bool isDate(std::string_view text)
{
    const auto hasShape = [](char c, char pattern) { return pattern == '-' ? c == '-' : isDigit(c); };
    if (!std::ranges::equal(text, std::string_view("0000-00-00"), hasShape)) {
        return false;
    }
    const auto number = [&](std::size_t from, std::size_t size) {
        return static_cast<int>(toInteger(text.substr(from, size)).value_or(0));
    };
    return (std::chrono::year(number(0, 4)) / number(5, 2) / number(8, 2)).ok();
}

std::optional<std::size_t> stageIn(const Capsule& plan, const Capsule& capsule)
{
    const std::vector<Field> stages = entriesIn(plan.at("profile.stage_plan"));
    const auto found = std::ranges::find(stages, scalarIn(capsule.at("profile.current_stage")), scalarIn);
    return found != stages.end() ? std::optional<std::size_t>(found - stages.begin()) : std::nullopt;
}

std::vector<Diagnostic> checkAlone(const Capsule& capsule)
{
    return OwnRules(capsule).finish();
}

} // namespace assay::spill

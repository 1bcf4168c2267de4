#include "analysis/spill/capsule/capsule.h"

#include "analysis/core/documents/document_kind.h"
#include "analysis/core/io/files.h"
#include "analysis/core/markdown_text.h"
#include "analysis/core/text.h"
#include "analysis/spill/read/lines.h"

#include <nlohmann/json.hpp>
#include <yaml.h>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kNotYaml = "CAP01";

/// The first `yaml` fence, at its own lines; all of the text if it has none.
std::string yamlIn(std::string_view text, const fs::path& file)
{
    std::string yaml;
    std::string fence;
    bool isYaml = false;
    Lines lines(text);
    while (const std::optional<std::string_view> line = isYamlName(file) ? std::nullopt : lines.next()) {
        const std::string_view bare = trimmed(*line);
        const bool isFence = (bare.starts_with("```") || bare.starts_with("~~~")) && line->find(bare) < 4;
        const std::string_view marks = isFence ? bare.substr(0, bare.find_first_not_of(bare.front())) : "";
        const bool closes = !fence.empty() && marks == bare && marks.starts_with(fence);
        if (closes && isYaml) {
            return yaml;
        }
        yaml.append(isYaml ? *line : "") += '\n';
        if (fence.empty() && isFence) {
            const std::string language = lowerCased(upTo(trimmed(bare.substr(marks.size())), " {"));
            fence = marks;
            isYaml = language == "yaml" || language == "yml";
        } else if (closes) {
            fence.clear();
        }
    }
    return isYaml ? yaml : std::string(text);
}

/// An alias would let one edit change an immutable field elsewhere, unseen.
std::optional<std::uint64_t> lineOfAliasOrTag(const std::string& yaml)
{
    yaml_parser_t parser{};
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(yaml.data()), yaml.size());
    std::optional<std::uint64_t> line;
    for (yaml_token_t token{}; !line && yaml_parser_scan(&parser, &token) != 0 && token.type != YAML_NO_TOKEN;
         yaml_token_delete(&token)) {
        if (token.type == YAML_ALIAS_TOKEN || token.type == YAML_TAG_TOKEN) {
            line = token.start_mark.line + 1;
        }
    }
    yaml_parser_delete(&parser);
    return line;
}

Diagnostic asNotYaml(Diagnostic error)
{
    error.rule = error.rule == "io" ? error.rule : kNotYaml;
    return error;
}

void addWords(const Json& value, std::string_view alsoInWords, std::vector<std::string>& words)
{
    if (value.is_structured()) {
        std::ranges::for_each(value, [&](const Json& part) { addWords(part, alsoInWords, words); });
        return;
    }
    bool isInWord = false;
    for (const char c : value.is_string() ? value.get<std::string>() : "") {
        const bool belongs = isWordCharacter(c) || c == '_' || contains(alsoInWords, {&c, 1});
        if (belongs) {
            (isInWord ? words.back() : words.emplace_back()) += c;
        }
        isInWord = belongs;
    }
}

} // namespace

bool LedgerInfo::fits(std::string_view id) const
{
    if (idPrefix.empty()) {
        return !id.empty();
    }
    return removePrefix(id, idPrefix) && !id.empty() && std::ranges::all_of(id, isDigit) &&
           (idDigits == 0 || id.size() == idDigits);
}

const LedgerInfo& infoOf(Ledger ledger)
{
    static const std::vector<std::string_view> kProofs{"VERIFIED", "UNVERIFIED", "REFUTED"};
    static const std::vector<std::string_view> kOpenness{"OPEN", "CLOSED"};
    static const std::vector<LedgerInfo> kLedgers{
        {"Sources", {"GOLDEN_SOURCES"}, "", 0, {}, {"kind", "title", "url"}, {}, "title"},
        {"Hypotheses", {"profile.scope_lock.hypotheses"}, "H", 0, {"statement"}, {}, {}, "statement"},
        {"Verdicts", {"VERDICT_LEDGER.items"}, "V", 3, {"date", "gap_id", "verdict", "rationale"}, {}, {}, "rationale"},
        {"Gaps", {"GAP_LEDGER.items"}, "G", 0, {}, {"rank", "title", "status"}, kOpenness, "title"},
        {"Claims", {"CLAIM_LEDGER.items"}, "C", 3, {"claim"}, {"scope_tag", "status", "evidence"}, kProofs, "claim"},
        {"Evidence",
         {"EVIDENCE_LEDGER.items"},
         "E",
         3,
         {"source_id", "pointer"},
         {"kind", "url", "status"},
         kProofs,
         "pointer"},
        {"Experiments", {"EXPERIMENT_LEDGER.items"}, "X", 3, {"date", "study"}, {}, {}, "study"},
        {"Questions",
         {"OPEN_QUESTIONS.active", "OPEN_QUESTIONS.closed"},
         "OQ",
         2,
         {"statement"},
         {"status"},
         kOpenness,
         "statement"},
    };
    return kLedgers.at(static_cast<std::size_t>(ledger));
}

Capsule::Capsule(Tree tree)
    : m_tree(std::move(tree))
{
    for (const Ledger ledger : every<Ledger>()) {
        std::vector<LedgerItem>& items = m_items[ledger];
        for (const std::string_view list : infoOf(ledger).lists) {
            for (const Field& item : isNull(at(list)) ? std::vector<Field>() : at(list).items()) {
                m_indices.emplace(std::pair(ledger, scalarIn(item["id"])), items.size());
                items.push_back({scalarIn(item["id"]), item, list});
            }
        }
    }
    for (const Field& stone : entriesIn(at("TOMBSTONES"))) {
        if (!isNull(stone["id"]) && !isNull(stone["reason"]) && !isNull(stone["pointer"])) {
            m_buried.insert(scalarIn(stone["id"]));
        }
    }
}

Result<Capsule> Capsule::parse(std::string_view text, const fs::path& file)
{
    return orRejection([&] {
        const std::string yaml = yamlIn(text, file);
        Tree tree = orReject(parseYamlTexts(yaml, file).map_error(asNotYaml));
        if (const std::optional<std::uint64_t> line = lineOfAliasOrTag(yaml)) {
            reject(kNotYaml, file, "A capsule may have no aliases or tags. Write the value out.", {.line = line});
        }
        if (!tree.json().is_object()) {
            reject(kNotYaml, file, "The file holds no YAML mapping, alone or in a yaml fence.", {.line = 1});
        }
        return Capsule(std::move(tree));
    });
}

Result<Capsule> Capsule::read(const fs::path& file)
{
    return readTextFile(file).map_error(asNotYaml).and_then([&](std::string_view text) { return parse(text, file); });
}

Field Capsule::at(std::string_view path) const
{
    Field field = m_tree.root("CAP02");
    for (const std::string_view key : split(path, '.')) {
        // A null that was written out is text here, and has no keys.
        field = field && isNull(field) ? m_tree.root("CAP02")[path] : field[key];
    }
    return field;
}

const LedgerItem* Capsule::find(Ledger ledger, const std::string& id) const
{
    const auto found = m_indices.find({ledger, id});
    return found != m_indices.end() ? &items(ledger)[found->second] : nullptr;
}

bool isNull(const Field& field)
{
    return !field ||
           (field.json().is_string() && std::ranges::count(wordList("null", "Null", "NULL", "~"), field.string()) > 0);
}

std::string scalarIn(const Field& field)
{
    return !isNull(field) && field.json().is_string() ? field.string() : "";
}

std::vector<Field> entriesIn(const Field& field)
{
    if (isNull(field)) {
        return {};
    }
    return field.json().is_array() ? field.items() : std::vector{field};
}

std::vector<std::string> wordsIn(const Field& field, std::string_view alsoInWords)
{
    std::vector<std::string> words;
    if (field) {
        addWords(field.json(), alsoInWords, words);
    }
    return words;
}

bool looksLikeCapsule(const fs::path& file)
{
    constexpr std::size_t kProseBytes = 1 << 20;
    const std::string extension = lowerCased(file.extension().native());
    const std::string head = '\n' + headOf(file, isYamlName(file) || extension == ".md" ? kProseBytes : 4096);
    return containsAny(head, {"\nSTATE_VERSION:", "\nCLAIM_LEDGER:", "\nCAPSULE_HEALTH:"});
}

std::vector<Diagnostic> checkCapsule(std::string_view text, const fs::path& file, const Capsule* previous)
{
    const Result<Capsule> capsule = Capsule::parse(text, file);
    if (!capsule) {
        return {capsule.error()};
    }
    std::vector<Diagnostic> problems = checkAlone(*capsule);
    if (previous != nullptr) {
        std::ranges::move(checkAgainst(*capsule, *previous), std::back_inserter(problems));
    }
    std::ranges::stable_sort(problems, {}, [](const Diagnostic& problem) { return problem.place.line; });
    return problems;
}

} // namespace assay::spill

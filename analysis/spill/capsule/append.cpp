#include "analysis/spill/capsule/append.h"

#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/resources.h"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

namespace assay::spill {

namespace {

constexpr std::string_view kCannotAppend = "cannot_append";

std::string today()
{
    return fmt::format("{:%Y-%m-%d}", fmt::localtime(std::time(nullptr)));
}

/// A string of JSON is one of YAML too.
std::string scalarText(const std::string& value)
{
    static const RE2 kPlain(R"([A-Za-z][\w .;()/+-]*[\w.)]|[A-Za-z]|\d{1,9})");
    const bool isWordOfYaml =
        std::ranges::count(wordList("null", "true", "false", "yes", "no", "on", "off"), lowerCased(value)) > 0;
    return RE2::FullMatch(value, kPlain) && !isWordOfYaml
               ? value
               : Json(value).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string listText(std::string ids)
{
    std::ranges::replace(ids, ',', ' ');
    std::vector<std::string> items;
    for (const std::string_view id : split(ids, ' ')) {
        if (!id.empty()) {
            items.push_back(scalarText(std::string(id)));
        }
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string nextId(const Capsule& capsule, Ledger ledger)
{
    const LedgerInfo& info = infoOf(ledger);
    std::set<std::string> used = capsule.buried();
    std::ranges::transform(capsule.items(ledger), std::inserter(used, used.end()), &LedgerItem::id);
    std::int64_t highest = 0;
    for (const std::string& id : used) {
        highest =
            info.fits(id) ? std::max(highest, toInteger(id.substr(info.idPrefix.size(), 9)).value_or(0)) : highest;
    }
    return fmt::format("{}{:0{}}", info.idPrefix, highest + 1, info.idDigits);
}

class Editor {
public:
    explicit Editor(std::string_view text)
        : m_text(text)
        , m_lines(split(text, '\n'))
        , m_newline(contains(text, "\r\n") ? "\r\n" : "\n")
    {
    }

    /// `parts` are the lines of a mapping, or one scalar.
    void append(const Field& list, const std::vector<std::string>& parts, bool isMapping)
    {
        static const RE2 kKey(R"(^(\s*[^:#]+:)\s*(\[\s*\]|null|~)?)");
        const std::vector<Field> items = entriesIn(list);
        const std::string_view head = lineAt(list.line());
        re2::StringPiece key;
        re2::StringPiece empty;
        list.require(list.exists() && RE2::PartialMatch(head, kKey, &key, &empty), "is missing");
        if (items.empty()) {
            if (!empty.empty()) {
                edits.push_back({offsetOf(key.end()), offsetOf(empty.end()), ""});
            }
            addLines(head, indentOf(head) + 2, parts);
        } else if (trimmed(head.substr(key.size())).starts_with('[') && contains(head, "]")) {
            const std::size_t close = offsetOf(&head[head.rfind(']')]);
            const std::string joined = fmt::to_string(fmt::join(parts, ", "));
            edits.push_back({close, close, isMapping ? ", {" + joined + "}" : ", " + joined});
        } else {
            appendAfter(items.back(), list.line(), parts);
        }
    }

    void replace(const Field& scalar, const std::string& value)
    {
        const std::string_view line = lineAt(scalar.line());
        const std::string key = scalar.name().substr(scalar.name().rfind('.') + 1);
        re2::StringPiece old;
        if (RE2::PartialMatch(line, RE2::QuoteMeta(key) + R"(['"]?:\s*['"]?(\d+))", &old)) {
            edits.push_back({offsetOf(old.begin()), offsetOf(old.end()), value});
        }
    }

    std::vector<TextEdit> edits;

private:
    [[nodiscard]] std::string_view lineAt(std::uint64_t number) const
    {
        const std::string_view line = m_lines.at(std::min<std::size_t>(number, m_lines.size()) - 1);
        return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
    }
    [[nodiscard]] std::size_t offsetOf(const char* place) const
    {
        return static_cast<std::size_t>(place - m_text.data());
    }
    [[nodiscard]] static std::size_t indentOf(std::string_view line)
    {
        return std::min(line.find_first_not_of(' '), line.size());
    }

    /// An item runs on for as long as its lines are deeper than its dash.
    void appendAfter(const Field& last, std::uint64_t listLine, const std::vector<std::string>& parts)
    {
        std::uint64_t dash = last.line();
        while (dash > listLine && !trimmed(lineAt(dash)).starts_with('-')) {
            --dash;
        }
        last.under(kCannotAppend)
            .require(dash > listLine, "is in a list in brackets over several lines. Write the list with dashes");
        const std::size_t indent = indentOf(lineAt(dash));
        std::uint64_t end = dash;
        for (std::uint64_t next = dash + 1; next <= m_lines.size(); ++next) {
            const std::string_view content = trimmed(lineAt(next));
            if (!content.empty() && indentOf(lineAt(next)) > indent) {
                end = next;
            } else if (!content.empty() && !content.starts_with('#')) {
                break;
            }
        }
        addLines(lineAt(end), indent, parts);
    }

    void addLines(std::string_view after, std::size_t indent, const std::vector<std::string>& parts)
    {
        std::string added;
        for (const std::string& part : parts) {
            added += fmt::format("{}{:{}}{}{}", m_newline, "", indent, added.empty() ? "- " : "  ", part);
        }
        edits.push_back({offsetOf(after.end()), offsetOf(after.end()), added});
    }

    std::string_view m_text;
    std::vector<std::string_view> m_lines;
    std::string_view m_newline;
};

std::vector<std::string> linesOf(const std::vector<ItemField>& fields, std::map<std::string, std::string> values,
                                 const std::filesystem::path& file)
{
    std::vector<std::string> lines;
    for (const ItemField& field : fields) {
        const auto given = values.extract(std::string(field.key));
        const std::string value(trimmed(given ? given.mapped() : field.suggestion));
        if (value.empty() && !field.isList) {
            reject(kCannotAppend, file, fmt::format("The new item needs its {}.", field.key));
        }
        lines.push_back(fmt::format("{}: {}", field.key, field.isList ? listText(value) : scalarText(value)));
    }
    for (const auto& [key, value] : values) {
        lines.push_back(fmt::format("{}: {}", scalarText(key), scalarText(value)));
    }
    return lines;
}

void refuseNewErrors(const Capsule& before, std::string_view text, const std::filesystem::path& file)
{
    std::multiset<std::string> known;
    std::ranges::transform(checkAlone(before), std::inserter(known, known.end()), &Diagnostic::rule);
    for (Diagnostic& problem : checkCapsule(text, file, &before)) {
        if (problem.severity == Severity::Error && !known.extract(problem.rule)) {
            problem.place = {};
            throw Rejection{std::move(problem)};
        }
    }
}

} // namespace

std::vector<ItemField> fieldsOfNewItem(const Capsule& capsule, Ledger ledger)
{
    const auto among = [&](std::string_view key, Ledger target) {
        ItemField field{key};
        std::ranges::transform(capsule.items(target), std::back_inserter(field.choices), &LedgerItem::id);
        return field;
    };
    const ItemField proof{"status", "UNVERIFIED", {"UNVERIFIED", "VERIFIED", "REFUTED"}};
    const ItemField open{"status", "OPEN", {"OPEN"}};
    switch (ledger) {
    case Ledger::Source:
        return {{"id"}, {"kind", "manual"}, {"title"}, {"url"}};
    case Ledger::Hypothesis:
        return {{"statement"}};
    case Ledger::Verdict:
        return {{"date", today()},
                among("gap_id", Ledger::Gap),
                {"verdict"},
                {"rationale"},
                {.key = "unblock_requires", .isList = true}};
    case Ledger::Gap:
        return {{"rank", std::to_string(capsule.items(ledger).size() + 1)}, {"title"}, open};
    case Ledger::Claim:
        return {{"claim"}, {"scope_tag", "ACTIVE"}, proof, {.key = "evidence", .isList = true}};
    case Ledger::Evidence:
        return {among("source_id", Ledger::Source), {"kind", "doc"}, {"pointer"}, {"url"}, proof};
    case Ledger::Experiment:
        return {{"date", today()}, {"study"}, {.key = "claims", .isList = true}};
    case Ledger::Question:
        return {{"statement"}, open};
    }
    return {};
}

Result<Addition> appendItem(std::string_view text, const std::filesystem::path& file, Ledger ledger,
                            const std::map<std::string, std::string>& values)
{
    return orRejection([&] {
        const Capsule capsule = orReject(Capsule::parse(text, file));
        std::vector<std::string> lines = linesOf(fieldsOfNewItem(capsule, ledger), values, file);
        const std::string id =
            ledger == Ledger::Source ? std::string(trimmed(values.at("id"))) : nextId(capsule, ledger);
        if (ledger != Ledger::Source) {
            lines.insert(lines.begin(), "id: " + id);
        }
        const std::string_view list = infoOf(ledger).lists.front();
        Editor editor(text);
        editor.append(capsule.at(list), lines, true);
        editor.append(capsule.at("DELTA_LOG"), {scalarText(fmt::format("Added {}.", id))}, false);
        for (const auto& [key, counted] : kCountedLists) {
            if (const Field count = capsule.at(fmt::format("CAPSULE_HEALTH.counts.{}", key));
                count && counted == list) {
                editor.replace(count, std::to_string(entriesIn(capsule.at(list)).size() + 1));
            }
        }
        refuseNewErrors(capsule, applyEdits(text, editor.edits), file);
        return Addition{id, std::move(editor.edits)};
    });
}

Result<> writeNewCapsule(const std::filesystem::path& file, const std::string& projectName)
{
    const std::filesystem::path place = normalPath(file);
    if (!isYamlName(place) || !isNewOrEmpty(place)) {
        return failure("exists", file, "A new capsule needs a new file, whose name ends in .yaml.");
    }
    const std::string name = projectName.empty() ? place.parent_path().filename().string() : projectName;
    return saveWithFolders(place, fmt::format(fmt::runtime(resource("capsule.yaml")),
                                              fmt::arg("name", scalarText(name)), fmt::arg("today", today())));
}

} // namespace assay::spill

#include "analysis/ppu/journal/journal.h"

#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/evidence/store.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

constexpr auto kInJournal = "outcome";
constexpr auto kInMemory = "profile_evidence";

void requireCitation(Examiner& examiner, const Field& entry, const JournalRow& row, const fs::path& workspace)
{
    const Field cited = entry["evidence"];
    const auto isOfRoute = [&](const Schema& schema) { return schema.name == row.schema && schema.route == row.route; };
    cited.under("JR-ROUTE")["schema"].require(std::ranges::any_of(schemas(), isOfRoute),
                                              fmt::format("is not one of the route \"{}\"", row.route));

    const Field artifact = cited.under("JR-PATH")["artifact"];
    const fs::path file = resolved(workspace / row.artifact);
    std::error_code unknown;
    artifact.require(fs::path(row.artifact).is_relative() && isInside(file, workspace),
                     "must be relative, and inside the workspace");
    artifact.require(isRegularFile(file), "is missing from the workspace");
    artifact.require(fs::file_size(file, unknown) <= kDocumentLimitBytes, "is over 64 MiB");

    const Field match = cited.under("JR-MATCH");
    match["sha256"].require(examiner.describe(file).sha256 == row.sha256,
                            "is not the artifact's hash, so that has changed");
    const Document document = examiner.readDocument(file);
    match["schema"].require(document.tree.json().value("schema", Json()) == row.schema, "is not the artifact's");
    match["evidence_id"].require(document.tree.json().value("evidence_id", Json()) == row.evidenceId,
                                 "is not the artifact's");

    const EvidencePtr evidence = examiner.validate(file);
    for (const Descriptor& input : evidence->bound) {
        artifact.require(isInside(input.path, workspace),
                         fmt::format("binds {}, which lies outside the workspace", printable(input.path.string())));
    }
    for (const auto& [key, output] : evidence->outputs) {
        artifact.require(isInside(output.path, workspace), "has an output outside the workspace");
    }
    Examiner::requireReusable(*evidence);
}

JudgedRow judge(Examiner& examiner, const Field& entry, const fs::path& workspace)
{
    JudgedRow judged{.line = entry.line()};
    const Result<> outcome =
        orRejection([&] { requireCitation(examiner, entry, judged.row.emplace(rowIn(entry)), workspace); });
    stopIfCancelled(examiner.progress());
    if (outcome) {
        return judged;
    }
    // What is wrong with the evidence is told at the row that rests on it.
    const Diagnostic& error = outcome.error();
    if (error.file == entry.file()) {
        judged.problems.push_back(error);
        return judged;
    }
    const std::string message =
        fmt::format("{}: {}", printable(fs::path(error.file).lexically_proximate(workspace).string()), error.message);
    if (error.rule == "EV-PATH") {
        judged.problems.push_back(entry.under("JR-PATH").problem(message));
    }
    judged.problems.push_back(entry.under(error.rule).problem(message));
    return judged;
}

/// Reads the file's list of rows, changes it and saves it, while other instances wait. The file need not exist.
void updateRows(Examiner& examiner, const fs::path& file, const char* section, const std::function<void(Json&)>& change)
{
    orReject(makeFolder(resolved(file).parent_path()));
    const FolderLock lock(resolved(file).parent_path());
    Json json = Json::object();
    if (std::error_code unknown; fs::exists(file, unknown)) {
        const Document document = examiner.readDocument(file);
        std::ignore = document.tree.root("JR-ROW")[section][kRowsKey].itemsIfAny();
        if (const Field schema = document.root()["schema"]; schema && schema.json().dump().starts_with("\"ppu-")) {
            reject("EV-ALIAS", file, "This file is evidence, and no journal. Choose another name.");
        }
        json = document.tree.json();
    }
    Json& rows = json[section][std::string(kRowsKey)];
    change(rows = rows.is_null() ? Json::array() : rows);
    orReject(saveFile(file, editableText(json)));
}

} // namespace

std::vector<Diagnostic> Journal::problems() const
{
    std::vector<Diagnostic> all;
    for (const JudgedRow& row : rows) {
        all.insert(all.end(), row.problems.begin(), row.problems.end());
    }
    return all;
}

fs::path workspaceOf(const fs::path& journal)
{
    const fs::path folder = resolved(journal).parent_path();
    return folder.filename() == "memory" ? folder.parent_path() : folder;
}

Journal judgeJournal(Examiner& examiner, const fs::path& file, const fs::path& workspace)
{
    Journal journal{examiner.readDocument(file), resolved(workspace)};
    const Field root = journal.document.tree.root("JR-ROW");
    journal.isMemory = root[kInMemory].exists() && !root[kInJournal].exists();
    for (const Field& entry : root[journal.isMemory ? kInMemory : kInJournal][kRowsKey].itemsIfAny()) {
        journal.rows.push_back(judge(examiner, entry, journal.workspace));
    }
    return journal;
}

void addRow(Examiner& examiner, const fs::path& file, const fs::path& workspace, const JournalRow& row)
{
    const Tree alone = orReject(parseJsonTree(editableText(row.json()), resolved(file)));
    const JudgedRow judged = judge(examiner, alone.root(), resolved(workspace));
    if (!judged.problems.empty()) {
        reject(judged.problems.front().rule, file, judged.problems.front().message);
    }
    updateRows(examiner, file, kInJournal, [&](Json& rows) { rows.push_back(rowIn(alone.root()).json()); });
}

fs::path storeInMemory(Examiner& examiner, const Journal& journal, std::int64_t version)
{
    if (const std::vector<Diagnostic> problems = journal.problems(); !problems.empty()) {
        throw Rejection{problems.front()};
    }
    const std::string name = fmt::format("v{}", version);
    fs::path file = journal.workspace / "memory" / (name + ".json");
    requireNoAlias({&file, 1}, {&journal.document.file, 1});
    updateRows(examiner, file, kInMemory, [&](Json& stored) {
        for (const JudgedRow& judged : journal.rows) {
            const JournalRow row = judged.row.value_or(JournalRow());
            Json json = row.json();
            const auto isThisRow = [&](const Json& other) {
                return std::ranges::all_of(json.get_ref<const Json::object_t&>(), [&](const auto& member) {
                    return other.contains(member.first) && other[member.first] == member.second;
                });
            };
            if (std::ranges::none_of(stored, isThisRow)) {
                json.update(
                    {{"source_memory_version", name},
                     {"source_episode", valueOrNull(journal.document.root()["episode"])},
                     {"memory_ref", fmt::format("memory/{}.json#{}.{}/{}", name, kInMemory, kRowsKey, stored.size())},
                     {"evidence_ref", fmt::format("{}#sha256={}", row.artifact, row.sha256)}});
                stored.push_back(std::move(json));
            }
        }
    });
    return file;
}

} // namespace assay::ppu

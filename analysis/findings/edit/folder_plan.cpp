#include "analysis/findings/edit/folder_plan.h"

#include "analysis/core/io/files.h"
#include "analysis/findings/draft/draft.h"
#include "analysis/findings/edit/refresh.h"
#include "analysis/findings/helpers.h"
#include "analysis/findings/layout.h"

namespace assay::findings {

namespace fs = std::filesystem;

namespace {

/// Nothing if there is no such file.
Result<std::optional<std::string>> readIfThere(const fs::path& file)
{
    std::error_code missing;
    if (!fs::exists(file, missing)) {
        return std::optional<std::string>();
    }
    return readTextFile(file).map([](std::string text) { return std::optional(std::move(text)); });
}

class Planner {
public:
    explicit Planner(const fs::path& folder)
        : m_folder(folder)
    {
    }

    /// For a file that only Assay writes.
    void write(const fs::path& path, std::string content) { addIfChanged(m_plan.writes, path, std::move(content)); }

    /// Returns the document's new text.
    Result<std::string> update(const fs::path& path, std::string draft)
    {
        const Result<std::optional<std::string>> current = readIfThere(m_folder / path);
        if (!current) {
            return Failure(current.error());
        }
        Refreshed refreshed = refresh(baseOf(path), current->value_or(""), draft);
        for (Diagnostic& conflict : refreshed.conflicts) {
            conflict.file = (m_folder / path).string();
            m_plan.conflicts.push_back(std::move(conflict));
        }
        if (*current != refreshed.text) {
            m_plan.writes.push_back({path, refreshed.text, true, *current});
        }
        addIfChanged(m_bases, kDraftsFolder / path, std::move(draft));
        return std::move(refreshed.text);
    }

    /// For a category that the run no longer has. If its file was edited, that stays, with metrics that say so.
    Result<> retire(const std::string& category, const Manifest& manifest)
    {
        const fs::path path = findingsFileOf(category);
        const Result<std::optional<std::string>> current = readIfThere(m_folder / path);
        if (!current) {
            return Failure(current.error());
        }
        if (*current && *current != baseOf(path)) {
            const Metrics empty{.manifest = manifest, .categories = {{.key = category, .scope = manifest.scope}}};
            write(metricsFileOf(category), metricsFiles(empty).at(metricsFileOf(category)));
            return update(path, draftFindings(empty, category)).map([](const std::string&) {});
        }
        m_plan.removals.push_back({path, "", true, *current});
        m_plan.removals.push_back({metricsFileOf(category)});
        m_plan.removals.push_back({kDraftsFolder / path});
        return {};
    }

    Result<FolderPlan> finish(const Metrics& metrics, const Files& findingsFiles) &&
    {
        const Result<ModelFacts> facts = readModelFacts(m_folder);
        if (!facts) {
            return Failure(facts.error());
        }
        return update(kReportFile, assembleReport(metrics, findingsFiles, *facts)).map([&](const std::string&) {
            // A base that is newer than its document would make the old numbers look like a person's edits. One that is
            // older only makes the new numbers look so, and they agree with the next draft.
            std::ranges::move(m_bases, std::back_inserter(m_plan.writes));
            return std::move(m_plan);
        });
    }

private:
    [[nodiscard]] std::string baseOf(const fs::path& path) const
    {
        return readTextFile(m_folder / kDraftsFolder / path).value_or("");
    }

    void addIfChanged(std::vector<FileChange>& changes, const fs::path& path, std::string content) const
    {
        if (readTextFile(m_folder / path) != content) {
            changes.push_back({path, std::move(content)});
        }
    }

    const fs::path& m_folder;
    FolderPlan m_plan;
    std::vector<FileChange> m_bases;
};

/// The compute categories that the folder has and the metrics have not.
std::set<std::string> staleCategories(const Metrics& metrics, const fs::path& folder)
{
    std::set<std::string> keys;
    for (const ManifestEntry& entry : readManifest(folder).value_or(Manifest()).categories) {
        keys.insert(entry.key);
    }
    for (const fs::path& file : findingsFilesIn(folder / kDraftsFolder)) {
        keys.insert(documentRoleOf(file).value_or(DocumentRole()).category);
    }
    std::erase_if(keys, [&](const std::string& key) {
        return tierOf(key) != Tier::Compute || metrics.categoryOf(key) != nullptr;
    });
    return keys;
}

Result<> ensureUnchanged(const FileChange& change, const fs::path& folder)
{
    const auto current = change.isDocument ? readIfThere(folder / change.path) : change.previous;
    if (!current || *current != change.previous) {
        return failure("changed", folder / change.path,
                       "The file changed during the analysis, so it was left alone. Try again.");
    }
    return {};
}

Result<> make(const FileChange& change, const fs::path& folder, bool isRemoval)
{
    const fs::path file = folder / change.path;
    std::error_code error;
    if (isRemoval) {
        fs::remove(file, error);
        return error ? Result<>(systemFailure(file, "remove this file of an earlier report", error.value()))
                     : Result<>();
    }
    return makeFolder(file.parent_path()).and_then([&] { return saveFile(file, change.content); });
}

} // namespace

Result<FolderPlan> planReport(const Metrics& metrics, const fs::path& folder)
{
    Planner planner(folder);
    Files data = metricsFiles(metrics);
    // The manifest comes last, so that it never lists a category whose metrics are not there yet.
    auto manifest = data.extract(kManifestFile);
    for (auto& [path, content] : data) {
        planner.write(path, std::move(content));
    }
    planner.write(manifest.key(), std::move(manifest.mapped()));

    Files findingsFiles;
    for (const std::string& category : categoriesOf(metrics)) {
        Result<std::string> text = planner.update(findingsFileOf(category), draftFindings(metrics, category));
        if (!text) {
            return Failure(text.error());
        }
        findingsFiles[findingsFileOf(category)] = std::move(*text);
    }
    for (const std::string& category : staleCategories(metrics, folder)) {
        if (const Result<> retired = planner.retire(category, metrics.manifest); !retired) {
            return Failure(retired.error());
        }
    }
    return std::move(planner).finish(metrics, findingsFiles);
}

Result<FolderPlan> planAssembly(const fs::path& folder)
{
    const Result<Metrics> metrics = readMetrics(folder);
    const Result<Files> findingsFiles = readFindingsFiles(folder);
    if (!metrics || !findingsFiles) {
        return Failure(metrics ? findingsFiles.error() : metrics.error());
    }
    return planAssembly(*metrics, *findingsFiles, folder);
}

Result<FolderPlan> planAssembly(const Metrics& metrics, const Files& findingsFiles, const fs::path& folder)
{
    return Planner(folder).finish(metrics, findingsFiles);
}

Result<> carryOut(const FolderPlan& plan, const fs::path& folder)
{
    Result<> outcome;
    // All documents are looked at before anything is written, and each once more just before its turn.
    for (const bool isRehearsal : {true, false}) {
        for (const std::vector<FileChange>* changes : {&plan.writes, &plan.removals}) {
            for (const FileChange& change : *changes) {
                outcome = outcome.and_then([&] { return ensureUnchanged(change, folder); }).and_then([&] {
                    return isRehearsal ? Result<>() : make(change, folder, changes == &plan.removals);
                });
            }
        }
    }
    return outcome;
}

Result<Files> readFindingsFiles(const fs::path& folder)
{
    Files files;
    for (const fs::path& path : findingsFilesIn(folder)) {
        Result<std::string> text = readTextFile(folder / path);
        if (!text) {
            return Failure(text.error());
        }
        files[path] = std::move(*text);
    }
    return files;
}

} // namespace assay::findings

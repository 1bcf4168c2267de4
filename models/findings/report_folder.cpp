#include "models/findings/report_folder.h"

#include "analysis/core/io/files.h"
#include "analysis/findings/draft/overview.h"
#include "analysis/findings/edit/completions.h"
#include "analysis/findings/edit/refresh.h"
#include "analysis/findings/layout.h"
#include "analysis/findings/measure.h"
#include "analysis/findings/publish/report.h"

namespace assay::findings {

namespace fs = std::filesystem;

namespace {

using Diagnostics = std::vector<Diagnostic>;

LoadedText textOf(const fs::path& file, std::string title, const EvidencePtr& evidence)
{
    return {file,
            std::move(title),
            {[evidence](std::string_view text) { return checkText(text, *evidence); },
             [evidence](std::string_view text, std::size_t offset) { return completions(text, offset, *evidence); },
             [](const Versions& versions) { return refresh(versions.base, versions.mine, versions.theirs).text; }}};
}

void addDocuments(LoadedReport& loaded)
{
    const fs::path& folder = loaded.path;
    const MetricsPtr& metrics = loaded.overview.metrics;
    const auto add = [&](const fs::path& document, std::string title) {
        loaded.texts.push_back(
            textOf(folder / document, std::move(title), evidenceInFolder(metrics, folder, document)));
    };
    if (isRegularFile(folder / kReportFile)) {
        add(kReportFile, std::string(kReportFile));
    }
    for (const fs::path& file : findingsFilesIn(folder)) {
        const std::string category = documentRoleOf(file).value_or(DocumentRole()).category;
        add(file, displayNameOf(*metrics, category));
    }
    loaded.problems = checkFolder(metrics, folder);
    std::erase_if(loaded.problems, [&](const Diagnostic& problem) {
        return problem.place.line && std::ranges::count(loaded.texts, fs::path(problem.file), &LoadedText::file) > 0;
    });
}

} // namespace

Result<LoadedReport> loadReport(const fs::path& path)
{
    if (!isFolder(path)) {
        return readTextFile(path).map([&](const std::string&) {
            return LoadedReport{.path = path, .texts = {textOf(path, path.filename().string(), loadEvidence(path))}};
        });
    }
    return (isReportFolder(path) ? readMetrics(path) : measureSheets(path)).map([&](Metrics metrics) {
        LoadedReport loaded{.path = path, .traces = tracesOfReport(path).value_or(std::vector<Capture>())};
        loaded.overview.cards = listCards(metrics, readFindingsFiles(path).value_or(Files()),
                                          readTextFile(path / kReportFile).value_or(""));
        loaded.overview.metrics = std::make_shared<const Metrics>(std::move(metrics));
        if (isReportFolder(path)) {
            addDocuments(loaded);
        }
        return loaded;
    });
}

ReportFolder::ReportFolder(JobRunner& jobs, LoadedReport loaded, bool keepsDrafts)
    : m_jobs(jobs)
    , m_documents(jobs, isFolder(loaded.path) ? loaded.path : loaded.path.parent_path(), keepsDrafts)
{
    adopt(std::move(loaded));
    connect(&m_documents, &DocumentSet::problemsChanged, this, &ReportFolder::problemsChanged);
    connect(&m_documents, &DocumentSet::changedOnDisk, this, [this] { reload(); });
    connect(&m_documents, &DocumentSet::saved, this, [this] {
        reload([path = m_loaded.path](const Progress&) {
            return isReportFolder(path) ? reassemble(path) : Diagnostics();
        });
    });
}

std::vector<Diagnostic> ReportFolder::problems() const
{
    Diagnostics problems = m_documents.problems();
    // analysis.md repeats the faults of the findings files, which is where to mend them.
    std::ranges::stable_partition(problems,
                                  [](const Diagnostic& problem) { return !problem.file.ends_with(kReportFile); });
    for (const Diagnostics* more : {&m_loaded.problems, &m_lastChange, &m_traceProblems}) {
        problems.insert(problems.end(), more->begin(), more->end());
    }
    return problems;
}

void ReportFolder::draft()
{
    reload([folder = m_loaded.path, metrics = m_loaded.overview.metrics](const Progress&) {
        return planReport(*metrics, folder).and_then([&](const FolderPlan& plan) {
            return carryOut(plan, folder).map([&] { return plan.conflicts; });
        });
    });
}

Recipe<Report> ReportFolder::report()
{
    const bool wasEdited = m_documents.isEdited() || m_changing.job() != nullptr;
    const Result<> saved = wasEdited ? m_documents.save() : Result<>();
    return [saved, wasEdited, path = m_loaded.path](const Progress& progress) {
        // Saving starts an assembly, which must not change analysis.md after it is hashed.
        if (wasEdited && isReportFolder(path)) {
            std::ignore = reassemble(path);
        }
        return saved.and_then([&] { return reportOf(path, progress); });
    };
}

void ReportFolder::adopt(LoadedReport loaded)
{
    const auto identity = [](const Capture& trace) { return std::tie(trace.path, trace.sha256); };
    if (!std::ranges::equal(loaded.traces, m_loaded.traces, {}, identity, identity)) {
        const auto verify = [path = loaded.path](const Progress& progress) {
            return Result<Diagnostics>(verifyTraces(path, progress));
        };
        m_jobs.run(m_verifying, "Checking the traces", verify, [this](const Result<Diagnostics>& problems) {
            m_traceProblems = problems.value_or(Diagnostics());
            Q_EMIT problemsChanged();
        });
    }
    m_loaded = std::move(loaded);
    m_documents.watch({m_loaded.path, (m_loaded.path / kManifestFile).parent_path()});
    m_documents.list(m_loaded.texts);
    Q_EMIT reloaded();
}

void ReportFolder::reload(const Recipe<Diagnostics>& change)
{
    if (change) {
        m_jobs.run(m_changing, "Writing the report", change, [this](const Result<Diagnostics>& outcome) {
            m_lastChange = outcome ? *outcome : Diagnostics{outcome.error()};
            reload();
        });
        return;
    }
    const auto load = [path = m_loaded.path](const Progress&) { return loadReport(path); };
    m_jobs.run(m_loading, "Reading the report", load, [this](Result<LoadedReport> loaded) {
        if (!loaded) {
            const Diagnostic error = loaded.error();
            loaded = m_loaded;
            loaded->problems = {error};
        }
        adopt(std::move(*loaded));
    });
}

} // namespace assay::findings

#include "models/llk/run_document.h"

#include "analysis/core/confirmation.h"
#include "analysis/core/io/files.h"
#include "analysis/llk/open.h"
#include "analysis/llk/publish/report.h"
#include "analysis/llk/review/merge.h"
#include "analysis/llk/review/rules.h"
#include "models/qt_text.h"

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

constexpr int kSettleMs = 150;

/// Reads the audit again only when asked, as it can be large.
Result<Run> reread(Run run, bool rereadsAudit)
{
    if (rereadsAudit) {
        return openRun(run.files).and_then(withAudit);
    }
    run.source = run.source ? std::make_shared<const SourceTree>(run.source->root()) : nullptr;
    if (!isRegularFile(run.files.review)) {
        return run;
    }
    return readReview(run.files.review).map([&](Review review) {
        run.review = std::make_shared<const Review>(std::move(review));
        return run;
    });
}

} // namespace

Result<LoadedRun> loadRun(const fs::path& path, const Progress& progress)
{
    return openAny(path, {}, progress).map(withItsReview).and_then(withAudit).map([&](const Run& run) {
        LoadedRun loaded{std::make_shared<const RunState>(run), nullptr, problemsOf(run)};
        const AuditInputs& inputs = run.audit->inputs;
        if (!run.source && std::ranges::all_of(inputs.facts, isRegularFile)) {
            if (Result<FactBase> facts = loadFacts(inputs.facts, run.audit->arch, inputs.root, progress)) {
                loaded.facts = std::make_shared<const FactBase>(std::move(*facts));
            }
        }
        return loaded;
    });
}

RunDocument::RunDocument(JobRunner& jobs, fs::path path, LoadedRun loaded)
    : reviewer(userName())
    , m_jobs(jobs)
    , m_path(std::move(path))
    , m_loaded(std::move(loaded))
    , m_complete(run().review)
{
    m_settling.setSingleShot(true);
    m_settling.setInterval(kSettleMs);
    connect(&m_settling, &QTimer::timeout, this, &RunDocument::reload);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, [this](const QString& file) {
        m_changedPaths.insert(file);
        m_settling.start();
    });
    watchSources();
}

fs::path RunDocument::reviewFile() const
{
    return run().files.review.empty() ? freeReviewFile(m_path.parent_path(), state()->audit.arch) : run().files.review;
}

Result<> RunDocument::apply(const Edit& edit)
{
    if (!run().review) {
        return failure("M14", {}, "Go through the source preflight first.");
    }
    Run next = run();
    return commit(next, edit).map([&] { adopt(next); });
}

Result<> RunDocument::applyWith(const RunFiles& files, const Edit& edit)
{
    return moveRun(run(), files).and_then([&](Run next) { return commit(next, edit).map([&] { adopt(next); }); });
}

Result<> RunDocument::restoreLostRecords()
{
    const std::shared_ptr<const Review> complete = std::exchange(m_complete, nullptr);
    return apply(mergeIn(*complete)).or_else([&](const Diagnostic&) { m_complete = complete; });
}

void RunDocument::extendRegistry(const RegistryEdit& edit, const std::function<void(const Result<>&)>& done)
{
    const auto work = [current = run(), edit](const Progress& progress) {
        Run next = current;
        const fs::path file = next.registry->userFile.empty() ? usersRegistryFile() : next.registry->userFile;
        return llk::extendRegistry(file, edit).and_then([&] { return auditAgain(next, file, progress); }).map([&] {
            return next;
        });
    };
    m_jobs.run(m_auditing, "Running the checkers", work,
               [this, done](const Result<Run>& next) { done(next.map([this](const Run& made) { adopt(made); })); });
}

void RunDocument::watchSources()
{
    std::vector<fs::path> files = run().source ? run().source->filesRead() : std::vector<fs::path>();
    files.insert(files.end(), {run().files.review, run().files.audit});
    const QStringList watched = m_watcher.files();
    const QSet<QString> known(watched.begin(), watched.end());
    for (const fs::path& file : files) {
        if (!known.contains(fromPath(file)) && isRegularFile(file)) {
            m_watcher.addPath(fromPath(file));
        }
    }
}

void RunDocument::adopt(Run next)
{
    m_reading.abandon();
    const auto isLoss = [](const Diagnostic& violation) { return violation.rule == "M01" || violation.rule == "M02"; };
    const bool hasLost = m_complete && next.review && m_complete->run == next.review->run &&
                         std::ranges::any_of(checkRules(*next.review, next, m_complete.get()).violations, isLoss);
    next.previous = hasLost ? m_complete : nullptr;
    m_complete = hasLost ? m_complete : next.review;
    m_saved = readBytes(next.files.review).value_or("");
    m_loaded.problems = problemsOf(next);
    // Whoever made the edit may still hold parts of the old state.
    QTimer::singleShot(0, this,
                       [old = std::exchange(m_loaded.state, std::make_shared<const RunState>(std::move(next)))] {});
    Q_EMIT changed();
    watchSources();
}

void RunDocument::reload()
{
    watchSources(); // a file that was replaced has left the watch
    if (m_changedPaths == QSet{fromPath(run().files.review)} && readBytes(run().files.review).value_or("") == m_saved) {
        m_changedPaths.clear();
        return;
    }
    const bool rereadsAudit = m_changedPaths.contains(fromPath(run().files.audit));
    m_jobs.run(
        m_reading, "Reading the run",
        [current = run(), rereadsAudit](const Progress&) { return reread(current, rereadsAudit); },
        [this](Result<Run> next) {
            m_changedPaths.clear();
            if (next) {
                adopt(std::move(*next));
            } else {
                m_loaded.problems.push_back(next.error());
                Q_EMIT changed();
            }
        });
}

} // namespace assay::llk

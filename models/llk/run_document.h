// An open run. Every edit is saved at once, and changes to the review or to cited sources on disk are followed.
#pragma once

#include "analysis/llk/publish/worklist.h"
#include "models/job_runner.h"

#include <QFileSystemWatcher>
#include <QSet>

namespace assay::llk {

using StatePtr = std::shared_ptr<const RunState>;

/// What is read off the UI thread.
struct LoadedRun {
    StatePtr state;
    std::shared_ptr<const FactBase> facts; ///< only where they must stand in for the source
    std::vector<Diagnostic> problems;
};

/// For an audit, that is its review if it has one.
[[nodiscard]] Result<LoadedRun> loadRun(const std::filesystem::path& path, const Progress& progress);

class RunDocument : public QObject {
    Q_OBJECT

public:
    RunDocument(JobRunner& jobs, std::filesystem::path path, LoadedRun loaded);

    /// What was opened.
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    [[nodiscard]] const StatePtr& state() const { return m_loaded.state; }
    [[nodiscard]] const Run& run() const { return state()->run; }
    /// May be null.
    [[nodiscard]] const FactBase* facts() const { return m_loaded.facts.get(); }
    [[nodiscard]] const std::vector<Diagnostic>& problems() const { return m_loaded.problems; }
    /// Where the review is, or would be saved.
    [[nodiscard]] std::filesystem::path reviewFile() const;

    std::string reviewer;

    [[nodiscard]] Result<> apply(const Edit& edit);
    /// The same, with another source tree, prior run or place for the review.
    [[nodiscard]] Result<> applyWith(const RunFiles& files, const Edit& edit);
    /// Whether another program has removed or changed records that were there.
    [[nodiscard]] bool hasLostRecords() const { return run().previous != nullptr; }
    [[nodiscard]] Result<> restoreLostRecords();
    /// Adds to the user's registry, and runs the checkers again.
    void extendRegistry(const RegistryEdit& edit, const std::function<void(const Result<>&)>& done);
    /// So that a file that is on screen is followed too.
    void watchSources();

Q_SIGNALS:
    void changed();

private:
    void adopt(Run next);
    void reload();

    JobRunner& m_jobs;
    std::filesystem::path m_path;
    LoadedRun m_loaded;
    std::shared_ptr<const Review> m_complete; ///< the last state that had lost nothing
    std::string m_saved;
    QFileSystemWatcher m_watcher;
    QTimer m_settling;
    QSet<QString> m_changedPaths;
    JobSlot m_reading;
    JobSlot m_auditing;
};

} // namespace assay::llk

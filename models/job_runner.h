// Runs analyses off the UI thread and delivers their results on it.
//
// Whoever wants a result owns a JobSlot. Starting another job in the slot, or destroying it, cancels the earlier one
// and drops its result, so a stale answer never arrives and a callback never outlives its owner.
#pragma once

#include "analysis/core/progress.h"

#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>
#include <QTimer>

#include <mutex>

namespace assay {

class Job {
public:
    struct Status {
        QString stage;
        std::optional<double> fraction;
    };

    explicit Job(QString title);

    [[nodiscard]] const QString& title() const { return m_title; }
    [[nodiscard]] Status status() const;
    /// The owner is told, with the error `cancelled`.
    void cancel() { m_stop.request_stop(); }

private:
    friend class JobRunner;
    friend class JobSlot;

    QString m_title;
    QElapsedTimer m_age;
    std::stop_source m_stop;
    bool m_isWanted = true; ///< UI thread only
    mutable std::mutex m_mutex;
    Status m_status;
};

class JobSlot {
public:
    JobSlot() = default;
    JobSlot(const JobSlot&) = delete;
    JobSlot& operator=(const JobSlot&) = delete;
    ~JobSlot() { abandon(); }

    /// The job that is running in this slot, if any.
    [[nodiscard]] Job* job() const { return m_job && m_job->m_isWanted ? m_job.get() : nullptr; }
    void abandon();

private:
    friend class JobRunner;
    std::shared_ptr<Job> m_job;
};

class JobRunner : public QObject {
    Q_OBJECT

public:
    JobRunner();
    ~JobRunner() override;

    /// `work(progress)` runs on another thread and returns a Result, which `done` receives. `work` must own all that it
    /// reads.
    template <typename Work, typename Done>
    void run(JobSlot& slot, QString title, Work work, Done done)
    {
        using Outcome = std::invoke_result_t<Work, const Progress&>;
        const auto outcome = std::make_shared<Outcome>(outOfMemory({})); // stands if `work` throws std::bad_alloc
        start(
            slot, std::move(title),
            [outcome, work = std::move(work)](const Progress& progress) { *outcome = work(progress); },
            [outcome, done = std::move(done)] { done(std::move(*outcome)); });
    }

    [[nodiscard]] bool isIdle() const { return m_jobs.empty(); }
    /// Runs the event loop until no job is left and the last result is on screen. For screenshots and tests.
    void waitUntilIdle() const;
    /// Those that have run long enough for a person to wonder.
    [[nodiscard]] std::vector<std::shared_ptr<Job>> slowJobs() const;

Q_SIGNALS:
    /// Regularly while jobs run, and when one has ended.
    void progressed();

private:
    void start(JobSlot& slot, QString title, std::function<void(const Progress&)> work, std::function<void()> done);
    void finish(const std::shared_ptr<Job>& job, const std::function<void()>& done);

    QThreadPool m_pool;
    QTimer m_ticker;
    std::vector<std::shared_ptr<Job>> m_jobs;
};

} // namespace assay

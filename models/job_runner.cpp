#include "models/job_runner.h"

#include "models/qt_text.h"

#include <QCoreApplication>

namespace assay {

namespace {

constexpr int kSlowFromMs = 200;
constexpr int kTickMs = 100;
/// More than there are cores: a job that waits on a pipe must not hold up the others.
constexpr int kMostThreads = 16;

} // namespace

Job::Job(QString title)
    : m_title(std::move(title))
{
    m_age.start();
}

Job::Status Job::status() const
{
    const std::scoped_lock lock(m_mutex);
    return m_status;
}

void JobSlot::abandon()
{
    if (const std::shared_ptr<Job> job = std::exchange(m_job, {})) {
        job->m_isWanted = false;
        job->cancel();
    }
}

JobRunner::JobRunner()
{
    m_pool.setMaxThreadCount(kMostThreads);
    m_ticker.setInterval(kTickMs);
    connect(&m_ticker, &QTimer::timeout, this, &JobRunner::progressed);
}

JobRunner::~JobRunner()
{
    for (const std::shared_ptr<Job>& job : m_jobs) {
        job->cancel();
    }
    m_pool.waitForDone();
}

void JobRunner::waitUntilIdle() const
{
    // A result asks for a layout, which asks for a repaint, and either may start another job.
    constexpr int kQuietRounds = 3;
    for (int quiet = 0; quiet < kQuietRounds; quiet = isIdle() ? quiet + 1 : 0) {
        QCoreApplication::processEvents(isIdle() ? QEventLoop::AllEvents : QEventLoop::WaitForMoreEvents);
    }
}

std::vector<std::shared_ptr<Job>> JobRunner::slowJobs() const
{
    std::vector<std::shared_ptr<Job>> slow;
    std::ranges::copy_if(m_jobs, std::back_inserter(slow),
                         [](const auto& job) { return job->m_isWanted && job->m_age.hasExpired(kSlowFromMs); });
    return slow;
}

void JobRunner::start(JobSlot& slot, QString title, std::function<void(const Progress&)> work,
                      std::function<void()> done)
{
    slot.abandon();
    slot.m_job = m_jobs.emplace_back(std::make_shared<Job>(std::move(title)));
    if (!m_ticker.isActive()) {
        m_ticker.start();
    }
    m_pool.start([this, job = slot.m_job, work = std::move(work), done = std::move(done)] {
        const auto listener = [&job](std::string_view stage, std::optional<double> fraction) {
            const std::scoped_lock lock(job->m_mutex);
            job->m_status = {toQt(stage), fraction};
        };
        try {
            work(Progress(job->m_stop.get_token(), listener));
        } catch (const std::bad_alloc&) {
            listener("Out of memory", {});
        }
        QMetaObject::invokeMethod(this, [this, job, done] { finish(job, done); }, Qt::QueuedConnection);
    });
}

void JobRunner::finish(const std::shared_ptr<Job>& job, const std::function<void()>& done)
{
    std::erase(m_jobs, job);
    if (std::exchange(job->m_isWanted, false)) {
        done();
    }
    if (isIdle()) {
        m_ticker.stop();
    }
    Q_EMIT progressed();
}

} // namespace assay

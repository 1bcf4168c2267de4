#include "analysis/core/io/process.h"

#include "analysis/core/text.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QProcess>
#include <QStandardPaths>

#include <fmt/format.h>

#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

namespace assay {

namespace {

constexpr int kPollMs = 20;

void start(QProcess& process, const ProcessRequest& request)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& [name, value] : request.environment) {
        const QString key = QString::fromStdString(name);
        value.empty() ? environment.remove(key) : environment.insert(key, QString::fromStdString(value));
    }
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(QFile::decodeName(request.folder.c_str()));
    // In a group of its own it misses the terminal's Ctrl+C, so it is tied to our life instead.
    process.setChildProcessModifier([] {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    });
    QStringList arguments;
    std::ranges::transform(request.argv, std::back_inserter(arguments), QString::fromStdString);
    process.start(arguments.value(0), arguments.mid(1));
}

} // namespace

std::string ProcessOutcome::ending() const
{
    if (end == End::Exited) {
        return fmt::format("exited with status {}", status);
    }
    return end == End::Crashed ? "crashed" : "timed out";
}

Result<ProcessOutcome> runProcess(const ProcessRequest& request, const Progress& progress)
{
    const std::string program = request.argv.empty() ? "" : request.argv.front();
    QProcess process;
    start(process, request);
    if (!process.waitForStarted(-1)) {
        return failure("cannot_start", program,
                       fmt::format("Cannot start the program: {}.", process.errorString().toStdString()));
    }
    process.write(request.input.data(), std::ssize(request.input));
    process.closeWriteChannel();

    ProcessOutcome outcome;
    const auto collect = [&](std::string& into, const QByteArray& bytes) {
        into.append(bytes.constData(), static_cast<std::size_t>(bytes.size()));
        if (request.onOutput && !bytes.isEmpty()) {
            request.onOutput({bytes.begin(), bytes.end()});
        }
    };
    const auto printsTooMuch = [&] { return outcome.out.size() + outcome.err.size() > request.outputLimitBytes; };
    const QDeadlineTimer deadline =
        request.timeout ? QDeadlineTimer(*request.timeout) : QDeadlineTimer(QDeadlineTimer::Forever);
    const auto group = static_cast<pid_t>(process.processId());
    while (process.state() != QProcess::NotRunning) {
        if (progress.isCancelled() || printsTooMuch() || deadline.hasExpired()) {
            outcome.end = ProcessOutcome::End::TimedOut;
            killpg(group, SIGKILL);
            process.kill();
        }
        process.waitForFinished(kPollMs);
        collect(outcome.out, process.readAllStandardOutput());
        collect(outcome.err, process.readAllStandardError());
    }
    if (progress.isCancelled()) {
        return cancelled();
    }
    if (printsTooMuch()) {
        return failure(
            "too_large", program,
            fmt::format("The program printed over {}.", formatBytes(static_cast<double>(request.outputLimitBytes))));
    }
    if (outcome.end == ProcessOutcome::End::Exited && process.exitStatus() == QProcess::CrashExit) {
        outcome.end = ProcessOutcome::End::Crashed;
    }
    outcome.status = process.exitCode();
    return outcome;
}

std::optional<std::filesystem::path> findProgram(std::string_view name)
{
    const QString found = QStandardPaths::findExecutable(QString::fromUtf8(name.data(), std::ssize(name)));
    return found.isEmpty() ? std::nullopt : std::optional<std::filesystem::path>(found.toStdString());
}

std::filesystem::path programFolder()
{
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
}

} // namespace assay

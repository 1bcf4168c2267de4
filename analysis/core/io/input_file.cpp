#include "analysis/core/io/input_file.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace assay {

namespace {

constexpr int kPipeWaitMs = 50;
constexpr int kPipeBytes = 1 << 20;

std::optional<struct stat> regularFileStatus(int descriptor)
{
    struct stat status{};
    return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? std::optional(status) : std::nullopt;
}

} // namespace

Result<std::unique_ptr<InputFile>> InputFile::open(const std::filesystem::path& path, Progress progress)
{
    const bool isStandardInput = path == "-";
    // Without O_NONBLOCK, opening a named pipe would wait for its writer and could not be cancelled.
    const int descriptor = isStandardInput ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                           : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return systemFailure(path, "open the file", errno);
    }
    return std::make_unique<InputFile>(descriptor, isStandardInput ? "<stdin>" : path, std::move(progress));
}

InputFile::InputFile(int descriptor, std::filesystem::path name, Progress progress)
    : m_descriptor(descriptor)
    , m_name(std::move(name))
    , m_progress(std::move(progress))
{
    if (const auto status = regularFileStatus(m_descriptor)) {
        m_size = status->st_size;
    } else {
        fcntl(m_descriptor, F_SETPIPE_SZ, kPipeBytes); // fewer wake-ups; harmless where it fails
    }
}

InputFile::~InputFile()
{
    close(m_descriptor);
}

Result<std::size_t> InputFile::read(std::span<char> out)
{
    std::size_t filled = m_peeked.copy(out.data(), out.size());
    m_peeked.erase(0, filled);
    while (filled < out.size()) {
        if (m_progress.isCancelled()) {
            return cancelled();
        }
        if (pollfd request{m_descriptor, POLLIN, 0}; !m_size && poll(&request, 1, kPipeWaitMs) <= 0) {
            continue;
        }
        const ssize_t count = ::read(m_descriptor, out.data() + filled, out.size() - filled);
        if (count == 0) {
            break;
        }
        if (count > 0) {
            filled += static_cast<std::size_t>(count);
            m_bytesRead += static_cast<std::uint64_t>(count);
        } else if (errno != EINTR && errno != EAGAIN) {
            return systemFailure(m_name, "read the file", errno);
        }
    }
    return filled;
}

Result<std::string_view> InputFile::peek(std::size_t count)
{
    std::string head(count, '\0');
    return read(head).map([&](std::size_t filled) {
        m_peeked.insert(0, head, 0, filled);
        return std::string_view(m_peeked).substr(0, filled);
    });
}

std::optional<double> InputFile::fractionRead() const
{
    if (!m_size || *m_size == 0) {
        return std::nullopt;
    }
    return std::min(1.0, static_cast<double>(m_bytesRead) / static_cast<double>(*m_size));
}

std::optional<std::string> InputFile::identity() const
{
    std::error_code error;
    const std::filesystem::path path = std::filesystem::canonical(m_name, error);
    const auto status = regularFileStatus(m_descriptor);
    if (error || !status) {
        return std::nullopt;
    }
    return fmt::format("{}\n{} {} {}.{} {}.{}", path.string(), status->st_size, status->st_ino, status->st_mtim.tv_sec,
                       status->st_mtim.tv_nsec, status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

} // namespace assay

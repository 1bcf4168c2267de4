#include "analysis/core/io/file_saver.h"

#include <QFile>
#include <QSaveFile>

#include <fmt/format.h>

namespace assay {

struct FileSaver::State {
    QSaveFile file;
    bool isSound = false;
};

Result<> mayReplace(const std::filesystem::path& path, std::span<const std::filesystem::path> captures)
{
    for (const std::filesystem::path& capture : captures) {
        if (std::error_code missing;
            std::filesystem::equivalent(path, capture == "-" ? "/dev/stdin" : capture, missing)) {
            return failure("read_only", path,
                           "This file is one of the inputs, which an export never replaces. Choose another name.");
        }
    }
    return {};
}

FileSaver::FileSaver(std::filesystem::path path)
    : m_path(std::move(path))
    , m_state(std::make_unique<State>())
{
    m_state->file.setFileName(QFile::decodeName(m_path.c_str()));
    m_state->isSound = m_state->file.open(QIODevice::WriteOnly);
}

FileSaver::~FileSaver() = default;

void FileSaver::write(std::string_view bytes)
{
    m_state->isSound = m_state->isSound && m_state->file.write(bytes.data(), std::ssize(bytes)) == std::ssize(bytes);
}

Result<> FileSaver::flush()
{
    m_state->isSound = m_state->isSound && m_state->file.flush();
    return outcome();
}

Result<> FileSaver::commit()
{
    // QSaveFile::commit does not notice if its own flush fails, and would put a cut file in place on a full disk.
    m_state->isSound = flush() && m_state->file.commit();
    return outcome();
}

Result<> FileSaver::outcome() const
{
    if (m_state->isSound) {
        return {};
    }
    return failure("io", m_path, fmt::format("Cannot save the file: {}.", m_state->file.errorString().toStdString()));
}

} // namespace assay

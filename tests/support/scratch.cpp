#include "tests/support/scratch.h"

#include <fstream>

namespace assay::test {

const char* const kCli = ASSAY_BIN_DIR "/assay-cli";
const char* const kWindow = ASSAY_BIN_DIR "/assay";

Scratch::Scratch()
{
    qputenv("XDG_CACHE_HOME", m_folder.filePath("cache").toLocal8Bit());
    qputenv("XDG_DATA_HOME", m_folder.filePath("data").toLocal8Bit());
    qputenv("XDG_CONFIG_HOME", m_folder.filePath("config").toLocal8Bit());
    qputenv("XDG_RUNTIME_DIR", m_folder.path().toLocal8Bit());
}

std::filesystem::path Scratch::operator/(std::string_view name) const
{
    return std::filesystem::path(m_folder.path().toStdString()) / name;
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view content)
{
    std::filesystem::path path = *this / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << content;
    return path;
}

std::string contentOf(const std::filesystem::path& path)
{
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

std::filesystem::path sourceFile(std::string_view relative)
{
    return std::filesystem::path(ASSAY_SOURCE_DIR) / relative;
}

} // namespace assay::test

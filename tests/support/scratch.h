// A temporary folder that also stands in for the user's cache, data and settings folders.
#pragma once

#include <QTemporaryDir>

#include <filesystem>

namespace assay::test {

class Scratch {
public:
    Scratch();

    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const;
    /// Returns the file's path.
    std::filesystem::path write(std::string_view name, std::string_view content);

private:
    QTemporaryDir m_folder;
};

[[nodiscard]] std::string contentOf(const std::filesystem::path& path);

/// A file of the source tree.
[[nodiscard]] std::filesystem::path sourceFile(std::string_view relative);

/// The two programs.
extern const char* const kCli;
extern const char* const kWindow;

} // namespace assay::test

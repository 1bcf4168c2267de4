// An atomic save of content that comes in pieces. Until `commit`, the file stays as it was.
#pragma once

#include "analysis/core/diagnostic.h"

#include <memory>

namespace assay {

/// Fails if `path` is one of `captures`, by any of its names.
[[nodiscard]] Result<> mayReplace(const std::filesystem::path& path, std::span<const std::filesystem::path> captures);

class FileSaver {
public:
    explicit FileSaver(std::filesystem::path path);
    FileSaver(const FileSaver&) = delete;
    FileSaver& operator=(const FileSaver&) = delete;
    ~FileSaver();

    void write(std::string_view bytes);
    /// Whether all that was written has reached the system. Ask each of several files before committing any.
    [[nodiscard]] Result<> flush();
    [[nodiscard]] Result<> commit();

private:
    struct State;

    [[nodiscard]] Result<> outcome() const;

    std::filesystem::path m_path;
    std::unique_ptr<State> m_state;
};

} // namespace assay

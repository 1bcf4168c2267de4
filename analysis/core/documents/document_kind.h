// How an area tells `check` and `export` about its files and folders.
#pragma once

#include "analysis/core/report/report.h"

#include <map>

namespace assay {

/// An option of `check` and `export` that only some kinds take. Kinds may share one by name.
struct KindOption {
    std::string name; ///< "--source"
    std::string help;
    std::string valueName;
    std::vector<std::string> choices;
};

struct DocumentRequest {
    std::filesystem::path path;
    std::map<std::string, std::string, std::less<>> options; ///< those that were given, by name
    Progress progress;

    [[nodiscard]] std::optional<std::string> option(std::string_view name) const
    {
        const auto found = options.find(name);
        return found != options.end() ? std::optional(found->second) : std::nullopt;
    }
};

struct DocumentKind {
    std::string name; ///< for messages: "a findings file"
    /// Quick, and by content: see `headOf`. It must say yes to a faulty document, so that `check` can name the fault.
    std::function<bool(const std::filesystem::path&)> recognises;
    std::function<std::vector<Diagnostic>(const DocumentRequest&)> check;
    std::function<Result<Report>(const DocumentRequest&)> report; ///< absent if it has none
    std::vector<KindOption> options;
};

/// The start of a file as UTF-8 text, for recognising it. Empty unless it is a regular file, so a pipe loses nothing.
[[nodiscard]] std::string headOf(const std::filesystem::path& file, std::size_t bytes = 16384);

} // namespace assay

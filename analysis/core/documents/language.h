// What an area knows about one of its documents, for the editor. Each function owns its data and runs on any thread.
#pragma once

#include "analysis/core/diagnostic.h"

#include <functional>

namespace assay {

/// Ends a line whose numbers have a source other than the document's own evidence.
inline constexpr std::string_view kUnchecked = "<!-- unchecked -->";

struct Completion {
    std::string label; ///< "time of aten::mm"
    std::string text;  ///< "40 ms"
};

/// Two texts that grew from the same one.
struct Versions {
    std::string_view base;
    std::string_view mine;
    std::string_view theirs;
};

/// Only `check` is needed. The file's extension chooses the colouring.
struct Language {
    std::function<std::vector<Diagnostic>(std::string_view text)> check;
    std::function<std::vector<Completion>(std::string_view text, std::size_t offset)> complete;
    std::function<std::string(const Versions&)> merge;
    /// The Markdown to preview, for a document that is not Markdown itself.
    std::function<std::string(std::string_view text)> render;
};

} // namespace assay

// The commands that take a document, a report or a workspace of any area.
#pragma once

#include "analysis/core/documents/document_kind.h"
#include "app/cli/command.h"

namespace assay::cli {

[[nodiscard]] Command checkCommand();
[[nodiscard]] Command exportCommand();
[[nodiscard]] Command relinkCommand();
[[nodiscard]] Command explainCommand();

/// The path that `check` or `export` was given, and the options of all kinds of document.
struct DocumentArguments {
    std::string path;
    std::map<std::string, std::string> values; ///< by option

    /// After `options`. They point into this object.
    [[nodiscard]] std::vector<Option> addTo(std::vector<Option> options);
    /// Why the options do not suit the kind, which may be null; empty if they do.
    [[nodiscard]] std::string misfit(const DocumentKind* kind, std::string_view except = {}) const;
    [[nodiscard]] DocumentRequest request(Output& output) const;
};

/// "no errors, 2 warnings".
[[nodiscard]] std::string tallyOf(std::span<const Diagnostic> problems);

} // namespace assay::cli

// Queries to start from: some examples, and those that the user has run, which are kept for all traces together.
#pragma once

#include "analysis/core/diagnostic.h"

namespace assay::trace::sql {

struct ExampleQuery {
    std::string_view title;
    std::string_view statement;
};

[[nodiscard]] std::vector<ExampleQuery> exampleQueries();

[[nodiscard]] std::filesystem::path queryHistoryFile();
/// The latest first; empty if there is no such file.
[[nodiscard]] Result<std::vector<std::string>> readQueryHistory(const std::filesystem::path& file);
/// Puts the query first, and keeps the latest hundred. A file that cannot be read is left alone.
[[nodiscard]] Result<> rememberQuery(const std::filesystem::path& file, const std::string& statement);

} // namespace assay::trace::sql

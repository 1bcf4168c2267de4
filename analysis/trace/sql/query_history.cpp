#include "analysis/trace/sql/query_history.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/trace/resources.h"

#include <nlohmann/json.hpp>

namespace assay::trace::sql {

namespace {

constexpr int kFormat = 1;
constexpr std::size_t kMostQueries = 100;

} // namespace

/// Each starts with its title, as a comment, and ends at an empty line.
std::vector<ExampleQuery> exampleQueries()
{
    std::vector<ExampleQuery> examples;
    for (std::string_view rest = resourcesAt("examples.sql").at(0).text; removePrefix(rest, "-- ");
         rest = trimmed(rest)) {
        const std::string_view example = rest.substr(0, rest.find("\n\n"));
        const std::size_t titleEnd = example.find('\n');
        examples.push_back({example.substr(0, titleEnd), trimmed(example.substr(titleEnd))});
        rest.remove_prefix(example.size());
    }
    return examples;
}

std::filesystem::path queryHistoryFile()
{
    return dataFolder() / "queries.json";
}

Result<std::vector<std::string>> readQueryHistory(const std::filesystem::path& file)
{
    const auto read = [](const Field& root) { return stringsIfAny(root["queries"]); };
    return isRegularFile(file) ? readStoredFile(file, kFormat, read) : std::vector<std::string>();
}

Result<> rememberQuery(const std::filesystem::path& file, const std::string& statement)
{
    return makeFolder(file.parent_path()).and_then([&] {
        const FolderLock lock(file.parent_path());
        return readQueryHistory(file).and_then([&](std::vector<std::string> queries) {
            std::erase(queries, statement);
            queries.insert(queries.begin(), statement);
            queries.resize(std::min(queries.size(), kMostQueries));
            const nlohmann::json stored{{"format", kFormat}, {"queries", queries}};
            return saveFile(file, stored.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
        });
    });
}

} // namespace assay::trace::sql

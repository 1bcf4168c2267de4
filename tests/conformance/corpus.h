// The corpus of cases, read in place from $ASSAY_CORPUS or else ../shared/corpus. Its tables drive the tests, which
// name no case.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

namespace assay::test {

using Record = std::map<std::string, std::string>;

struct Sheet {
    std::vector<std::string> header;
    std::vector<Record> rows;
};

/// The file or folder in the corpus; if it is absent, says that the test is skipped.
[[nodiscard]] std::optional<std::filesystem::path> findInCorpus(const std::filesystem::path& relative);

[[nodiscard]] Sheet parseSheet(std::string_view text, char separator);
/// A .tsv, or a .csv that may be compressed.
[[nodiscard]] Sheet readSheet(const std::filesystem::path& path);

/// Rows are matched by `keys` and columns by name. Text is exact, and numbers agree to one part in a million.
void checkSheet(const Sheet& found, const Sheet& expected, const std::vector<std::string>& keys);

} // namespace assay::test

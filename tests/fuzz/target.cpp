#include "tests/fuzz/target.h"

#include "analysis/core/io/files.h"
#include "analysis/core/report/safe_markdown.h"
#include "analysis/kinds.h"
#include "analysis/trace/excerpt.h"
#include "analysis/trace/open_trace.h"

#include <re2/re2.h>

namespace assay::fuzz {

namespace {

constexpr std::uintmax_t kMostSeedBytes = 48 << 10;
constexpr std::size_t kMostRows = 8;

std::vector<fs::path> smallFilesBelow(const fs::path& folder, const char* pattern)
{
    const RE2 wanted(pattern);
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && entry.file_size() <= kMostSeedBytes &&
            RE2::PartialMatch(entry.path().lexically_relative(folder).string(), wanted)) {
            files.push_back(entry.path());
        }
    }
    std::ranges::sort(files);
    return files;
}

} // namespace

fs::path Folder::copy(std::string_view source, std::string_view name)
{
    fs::path path = *this / name;
    fs::create_directories(path.parent_path());
    fs::copy(test::sourceFile(source), path, fs::copy_options::recursive);
    return path;
}

void Folder::seedAll(const fs::path& folder, const char* pattern)
{
    for (const fs::path& file : smallFilesBelow(folder, pattern)) {
        seed(file, test::contentOf(file));
    }
}

void Folder::seedFromCorpus(const fs::path& file, std::string_view folder, const char* pattern)
{
    const fs::path root =
        qEnvironmentVariable("ASSAY_CORPUS", test::sourceFile("../shared/corpus").c_str()).toStdString();
    if (isFolder(root / folder)) {
        for (const fs::path& sample : smallFilesBelow(root / folder, pattern)) {
            seed(file, test::contentOf(sample));
        }
    }
}

void readCells(const Table& table)
{
    for (const TableColumn& column : table.columns) {
        for (std::size_t row = 0; row < std::min(table.rowCount, kMostRows); ++row) {
            const Cell cell = column.cell(row);
            std::ignore = displayText(cell, column.heading) + exactText(cell, column.heading.unit);
        }
    }
}

void checkAndReport(const fs::path& path)
{
    const DocumentKind* kind = kindOf(path);
    if (kind == nullptr) {
        return;
    }
    if (!kind->report) {
        kind->check({path});
    } else if (const Result<Report> report = kind->report({path})) {
        std::ignore = SafeMarkdown(report->summary + report->details).toHtml();
        for (const Sheet& sheet : report->sheets) {
            readCells(sheet.table);
        }
    }
}

std::string shortTrace()
{
    const trace::AnalysisPtr example =
        trace::openTrace(test::sourceFile("resources/example/slow_loader.json.gz"), {}).value().analysis;
    const Nanoseconds backwardNs = example->trace->extent.startNs + (42 * kMillisecond);
    return trace::excerptOf(*example, {backwardNs, backwardNs + (5 * kMillisecond)});
}

} // namespace assay::fuzz

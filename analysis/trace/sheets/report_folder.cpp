#include "analysis/trace/sheets/report_folder.h"

#include "analysis/core/io/file_saver.h"
#include "analysis/core/io/files.h"
#include "analysis/core/table_writer.h"
#include "analysis/core/workbook.h"

#include <tbb/parallel_for.h>

namespace assay::trace {

namespace fs = std::filesystem;

Result<std::vector<fs::path>> writeSheets(const SheetSource& source, const fs::path& folder, const Progress& progress)
{
    const fs::path csvFolder = folder / "perf_report_csvs";
    const Result<std::vector<Sheet>> made =
        makeFolder(csvFolder).and_then([&] { return reportSheets(source, progress); });
    if (!made) {
        return Failure(made.error());
    }
    progress.report("Writing sheets");
    const std::vector<Sheet>& sheets = *made;
    const std::vector<fs::path> captures{source.paths()[0], source.paths()[1]};
    std::vector<fs::path> files{folder / "perf_report.xlsx"};
    for (const Sheet& sheet : sheets) {
        files.push_back(csvFolder / (sheet.name + ".csv"));
    }
    std::vector<Result<>> outcomes(files.size());
    tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t at) {
        outcomes[at] = mayReplace(files[at], captures).and_then([&] {
            return at > 0 ? saveCsv(sheets[at - 1].table, files[at])
                          : toWorkbook(sheets, progress).and_then([&](std::string_view bytes) {
                                return saveFile(files[at], bytes);
                            });
        });
    });
    if (const auto failed = std::ranges::find(outcomes, false, &Result<>::has_value); failed != outcomes.end()) {
        return Failure(failed->error());
    }
    std::error_code error;
    for (const SheetKind& kind : sheetKinds(*source.catalog)) {
        if (const fs::path stale = csvFolder / (kind.name + ".csv");
            std::ranges::count(files, stale) == 0 && (fs::remove(stale, error), error)) {
            return systemFailure(stale, "remove this sheet of an earlier report", error.value());
        }
    }
    return files;
}

} // namespace assay::trace

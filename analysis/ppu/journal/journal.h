// A journal holds the rows of one episode. A memory file, memory/vN.json, holds those that a version has kept.
#pragma once

#include "analysis/ppu/evidence/examiner.h"
#include "analysis/ppu/journal/row.h"

namespace assay::ppu {

struct JudgedRow {
    std::optional<JournalRow> row; ///< absent if it breaks JR-ROW
    std::uint64_t line = 1;
    std::vector<Diagnostic> problems;
};

struct Journal {
    Document document;
    std::filesystem::path workspace;
    bool isMemory = false;
    std::vector<JudgedRow> rows; ///< each is judged alone

    [[nodiscard]] std::vector<Diagnostic> problems() const;
};

/// The folder of a journal, or the one above `memory`.
[[nodiscard]] std::filesystem::path workspaceOf(const std::filesystem::path& journal);

[[nodiscard]] Journal judgeJournal(Examiner& examiner, const std::filesystem::path& file,
                                   const std::filesystem::path& workspace);

/// Adds the row, if it is accepted. The journal need not exist.
void addRow(Examiner& examiner, const std::filesystem::path& file, const std::filesystem::path& workspace,
            const JournalRow& row);

/// Adds the rows of an accepted journal to memory/vN.json, and returns that. What the file holds already stays.
std::filesystem::path storeInMemory(Examiner& examiner, const Journal& journal, std::int64_t version);

} // namespace assay::ppu

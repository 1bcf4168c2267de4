// Rows of journals and of memory, with their standing.
#pragma once

#include "analysis/core/details.h"
#include "analysis/core/table.h"
#include "analysis/ppu/journal/journal.h"

namespace assay::ppu {

struct ReuseRow {
    JournalRow row;
    ReuseCheck check;
};

/// Of the rows that are well formed.
[[nodiscard]] std::vector<ReuseRow> reuseOf(const Journal& journal, const Present& present);
[[nodiscard]] Table reuseTable(std::vector<ReuseRow> rows);

} // namespace assay::ppu

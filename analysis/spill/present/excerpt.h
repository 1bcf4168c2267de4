// The text behind a kernel's figures: its record in a tool's output, or the source lines that use local memory.
#pragma once

#include "analysis/spill/kernels/evidence.h"

namespace assay::spill {

struct MarkedLine {
    std::uint64_t line = 1;
    std::string note;
    bool isLocalAccess = false;
};

struct EvidenceText {
    std::string text;
    std::string caption; ///< the file and the line
    bool isSource = false;
    std::vector<MarkedLine> marks; ///< the first is the place to show
};

struct ExcerptChoice {
    std::string title;
    /// It owns what it reads, and may run a tool again.
    std::function<Result<EvidenceText>(const Progress&)> read;
};

/// Source files first, and then each tool's.
[[nodiscard]] std::vector<ExcerptChoice> excerptsOf(const Evidence& evidence);

} // namespace assay::spill

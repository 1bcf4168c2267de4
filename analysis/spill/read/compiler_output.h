// What the compiler's tools say of each function: the log of `ptxas -v`, anywhere in a build log; the output of
// `cuobjdump --dump-resource-usage`; and SASS from cuobjdump or nvdisasm. Sizes are bytes, and those of local memory
// are for one thread.
#pragma once

#include "analysis/spill/value.h"

#include <map>

namespace assay::spill {

/// One occurrence of a function in a file.
struct FunctionRecord {
    std::string name; ///< as the file has it, so usually mangled
    std::string arch; ///< empty if the file does not say
    std::uint64_t line = 0;
};

struct LoggedFunction : FunctionRecord {
    Value regs;
    Value barriers;
    Value smem;
    Value frame;
    Value stack; ///< with that of its callees
    Value spillStores;
    Value spillLoads;

    [[nodiscard]] Value spillBytes() const { return plus(spillStores, spillLoads); }
};

struct PtxasLog {
    std::vector<LoggedFunction> entries;
    std::vector<LoggedFunction> deviceFunctions;
    std::vector<Diagnostic> remarks;
    bool hasFailed = false;
    bool isLinkedLater = false;
    bool hasSpills = false; ///< in any function
};

struct DumpedFunction : FunctionRecord {
    Value regs;
    Value stack;
    Value shared; ///< as printed

    /// Without what the system reserves. `fallbackArch` serves a bare cubin, whose dump names none.
    [[nodiscard]] Value smem(std::string_view fallbackArch = {}) const;
};

struct LocalAccesses {
    std::int64_t loads = 0;
    std::int64_t stores = 0;
    std::int64_t loadBytes = 0;
    std::int64_t storeBytes = 0;
};

struct SourceLine {
    std::string file;
    std::uint64_t line = 0;

    friend auto operator<=>(const SourceLine&, const SourceLine&) = default;
};

struct SassFunction : FunctionRecord {
    LocalAccesses local;                          ///< each instruction counts once, however often it runs
    std::map<SourceLine, LocalAccesses> bySource; ///< empty without line information
    std::vector<std::uint64_t> accessLines;       ///< of the listing
};

[[nodiscard]] bool looksLikePtxasLog(std::string_view text);
[[nodiscard]] bool looksLikeResourceDump(std::string_view text);
[[nodiscard]] bool looksLikeSass(std::string_view text);

[[nodiscard]] Result<PtxasLog> readPtxasLog(std::string_view text, const std::filesystem::path& file);
[[nodiscard]] std::vector<DumpedFunction> readResourceDump(std::string_view text);
[[nodiscard]] std::vector<SassFunction> readSass(std::string_view text);

} // namespace assay::spill

// The facts that an extractor found in the sources of one architecture, by file and function.
#pragma once

#include "analysis/core/progress.h"
#include "analysis/llk/words.h"

#include <memory>
#include <memory_resource>

namespace assay::llk {

enum class Family : std::uint8_t { Function, Call, Macro, PointerWrite, PointerRead, Other };
constexpr auto wordsOf(Family /*tag*/)
{
    return wordList("function", "call", "macro", "pointer_write", "pointer_read");
}

enum class Provenance : std::uint8_t { Call, Cast, Variable, Unresolved };
constexpr auto wordsOf(Provenance /*tag*/)
{
    return wordList("call", "cast", "var", "unresolved");
}

inline constexpr std::uint32_t kEndOfFile = kNoRow;

/// Its texts belong to the FactBase.
struct Fact {
    std::string_view name;     ///< for an access through a pointer, the pointer's producer
    std::string_view text;     ///< for a store, its operator
    std::string_view argument; ///< a call's first, or the subscript
    std::string_view receiver;
    std::string_view receiverType;
    std::string_view function;
    std::uint32_t offset = 0;
    std::uint32_t line = 0;
    std::uint32_t loopOffset = 0;
    std::uint32_t endOffset = 0; ///< inclusive: of a function, or of a read's loop. 0 if unknown.
    std::uint32_t scope = 0;     ///< index in its file's scopes
    std::uint16_t argumentCount = 0;
    Family family = Family::Other;
    Provenance provenance = Provenance::Unresolved;
};

/// A function, or the facts outside any that give the same function name.
struct Scope {
    std::string_view name;
    bool isDefinition = false;
    std::uint32_t offset = 0;
    std::uint32_t endOffset = 0;
};

struct FileFacts {
    std::string path;
    std::vector<Fact> facts; ///< distinct, by offset
    std::vector<Scope> scopes;
    std::uint64_t parseErrors = 0; ///< of the units that parsed this file
    std::uint64_t faultyUnits = 0;
    bool wasRepaired = false;
};

struct FactBase {
    Arch arch = Arch::Wormhole;
    std::vector<FileFacts> files; ///< by path: each unit, and each file with a fact
    std::uint64_t badRecords = 0;
    std::uint64_t unplacedErrors = 0; ///< of lines that name no unit
    std::optional<Diagnostic> firstBadRecord;
    std::vector<std::unique_ptr<std::pmr::monotonic_buffer_resource>> texts;

    [[nodiscard]] std::uint64_t factCount() const;
    /// Null if there is none.
    [[nodiscard]] const FileFacts* find(std::string_view path) const;
};

/// The files may be gzip or zstd. Lines are parsed on all cores.
[[nodiscard]] Result<FactBase> loadFacts(std::span<const std::filesystem::path> files, Arch arch,
                                         std::string_view root = {}, const Progress& progress = {});

/// That of the first line, or else of the usual name. Nothing unless it is a fact base.
[[nodiscard]] std::optional<Arch> archOfFacts(const std::filesystem::path& file);

/// From the first component that starts with tt_llk_, or else without `root`.
[[nodiscard]] std::string normalisedPath(std::string_view path, std::string_view root = {});
[[nodiscard]] bool isKernelPath(std::string_view path);

/// Sorts the facts, drops repeats, repairs functions and gives each fact its scope.
void arrangeFacts(FileFacts& file);

/// As it might stand in the source.
[[nodiscard]] std::string describe(const Fact& fact);

} // namespace assay::llk

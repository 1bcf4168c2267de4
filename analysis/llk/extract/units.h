// Parses units in child processes, on all cores, and keeps their results for as long as what they include is the same.
#pragma once

#include "analysis/core/progress.h"
#include "analysis/llk/words.h"

#include <map>

namespace assay::llk {

enum class ParseMode : std::uint8_t {
    Plain,   ///< the facts of the file itself
    Header,  ///< the same, skipping the bodies of included functions where it can
    Kernel,  ///< those of every file but the system's
    Prelude, ///< none: the file is precompiled into FILE.pch
};
constexpr auto wordsOf(ParseMode /*tag*/)
{
    return wordList("plain", "header", "kernel", "prelude");
}

struct SourceUnit {
    std::filesystem::path folder; ///< which the file and the arguments are relative to
    std::string file;
    Texts arguments;
    ParseMode mode = ParseMode::Plain;
};

struct ParsedUnit {
    enum class End : std::uint8_t { Parsed, Died, Silent, Unreadable };

    End end = End::Died;
    std::uint64_t errors = 0;
    std::string firstError;
    bool lacksFile = false;
    Texts includes;
    std::string facts = "[]"; ///< as JSON
};

class Extractor {
public:
    /// `program` is assay-llk-clang, which by default lies beside this program. Fails if it is absent or cannot run.
    [[nodiscard]] static Result<Extractor> find(const std::filesystem::path& program = {});

    /// With at most `processes` at once; 0 is one for each core.
    [[nodiscard]] Result<std::vector<ParsedUnit>> parse(std::span<const SourceUnit> units, std::size_t processes,
                                                        const Progress& progress) const;
    /// Changes with the program and with libclang.
    [[nodiscard]] const std::string& identity() const { return m_identity; }

private:
    std::filesystem::path m_program;
    std::string m_identity;
};

/// One entry of the user's cache, with the units of a tree or a log.
class UnitCache {
public:
    UnitCache(std::string name, std::string key);

    /// Nothing unless the unit's arguments and every file that it included are as they were.
    [[nodiscard]] std::optional<ParsedUnit> find(const SourceUnit& unit);
    void keep(const SourceUnit& unit, const ParsedUnit& parsed);
    /// What was found or kept.
    void save(const Progress& progress) const;

private:
    [[nodiscard]] std::string fingerprint(const SourceUnit& unit, const Texts& includes);

    std::string m_name;
    std::string m_key;
    std::map<std::string, std::string> m_stored; ///< by unit: its fingerprint, then its result
    std::string m_kept;
    std::map<std::string, std::string> m_hashes;
};

} // namespace assay::llk

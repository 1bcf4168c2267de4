// A registry that lags behind the code looks clean. These are the signs that it does.
#pragma once

#include "analysis/llk/review/run.h"

namespace assay::llk {

/// A known shortcoming whose repair has been put off.
struct Gap {
    std::string id;
    std::string risk; ///< CAP-REDUCTION if it misses sites, FALSE-FLAG if it reports too many
    std::string checker;
    std::string match; ///< tokens, between spaces
    std::string live;
    std::string whyDeferred;
};

enum class DriftRule : std::uint8_t { D1, D2, D3, D4, D5 };
constexpr auto wordsOf(DriftRule /*tag*/)
{
    return wordList("D1", "D2", "D3", "D4", "D5");
}

struct Drift {
    DriftRule rule = DriftRule::D1;
    Checker checker = Checker::Mmio;
    std::string table; ///< of the registry
    std::string name;
    std::string text;
    std::optional<Site> site;
    std::string gap; ///< the id of the known gap that it falls under; empty if it is new
};

[[nodiscard]] std::filesystem::path usersGapsFile();
/// The built-in ones, then those of the file if it exists.
[[nodiscard]] Result<std::vector<Gap>> loadGaps(const std::filesystem::path& file);
/// Appends a gap that matches the drift's name.
[[nodiscard]] Result<> deferDrift(const std::filesystem::path& file, const Drift& drift, std::string_view why);

/// D1 needs a baseline, and D3 and D5 the review. Those that are new come first.
[[nodiscard]] std::vector<Drift> findDrift(const Run& run, const Audit* baseline, std::span<const Gap> gaps);

} // namespace assay::llk

// A result in words, tables and charts. The window, the CLI and the report all show this, so they cannot disagree.
#pragma once

#include "analysis/core/figure.h"
#include "analysis/core/verdict.h"
#include "analysis/ppu/study/study.h"

namespace assay::ppu {

/// What a statement is about. No statement goes without one.
enum class Reach : std::uint8_t { DeviceGlobal, OwnerLocal, Between };
inline constexpr auto kReachWords =
    std::to_array<std::string_view>({"device-global", "owner-local", "owner-local × device-global"});

struct Statement {
    Reach reach = Reach::DeviceGlobal;
    std::string text;
};

struct Claim {
    std::string title;
    std::vector<Statement> statements;
};

/// Where a row came from.
struct Origin {
    std::filesystem::path file;
    std::optional<std::size_t> event; ///< of its timeline
};

struct Exhibit {
    std::string title;
    Reach reach = Reach::DeviceGlobal;
    Table table;
    std::function<Origin(std::size_t row)> originOf; ///< absent if rows lead nowhere
};

struct Presentation {
    Verdict verdict;
    std::vector<KeyFigure> figures;
    std::vector<Claim> claims;
    std::vector<Figure> charts;
    std::vector<Exhibit> exhibits;
};

/// Empty for a file that is rejected, or that holds no numbers.
[[nodiscard]] Presentation present(const Study& study, const Examined& file);
/// For a step that has just ended.
[[nodiscard]] Presentation present(const EvidencePtr& evidence);

/// "accepted, decision grade", "unbound", "rejected" and so on.
[[nodiscard]] std::string standingOf(const Examined& file);
/// "ACU extraction".
[[nodiscard]] std::string titleOf(const Examined& file);

/// A line for each statement, with its reach.
[[nodiscard]] std::string plainText(const Presentation& presentation);

} // namespace assay::ppu

// A sharding scenario as a plan writes it: a row of the allowed scenarios, a unit test, and a row of system tests.
#pragma once

#include "analysis/core/markdown_text.h"
#include "analysis/plan/cases.h"
#include "analysis/plan/text/outline.h"

namespace assay::plan {

/// System tests run on meshes whose axes are no longer than this.
inline constexpr std::int64_t kLongestTestAxis = 2;

struct Scenario {
    std::string name;
    Case tried;
};

struct ScenarioWriter {
    const Call& call;
    std::string op; ///< in snake case
    Wording wording;

    [[nodiscard]] TextRow row(const Scenario& scenario) const;
    /// Without a line break.
    [[nodiscard]] std::string unitTest(const Scenario& scenario) const;
    [[nodiscard]] TextRow systemTest(const Scenario& scenario, Platform platform) const;
    /// "x dimension 0 over dp".
    [[nodiscard]] std::string sharding(const Claim& claim) const;
};

[[nodiscard]] std::string unitTestLine(std::string_view op, std::string_view name, std::string_view description);
[[nodiscard]] std::string tagsFor(Platform platform, Rank rankCount);

/// A row of the allowed scenarios, as it was read.
struct WrittenScenario {
    std::string name;
    std::uint64_t line = 0;
    Mesh mesh;
    std::vector<Layout> inputs;
    std::optional<std::vector<Layout>> outputs; ///< absent if the row gives none
    std::string_view outputCell;
};

/// Those that are not left open. A row that cannot be read is an error P08.
[[nodiscard]] std::vector<Result<WrittenScenario>> scenariosIn(const Outline& outline);

/// The mesh and the inputs of those that can be read.
[[nodiscard]] std::vector<Claim> claimsIn(const Outline& outline);

/// What adds a case to the text of a plan for the same call: as a scenario, a unit test and, where its mesh and its
/// placements allow, a system test.
[[nodiscard]] Result<std::vector<TextEdit>> editsToAdd(std::string_view text, const Call& call, const Case& tried);

} // namespace assay::plan

#include "analysis/plan/case_matrix.h"

#include "analysis/plan/layout/notation.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace assay::plan {

namespace {

struct CaseGrid {
    std::vector<Case> cases;
    std::vector<Claim> scenarios;

    /// Null past the tensors' columns.
    [[nodiscard]] const Layout* layoutAt(MatrixIndex at) const
    {
        const Claim& claim = cases[at.row].claim;
        if (at.column < claim.inputs.size()) {
            return &claim.inputs[at.column];
        }
        const std::size_t output = at.column - claim.inputs.size();
        return output < claim.outputs.size() ? &claim.outputs[output] : nullptr;
    }

    [[nodiscard]] bool isVerdict(MatrixIndex at) const
    {
        return at.column == cases[at.row].claim.inputs.size() + cases[at.row].claim.outputs.size();
    }

    [[nodiscard]] MatrixCell cell(MatrixIndex at) const
    {
        const auto& [claim, verdict] = cases[at.row];
        if (const Layout* layout = layoutAt(at)) {
            const CellState whole = layout->isSharded() ? CellState::Neutral : CellState::Empty;
            return {layout->partial.empty() ? whole : CellState::Caution, briefText(*layout, claim.mesh)};
        }
        if (isVerdict(at)) {
            const CellState otherwise = verdict.isDisproved() ? CellState::Bad : CellState::Unknown;
            return {verdict.isProved() ? CellState::Good : otherwise, verdictText(cases[at.row])};
        }
        if (hasCase(scenarios, claim)) {
            return {CellState::Empty, "in the plan"};
        }
        return verdict.isDisproved() ? MatrixCell() : MatrixCell{CellState::Neutral, "+ Add"};
    }

    [[nodiscard]] std::string describe(MatrixIndex at) const
    {
        const auto& [claim, verdict] = cases[at.row];
        if (const Layout* layout = layoutAt(at)) {
            return placementsText(*layout, claim.mesh) + "\n" + tensorMapText(*layout, claim.mesh);
        }
        if (isVerdict(at)) {
            return verdict.isProved() ? std::string(kMeaningOfProved) : verdict.message;
        }
        return cell(at).state == CellState::Neutral ? "A click or Enter adds this case and its tests to the plan."
                                                    : cell(at).sign;
    }
};

std::pair<bool, std::size_t> interestOf(const Case& each)
{
    std::set<Axes> uses;
    for (const Layout& layout : each.claim.inputs) {
        std::ranges::copy_if(layout.map, std::inserter(uses, uses.end()),
                             [](const Axes& axes) { return axes.size() == 1; });
    }
    return {each.verdict.isDisproved(), uses.size() + (each.claim.expand != Expand::None ? 1 : 0)};
}

} // namespace

Matrix matrixOf(const Call& call, std::vector<Case> cases, std::optional<std::vector<Claim>> scenarios)
{
    Matrix matrix{.title = "Legal cases", .rowAxis = "Case"};
    for (std::size_t row = 1; row <= cases.size(); ++row) {
        matrix.rows.push_back(std::to_string(row));
    }
    for (const TableColumn& column : tableOf(call, {cases.front()}).columns) {
        matrix.columns.push_back(column.heading.name);
    }
    if (scenarios) {
        matrix.columns.emplace_back("Plan");
    }
    const auto grid =
        std::make_shared<const CaseGrid>(std::move(cases), std::move(scenarios).value_or(std::vector<Claim>()));
    matrix.cell = [grid](MatrixIndex at) { return grid->cell(at); };
    matrix.describe = [grid](MatrixIndex at) { return grid->describe(at); };
    return matrix;
}

const Case& mostTelling(std::span<const Case> cases)
{
    return *std::ranges::max_element(cases, {}, interestOf);
}

std::string explain(const Assessment& assessment, bool isOwnClaim)
{
    const auto& [derivation, tried] = assessment;
    if (!tried) {
        const Refusal& refusal = derivation.error();
        return fmt::format("Refused by {} {}. {}", ruleOf(refusal.id), nameOf(refusal.id), refusal.message);
    }
    const auto& [claim, verdict] = *tried;
    const std::string subject = isOwnClaim ? "Your own claim is " : "Legal, and ";
    const std::string expand =
        claim.expand == Expand::None ? "" : fmt::format(" with the expand {}", wordOf(claim.expand));
    const std::string refusal =
        derivation ? "" : fmt::format(" The rules refuse these inputs, by {}.", ruleOf(derivation.error().id));
    if (verdict.isProved()) {
        return fmt::format("{}proved{}.{} {}", subject, expand, refusal, kMeaningOfProved);
    }
    if (verdict.isDisproved()) {
        return fmt::format("{}disproved{}. {}{}", isOwnClaim ? subject : "The labels allow this, but it is ", expand,
                           verdict.message, refusal);
    }
    return fmt::format("{}{}{}", isOwnClaim ? "" : fmt::format("Legal{}. ", expand), verdict.message, refusal);
}

} // namespace assay::plan

#include "analysis/ppu/journal/row.h"

#include "analysis/core/text.h"
#include "analysis/ppu/bounds/comparison.h"
#include "analysis/ppu/bounds/envelope.h"
#include "analysis/ppu/joint/joint.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

std::string topologyOf(const Evidence& evidence)
{
    const auto textOf = [](const Json& grid, const Json& block) {
        return fmt::format("grid [{}], block [{}]", fmt::join(grid.get<std::vector<std::uint64_t>>(), ", "),
                           fmt::join(block.get<std::vector<std::uint64_t>>(), ", "));
    };
    const auto ofCounters = [&](const Extraction& acu) { return textOf(acu.launch.grid.xyz, acu.launch.block.xyz); };
    switch (evidence.kind()) {
    case Kind::Extraction:
        return ofCounters(static_cast<const Extraction&>(evidence));
    case Kind::Comparison:
        return ofCounters(*static_cast<const Comparison&>(evidence).candidate);
    case Kind::Envelope:
        return ofCounters(*static_cast<const Envelope&>(evidence).current);
    case Kind::Joint:
        return ofCounters(*static_cast<const Joint&>(evidence).acu);
    case Kind::Receipt:
    case Kind::CriticalPath:
        return textOf(evidence.identity["grid"], evidence.identity["block"]);
    default:
        return {};
    }
}

std::pair<Reuse, std::string> stateOf(const JournalRow& row, const Present& present)
{
    std::string open;
    for (std::size_t at = 0; at < kScopeKeys.size(); ++at) {
        const std::string_view now = trimmed(present.scope[at]);
        if (!now.empty() && now != row.scope[at]) {
            return {Reuse::Stale, fmt::format("{} was \"{}\"", kScopeLabels[at], row.scope[at])};
        }
        open = open.empty() && now.empty() ? fmt::format("Not given: {}", lowerCased(kScopeLabels[at])) : open;
    }
    for (const std::string& condition : row.conditions) {
        if (present.metConditions.contains(condition)) {
            return {Reuse::Stale, "Met: " + condition};
        }
        if (open.empty() && !present.clearedConditions.contains(condition)) {
            open = "Not cleared: " + condition;
        }
    }
    return {open.empty() ? Reuse::Reusable : Reuse::Review,
            open.empty() ? "Same scope, and every condition cleared" : open};
}

} // namespace

Json JournalRow::json() const
{
    Json json{{"route", route}, {"question", question}};
    for (std::size_t at = 0; at < kScopeKeys.size(); ++at) {
        json[std::string(kScopeKeys[at])] = scope[at];
    }
    json.update(
        {{"finding", finding},
         {"decision_impact", decisionImpact},
         {"evidence", {{"artifact", artifact}, {"sha256", sha256}, {"schema", schema}, {"evidence_id", evidenceId}}},
         {"invalidation_conditions", conditions}});
    return json;
}

JournalRow rowIn(const Field& entry)
{
    const Field row = entry.under("JR-ROW");
    const auto textOf = [](const Field& field) { return std::string(trimmed(field.text())); };
    std::ignore =
        row["route"].oneOf(std::to_array<std::string_view>({"acu", "timeline", "joint", "comparison", "envelope"}));
    const Field evidence = row["evidence"];
    JournalRow read{row["route"].text(),           textOf(row["question"]),        {},
                    textOf(row["finding"]),        textOf(row["decision_impact"]), {},
                    textOf(evidence["artifact"]),  evidence["sha256"].text(),      evidence["schema"].text(),
                    evidence["evidence_id"].text()};
    std::ranges::transform(kScopeKeys, read.scope.begin(), [&](std::string_view key) { return textOf(row[key]); });
    std::ranges::transform(row["invalidation_conditions"].items(), std::back_inserter(read.conditions), textOf);
    row["invalidation_conditions"].require(!read.conditions.empty(), "must say what would void the finding");
    return read;
}

JournalRow draftRow(const Evidence& evidence, const fs::path& workspace)
{
    const Schema& schema = schemaOf(evidence.kind());
    const Json& device = evidence.identity["device_identity"];
    return {.route = std::string(schema.route),
            .scope = {evidence.identity.text("kernel_specialization"), evidence.identity.text("workload_identity"),
                      "PPU " + device.value("physical_device", Json()).dump(), topologyOf(evidence), ""},
            .artifact = evidence.file.path.lexically_relative(resolved(workspace)).generic_string(),
            .sha256 = evidence.file.sha256,
            .schema = std::string(schema.name),
            .evidenceId = evidence.id};
}

ReuseCheck checkReuse(const JournalRow& row, const Present& present, const fs::path& workspace)
{
    auto [state, reason] = stateOf(row, present);
    ReuseCheck check{state, std::move(reason)};
    const Result<Document> artifact = orRejection([&] { return Examiner().readDocument(workspace / row.artifact); });
    check.hasArtifact = artifact && artifact->file.sha256 == row.sha256;
    if (check.hasArtifact && !present.kernelSha256.empty()) {
        check.isOfKernel = artifact->tree.json().value("kernel_sha256", Json()) == present.kernelSha256;
    }
    return check;
}

} // namespace assay::ppu

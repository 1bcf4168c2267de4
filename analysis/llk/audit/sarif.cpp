#include "analysis/core/documents/field.h"
#include "analysis/core/io/uri.h"
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/audit/compare.h"
#include "analysis/llk/catalogue.h"
#include "analysis/llk/facts/tokens.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::llk {

namespace {

/// Square brackets would make a link.
Json messageOf(std::string_view text)
{
    std::string plain;
    for (const char c : text) {
        plain.append(c == '[' || c == ']' ? "\\" : "") += c;
    }
    return {{"text", plain}};
}

Json locationOf(const Site& site, const std::filesystem::path& prefix)
{
    return {{"physicalLocation",
             {{"artifactLocation", {{"uri", uriOf(prefix / site.file)}}},
              {"region", {{"startLine", std::max(site.line, 1U)}}}}}};
}

Json resultOf(const Finding& finding, const std::filesystem::path& prefix)
{
    Json related = Json::array();
    for (const Evidence& evidence : finding.evidence) {
        if (evidence.site != finding.anchor) {
            Json location = locationOf(evidence.site, prefix);
            location["id"] = related.size() + 1;
            location["message"] = messageOf(fmt::format("{}: {}", wordOf(evidence.role), evidence.text));
            related.push_back(std::move(location));
        }
    }
    return {{"ruleId", wordOf(finding.checker)},
            {"ruleIndex", static_cast<int>(finding.checker)},
            {"level", finding.looksGuarded() ? "note" : "warning"},
            {"message", messageOf(fmt::format("{} in {}. {} This is a candidate for review, not a verdict.",
                                              finding.fullHint(), finding.function, finding.detail))},
            {"locations", Json::array({locationOf(finding.anchor, prefix)})},
            {"relatedLocations", related},
            {"partialFingerprints", {{"assayCandidate/v1", finding.id}}}};
}

Json rulesOfTool()
{
    Json rules = Json::array();
    for (const Checker checker : every<Checker>()) {
        rules.push_back(
            {{"id", wordOf(checker)},
             {"shortDescription", {{"text", textOf(checker).description}}},
             {"fullDescription", {{"text", textOf(classOf(checker)).guidance}}},
             {"help", {{"text", fmt::format("{} Blind spots: {}.", kBlindToAll, textOf(checker).blindSpots)}}}});
    }
    return rules;
}

} // namespace

std::string sarifOf(const Audit& audit, const Audit* baseline, std::string_view prefix)
{
    Json results = Json::array();
    for (const Finding& finding : audit.findings) {
        results.push_back(resultOf(finding, prefix));
    }
    const std::vector<Change> none;
    for (const Change& change : baseline != nullptr ? compareAudits(*baseline, audit).value_or(none) : none) {
        static constexpr Per<ChangeKind, std::string_view> kStates{{"new", "updated", "absent", "unchanged"}};
        if (change.after != nullptr) {
            results[static_cast<std::size_t>(change.after - audit.findings.data())]["baselineState"] =
                kStates[change.kind];
        }
    }
    Json notifications = Json::array();
    for (const Diagnostic& caveat : caveatsOf(audit, {})) {
        notifications.push_back({{"level", nameOf(caveat.severity)}, {"message", messageOf(caveat.message)}});
    }
    const Json invocation{{"executionSuccessful", !isIn(kEmptyFacts, audit.degraded)},
                          {"toolExecutionNotifications", notifications}};
    const Json run{{"tool", {{"driver", {{"name", "Assay"}, {"rules", rulesOfTool()}}}}},
                   {"automationDetails", {{"id", fmt::format("llk/{}/", wordOf(audit.arch))}}},
                   {"invocations", Json::array({invocation})},
                   {"results", results}};
    const Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({run})}};
    return log.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace assay::llk

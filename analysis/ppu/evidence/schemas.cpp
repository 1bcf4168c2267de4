#include "analysis/ppu/evidence/schemas.h"

#include "analysis/core/text.h"
#include "analysis/ppu/evidence/difference.h"
#include "analysis/ppu/evidence/json_text.h"

#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace {

PayloadPart view(std::string inPayload, std::string inDocument = {})
{
    return {std::move(inPayload), std::move(inDocument), true};
}

/// Null where the document has no such value.
Json valueOf(const PayloadPart& part, const Json& document)
{
    const Json::json_pointer pointer(part.inDocument.empty() ? part.inPayload : part.inDocument);
    if (!document.contains(pointer)) {
        return nullptr;
    }
    return part.isView ? viewOf(document[pointer]) : document[pointer];
}

Json payloadOf(const Evidence& evidence, const Json& body)
{
    Json payload;
    for (const PayloadPart& part : schemaOf(evidence.kind()).payload) {
        payload[Json::json_pointer(part.inPayload)] = valueOf(part, body);
    }
    evidence.completePayload(payload);
    return payload;
}

void collect(const Field& field, const Binding& around, std::vector<Binding>& bindings)
{
    if (field && field.json().is_array()) {
        for (const Field& item : field.items()) {
            collect(item, around, bindings);
        }
    } else if (field && field.json().is_object() && (field["sha256"].exists() || field["path"].exists())) {
        bindings.push_back({around.role, field, around.isOutput});
    } else if (field && field.json().is_object()) {
        for (const auto& [key, member] : field.members()) {
            collect(member, {key == "artifact" ? around.role : std::string(key), member, around.isOutput}, bindings);
        }
    }
}

} // namespace

std::span<const Schema> schemas()
{
    static const std::vector<Schema> kSchemas{
        {Kind::Receipt,
         "ppu-fixed-slot-receipt/v5",
         "Timeline receipt",
         "timeline",
         "owner-local",
         ".receipt.json",
         {"inputs", "provenance", "coverage", "outputs"},
         {view("/inputs"),
          {"/identity/kernel_name"},
          {"/identity/workload_identity", "/identity/workload"},
          {"/identity/device_identity", "/identity/device"},
          {"/identity/runtime_identity", "/identity/runtime"},
          {"/identity/launch_id"},
          {"/kernel_sha256"},
          view("/provenance"),
          view("/instrumented_launch", "/coverage/instrumented_launch")}},
        {Kind::Extraction,
         "ppu-acu-extraction/v4",
         "ACU extraction",
         "acu",
         "device-global",
         ".extract.json",
         {"inputs", "bound_artifacts", "outputs"},
         {{"/producer"},
          {"/identity"},
          {"/kernel_sha256"},
          {"/launch"},
          {"/metric_summaries"},
          view("/inputs"),
          view("/bound_artifacts"),
          view("/pm_csv", "/outputs/pm_csv")}},
        {Kind::Comparison,
         "ppu-acu-comparison/v1",
         "Comparison",
         "comparison",
         "device-global",
         "",
         {"incumbent", "candidate"},
         {{"/kernel_sha256"}, {"/identity"}, view("/incumbent"), view("/candidate"), {"/launch"}, {"/metrics"}}},
        {Kind::Calibration,
         "ppu-calibration-measurement/v1",
         "Calibration",
         "",
         "device-global",
         "",
         {"source_artifacts"},
         {{"/identity"}, {"/measurements"}, view("/source_artifacts")}},
        {Kind::Envelope,
         "ppu-envelope-measurement/v1",
         "Envelope",
         "envelope",
         "device-global",
         "",
         {"inputs"},
         {{"/kernel_sha256"},
          {"/kind"},
          {"/direction"},
          {"/current_value"},
          {"/measured_bound"},
          {"/headroom_pct"},
          {"/unit"},
          {"/identity"},
          view("/inputs"),
          {"/selectors"}}},
        {Kind::Measurement, "ppu-timeline-measurement/v2", "Probe measurement", "", "device-global", "", {}, {}},
        {Kind::CriticalPath,
         "ppu-critical-path-report/v3",
         "Critical path",
         "timeline",
         "owner-local",
         "",
         {"inputs"},
         {view("/inputs"), {"/kernel_sha256"}}},
        {Kind::Joint,
         "ppu-joint-profile/v4",
         "Joint merge",
         "joint",
         "owner-local × device-global",
         ".summary.json",
         {"inputs", "outputs"},
         {{"/kernel_sha256"}, view("/inputs")}},
    };
    return kSchemas;
}

const Schema& schemaOf(Kind kind)
{
    return schemas()[static_cast<std::size_t>(kind)];
}

bool isVersionOf(std::string_view name, std::string_view schema)
{
    return name.starts_with(schema.substr(0, schema.find('/') + 1));
}

const Schema* schemaNamed(std::string_view name)
{
    const auto found =
        std::ranges::find_if(schemas(), [name](const Schema& each) { return isVersionOf(name, each.name); });
    return found != schemas().end() ? &*found : nullptr;
}

std::vector<Binding> bindingsIn(const Field& document, const Schema& schema)
{
    std::vector<Binding> bindings;
    for (const std::string_view key : schema.descriptorKeys) {
        collect(document[key], {std::string(key), document, key == "outputs"}, bindings);
    }
    return bindings;
}

Json documentOf(const Evidence& evidence, const std::filesystem::path& folder)
{
    Json document = evidence.body(folder);
    if (!schemaOf(evidence.kind()).payload.empty()) {
        document["binding_payload"] = payloadOf(evidence, document);
        document["evidence_id"] = evidence.id;
    }
    return document;
}

std::string idOf(const Evidence& evidence)
{
    return schemaOf(evidence.kind()).payload.empty() ? "" : digestOf(payloadOf(evidence, evidence.body({})));
}

void requireSealed(const Field& document, const Schema& schema)
{
    const Field payload = document.under("EV-ID")["binding_payload"];
    const Field id = document.under("EV-ID")["evidence_id"];
    id.require(id.string() == digestOf(payload.json()), "is not the digest of \"binding_payload\"");
    for (const PayloadPart& part : schema.payload) {
        Field sealed = payload;
        for (const std::string_view key : split(std::string_view(part.inPayload).substr(1), '/')) {
            sealed = sealed[key];
        }
        sealed.require(isSameValue(sealed.json(), valueOf(part, document.json())), "disagrees with the document");
    }
}

} // namespace assay::ppu

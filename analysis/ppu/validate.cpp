// Validation: a sealed document is believed only as far as it can be derived again from the files that it binds.
#include "analysis/core/text.h"
#include "analysis/ppu/bounds/comparison.h"
#include "analysis/ppu/bounds/envelope.h"
#include "analysis/ppu/critical_path/closure.h"
#include "analysis/ppu/evidence/difference.h"
#include "analysis/ppu/evidence/event_file.h"
#include "analysis/ppu/evidence/schemas.h"
#include "analysis/ppu/joint/joint.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <tbb/parallel_for_each.h>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

const Schema& schemaIn(const Document& document, std::optional<Kind> wanted)
{
    const Field name = document.tree.root("EV-SCHEMA")["schema"];
    const Schema* schema = wanted ? &schemaOf(*wanted) : schemaNamed(name.string());
    if (schema == nullptr) {
        name.reject(fmt::format("is \"{}\", which is no sealed PPU document", printable(name.string())));
    }
    std::ignore = name.oneOf({&schema->name, 1});
    return *schema;
}

std::shared_ptr<Evidence> deriveAgain(Examiner& examiner, const Document& document, Kind kind)
{
    const Field root = document.root();
    const auto fileOf = [](const Field& descriptor) { return fileNamedBy(descriptor["path"]); };
    const auto input = [&](std::string_view key) { return fileOf(root["inputs"][key]); };
    const auto inputIfAny = [&](std::string_view key) { return root["inputs"][key] ? input(key) : fs::path(); };
    switch (kind) {
    case Kind::Receipt:
        return decode(examiner, {input("raw"), input("manifest"), input("event_dictionary")});
    case Kind::Extraction:
        return extract(examiner, {input("report"), input("raw_csv"), input("collection")});
    case Kind::Comparison:
        return compare(examiner, fileOf(root["incumbent"]["artifact"]), fileOf(root["candidate"]["artifact"]));
    case Kind::Calibration:
        return calibrate(examiner, document);
    case Kind::Envelope:
        return envelop(examiner, {input("current"), input("calibration"), root["kind"].as<BoundKind>(kBoundKindWords),
                                  root["selectors"]["current_pointer"].text(),
                                  root["selectors"]["calibration_measurement"].text()});
    case Kind::Measurement:
        return measurementIn(root);
    case Kind::Joint:
        return merge(examiner, {input("timeline_receipt"), input("acu_metadata"), inputIfAny("a_b_perturbation"),
                                inputIfAny("b_c_density_sensitivity")});
    case Kind::CriticalPath:
        break;
    }
    std::vector<fs::path> receipts;
    for (const Field& capture : root["inputs"]["captures"].items()) {
        receipts.push_back(fileOf(capture["receipt"]));
    }
    return criticalPath(examiner, input("plan"), receipts);
}

void requireSameResult(Examiner& examiner, const Document& document, Evidence& evidence)
{
    const std::vector<SideOutput> sides = evidence.sideOutputs();
    for (const SideOutput& side : sides) {
        evidence.outputs[side.key] = examiner.verified(document.root()["outputs"][side.key]);
    }
    Json derived = documentOf(evidence, document.folder());
    if (evidence.kind() == Kind::Joint && !evidence.isAccepted()) {
        derived.erase("evidence_grade"); // upstream calls a warning decision grade
    }
    requireDerived(document.root(), derived);
    tbb::parallel_for_each(sides, [&](const SideOutput& side) {
        requireSameOutput(evidence.outputs.at(side.key), side, examiner.progress());
    });
}

} // namespace

EvidencePtr Examiner::validate(const fs::path& path, std::optional<Kind> kind)
{
    if (const auto known = m_validated.find(resolved(path));
        known != m_validated.end() && kind.value_or(known->second->kind()) == known->second->kind()) {
        return known->second;
    }
    const Document document = readDocument(path);
    const Schema& schema = schemaIn(document, kind);
    m_progress.report("Validating " + printable(document.file.path.filename().string()));
    const std::vector<Binding> bindings = bindingsIn(document.root(), schema);
    hashAhead(bindings);
    std::vector<Descriptor> inputs; // one may name a copy of the file that the derivation reaches
    for (const Binding& binding : bindings) {
        if (Descriptor named = verified(binding.descriptor); !binding.isOutput) {
            inputs.push_back(std::move(named));
        }
    }
    if (!schema.payload.empty()) {
        requireSealed(document.root(), schema);
    }

    const std::shared_ptr<Evidence> evidence = deriveAgain(*this, document, schema.kind);
    evidence->file = document.file;
    evidence->id = schema.payload.empty() ? "" : document.root()["evidence_id"].text();
    requireSameResult(*this, document, *evidence);
    std::ranges::move(inputs, std::back_inserter(evidence->bound));
    return m_validated[document.file.path] = evidence;
}

} // namespace assay::ppu

#include "analysis/ppu/evidence/provenance.h"

#include "analysis/core/text.h"
#include "analysis/ppu/evidence/difference.h"

#include <nlohmann/json.hpp>

namespace assay::ppu {

Descriptor declaredFile(Examiner& examiner, const Field& declaration, Evidence& evidence)
{
    const std::string_view identity = trimmed(declaration["identity"].text());
    Descriptor descriptor = examiner.describe(attemptFileNamedBy(declaration["path"]));
    descriptor.declaredPath = declaration["path"].text();
    descriptor.identity = identity;
    evidence.bind(descriptor);
    return descriptor;
}

Provenance provenanceIn(Examiner& examiner, const Field& object, std::string_view sourcesKey,
                        std::string_view binariesKey, Evidence& evidence)
{
    evidence.grade = object["evidence_grade"].as<Grade>(kGradeWords);
    const auto listed = [&](std::string_view key) {
        std::vector<Descriptor> files;
        for (const Field& declaration : object[key].itemsIfAny()) {
            files.push_back(declaredFile(examiner, declaration, evidence));
        }
        const bool isAlwaysNeeded = key == sourcesKey;
        object[key]
            .under("EV-BINDING")
            .require(!files.empty() || (!isAlwaysNeeded && evidence.grade == Grade::Diagnostic),
                     isAlwaysNeeded ? "must list a file" : "must list a file at decision grade");
        return files;
    };
    Provenance provenance{declaredFile(examiner, object["authoritative_kernel"], evidence), listed(sourcesKey),
                          listed(binariesKey), listed("workload_inputs")};
    evidence.kernelSha256 = provenance.kernel.sha256;
    return provenance;
}

Document correctnessOf(Examiner& examiner, const std::filesystem::path& file, const Evidence& evidence)
{
    const bool isOfTimeline = evidence.kind() == Kind::Receipt;
    Document document =
        examiner.readDocument(file, isOfTimeline ? "ppu-timeline-correctness/v2" : "ppu-profile-correctness/v1");
    const Field root = document.tree.root("EV-CORRECT");
    root["validation"].require(root["validation"].json() == "accepted", "must be \"accepted\"");
    root["kernel_sha256"].require(root["kernel_sha256"].json() == evidence.kernelSha256,
                                  "is not the hash of the authoritative kernel, " + evidence.kernelSha256);
    for (const std::string_view key : {"workload_identity", "device_identity", "kernel_name"}) {
        if (isOfTimeline || key != "kernel_name") {
            root[key].require(isSameValue(root[key].json(), evidence.identity[key]),
                              "is not that of the capture, " + printable(evidence.identity.text(key)));
        }
    }
    root["checks"].require(!root["checks"].items().empty(), "must not be empty");
    for (const Field& check : root["checks"].items()) {
        std::ignore = check["name"].text();
        check["status"].require(check["status"].json() == "passed", "must be \"passed\"");
    }
    return document;
}

} // namespace assay::ppu

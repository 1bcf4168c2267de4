#include "analysis/ppu/timeline/manifest_draft.h"

#include "analysis/core/io/files.h"
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/evidence/store.h"
#include "analysis/ppu/timeline/buffer.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

Json ownersOf(const Buffer& buffer, const fs::path& file)
{
    Json owners = Json::array();
    for (std::uint32_t id = 0; id < buffer.ownerCount(); ++id) {
        const std::optional<Owner> claim = buffer.claimOf(id);
        if (!claim) {
            reject("TL-CLAIM", file, fmt::format("No thread claimed owner {}.", id));
        }
        owners.push_back({{"owner", id},
                          {"block", claim->block},
                          {"thread", claim->thread},
                          {"label", fmt::format("o{}-b{}-t{}", id, claim->block, claim->thread)},
                          {"purpose", "phase timing"}});
    }
    return owners;
}

Json provenanceOf(Examiner& examiner, const ManifestRequest& request, const fs::path& folder)
{
    const auto declared = [&](const fs::path& path, std::string_view identity) {
        const fs::path file = examiner.describe(path).path;
        if (!isInside(file, folder)) {
            reject("EV-PATH", file, "The file must lie in the manifest's folder. Copy it there.");
        }
        return Json{{"path", file.lexically_relative(folder).generic_string()}, {"identity", identity}};
    };
    const auto listed = [&](std::span<const fs::path> paths, std::string_view identity) {
        Json list = Json::array();
        for (const fs::path& path : paths) {
            list.push_back(declared(path, identity));
        }
        return list;
    };
    return {{"evidence_grade", request.binaries.empty() || request.workloadInputs.empty() ? "diagnostic" : "decision"},
            {"kernel_specialization", request.specialization},
            {"cache_policy", request.cachePolicy},
            {"clock_configuration", request.clockConfiguration},
            {"authoritative_kernel", declared(request.kernel, "kernel without probes")},
            {"instrumented_sources", listed(request.sources, "source with probes")},
            {"compiled_binaries", listed(request.binaries, "build with probes")},
            {"workload_inputs", listed(request.workloadInputs, "workload")}};
}

} // namespace

std::vector<fs::path> draftManifest(Examiner& examiner, const ManifestRequest& request, const fs::path& prefix)
{
    std::vector files{requireNew(fs::path(prefix) += ".manifest.json"),
                      requireNew(fs::path(prefix) += ".correctness.json")};
    const auto [raw, bytes] = examiner.read(request.raw, kCaptureLimitBytes);
    const Buffer buffer(bytes, raw.path);
    const Json subject{{"kernel_name", request.kernelName},
                       {"workload_identity", request.workload},
                       {"device_identity", {{"physical_device", request.device}}}};

    Json manifest{{"schema", kManifestSchema},
                  {"backend", "ppu_fixed_slot"},
                  {"capture_mode", request.captureMode},
                  {"sampling_rationale", request.rationale}};
    manifest.update(subject);
    manifest.update({{"runtime_identity", {{"runtime", request.runtime}}},
                     {"kernel_duration_ns", request.durationNs},
                     {"grid", buffer.launch().grid.xyz},
                     {"block", buffer.launch().block.xyz},
                     {"launch_id", buffer.launch().id},
                     {"records_per_owner", buffer.launch().recordsPerOwner},
                     {"timer", {{"source", "globaltimer"}, {"unit", "ns"}}},
                     {"clock_scope", "owner_local"},
                     {"correctness_artifact", files[1].filename().string()},
                     {"provenance", provenanceOf(examiner, request, files[0].parent_path())},
                     {"owner_layout", {{"kind", "explicit_writers"}, {"owners", ownersOf(buffer, raw.path)}}}});

    Json correctness{{"schema", "ppu-timeline-correctness/v2"},
                     {"validation", "accepted"},
                     {"kernel_sha256", examiner.describe(request.kernel).sha256}};
    correctness.update(subject);
    for (const std::string& name : request.passedChecks) {
        correctness["checks"].push_back({{"name", name}, {"status", "passed"}});
    }
    orReject(saveFile(files[1], editableText(correctness)));
    orReject(saveFile(files[0], editableText(manifest)));
    return files;
}

} // namespace assay::ppu

#include "analysis/ppu/timeline/declarations.h"

#include "analysis/core/stats.h"
#include "analysis/core/text.h"
#include "analysis/ppu/evidence/difference.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <unordered_set>

namespace assay::ppu {

namespace {

void requireWord(const Field& field, std::string_view word)
{
    std::ignore = field.oneOf({&word, 1});
}

Identity identityIn(const Field& manifest)
{
    constexpr auto kOwnKeys = std::to_array<std::string_view>(
        {"kernel_name", "workload_identity", "device_identity", "runtime_identity", "grid", "block"});
    Json fields = Identity(manifest, kOwnKeys).json(kOwnKeys);
    for (const char* key : {"kernel_specialization", "cache_policy", "clock_configuration"}) {
        fields[key] = trimmed(manifest["provenance"][key].text());
    }
    fields["launch_id"] = manifest["launch_id"].unsignedInteger();
    fields["capture_mode"] = manifest["capture_mode"].text();
    return Identity(std::move(fields));
}

void requireSameLaunch(const Field& manifest, const Launch& declared, const Launch& recorded)
{
    const auto require = [&](std::string_view key, bool holds, const auto& value) {
        manifest.under("TL-LAUNCH")[key].require(holds, fmt::format("is not the buffer's, {}", value));
    };
    require("grid", declared.grid == recorded.grid, recorded.grid.text());
    require("block", declared.block == recorded.block, recorded.block.text());
    require("launch_id", declared.id == recorded.id, recorded.id);
    require("records_per_owner", declared.recordsPerOwner == recorded.recordsPerOwner, recorded.recordsPerOwner);
}

void requireTimer(const Field& manifest)
{
    manifest["timer"].require(isSameValue(manifest["timer"].json(), {{"source", "globaltimer"}, {"unit", "ns"}}),
                              R"(must be {"source": "globaltimer", "unit": "ns"})");
    for (const std::string_view key : {"timer_tick_ns", "timer_calibration"}) {
        manifest[key].require(!manifest[key].exists(), "must not be given: a tick is one ns, and no scale is fitted");
    }
}

double timerErrorIn(const Field& experiment)
{
    std::vector<double> ratios;
    for (const Field& sample : experiment["samples"].items()) {
        ratios.push_back(sample["timer_delta_ns"].positiveNumber() / sample["reference_ns"].positiveNumber());
    }
    experiment.require(!ratios.empty(), "has no samples");
    return std::abs(statsOf(ratios).median - 1);
}

void readTimerSanity(Examiner& examiner, const Field& sanity, Receipt& receipt)
{
    const Field artifact = sanity["artifact"];
    const Descriptor file =
        examiner.describe(attemptFileNamedBy(artifact.json().is_object() ? artifact["path"] : artifact));
    receipt.bind(receipt.timerSanity.emplace(file));
    const Field bound = sanity["max_relative_error"];
    const Result<double> error = orRejection([&] { return timerErrorIn(examiner.readDocument(file.path).root()); });
    if (bound && error) {
        bound.under("TL-SANITY")
            .require(*error <= bound.number(),
                     fmt::format("is exceeded: the timer is off by {}", formatPercent(*error * 100)));
    } else {
        receipt.problems.push_back(
            sanity.under("TL-SANITY-UNREAD")
                .problem(R"(The timer experiment is bound but not judged: that takes "max_relative_error", )"
                         R"(and "samples" of "timer_delta_ns" and "reference_ns".)",
                         Severity::Note));
    }
}

SiteId rangeSiteIn(const Field& field, const Timeline& timeline, std::optional<std::uint32_t> owner)
{
    const Site* site = timeline.findSite(siteIdIn(field));
    field.require(site != nullptr && site->kind == SiteKind::Range, "must name a site of kind \"range\"");
    field.require(!owner || site->allows(*owner), "names a site that excludes the analysis owner");
    return site->id;
}

Analysis analysisIn(const Field& object, const Timeline& timeline)
{
    for (const std::string_view key : {"tile", "k_stage"}) {
        std::ignore = object[key] ? object[key].unsignedInteger() : 0;
    }
    const Field field = object.under("TL-ANALYSIS");
    Analysis analysis{static_cast<std::uint32_t>(field["owner"].integer(0, std::ssize(timeline.owners) - 1))};
    if (field["window_site_id"]) {
        analysis.window = rangeSiteIn(field["window_site_id"], timeline, analysis.owner);
    }
    const Field ids = field["site_ids"];
    for (const Field& id : ids.itemsIfAny()) {
        analysis.sites.push_back(rangeSiteIn(id, timeline, analysis.owner));
        id.require(analysis.sites.back() != analysis.window, "is the window itself");
    }
    std::ranges::sort(analysis.sites);
    ids.require(!ids || !analysis.sites.empty(), "must not be empty");
    ids.require(std::ranges::adjacent_find(analysis.sites) == analysis.sites.end(), "repeats a site");
    return analysis;
}

std::uint64_t wholeNumberIn(const Field& field)
{
    const double number = field.positiveNumber();
    field.require(number == std::floor(number) && number <= std::numeric_limits<std::uint32_t>::max(),
                  "must be a whole number");
    return static_cast<std::uint64_t>(number);
}

BlockCoverage coverageIn(Examiner& examiner, const Field& object, Receipt& receipt)
{
    BlockCoverage coverage{object["all_blocks"] && object["all_blocks"].boolean()};
    const Field field = object.under("TL-COVERAGE");
    if (field["range_site_id"]) {
        coverage.site = rangeSiteIn(field["range_site_id"], receipt.timeline, {});
    }
    if (const Field launch = object["instrumented_launch"]) {
        coverage.launch = {wholeNumberIn(launch["cu_count"]), wholeNumberIn(launch["occupancy_blocks_per_cu"]),
                           declaredFile(examiner, launch["evidence_artifact"], receipt)};
    }
    if (coverage.hasAllBlocks) {
        std::unordered_set<std::uint64_t> blocks;
        for (const Owner& owner : receipt.timeline.owners) {
            blocks.insert(owner.block);
        }
        const Field all = field["all_blocks"];
        all.require(coverage.site && coverage.launch, R"(needs "range_site_id" and "instrumented_launch")");
        all.require(blocks.size() == receipt.launch.grid.count(), "needs an owner in every block");
    }
    return coverage;
}

void readProvenance(Examiner& examiner, const Field& manifest, Receipt& receipt)
{
    const Field provenance = manifest["provenance"];
    receipt.provenance = provenanceIn(examiner, provenance, "instrumented_sources", "compiled_binaries", receipt);
    if (std::ranges::count(receipt.provenance.sources, receipt.kernelSha256, &Descriptor::sha256) > 0) {
        receipt.problems.push_back(provenance.under("TL-PROBED")["authoritative_kernel"].problem(
            "The authoritative kernel is one of the instrumented sources, so it is not free of probes.",
            Severity::Note));
    }
    const Field correctness = manifest["correctness_artifact"];
    correctness.under("EV-BINDING").require(correctness || receipt.grade == Grade::Diagnostic, "is missing");
    receipt.correctness = correctnessOf(examiner, attemptFileNamedBy(correctness), receipt);
    receipt.bind(receipt.correctness.file);
}

} // namespace

std::vector<Owner> ownersIn(const Field& list, const Launch& launch)
{
    std::vector<Owner> owners;
    std::unordered_set<std::string_view> labels;
    for (const Field& entry : list.under("TL-OWNERS").items()) {
        entry["owner"].require(entry["owner"].unsignedInteger() == owners.size(), "must count from 0, in order");
        const Owner& owner =
            owners.emplace_back(Owner{entry["block"].unsignedInteger(), entry["thread"].unsignedInteger(),
                                      entry["label"].text(), entry["purpose"].text()});
        entry["block"].require(owner.block < launch.grid.count(), "lies outside the grid");
        entry["thread"].require(owner.thread < launch.block.count(), "lies outside the block");
        entry["label"].require(labels.insert(entry["label"].text()).second, "is that of an earlier owner");
    }
    list.under("TL-OWNERS").require(!owners.empty(), "must not be empty");
    return owners;
}

void readSiteTexts(const Field& object, Site& site)
{
    site.role = object["role"].exists() ? object["role"].text() : "observation";
    site.boundarySemantics = object["boundary_semantics"].text();
    site.asyncDomain = object["async_domain"].text();
    site.sourceAnchor = object["source_anchor"].text();
}

std::vector<Site> sitesIn(const Field& dictionary, std::size_t ownerCount)
{
    const Field list = dictionary.under("TL-SITES")["sites"];
    std::vector<Site> sites;
    std::unordered_set<SiteId> ids;
    std::unordered_set<std::string_view> names;
    for (const Field& entry : list.items()) {
        Site& site = sites.emplace_back(
            Site{siteIdIn(entry["site_id"]), entry["kind"].as<SiteKind>(kSiteKindWords), entry["name"].text()});
        readSiteTexts(entry, site);
        entry["site_id"].require(ids.insert(site.id).second, "is that of an earlier site");
        entry["name"].require(names.insert(entry["name"].text()).second, "is that of an earlier site");
        const Field owners = entry["owners"];
        for (const Field& owner : owners.itemsIfAny()) {
            site.owners.push_back(
                static_cast<std::uint32_t>(owner.integer(0, static_cast<std::int64_t>(ownerCount) - 1)));
        }
        std::ranges::sort(site.owners);
        owners.require(!owners || !site.owners.empty(), "must not be empty. Leave it out to allow all");
        owners.require(std::ranges::adjacent_find(site.owners) == site.owners.end(), "repeats an owner");
    }
    list.require(!sites.empty(), "must not be empty");
    std::ranges::sort(sites, {}, &Site::id);
    return sites;
}

void readDeclarations(Examiner& examiner, const Buffer* buffer, Receipt& receipt)
{
    const Field manifest = receipt.manifest.root();
    requireWord(manifest["backend"], "ppu_fixed_slot");
    requireWord(manifest["clock_scope"], "owner_local");
    requireWord(manifest["owner_layout"]["kind"], "explicit_writers");
    std::ignore = manifest["sampling_rationale"].text();
    receipt.mode = manifest["capture_mode"].as<CaptureMode>(kCaptureModeWords);
    receipt.identity = identityIn(manifest);
    receipt.durationNs = manifest["kernel_duration_ns"].positiveNumber();
    receipt.launch = {extentIn(manifest["grid"]), extentIn(manifest["block"]), manifest["launch_id"].unsignedInteger(),
                      manifest["records_per_owner"].unsignedInteger()};
    if (buffer != nullptr) {
        requireSameLaunch(manifest, receipt.launch, buffer->launch());
    }
    requireTimer(manifest.under("TL-TIMER"));
    if (manifest["timer_sanity"]) {
        readTimerSanity(examiner, manifest["timer_sanity"], receipt);
    }

    Timeline& timeline = receipt.timeline;
    const Field owners = manifest["owner_layout"]["owners"].under("TL-OWNERS");
    timeline.kernelName = manifest["kernel_name"].text();
    timeline.owners = ownersIn(owners, receipt.launch);
    if (buffer != nullptr && timeline.owners.size() != buffer->ownerCount()) {
        owners.reject(fmt::format("lists {}, and the buffer has {}", timeline.owners.size(), buffer->ownerCount()));
    }
    timeline.sites = sitesIn(receipt.dictionary.root(), timeline.owners.size());
    if (manifest["analysis"]) {
        receipt.analysis = analysisIn(manifest["analysis"], timeline);
    }
    receipt.coverage = coverageIn(examiner, manifest["coverage"], receipt);
    readProvenance(examiner, manifest, receipt);
}

} // namespace assay::ppu

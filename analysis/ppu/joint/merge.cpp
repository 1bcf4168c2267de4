#include "analysis/core/text.h"
#include "analysis/ppu/joint/joint.h"

#include <fmt/format.h>

#include <cmath>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

std::string differenceBetween(const Evidence& one, const Receipt& capture, Keys keys)
{
    return one.kernelSha256 != capture.kernelSha256 ? "\"kernel_sha256\" differs, so it is of another kernel"
                                                    : one.identity.differenceFrom(capture.identity, keys);
}

void requireSameLaunch(const Extraction& acu, const Receipt& capture)
{
    std::string difference = differenceBetween(acu, capture, kIdentityKeys);
    if (difference.empty() && (acu.launch.grid != capture.launch.grid || acu.launch.block != capture.launch.block)) {
        difference = fmt::format(R"("grid" and "block" are {} and {}, against {} and {})", acu.launch.grid.text(),
                                 acu.launch.block.text(), capture.launch.grid.text(), capture.launch.block.text());
    }
    if (!difference.empty()) {
        reject("JM-IDENTITY", acu.file.path, fmt::format("It was not measured as the timeline was: {}.", difference));
    }
}

std::shared_ptr<const Measurement> measurementFor(Examiner& examiner, const fs::path& file, Joint& joint)
{
    if (file.empty()) {
        return nullptr;
    }
    std::shared_ptr<const Measurement> measurement = examiner.valid<Measurement>(file);
    if (const std::string difference = differenceBetween(*measurement, *joint.capture, Keys(kIdentityKeys).subspan(2));
        !difference.empty()) {
        reject("JM-PROBE", measurement->file.path,
               fmt::format("It was not measured as the timeline was: {}.", difference));
    }
    joint.bind(*measurement);
    return measurement;
}

void compareDurations(Joint& joint)
{
    const double acuNs = joint.acu->launch.durationNs;
    joint.durationDelta = std::abs(joint.capture->durationNs - acuNs) / acuNs;
    const auto apartBy = [&](double bound) {
        return fmt::format("\"kernel_duration_ns\" is {} and ACU measured {}. That is {:.2f}% apart, over {:g}%.",
                           joint.capture->durationNs, acuNs, joint.durationDelta * 100, bound * 100);
    };
    if (joint.durationDelta > kMostDuration) {
        reject("JM-DURATION", joint.capture->manifest.file.path,
               apartBy(kMostDuration) + " Use fewer probes, or move them.");
    }
    if (joint.durationDelta > kNearDuration) {
        joint.remark("JM-NEAR", Severity::Warning, joint.capture->manifest.file.path, apartBy(kNearDuration));
    }
}

void placeRanges(Joint& joint)
{
    const Timeline& timeline = joint.capture->timeline;
    std::map<std::string_view, SiteRanges> sites;
    for (const Event& event : timeline.eventsOf(joint.analysis.owner)) {
        if (event.kind == SiteKind::Range && event.site == joint.analysis.window) {
            joint.mostOffsetNs = joint.capture->durationNs - static_cast<double>(event.time.endNs);
        } else if (joint.analysis.covers(event)) {
            const std::string& name = timeline.siteOf(event).name;
            sites.try_emplace(name, name).first->second.add(event.time);
        }
    }
    if (joint.mostOffsetNs < 0) {
        reject("JM-WINDOW", joint.capture->manifest.file.path,
               fmt::format("The analysis window of owner {} ends {} ns after \"kernel_duration_ns\".",
                           joint.analysis.owner, -joint.mostOffsetNs));
    }
    for (auto& [name, ranges] : sites) {
        joint.sites.push_back(std::move(ranges));
    }
}

void countCoverage(Joint& joint)
{
    const Receipt& capture = *joint.capture;
    for (const Event& event : capture.timeline.events) {
        if (event.kind == SiteKind::Range && event.site == capture.coverage.site) {
            joint.coverageNs.push_back(event.time.length());
        }
    }
    std::ranges::sort(joint.coverageNs);
    const std::optional<InstrumentedLaunch>& launch = capture.coverage.launch;
    if (!capture.coverage.hasAllBlocks || !launch) {
        return;
    }
    if (launch->cuCount != joint.acu->launch.cuCount) {
        reject("JM-CU", capture.manifest.file.path,
               fmt::format("\"cu_count\" is {}, and ACU saw {}.", launch->cuCount, joint.acu->launch.cuCount));
    }
    const std::uint64_t capacity = joint.waveCapacity.emplace(launch->cuCount * launch->blocksPerCu);
    joint.hasSurvival = capture.launch.grid.count() <= capacity;
    if (!joint.hasSurvival) {
        joint.remark("JM-WAVES", Severity::Warning, capture.manifest.file.path,
                     fmt::format("The grid has {} and one wave {}, so survival is left out.",
                                 countOf(capture.launch.grid.count(), "block"), capacity));
    }
}

void remarkOnProbes(Joint& joint)
{
    if (!joint.probeCost || !joint.density) {
        joint.remark("JM-UNBOUNDED", Severity::Note, joint.capture->file.path,
                     joint.probeCost ? "No B/C measurement was given, so the effect of denser probes is unknown."
                                     : "No A/B measurement was given, so the cost of the probes is unknown.");
    } else if (joint.probeCost->commandSha256[1] != joint.density->commandSha256[0]) {
        joint.remark("JM-CHAIN", Severity::Note, joint.density->file.path,
                     "Its arm A is not the command that was arm B of the A/B measurement.");
    }
}

} // namespace

std::string Joint::namesWith(Overlap least, Interval window) const
{
    std::string names;
    for (const SiteRanges& site : sites) {
        if (site.overlapWith(window, 0, mostOffsetNs) >= least) {
            (names += names.empty() ? "" : ";") += site.name();
        }
    }
    return names;
}

std::optional<std::size_t> Joint::survivalAt(Nanoseconds timeNs) const
{
    return hasSurvival ? std::optional<std::size_t>(coverageNs.end() - std::ranges::upper_bound(coverageNs, timeNs))
                       : std::nullopt;
}

std::string whyNotMergeable(const Receipt& capture)
{
    const std::optional<Analysis>& analysis = capture.analysis;
    if (capture.mode != CaptureMode::Fine) {
        return R"("capture_mode" is coarse, and a merge needs a fine capture.)";
    }
    if (!analysis || !analysis->window || analysis->sites.empty()) {
        return R"(A merge needs "analysis" with "owner", "window_site_id" and "site_ids".)";
    }
    const auto isCovered = [&](const Event& event) { return analysis->covers(event); };
    return std::ranges::any_of(capture.timeline.eventsOf(analysis->owner), isCovered)
               ? ""
               : fmt::format("Owner {} has no range on \"site_ids\".", analysis->owner);
}

std::shared_ptr<Joint> merge(Examiner& examiner, const JointFiles& files)
{
    auto joint = std::make_shared<Joint>();
    joint->bind(*(joint->capture = examiner.reusable<Receipt>(files.receipt)));
    joint->bind(*(joint->acu = examiner.reusable<Extraction>(files.extraction)));
    if (std::string why = whyNotMergeable(*joint->capture); !why.empty()) {
        reject("JM-ANALYSIS", joint->capture->manifest.file.path, std::move(why));
    }
    joint->analysis = joint->capture->analysis.value_or(Analysis());
    requireSameLaunch(*joint->acu, *joint->capture);
    joint->probeCost = measurementFor(examiner, files.probeCost, *joint);
    joint->density = measurementFor(examiner, files.density, *joint);
    compareDurations(*joint);
    placeRanges(*joint);
    countCoverage(*joint);
    remarkOnProbes(*joint);
    joint->kernelSha256 = joint->acu->kernelSha256;
    joint->identity = joint->acu->identity;
    joint->grade = joint->isAccepted() ? Grade::Decision : Grade::Diagnostic;
    return joint;
}

} // namespace assay::ppu

// A merge as four claims that stand apart, and the probe measurements that bound it.
#include "analysis/ppu/evidence/distribution.h"
#include "analysis/ppu/present/parts.h"

#include <fmt/format.h>

namespace assay::ppu {

namespace {

constexpr std::size_t kMostCharts = 6;

/// The distinct usable windows, by time.
std::vector<Interval> windowsOf(const Counters& counters)
{
    std::vector<Interval> windows;
    for (const PmRow row : pmRowsOf(counters)) {
        if (row.sample().isUsable()) {
            windows.push_back(row.sample().window);
        }
    }
    std::ranges::sort(windows, {}, [](Interval window) { return std::pair(window.startNs, window.endNs); });
    windows.erase(std::ranges::unique(windows).begin(), windows.end());
    return windows;
}

Claim intervalClaim(const Joint& joint)
{
    Claim claim{"1. Intervals of " + joint.owner().label};
    for (const SiteRanges& site : std::span(joint.sites).first(std::min(joint.sites.size(), kMostStatements))) {
        claim.statements.push_back(
            {Reach::OwnerLocal, fmt::format("{} takes a median of {} over {}.", site.name(),
                                            durationText(statsOver(site.ranges(), &Interval::length).median),
                                            countOf(site.ranges().size(), "range"))});
    }
    return claim;
}

Claim phaseClaim(const Joint& joint)
{
    Claim claim{"2. Phases of the device"};
    for (const Stream* stream : joint.acu->counters.sorted()) {
        if (claim.statements.size() < kMostStatements) {
            claim.statements.push_back(statementOf(*stream));
        }
    }
    return claim;
}

Claim overlapClaim(const Joint& joint, std::span<const Interval> windows)
{
    Claim claim{"3. Guaranteed, then possible overlap"};
    for (const SiteRanges& site : std::span(joint.sites).first(std::min(joint.sites.size(), kMostStatements))) {
        const auto countAt = [&](Overlap overlap) {
            return static_cast<std::uint64_t>(std::ranges::count(
                windows, overlap, [&](Interval window) { return site.overlapWith(window, 0, joint.mostOffsetNs); }));
        };
        claim.statements.push_back(
            {Reach::Between, fmt::format("{} is certain to overlap {} of {}, and may overlap {} more.", site.name(),
                                         formatCount(countAt(Overlap::Guaranteed)), countOf(windows.size(), "window"),
                                         formatCount(countAt(Overlap::Possible)))});
    }
    return claim;
}

Claim limitClaim(const Joint& joint)
{
    const Receipt& capture = *joint.capture;
    const auto measured = [](const std::shared_ptr<const Measurement>& measurement, std::string_view what) {
        return measurement ? statementOf(*measurement, what)
                           : Statement{Reach::DeviceGlobal, fmt::format("{}: not measured, so unknown.", what)};
    };
    return {
        "4. Probe cost, coverage and what stays open",
        {{Reach::DeviceGlobal, fmt::format("The launch with probes took {}, and ACU's {}: {:.2f}% apart. Above {:g}% a "
                                           "merge warns, and above {:g}% it is rejected.",
                                           durationText(capture.durationNs), durationText(joint.acu->launch.durationNs),
                                           joint.durationDelta * 100, kNearDuration * 100, kMostDuration * 100)},
         measured(joint.probeCost, "Probes against none (A/B)"),
         measured(joint.density, "Denser probes (B/C)"),
         {Reach::OwnerLocal, joint.hasSurvival
                                 ? fmt::format("All {} were timed in one wave, so their survival is known.",
                                               countOf(capture.launch.grid.count(), "block"))
                                 : fmt::format("This is one owner, in block {} of {}. Others may behave otherwise.",
                                               joint.owner().block, formatCount(capture.launch.grid.count()))},
         {Reach::Between, fmt::format("The owner's origin lies anywhere up to {} after the kernel's start. Overlap "
                                      "never gives a counter to an owner or a range.",
                                      durationText(joint.mostOffsetNs))}}};
}

Figure overlapChart(const Joint& joint, const SiteRanges& site, const Stream& stream)
{
    Figure chart = counterChart(std::array{&stream}, joint.acu->launch.durationNs);
    chart.title = fmt::format("Where {} (owner-local) overlaps packet {} (device-global)", site.name(), stream.packet);
    chart.spans.clear();
    for (const Sample& sample : stream.samplesByTime()) {
        const Overlap overlap =
            sample.isUsable() ? site.overlapWith(sample.window, 0, joint.mostOffsetNs) : Overlap::None;
        const FigureSpan span{inUs(sample.window.startNs), inUs(sample.window.endNs),
                              overlap == Overlap::Guaranteed ? "guaranteed overlap" : "possible overlap",
                              overlap != Overlap::Guaranteed};
        if (overlap != Overlap::None && !chart.spans.empty() && chart.spans.back().to == span.from &&
            chart.spans.back().label == span.label) {
            chart.spans.back().to = span.to;
        } else if (overlap != Overlap::None) {
            chart.spans.push_back(span);
        }
    }
    return chart;
}

Table windowTable(const std::shared_ptr<const Joint>& joint, std::vector<Interval> windows)
{
    TableBuilder table(std::move(windows));
    table.add({"window_start_ns", "Start (ns)", Unit::Count}, &Interval::startNs);
    table.add({"window_end_ns", "End (ns)", Unit::Count}, &Interval::endNs);
    table.add({.name = "guaranteed", .label = "Guaranteed", .isTitle = true, .blankMeans = "No range"},
              [joint](Interval window) { return joint->namesWith(Overlap::Guaranteed, window); });
    table.add({.name = "possible", .label = "Possible", .isTitle = true, .blankMeans = "No range"},
              [joint](Interval window) { return joint->namesWith(Overlap::Possible, window); });
    if (joint->hasSurvival) {
        table.add({"survival", "Blocks that last longer", Unit::Count},
                  [joint](Interval window) { return countCell(joint->survivalAt(window.startNs).value_or(0)); });
    }
    return table.finish();
}

} // namespace

Statement statementOf(const Measurement& measurement, std::string_view what)
{
    return {Reach::DeviceGlobal,
            fmt::format("{}: the median goes from {:.4g} ms to {:.4g} ms, {}, within ±{:g}%.", what,
                        measurement.medianMs(Arm::Baseline), measurement.medianMs(Arm::Instrumented),
                        changeText(measurement.relativeOverhead()), measurement.maxRelativeChange * 100)};
}

Presentation presentMeasurement(const Measurement& measurement)
{
    Figure chart{.kind = Figure::Kind::Curves,
                 .title = "Latency of each run (device-global)",
                 .x = {.title = "Run", .isWhole = true},
                 .y = {"Latency (ms)"},
                 .curves = {{"A", Series::Other, Curve::Style::Points}, {"B", Series::Compute, Curve::Style::Points}}};
    for (std::size_t order = 0; order < measurement.runs.size(); ++order) {
        const Run& run = measurement.runs[order];
        chart.curves[static_cast<std::size_t>(run.arm)].points.push_back(
            {.x = static_cast<double>(order), .y = run.latencyMs, .id = order});
    }
    const auto medianOf = [&](const char* label, Arm arm) {
        return KeyFigure{label, fmt::format("{:.4g} ms", measurement.medianMs(arm)), "median"};
    };
    return {{fmt::format("Build B changes the latency by {}", changeText(measurement.relativeOverhead())),
             fmt::format("Each of {} was a fresh process, in the order {}.", countOf(measurement.runs.size(), "run"),
                         fmt::join(measurement.schedule, ", "))},
            {medianOf("Build A", Arm::Baseline),
             medianOf("Build B", Arm::Instrumented),
             {"Change", changeText(measurement.relativeOverhead()),
              fmt::format("within ±{:g}%", measurement.maxRelativeChange * 100)}},
            {{"Probe cost", {statementOf(measurement, "A against B")}}},
            {chart}};
}

Presentation presentJoint(const std::shared_ptr<const Joint>& joint)
{
    std::vector<Interval> windows = windowsOf(joint->acu->counters);
    const auto isCertain = [&](Interval window) { return !joint->namesWith(Overlap::Guaranteed, window).empty(); };
    const auto certainCount = static_cast<std::uint64_t>(std::ranges::count_if(windows, isCertain));
    const auto costOf = [](const char* label, const std::shared_ptr<const Measurement>& measurement) {
        return measurement ? KeyFigure{label, changeText(measurement->relativeOverhead()),
                                       fmt::format("within ±{:g}%", measurement->maxRelativeChange * 100)}
                           : KeyFigure{label, "–", "unknown: not measured"};
    };
    Presentation shown{{fmt::format("{} of {} are certain to overlap a range of {}", formatCount(certainCount),
                                    countOf(windows.size(), "counter window"), joint->owner().label),
                        "The timeline and the counters are of separate launches. Overlap is no cause, and gives no "
                        "counter to a range."},
                       {{"Durations apart", fmt::format("{:.2f}%", joint->durationDelta * 100),
                         fmt::format("warns over {:g}%, rejects over {:g}%", kNearDuration * 100, kMostDuration * 100)},
                        {"Origin offset", "≤ " + durationText(joint->mostOffsetNs), "unknown within this"},
                        costOf("Probe cost (A/B)", joint->probeCost),
                        costOf("Denser probes (B/C)", joint->density)},
                       {intervalClaim(*joint), phaseClaim(*joint), overlapClaim(*joint, windows), limitClaim(*joint)}};
    const Stream& stream =
        *std::ranges::find_if(joint->acu->counters.streams, [](const Stream& each) { return each.usable.count > 0; });
    for (const SiteRanges& site : std::span(joint->sites).first(std::min(joint->sites.size(), kMostCharts))) {
        shown.charts.push_back(overlapChart(*joint, site, stream));
    }
    shown.exhibits.push_back({"Windows", Reach::Between, windowTable(joint, std::move(windows))});
    return shown;
}

} // namespace assay::ppu

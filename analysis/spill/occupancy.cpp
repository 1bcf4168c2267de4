#include "analysis/spill/occupancy.h"

#include "analysis/core/text.h"
#include "analysis/spill/resources.h"
#include "analysis/spill/value.h"

#include <fmt/format.h>

namespace assay::spill {

namespace {

constexpr std::int64_t kWarpThreads = 32;
/// The register file is split in four, and a warp's registers lie in one part.
constexpr std::int64_t kFileParts = 4;
constexpr std::int64_t kPartRegisters = kRegistersOfSm / kFileParts;
constexpr std::int64_t kRegisterGrain = 256;
constexpr std::int64_t kKibibyte = 1024;

std::int64_t roundedUp(std::int64_t value, std::int64_t grain)
{
    return (value + grain - 1) / grain * grain;
}

struct Sweep {
    std::int64_t BlockNeeds::* knob;
    std::string_view subject;
    std::string_view axis;
    std::int64_t first;
    std::int64_t last;
    std::int64_t step;
    double scale = 1;
};

Figure figureOf(const Architecture& architecture, const BlockNeeds& needs, const Sweep& sweep)
{
    const auto pointAt = [&](std::int64_t value) {
        BlockNeeds varied = needs;
        varied.*sweep.knob = value;
        const Occupancy occupancy = occupancyOf(architecture, varied);
        return FigurePoint{.x = static_cast<double>(value) / sweep.scale,
                           .y = occupancy.percent,
                           .id = static_cast<std::size_t>(value),
                           .label = "Limited by " + occupancy.limiters()};
    };
    Curve curve{.style = Curve::Style::Steps};
    for (std::int64_t value = sweep.first; value <= sweep.last; value += sweep.step) {
        curve.points.push_back(pointAt(value));
    }
    FigurePoint current = pointAt(needs.*sweep.knob);
    current.isRinged = true;
    return {.kind = Figure::Kind::Curves,
            .title = fmt::format("Occupancy by {}", sweep.subject),
            .x = {.title = std::string(sweep.axis), .isWhole = true, .from = 0},
            .y = {.title = "Occupancy (%)", .from = 0, .to = 100},
            .curves = {curve, {.colour = Series::Communication, .style = Curve::Style::Points, .points = {current}}}};
}

} // namespace

std::optional<std::int64_t> smNumberOf(std::string_view arch)
{
    arch.remove_suffix(arch.ends_with('a') || arch.ends_with('f') ? 1 : 0);
    return removePrefix(arch, "sm_") ? toInteger(arch) : std::nullopt;
}

const std::vector<Architecture>& architectures()
{
    static const std::vector<Architecture> kAll = [] {
        std::vector<Architecture> all;
        for (const std::vector<std::string_view>& row : tabbedRows(resource("architectures.tsv"))) {
            const auto at = [&](std::size_t column) { return toInteger(row.at(column)).value_or(0); };
            all.push_back({at(0), at(1), at(2), at(3) * kKibibyte, at(4)});
        }
        return all;
    }();
    return kAll;
}

Result<Architecture> findArchitecture(std::string_view arch)
{
    const auto found = std::ranges::find(architectures(), smNumberOf(arch), &Architecture::sm);
    if (found == architectures().end()) {
        return failure("unknown_arch", {},
                       fmt::format("The limits of \"{}\" are not known, so its occupancy cannot be worked out. Assay "
                                   "knows {} to {}.",
                                   printable(arch), architectures().front().name(), architectures().back().name()));
    }
    return *found;
}

std::string Occupancy::limiters(std::string_view separator) const
{
    std::vector<std::string_view> names;
    for (const auto& [limiter, allowed] : limits) {
        if (allowed == blocks) {
            names.push_back(wordOf(limiter));
        }
    }
    return fmt::to_string(fmt::join(names, separator));
}

double toHundredths(double percent)
{
    // Through text, which rounds a tie to even as Nsight Compute's printing does: 3.125 is 3.12.
    return toDouble(fmt::format("{:.2f}", percent)).value_or(percent);
}

Occupancy occupancyOf(const Architecture& architecture, const BlockNeeds& needs)
{
    const std::int64_t warps = std::max<std::int64_t>(1, roundedUp(needs.threads, kWarpThreads) / kWarpThreads);
    const std::int64_t smemBytes =
        architecture.sm < 80 ? roundedUp(needs.smemBytes, 256) : roundedUp(needs.smemBytes + kReservedSmemBytes, 128);

    Occupancy occupancy;
    auto& limits = occupancy.limits;
    if (architecture.barriers > 0 && needs.barriers > 0) {
        limits.emplace_back(Limiter::Barriers, architecture.barriers / needs.barriers);
    }
    limits.emplace_back(Limiter::Blocks, architecture.blocks);
    if (needs.regs > 0) {
        const std::int64_t warpsOfPart = kPartRegisters / roundedUp(kWarpThreads * needs.regs, kRegisterGrain);
        limits.emplace_back(Limiter::Registers, needs.regs > kMostRegisters ? 0 : kFileParts * warpsOfPart / warps);
    }
    if (smemBytes > 0) {
        limits.emplace_back(Limiter::Smem, needs.smemConfigBytes.value_or(architecture.smemBytes) / smemBytes);
    }
    limits.emplace_back(Limiter::Warps, needs.threads > kMostThreads ? 0 : architecture.warps / warps);

    occupancy.blocks = std::ranges::min(limits, {}, &std::pair<Limiter, std::int64_t>::second).second;
    occupancy.percent = toHundredths(percentOf(occupancy.blocks * warps, architecture.warps));
    return occupancy;
}

std::string explainOccupancy(const Architecture& architecture, const BlockNeeds& needs)
{
    const Occupancy now = occupancyOf(architecture, needs);
    std::string text =
        now.blocks == 0 ? fmt::format("It cannot launch on {}: not one block fits, for lack of {}.",
                                      architecture.name(), now.limiters(" and "))
                        : fmt::format("An SM of {} holds {}, limited by {}.", architecture.name(),
                                      countOf(static_cast<std::uint64_t>(now.blocks), "block"), now.limiters(" and "));
    const auto suggest = [&](std::int64_t BlockNeeds::* knob, std::int64_t most, std::int64_t step,
                             std::string_view unit) {
        BlockNeeds less = needs;
        for (less.*knob = std::min(needs.*knob, most) / step * step; less.*knob > 0; less.*knob -= step) {
            if (const Occupancy then = occupancyOf(architecture, less); then.blocks > now.blocks) {
                text += fmt::format(" At {} {} it would reach {}%.", textOf(less.*knob), unit, textOf(then.percent));
                return;
            }
        }
    };
    suggest(&BlockNeeds::regs, kMostRegisters, 1, "registers");
    suggest(&BlockNeeds::smemBytes, architecture.smemBytes, 128, "bytes of shared memory");
    return text;
}

std::array<Figure, 3> occupancyFigures(const Architecture& architecture, const BlockNeeds& needs)
{
    return {
        figureOf(architecture, needs, {&BlockNeeds::regs, "registers", "Registers per thread", 1, kMostRegisters, 1}),
        figureOf(architecture, needs,
                 {&BlockNeeds::threads, "block size", "Threads per block", kWarpThreads, kMostThreads, kWarpThreads}),
        figureOf(architecture, needs,
                 {&BlockNeeds::smemBytes, "shared memory", "Shared memory per block (KiB)", 0, architecture.smemBytes,
                  kKibibyte / 2, kKibibyte})};
}

} // namespace assay::spill

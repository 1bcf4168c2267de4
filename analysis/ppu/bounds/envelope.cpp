#include "analysis/ppu/bounds/envelope.h"

#include "analysis/core/text.h"
#include "analysis/ppu/evidence/schemas.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::ppu {

namespace {

std::optional<BoundKind> boundKindOf(std::string_view group)
{
    if (group == "compute" || group == "tensor") {
        return BoundKind::Compute;
    }
    if (group == "ksd" || group == "kvd" || group == "l2") {
        return BoundKind::RandomGather;
    }
    return group == "memory" ? std::optional(BoundKind::Bandwidth) : std::nullopt;
}

/// The one of that kind that has that name. The others of its kind are listed if there is none.
template <typename T>
T chosenFrom(std::vector<T> all, const EnvelopeRequest& request, std::string T::* name, std::string_view wanted,
             std::string_view rule, const Evidence& of)
{
    std::erase_if(all, [&](const T& each) { return each.kind != request.kind; });
    if (const auto found = std::ranges::find(all, wanted, name); found != all.end()) {
        return *found;
    }
    std::string choices;
    for (const T& each : all) {
        (choices += choices.empty() ? " Choose from: " : ", ") += each.*name;
    }
    reject(rule, of.file.path,
           printable(fmt::format("It has no usable \"{}\" of kind {}.{}", wanted, wordOf(request.kind, kBoundKindWords),
                                 choices)));
}

} // namespace

std::vector<Reading> readingsOf(const Extraction& extraction)
{
    std::vector<Reading> readings;
    for (const Stream* stream : extraction.counters.sorted()) {
        if (const std::optional<BoundKind> kind = boundKindOf(stream->traits.group); kind && stream->mean()) {
            readings.push_back({fmt::format("/metric_summaries/{}/time_weighted_mean", stream->key()), stream->key(),
                                *kind, stream->traits.unit, stream->usable.mean});
        }
    }
    readings.push_back(
        {"/launch/duration_ns", "duration_ns", BoundKind::LaunchMerge, "ns", extraction.launch.durationNs});
    return readings;
}

double Envelope::headroomPercent() const
{
    return limit.direction == Direction::HigherIsBetter ? (limit.value - reading.value) / limit.value * 100
                                                        : (reading.value - limit.value) / reading.value * 100;
}

Json Envelope::body(const std::filesystem::path& folder) const
{
    return {{"schema", schemaOf(kKind).name},
            {"validation", "accepted"},
            {"evidence_grade", "decision"},
            {"kernel_sha256", kernelSha256},
            {"kind", wordOf(limit.kind, kBoundKindWords)},
            {"direction", wordOf(limit.direction, kDirectionWords)},
            {"current_value", reading.value},
            {"measured_bound", limit.value},
            {"headroom_pct", headroomPercent()},
            {"unit", limit.unit},
            {"identity", identity.json(kEnvironmentKeys)},
            {"inputs", {{"current", current->file.json(folder)}, {"calibration", calibration.json(folder)}}},
            {"selectors", {{"current_pointer", reading.pointer}, {"calibration_measurement", limit.name}}}};
}

std::shared_ptr<Envelope> envelop(Examiner& examiner, const EnvelopeRequest& request)
{
    const auto current = examiner.reusable<Extraction>(request.current);
    const auto calibration = examiner.reusable<Calibration>(request.calibration);
    if (const std::string difference = current->identity.differenceFrom(calibration->identity, kEnvironmentKeys);
        !difference.empty()) {
        reject("ENV-IDENTITY", current->file.path,
               fmt::format("It was not measured as the calibration was: {}.", difference));
    }
    auto envelope = std::make_shared<Envelope>();
    envelope->bind(*(envelope->current = current));
    envelope->bind(*calibration);
    envelope->calibration = calibration->file;
    envelope->kernelSha256 = current->kernelSha256;
    envelope->identity = current->identity;
    const Bound& limit = envelope->limit =
        chosenFrom(calibration->bounds, request, &Bound::name, request.boundName, "ENV-BOUND", *calibration);
    const Reading& reading = envelope->reading =
        chosenFrom(readingsOf(*current), request, &Reading::pointer, request.pointer, "ENV-POINTER", *current);
    if (reading.unit != limit.unit) {
        reject("ENV-UNIT", calibration->file.path,
               printable(
                   fmt::format("\"{}\" is in {}, and {} in {}.", limit.name, limit.unit, reading.name, reading.unit)));
    }
    if (limit.direction == Direction::HigherIsBetter ? reading.value > limit.value : reading.value < limit.value) {
        reject("ENV-EXCEEDS", calibration->file.path,
               printable(fmt::format(
                   "\"{}\" is {}, and the kernel does better, with {}. So it is no bound: measure it again.",
                   limit.name, limit.value, reading.value)));
    }
    return envelope;
}

} // namespace assay::ppu

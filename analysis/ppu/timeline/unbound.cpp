#include "analysis/ppu/timeline/unbound.h"

#include "analysis/core/io/decompress.h"
#include "analysis/core/text.h"
#include "analysis/ppu/evidence/event_file.h"
#include "analysis/ppu/timeline/declarations.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace assay::ppu {

namespace {

constexpr Nanoseconds kLongestNs = Nanoseconds{1} << 60;

class EventReader {
public:
    explicit EventReader(Timeline& timeline)
        : m_timeline(timeline)
    {
    }

    /// `about` has the event's keys: it is a canonical event, or the arguments of one of Perfetto's.
    void add(const Field& about, const Field& name, SiteKind kind)
    {
        const Nanoseconds startNs = about["owner_relative_start_ns"].integer(0, kLongestNs);
        const Nanoseconds lengthNs = kind == SiteKind::Range ? about["duration_ns"].integer(0, kLongestNs) : 0;
        const SiteId id = siteIdIn(about["site_id"]);
        if (const auto [site, isNew] = m_sites.try_emplace(id, Site{id, kind, name.text()}); isNew) {
            readSiteTexts(about, site->second);
        }
        m_timeline.events.push_back({{startNs, startNs + lengthNs},
                                     {.payload = payloadIn(about["payload"])},
                                     {},
                                     ownerIn(about["owner"]),
                                     id,
                                     kind});
    }

    /// Perfetto's counters have nothing but a value, so theirs is the one time that must come from `ts`.
    void addCounter(const Field& event, const Field& offsets)
    {
        const std::uint32_t owner = ownerIn(event["tid"]);
        const double timeNs = std::round(event["ts"].number() * kMicrosecond) - offsets[std::to_string(owner)].number();
        event["ts"].require(timeNs >= 0 && timeNs <= static_cast<double>(kLongestNs), "lies outside its owner's band");
        const auto startNs = static_cast<Nanoseconds>(timeNs);
        m_counters[event["name"].text()].push_back(
            {{startNs, startNs}, {.payload = payloadIn(event["args"]["value"])}, {}, owner, {}, SiteKind::Counter});
    }

    void finish()
    {
        // They do not name their site either, so each gets an id that is free.
        std::uint16_t free = std::numeric_limits<std::uint16_t>::max();
        for (const auto& [name, samples] : m_counters) {
            while (free > 0 && m_sites.contains(SiteId{free})) {
                --free;
            }
            m_sites.try_emplace(SiteId{free}, Site{SiteId{free}, SiteKind::Counter, name});
            for (const Event& sample : samples) {
                m_timeline.events.emplace_back(sample).site = SiteId{free};
            }
        }
        for (auto& [id, site] : m_sites) {
            m_timeline.sites.push_back(std::move(site));
        }
        std::ranges::stable_sort(m_timeline.events, {}, [](const Event& each) {
            return std::tuple(each.owner, each.time.startNs, each.site);
        });
    }

private:
    [[nodiscard]] std::uint32_t ownerIn(const Field& field) const
    {
        return static_cast<std::uint32_t>(field.integer(0, std::ssize(m_timeline.owners) - 1));
    }

    static std::uint32_t payloadIn(const Field& field)
    {
        return field ? static_cast<std::uint32_t>(field.integer(0, std::numeric_limits<std::uint32_t>::max())) : 0;
    }

    Timeline& m_timeline;
    std::map<SiteId, Site> m_sites;
    std::map<std::string, std::vector<Event>> m_counters;
};

void addPerfettoEvent(EventReader& reader, const Field& event, const Field& about)
{
    const std::string& phase = event["ph"].text();
    if (phase == "C") {
        reader.addCounter(event, about["ownerDisplayOffsetsNs"]);
    } else if (phase != "M") {
        reader.add(event["args"], event["name"], phase == "X" ? SiteKind::Range : SiteKind::Instant);
    }
}

} // namespace

Result<std::string> inflatedStartOf(const std::filesystem::path& file, std::size_t mostBytes, const Progress& progress)
{
    return orRejection([&] {
        constexpr std::size_t kStepBytes = std::size_t{1} << 20;
        const std::unique_ptr<InputFile> input = orReject(InputFile::open(file, progress));
        const std::unique_ptr<ByteSource> source = orReject(decompressed(*input));
        std::string bytes;
        for (std::size_t added = 1; added > 0 && bytes.size() < mostBytes;) {
            const std::size_t had = bytes.size();
            bytes.resize(std::min(had + kStepBytes, mostBytes));
            added = orReject(source->read(std::span(bytes).subspan(had)));
            bytes.resize(had + added);
        }
        return bytes;
    });
}

Timeline readUnboundTimeline(const std::filesystem::path& file, const Progress& progress)
{
    std::string text = orReject(inflatedStartOf(file, kCaptureLimitBytes, progress));
    if (text.size() == kCaptureLimitBytes) {
        reject("too_large", file, "The file is over the limit of 2 GiB. Open its buffer and manifest instead.");
    }
    const bool isPerfetto = contains(text, "\"ppuTimeline\"");
    const EventFile events(std::move(text), file, isPerfetto ? "traceEvents" : "events");
    const Field root = events.head().root("EV-FIELD");
    const Field about = isPerfetto ? root["ppuTimeline"] : root;
    const Field version = about.under("EV-SCHEMA")[isPerfetto ? "schemaVersion" : "schema"];
    version.require(version.json() == (isPerfetto ? Json(5) : Json(kCanonicalSchema)),
                    "must be version 5. Decode the buffer again");

    Timeline timeline{
        (isPerfetto ? about["kernelName"] : about["identity"]["kernel_name"]).text(),
        ownersIn(about["owners"], {extentIn(about["grid"]), extentIn(about[isPerfetto ? "blockDims" : "block"])})};
    EventReader reader(timeline);
    for (std::size_t at = 0; at < events.size(); ++at) {
        stopIfCancelled(progress);
        events.read(at, [&](const Field& event) {
            isPerfetto ? addPerfettoEvent(reader, event, about)
                       : reader.add(event, event["name"], event["type"].as<SiteKind>(Keys(kSiteKindWords).first(3)));
        });
    }
    reader.finish();
    return timeline;
}

} // namespace assay::ppu

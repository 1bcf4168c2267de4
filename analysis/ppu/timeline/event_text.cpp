#include "analysis/ppu/timeline/event_text.h"

#include "analysis/ppu/evidence/json_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace assay::ppu {

namespace {

constexpr int kArgsDepth = 3;

/// The text that the events of each site, or of each owner, share.
using Shared = std::vector<std::string>;

Shared bySite(const Timeline& timeline, int depth, Json (*membersOf)(const Site&))
{
    Shared texts;
    for (const Site& site : timeline.sites) {
        texts.push_back(membersText(membersOf(site), depth));
    }
    return texts;
}

Json meaningOf(const Site& site)
{
    return {{"boundary_semantics", site.boundarySemantics},
            {"async_domain", site.asyncDomain},
            {"source_anchor", site.sourceAnchor}};
}

Shared byOwner(const Receipt& receipt, int depth)
{
    const auto& [width, height, ignored] = receipt.launch.grid.xyz;
    Shared texts;
    for (const Owner& owner : receipt.timeline.owners) {
        const std::string who = membersText(
            {{"owner", texts.size()}, {"owner_label", owner.label}, {"owner_purpose", owner.purpose}}, depth);
        const std::string where = membersText(
            {{"block", owner.block},
             {"block_xyz", {owner.block % width, owner.block / width % height, owner.block / width / height}},
             {"thread", owner.thread}},
            depth);
        texts.push_back(depth == kArgsDepth ? where + who : who + where);
    }
    return texts;
}

std::uint64_t wholeNs(Nanoseconds timeNs)
{
    return static_cast<std::uint64_t>(timeNs);
}

class CanonicalEvents {
public:
    explicit CanonicalEvents(const Receipt& receipt)
        : m_receipt(receipt)
        , m_names(bySite(receipt.timeline, 2,
                         [](const Site& site) { return Json{{"name", site.name}, {"role", site.role}}; }))
        , m_meanings(bySite(receipt.timeline, 2, meaningOf))
        , m_owners(byOwner(receipt, 2))
    {
    }

    void operator()(std::size_t index, std::string& out) const
    {
        const Event& event = m_receipt.timeline.events[index];
        const std::size_t site = m_receipt.timeline.indexOf(event.site);
        const std::uint64_t origin = m_receipt.records.origins[event.owner];
        ObjectWriter object(out);
        object.text("type", wordOf(event.kind, kSiteKindWords)).members(m_names[site]).members(m_owners[event.owner]);
        object.integer("site_id", numberOf(event.site));
        if (event.kind == SiteKind::Range) {
            object.integer("begin_sequence", event.begin.sequence).integer("end_sequence", event.end.sequence);
            object.integer("raw_start", origin + wholeNs(event.time.startNs));
            object.integer("raw_end", origin + wholeNs(event.time.endNs));
            object.integer("duration_ns", wholeNs(event.time.length()));
            object.integer("begin_payload", event.begin.payload).integer("end_payload", event.end.payload);
            object.integer("begin_flags", event.begin.flags).integer("end_flags", event.end.flags);
        } else {
            object.integer("sequence", event.begin.sequence);
            object.integer("raw_timestamp", origin + wholeNs(event.time.startNs));
            object.integer("payload", event.begin.payload).integer("flags", event.begin.flags);
        }
        object.members(m_meanings[site]).integer("owner_relative_start_ns", wholeNs(event.time.startNs)).close();
    }

private:
    const Receipt& m_receipt;
    Shared m_names;
    Shared m_meanings;
    Shared m_owners;
};

class PerfettoEvents {
public:
    explicit PerfettoEvents(const Receipt& receipt)
        : m_timeline(receipt.timeline)
        , m_bandNs(displayBandNs(m_timeline))
        , m_names(
              bySite(m_timeline, 2,
                     [](const Site& site) { return Json{{"name", site.name}, {"cat", "PPU owner-local timeline"}}; }))
        , m_roles(bySite(m_timeline, kArgsDepth,
                         [](const Site& site) { return Json{{"site_id", numberOf(site.id)}, {"role", site.role}}; }))
        , m_meanings(bySite(m_timeline, kArgsDepth, meaningOf))
        , m_owners(byOwner(receipt, kArgsDepth))
    {
    }

    void operator()(std::size_t index, std::string& out) const
    {
        if (index == 0) {
            writeName(out, kOwnerPid, {}, "PPU owners (each lane has its own origin)");
        } else if (index <= m_timeline.owners.size()) {
            const Owner& owner = m_timeline.owners[index - 1];
            writeName(out, kOwnerPid, index - 1,
                      fmt::format("{} (block {}, thread {})", owner.label, owner.block, owner.thread));
        } else {
            write(m_timeline.events[index - 1 - m_timeline.owners.size()], out);
        }
    }

private:
    void write(const Event& event, std::string& out) const
    {
        const std::size_t site = m_timeline.indexOf(event.site);
        const std::uint64_t offsetNs = event.owner * m_bandNs;
        ObjectWriter object(out);
        object.members(m_names[site]).real("ts", inUs(wholeNs(event.time.startNs) + offsetNs));
        object.integer("pid", kOwnerPid).integer("tid", event.owner);
        if (event.kind == SiteKind::Counter) {
            // A viewer plots every argument of a counter, so it has no other.
            object.text("ph", "C").text("id", m_timeline.owners[event.owner].label);
            object.object("args").integer("value", event.begin.payload).close();
            object.close();
            return;
        }
        const bool isRange = event.kind == SiteKind::Range;
        isRange ? object.text("ph", "X").real("dur", inUs(wholeNs(event.time.length())))
                : object.text("ph", "i").text("s", "t");
        ObjectWriter args = object.object("args");
        args.members(m_owners[event.owner]).members(m_roles[site]);
        args.integer("owner_relative_start_ns", wholeNs(event.time.startNs)).members(m_meanings[site]);
        args.text("clock_scope", "owner_local").integer("display_offset_ns", offsetNs);
        if (isRange) {
            args.integer("duration_ns", wholeNs(event.time.length()));
        }
        args.close();
        object.close();
    }

    const Timeline& m_timeline;
    std::uint64_t m_bandNs;
    Shared m_names;
    Shared m_roles;
    Shared m_meanings;
    Shared m_owners;
};

} // namespace

std::uint64_t displayBandNs(const Timeline& timeline)
{
    const std::uint64_t spanNs = wholeNs(timeline.longestSpanNs());
    return spanNs + std::max<std::uint64_t>(1, static_cast<std::uint64_t>(static_cast<double>(spanNs) * 0.1));
}

SideOutput canonicalEvents(const Receipt& receipt)
{
    return {"canonical", ".canonical.json", receipt.timeline.events.size(), {}, "events", CanonicalEvents(receipt)};
}

SideOutput perfettoEvents(const Receipt& receipt)
{
    const std::size_t count = 1 + receipt.timeline.owners.size() + receipt.timeline.events.size();
    return {"perfetto", ".perfetto.json", count, {}, "traceEvents", PerfettoEvents(receipt)};
}

void writeName(std::string& out, int pid, std::optional<std::size_t> tid, std::string_view name)
{
    ObjectWriter object(out);
    object.text("name", tid ? "thread_name" : "process_name")
        .text("ph", "M")
        .integer("pid", static_cast<std::uint64_t>(pid));
    if (tid) {
        object.integer("tid", *tid);
    }
    object.object("args").text("name", name).close();
    object.close();
}

} // namespace assay::ppu

// What the writers inside one launch recorded. Each owner counts from its own first record, so starts of different
// owners are never ordered, subtracted or drawn on one axis. Durations may be compared.
#pragma once

#include "analysis/core/interval.h"
#include "analysis/ppu/evidence/identity.h"

namespace assay::ppu {

/// One declared writer thread.
struct Owner {
    std::uint64_t block = 0; ///< both linear
    std::uint64_t thread = 0;
    std::string label;
    std::string purpose;

    friend bool operator==(const Owner&, const Owner&) = default;
};

enum class SiteId : std::uint16_t {};

/// An event has any but the last.
enum class SiteKind : std::uint8_t { Range, Instant, Counter, Any };
inline constexpr auto kSiteKindWords = std::to_array<std::string_view>({"range", "instant", "counter", "any"});

struct Site {
    SiteId id{};
    SiteKind kind = SiteKind::Range;
    std::string name;
    std::string role;
    std::string boundarySemantics;
    std::string asyncDomain;
    std::string sourceAnchor;
    std::vector<std::uint32_t> owners; ///< sorted; empty for all

    [[nodiscard]] bool allows(std::uint32_t owner) const
    {
        return owners.empty() || std::ranges::binary_search(owners, owner);
    }
};

/// What one record holds besides its time.
struct Stamp {
    std::uint32_t sequence = 0;
    std::uint32_t payload = 0;
    std::uint16_t flags = 0;
};

struct Event {
    Interval time; ///< from its owner's origin; empty unless it is a range
    Stamp begin;
    Stamp end; ///< of a range
    std::uint32_t owner = 0;
    SiteId site{};
    SiteKind kind = SiteKind::Range;

    [[nodiscard]] bool isRangeOn(SiteId id) const { return kind == SiteKind::Range && site == id; }
};

struct Timeline {
    std::string kernelName;
    std::vector<Owner> owners;
    std::vector<Site> sites;   ///< by id
    std::vector<Event> events; ///< by owner, start and site

    /// Null if there is none.
    [[nodiscard]] const Site* findSite(SiteId id) const
    {
        const auto found = std::ranges::lower_bound(sites, id, {}, &Site::id);
        return found != sites.end() && found->id == id ? &*found : nullptr;
    }
    [[nodiscard]] std::size_t indexOf(SiteId id) const { return static_cast<std::size_t>(findSite(id) - sites.data()); }
    [[nodiscard]] const Site& siteOf(const Event& event) const { return sites[indexOf(event.site)]; }
    [[nodiscard]] std::span<const Event> eventsOf(std::uint32_t owner) const
    {
        return std::ranges::equal_range(events, owner, {}, &Event::owner);
    }
    /// The latest end of any event, each from its own origin.
    [[nodiscard]] Nanoseconds longestSpanNs() const
    {
        return events.empty()
                   ? 0
                   : std::ranges::max(events, {}, [](const Event& each) { return each.time.endNs; }).time.endNs;
    }
};

[[nodiscard]] constexpr std::uint16_t numberOf(SiteId id)
{
    return static_cast<std::uint16_t>(id);
}

[[nodiscard]] inline SiteId siteIdIn(const Field& field)
{
    return static_cast<SiteId>(field.integer(0, std::numeric_limits<std::uint16_t>::max()));
}

} // namespace assay::ppu

// Which ranges of one owner a counter window can meet, when the owner's origin lies at an unknown offset from the
// kernel's start, anywhere from 0 to some bound. Overlap never gives a counter to an owner or a range.
#pragma once

#include "analysis/core/interval.h"

#include <string>
#include <vector>

namespace assay::ppu {

enum class Overlap : std::uint8_t {
    None,
    Possible,   ///< at some offset
    Guaranteed, ///< at every offset
};

/// The ranges of one site.
class SiteRanges {
public:
    explicit SiteRanges(std::string name)
        : m_name(std::move(name))
    {
    }

    /// In the order of their starts.
    void add(Interval range);

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] const std::vector<Interval>& ranges() const { return m_ranges; }
    /// The most that any one range has with the window, for offsets from `leastNs` to `mostNs`. O(log n).
    [[nodiscard]] Overlap overlapWith(Interval window, double leastNs, double mostNs) const;

private:
    std::string m_name;
    std::vector<Interval> m_ranges;
    std::vector<Nanoseconds> m_latestEndNs; ///< of the ranges up to each
};

} // namespace assay::ppu

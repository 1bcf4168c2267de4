#include "analysis/core/tracks/range_summary.h"

#include "analysis/core/duration_stats.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

namespace assay {

namespace {

constexpr std::size_t kGrain = 1 << 16;

struct NameTotals {
    DurationStats stats;
    Nanoseconds childrenNs = 0;
    SliceId longest = SliceId::None;

    void add(const DurationStats& more, SliceId longestOfMore)
    {
        if (more.maxNs > stats.maxNs || (more.maxNs == stats.maxNs && longestOfMore < longest)) {
            longest = longestOfMore;
        }
        stats.add(more);
    }
};

/// Indexed by name.
using Totals = std::vector<NameTotals>;

void addRows(const Tracks& tracks, Interval time, const std::vector<char>& isChosen,
             const tbb::blocked_range<std::size_t>& rows, Totals& totals)
{
    const Slices& slices = *tracks.slices;
    for (std::size_t row = rows.begin(); row < rows.end(); ++row) {
        const auto slice = idAt<SliceId>(row);
        const TrackId track = slices.track[slice];
        if (track == TrackId::None || isChosen[indexOf(track)] == 0) {
            continue;
        }
        const Interval span = slices.span(slice);
        const Nanoseconds insideNs = span.clippedTo(time).length();
        if (insideNs == 0 && !time.contains(span.startNs)) {
            continue;
        }
        totals[indexOf(slices.name[slice])].add({1, insideNs, insideNs, insideNs}, slice);
        if (const SliceId parent = tracks.parents[slice]; parent != SliceId::None) {
            Nanoseconds& childrenNs = totals[indexOf(slices.name[parent])].childrenNs;
            childrenNs = saturatingAdd(childrenNs, insideNs);
        }
    }
}

Table toTable(const Tracks& tracks, Totals totals)
{
    std::erase_if(totals, [](const NameTotals& row) { return row.stats.count == 0; });
    std::ranges::stable_sort(totals, std::greater(), [](const NameTotals& row) { return row.stats.totalNs; });

    TableBuilder table(std::move(totals));
    table.add({.name = "Name", .isTitle = true, .abbreviate = tracks.abbreviate},
              [slices = tracks.slices](const NameTotals& row) { return slices->nameOf(row.longest); });
    table.add({.name = "Count", .unit = Unit::Count}, [](const NameTotals& row) { return row.stats.count; });
    table.add({.name = "Total (µs)", .unit = Unit::Microseconds, .isCost = true},
              [](const NameTotals& row) { return row.stats.totalNs; });
    // Children that overlap each other can add up to more than their parent.
    table.add({.name = "Self (µs)", .unit = Unit::Microseconds, .isCost = true},
              [](const NameTotals& row) { return std::max<Nanoseconds>(0, row.stats.totalNs - row.childrenNs); });
    table.add({.name = "Mean (µs)", .unit = Unit::Microseconds},
              [](const NameTotals& row) { return row.stats.meanNs(); });
    table.add({.name = "Min (µs)", .unit = Unit::Microseconds}, [](const NameTotals& row) { return row.stats.minNs; });
    table.add({.name = "Max (µs)", .unit = Unit::Microseconds}, [](const NameTotals& row) { return row.stats.maxNs; });
    table.leadTo(&NameTotals::longest);
    return table.finish();
}

} // namespace

Result<Table> summarizeRange(const std::shared_ptr<const Tracks>& tracks, const TrackRange& range,
                             const Progress& progress)
{
    std::vector<char> isChosen(tracks->tracks.size());
    for (const TrackId track : range.tracks) {
        isChosen[indexOf(track)] = 1;
    }
    const std::size_t nameCount = tracks->slices->strings.size();
    tbb::enumerable_thread_specific<Totals> perThread(nameCount);
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, tracks->slices->size(), kGrain), [&](const auto& rows) {
        if (!progress.isCancelled()) {
            addRows(*tracks, range.time, isChosen, rows, perThread.local());
        }
    });
    if (progress.isCancelled()) {
        return cancelled();
    }

    Totals totals(nameCount);
    for (const Totals& part : perThread) {
        for (std::size_t name = 0; name < nameCount; ++name) {
            totals[name].add(part[name].stats, part[name].longest);
            totals[name].childrenNs = saturatingAdd(totals[name].childrenNs, part[name].childrenNs);
        }
    }
    return toTable(*tracks, std::move(totals));
}

} // namespace assay

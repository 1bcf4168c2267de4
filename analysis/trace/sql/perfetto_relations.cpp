#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/sql/relations.h"

namespace assay::trace::sql {

namespace {

/// With rows that need no preparing.
Relation relationOf(std::vector<std::string> names, std::size_t rowCount, std::vector<Attribute> attributes)
{
    return {.names = std::move(names),
            .attributes = std::move(attributes),
            .prepare = [rowCount](const Progress&) { return rowCount; },
            .roughRowCount = rowCount};
}

template <typename Value>
Attribute reading(Attribute attribute, const Column<Value, EventId>& column)
{
    attribute.data = column.data();
    attribute.stride = sizeof(Value);
    return attribute;
}

bool isDrawn(const Trace& trace, std::uint32_t row)
{
    return trace.kind[idAt<EventId>(row)] >= EventKind::Instant;
}

/// A slice's parent is in an earlier lane.
Column<std::uint32_t, EventId> depthsOf(const Tracks& tracks)
{
    Column<std::uint32_t, EventId> depths(tracks.parents.size(), 0);
    for (const Track& track : tracks.tracks) {
        for (const Lane& lane : track.lanes) {
            for (const EventId slice : lane.members()) {
                depths[slice] = tracks.parents[slice] == EventId::None ? 0 : depths[tracks.parents[slice]] + 1;
            }
        }
    }
    return depths;
}

Relation slices(const TraceAnalysis& analysis)
{
    const Trace& trace = *analysis.trace;
    const Tracks& tracks = *analysis.tracks;
    Relation relation = relationOf({"slice", "slices"}, trace.events.size(), sliceAttributes(trace));
    relation.exists = [&trace](std::uint32_t row) { return isDrawn(trace, row); };
    const auto depths = std::make_shared<Column<std::uint32_t, EventId>>();
    const auto depthOf = [depths, &tracks](std::uint32_t row) {
        if (depths->empty()) {
            *depths = depthsOf(tracks);
        }
        return (*depths)[idAt<EventId>(row)];
    };
    relation.attributes.push_back({"depth", depthOf});
    relation.attributes.push_back(
        {.name = "parent_id",
         .integer = [&tracks](std::uint32_t row) { return idOrNull(tracks.parents[idAt<EventId>(row)]); },
         .isEvent = true});
    return relation;
}

Relation arguments(const Trace& trace, const ArgumentSourcePtr& source)
{
    const auto add = [source](std::string name, std::string_view type, Cell (*valueOf)(const Argument&)) {
        const auto cell = [source, valueOf](std::uint32_t row, std::uint32_t part) {
            return valueOf(source->of(idAt<EventId>(row))[part]);
        };
        return Attribute{.name = std::move(name), .cell = cell, .type = type};
    };
    static const auto kTypeOf = [](const Argument& argument) -> std::string_view {
        constexpr auto kTypes = std::to_array<std::string_view>({"null", "int", "real", "string", "string", "bool"});
        return kTypes.at(cellOfJson(argument.json).index());
    };
    const auto keyOf = [](const Argument& argument) { return Cell("args." + argument.key); };
    Relation relation = relationOf(
        {"args"}, trace.events.size(),
        {argumentSet(rowNumber("", true)), add("flat_key", "TEXT", keyOf), add("key", "TEXT", keyOf),
         add("int_value", "INTEGER",
             [](const Argument& each) {
                 return kTypeOf(each) == "int" || kTypeOf(each) == "bool" ? cellOfJson(each.json) : Cell();
             }),
         add("string_value", "TEXT",
             [](const Argument& each) { return kTypeOf(each) == "string" ? cellOfJson(each.json) : Cell(); }),
         add("real_value", "REAL",
             [](const Argument& each) { return kTypeOf(each) == "real" ? cellOfJson(each.json) : Cell(); }),
         add("value_type", "TEXT", [](const Argument& each) { return Cell(kTypeOf(each)); }),
         add("display_value", "TEXT",
             [](const Argument& each) { return each.json == "null" ? Cell() : Cell(textOf(each.json)); })});
    relation.partCount = [&trace, source](std::uint32_t row) {
        return isDrawn(trace, row) ? static_cast<std::uint32_t>(source->of(idAt<EventId>(row)).size()) : 0;
    };
    relation.roughRowCount *= 8;
    return relation;
}

/// The pids, in the order of their first threads. A upid is a place in this list.
struct Processes {
    std::vector<StringId> pids;
    std::map<StringId, std::int64_t> upids;
};

Cell labelOf(std::string_view label)
{
    const std::optional<std::int64_t> number = toInteger(label);
    return number ? Cell(*number) : Cell(label);
}

void addThreads(const TraceAnalysis& analysis, std::vector<Relation>& relations)
{
    const Trace& trace = *analysis.trace;
    const Metadata& metadata = analysis.metadata;
    const auto processes = std::make_shared<Processes>();
    for (const Thread& thread : trace.threads) {
        if (processes->upids.try_emplace(thread.pid, processes->pids.size()).second) {
            processes->pids.push_back(thread.pid);
        }
    }
    const auto threadAt = [&trace](std::uint32_t row) { return trace.threads[idAt<ThreadId>(row)]; };
    relations.push_back(relationOf(
        {"thread"}, trace.threads.size(),
        {rowNumber("id"),
         rowNumber("utid"),
         computed("tid", "INTEGER",
                  [&trace, threadAt](std::uint32_t row) { return labelOf(trace.text(threadAt(row).tid)); }),
         computed("name", "TEXT",
                  [&metadata](std::uint32_t row) { return textOrBlank(metadata.namingOf(idAt<ThreadId>(row)).name); }),
         {"upid", [processes, threadAt](std::uint32_t row) { return processes->upids.at(threadAt(row).pid); }}}));
    relations.push_back(relationOf(
        {"process"}, processes->pids.size(),
        {rowNumber("id"), rowNumber("upid"),
         computed("pid", "INTEGER",
                  [&trace, processes](std::uint32_t row) { return labelOf(trace.text(processes->pids[row])); }),
         computed("name", "TEXT", [&metadata, processes](std::uint32_t row) {
             return textOrBlank(metadata.namingOf(processes->pids[row]).name);
         })}));
}

void addTracks(const TraceAnalysis& analysis, std::vector<Relation>& relations)
{
    const Trace& trace = *analysis.trace;
    const std::vector<Track>& tracks = analysis.tracks->tracks;
    const std::vector common{rowNumber("id"),
                             computed("name", "TEXT", [&tracks](std::uint32_t row) { return tracks[row].name; })};
    relations.push_back(relationOf({"track"}, tracks.size(), common));
    relations.back().exists = [&tracks](std::uint32_t row) { return tracks[row].busy.empty(); };

    relations.push_back(relationOf({"thread_track"}, trace.tracks.size(), common));
    relations.back().attributes.push_back(
        {"utid", [&trace](std::uint32_t row) { return idOrNull(trace.tracks[idAt<TrackId>(row)].thread); }});
    relations.back().exists = [&trace](std::uint32_t row) {
        return trace.tracks[idAt<TrackId>(row)].role != TrackRole::Async;
    };

    relations.push_back(relationOf({"counter_track"}, tracks.size(), common));
    relations.back().exists = [&tracks](std::uint32_t row) { return tracks[row].counter.has_value(); };
}

Relation counters(const Tracks& tracks)
{
    const auto samplesOf = [&tracks](std::uint32_t row) {
        const std::optional<Counter>& counter = tracks.tracks[row].counter;
        return counter ? counter->samples() : std::span<const CounterSample>();
    };
    Relation relation = relationOf(
        {"counter"}, tracks.tracks.size(),
        {{.name = "ts",
          .cell = [samplesOf](std::uint32_t row, std::uint32_t part) { return Cell(samplesOf(row)[part].timeNs); }},
         rowNumber("track_id"),
         {.name = "value",
          .cell = [samplesOf](std::uint32_t row, std::uint32_t part) { return Cell(samplesOf(row)[part].value); },
          .type = "REAL"}});
    relation.partCount = [samplesOf](std::uint32_t row) { return static_cast<std::uint32_t>(samplesOf(row).size()); };
    return relation;
}

/// From each launch to its GPU event.
Relation flows(const TraceAnalysis& analysis)
{
    const Trace& trace = *analysis.trace;
    const auto workAt = [&trace](std::uint32_t row) { return trace.gpuEvents[row].event; };
    const auto launchAt = [&analysis, workAt](std::uint32_t row) {
        return idOrNull(analysis.tree.parent[workAt(row)]);
    };
    Relation relation = relationOf({"flow"}, trace.gpuEvents.size(),
                                   {rowNumber("id"),
                                    {.name = "slice_out", .integer = launchAt, .isEvent = true},
                                    {.name = "slice_in",
                                     .integer = [workAt](std::uint32_t row) { return idOrNull(workAt(row)); },
                                     .isEvent = true}});
    relation.exists = [launchAt](std::uint32_t row) { return launchAt(row).has_value(); };
    return relation;
}

Relation properties(const Trace& trace)
{
    const auto jsonAt = [&trace](std::uint32_t row) { return trace.text(trace.properties[row].json); };
    return relationOf(
        {"metadata"}, trace.properties.size(),
        {coded("name", trace.events.strings, [&trace](std::uint32_t row) { return trace.properties[row].key; }),
         {"int_value", [jsonAt](std::uint32_t row) { return toInteger(jsonAt(row)); }},
         computed("str_value", "TEXT", [jsonAt](std::uint32_t row) {
             return toInteger(jsonAt(row)) ? Cell() : Cell(textOf(jsonAt(row)));
         })});
}

} // namespace

std::vector<Attribute> sliceAttributes(const Trace& trace)
{
    const Slices& events = trace.events;
    const auto valuesOf = [](const auto& column) {
        return [data = column.data()](std::uint32_t row) { return data[row]; };
    };
    return {rowNumber("id", true),
            reading({"ts", valuesOf(events.startNs)}, events.startNs),
            reading({"dur", valuesOf(events.durationNs)}, events.durationNs),
            reading({"track_id", [&events](std::uint32_t row) { return idOrNull(events.track[idAt<EventId>(row)]); }},
                    events.track),
            reading(coded("category", events.strings, valuesOf(trace.category)), trace.category),
            reading(coded("name", events.strings, valuesOf(events.name)), events.name),
            argumentSet(rowNumber("", true))};
}

std::vector<Relation> perfettoRelations(const TraceAnalysis& analysis, const ArgumentSourcePtr& source)
{
    const Trace& trace = *analysis.trace;
    std::vector<Relation> relations{slices(analysis), arguments(trace, source), flows(analysis)};
    addTracks(analysis, relations);
    addThreads(analysis, relations);
    relations.push_back(counters(*analysis.tracks));
    relations.push_back(properties(trace));
    relations.push_back(relationOf({"trace_bounds"}, 1,
                                   {{"start_ts", [&trace](std::uint32_t) { return trace.extent.startNs; }},
                                    {"end_ts", [&trace](std::uint32_t) { return trace.extent.endNs; }}}));
    return relations;
}

} // namespace assay::trace::sql

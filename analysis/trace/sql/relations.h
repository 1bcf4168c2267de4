// The tables of a trace. Where Perfetto has a table or a column with the same meaning, it has Perfetto's name.
#pragma once

#include "analysis/trace/ops/operators.h"
#include "analysis/trace/sql/relation.h"

namespace assay::trace::sql {

/// An event's arguments, decoded as they are asked for. For one thread.
class ArgumentSource {
public:
    explicit ArgumentSource(const Trace& trace)
        : m_trace(trace)
        , m_reader(trace.args)
    {
    }

    /// They last until the next call.
    [[nodiscard]] const std::vector<Argument>& of(EventId event);
    /// `key` is the argument's own name. Lists and objects are given as JSON.
    [[nodiscard]] Cell valueOf(EventId event, std::string_view key);

private:
    const Trace& m_trace;
    ArgsStore::Reader m_reader;
    EventId m_event = EventId::None;
    std::vector<Argument> m_arguments;
};

using ArgumentSourcePtr = std::shared_ptr<ArgumentSource>;

/// What a JSON value is in SQL.
[[nodiscard]] Cell cellOfJson(std::string_view json);

/// `slice`, `track`, `thread`, `args` and the others of Perfetto's. They refer to the analysis, which must outlive
/// them.
[[nodiscard]] std::vector<Relation> perfettoRelations(const TraceAnalysis& analysis, const ArgumentSourcePtr& source);

/// `kernels`, `operators` and `collectives`.
[[nodiscard]] std::vector<Relation> gpuRelations(const AnalysisPtr& analysis, const CatalogPtr& catalog,
                                                 const ArgumentSourcePtr& source);

// The parts that they are made of.

template <Id T>
[[nodiscard]] std::optional<std::int64_t> idOrNull(T id)
{
    return id == T::None ? std::nullopt : std::optional(static_cast<std::int64_t>(id));
}

[[nodiscard]] inline Attribute rowNumber(std::string name, bool isEvent = false)
{
    return {.name = std::move(name),
            .integer = [](std::uint32_t row) { return std::int64_t{row}; },
            .isRowNumber = true,
            .isEvent = isEvent};
}

/// What extract_arg() takes: the event's id.
[[nodiscard]] inline Attribute argumentSet(Attribute id)
{
    id.name = "arg_set_id";
    id.needsRowOrder = true;
    return id;
}

[[nodiscard]] inline Attribute coded(std::string name, const StringList& texts,
                                     std::function<StringId(std::uint32_t)> code)
{
    return {.name = std::move(name),
            .code = std::move(code),
            .textOf = [&texts](StringId id) { return texts[id]; },
            .type = "TEXT"};
}

[[nodiscard]] inline Attribute computed(std::string name, std::string_view type,
                                        std::function<Cell(std::uint32_t)> valueOf)
{
    return {.name = std::move(name),
            .cell = [of = std::move(valueOf)](std::uint32_t row, std::uint32_t) { return of(row); },
            .type = type};
}

/// `id`, `ts`, `dur`, `track_id`, `category`, `name` and `arg_set_id`, where a row's number is its event's.
[[nodiscard]] std::vector<Attribute> sliceAttributes(const Trace& trace);

} // namespace assay::trace::sql

#include "analysis/core/text.h"
#include "analysis/trace/gpu/collective_calls.h"
#include "analysis/trace/sql/relations.h"

namespace assay::trace::sql {

namespace {

using EventOfRow = std::function<EventId(std::uint32_t)>;

/// The attributes of slices, for rows that have numbers of their own.
std::vector<Attribute> through(const EventOfRow& eventOf, std::vector<Attribute> attributes)
{
    const auto rowOf = [eventOf](std::uint32_t row) { return static_cast<std::uint32_t>(eventOf(row)); };
    for (Attribute& attribute : attributes) {
        if (attribute.integer) {
            attribute.integer = [rowOf, of = attribute.integer](std::uint32_t row) { return of(rowOf(row)); };
        } else if (attribute.code) {
            attribute.code = [rowOf, of = attribute.code](std::uint32_t row) { return of(rowOf(row)); };
        } else {
            attribute.cell = [rowOf, of = attribute.cell](std::uint32_t row, std::uint32_t part) {
                return of(rowOf(row), part);
            };
        }
        attribute.isRowNumber = false;
        attribute.data = nullptr;
    }
    return attributes;
}

std::vector<Attribute> kernelAttributes(const TraceAnalysis& analysis)
{
    const Trace& trace = *analysis.trace;
    const StringList& texts = trace.events.strings;
    const auto operatorOf = [&analysis, &trace](std::uint32_t row) {
        return analysis.tree.operatorAbove(trace, idAt<EventId>(row));
    };
    const auto operatorName = [&trace, operatorOf](std::uint32_t row) {
        const EventId op = operatorOf(row);
        return op == EventId::None ? StringId::None : trace.events.name[op];
    };
    std::vector<Attribute> attributes = sliceAttributes(trace);
    attributes.insert(
        attributes.end(),
        {computed("short_name", "TEXT",
                  [&trace](std::uint32_t row) { return shortKernelName(trace.events.nameOf(idAt<EventId>(row))); }),
         coded("device", texts, [&trace](std::uint32_t row) { return trace.trackOf(idAt<EventId>(row)).pid; }),
         coded("stream", texts, [&trace](std::uint32_t row) { return trace.trackOf(idAt<EventId>(row)).label; }),
         {"is_collective",
          [&analysis](std::uint32_t row) { return analysis.isCollective(idAt<EventId>(row)) ? 1 : 0; }},
         {.name = "launch_id",
          .integer = [&analysis](std::uint32_t row) { return idOrNull(analysis.tree.parent[idAt<EventId>(row)]); },
          .isEvent = true},
         {.name = "operator_id",
          .integer = [operatorOf](std::uint32_t row) { return idOrNull(operatorOf(row)); },
          .isEvent = true},
         coded("operator", texts, operatorName)});
    return attributes;
}

Relation kernels(const TraceAnalysis& analysis)
{
    const Trace& trace = *analysis.trace;
    return {.names = {"kernels", "kernel"},
            .attributes = kernelAttributes(analysis),
            .prepare = [&trace](const Progress&) { return trace.events.size(); },
            .exists = [&trace](std::uint32_t row) { return trace.kind[idAt<EventId>(row)] == EventKind::Kernel; },
            .roughRowCount = analysis.totals.kernelCount};
}

Relation collectives(const TraceAnalysis& analysis)
{
    using enum CollectiveField;
    const auto found = std::make_shared<CollectiveCalls>();
    Relation relation{.names = {"collectives", "collective"},
                      .attributes = through([found](std::uint32_t row) { return found->calls[row].event; },
                                            kernelAttributes(analysis)),
                      .prepare = [found, &analysis](
                                     const Progress&) { return (*found = findCollectiveCalls(analysis)).calls.size(); },
                      .roughRowCount = analysis.totals.kernelCount / 16};
    std::erase_if(relation.attributes, [](const Attribute& attribute) { return attribute.name == "is_collective"; });
    for (const auto& [name, type, field] : {std::tuple("collective", "TEXT", Name),
                                            {"group_name", "TEXT", GroupName},
                                            {"group_ranks", "TEXT", GroupRanks},
                                            {"group_size", "INTEGER", GroupSize},
                                            {"dtype", "TEXT", Type},
                                            {"in_nelems", "INTEGER", InCount},
                                            {"out_nelems", "INTEGER", OutCount}}) {
        relation.attributes.push_back(computed(name, type, [found, which = field](std::uint32_t row) {
            return found->signatures.cell(found->calls[row].signature, which);
        }));
    }
    for (const auto& [name, count] : {std::pair("in_bytes", InCount), {"out_bytes", OutCount}}) {
        relation.attributes.push_back(computed(name, "REAL", [found, which = count](std::uint32_t row) {
            return numberOrBlank(found->signatures.bytes(found->calls[row].signature, which));
        }));
    }
    return relation;
}

/// A row is a node of the call tree.
Relation operators(const AnalysisPtr& analysis, const CatalogPtr& catalog, const ArgumentSourcePtr& source)
{
    const auto all = std::make_shared<OperatorsPtr>();
    const auto eventOf = [all](std::uint32_t row) { return (*all)->tree.event[idAt<NodeId>(row)]; };
    const auto workOf = [all](std::uint32_t row) { return (*all)->tree.workOf(idAt<NodeId>(row)); };
    const auto parentOf = [all](std::uint32_t row) {
        const NodeId parent = (*all)->tree.operatorAbove(idAt<NodeId>(row));
        return parent == NodeId::None ? std::nullopt : idOrNull((*all)->tree.event[parent]);
    };
    const auto categoryOf = [all](std::uint32_t row) {
        const Operators& own = **all;
        const auto node = idAt<NodeId>(row);
        return std::string(
            own.catalog->categoryOf(own.tree.nameOf(node), own.tree.names[own.firstDirectKernelOf(node)]));
    };
    Relation relation{.names = {"operators", "operator"},
                      .attributes = through(eventOf, sliceAttributes(*analysis->trace)),
                      .exists = [all](std::uint32_t row) { return (*all)->tree.isOperator(idAt<NodeId>(row)); },
                      .roughRowCount = analysis->trace->events.size() / 2};
    relation.prepare = [all, analysis, catalog](const Progress& progress) {
        return analyseOperators(analysis, catalog, {}, {}, progress).map([&](const OperatorsPtr& made) {
            return (*all = made)->tree.size();
        });
    };
    relation.attributes.insert(
        relation.attributes.end(),
        {{.name = "parent_id", .integer = parentOf, .isEvent = true},
         computed("op_category", "TEXT", categoryOf),
         {"gpu_count", [workOf](std::uint32_t row) { return std::ssize(workOf(row)); }},
         {"gpu_dur", [all, workOf](std::uint32_t row) { return (*all)->tree.busyNs(workOf(row)); }}});
    for (const auto& [name, figure] : {std::pair("flops", &Estimate::flops), {"bytes", &Estimate::bytes}}) {
        relation.attributes.push_back(computed(name, "REAL", [all, member = figure](std::uint32_t row) {
            const EstimateId id = (*all)->estimates.of(idAt<NodeId>(row));
            return id == EstimateId::None ? Cell() : numberOrBlank((*all)->estimates[id].*member);
        }));
    }
    for (const auto& [name, key] : {std::pair("input_dims", "Input Dims"), {"input_types", "Input type"}}) {
        relation.attributes.push_back(computed(name, "TEXT", [source, eventOf, wanted = key](std::uint32_t row) {
            const std::vector<Argument>& arguments = source->of(eventOf(row));
            const auto found = std::ranges::find(arguments, wanted, &Argument::key);
            return found == arguments.end() ? Cell() : Cell(found->json);
        }));
        relation.attributes.back().needsRowOrder = true;
    }
    return relation;
}

} // namespace

std::vector<Relation> gpuRelations(const AnalysisPtr& analysis, const CatalogPtr& catalog,
                                   const ArgumentSourcePtr& source)
{
    return {kernels(*analysis), operators(analysis, catalog, source), collectives(*analysis)};
}

} // namespace assay::trace::sql

#include "analysis/spill/present/study_sheets.h"

#include "analysis/spill/present/columns.h"
#include "analysis/spill/present/study_prose.h"

#include <fmt/format.h>

#include <ranges>

namespace assay::spill {

namespace {

using enum Shown;

/// A thing of the study with its result.
template <typename Subject, typename Outcome>
struct Row {
    AnalysisPtr analysis;
    const Subject& own;
    const Outcome& result;
};

template <typename Subject, typename Outcome>
Columns<Row<Subject, Outcome>> columnsFor(const AnalysisPtr& analysis, const std::vector<Subject>& subjects,
                                          const std::vector<Outcome>& results, const std::string& noun)
{
    std::vector<Row<Subject, Outcome>> rows;
    rows.reserve(subjects.size());
    for (std::size_t at = 0; at < subjects.size(); ++at) {
        rows.push_back({analysis, subjects[at], results[at]});
    }
    Columns<Row<Subject, Outcome>> table(std::move(rows));
    table.text({.name = "id", .label = noun}, [](const auto& row) { return row.own.id; });
    return table;
}

using VariantRow = Row<Variant, VariantResult>;

auto measured(Value Measures::* member)
{
    return [member](const VariantRow& row) { return row.result.measures.*member; };
}

/// `samplesOf` gives an optional Samples.
void addTimes(auto& table, const auto& samplesOf, Shown ofInterval)
{
    const auto part = [=](const auto& partOf) {
        return [=](const auto& row) {
            const auto& samples = samplesOf(row);
            return samples ? partOf(*samples) : Value();
        };
    };
    table.number({.name = "median_us", .label = "Median (µs)", .unit = Unit::Number, .blankMeans = "It was not timed"},
                 part([](const Samples& samples) { return Value(samples.median); }), IfAny);
    table.number({"median_low_us", "95% from", Unit::Number},
                 part([](const Samples& samples) { return samples.interval ? samples.interval->first : Value(); }),
                 ofInterval);
    table.number({"median_high_us", "95% to", Unit::Number},
                 part([](const Samples& samples) { return samples.interval ? samples.interval->second : Value(); }),
                 ofInterval);
    table.number({"iqr_us", "IQR (µs)", Unit::Number}, part([](const Samples& samples) { return Value(samples.iqr); }),
                 OnRequest);
    table.number({"n", "Timings"}, part([](const Samples& samples) { return Value(samples.sorted.size()); }),
                 OnRequest);
}

/// Its number, which ties a column of the matrix to a row of the table.
std::string setUpName(const StudyAnalysis& analysis, const CapabilityRow& row)
{
    return std::to_string(std::ranges::find(analysis.capabilities, row.variants, &CapabilityRow::variants) -
                          analysis.capabilities.begin() + 1);
}

MatrixCell matrixCellOf(const CapabilityCell& cell)
{
    constexpr std::array kStates{CellState::Bad, CellState::Unknown, CellState::Caution, CellState::Good};
    return {kStates.at(static_cast<std::size_t>(cell.best)),
            std::string(wordOf(cell.best)) + (cell.drifts ? " *" : "")};
}

} // namespace

Table variantTable(const AnalysisPtr& analysis)
{
    auto table = columnsFor(analysis, analysis->study.variants, analysis->variants, "Variant");
    table.word({"K001", "Provenance"}, [](const VariantRow& row) { return row.result.provenance.verdict; });
    table.word({"backend", "Backend"}, [](const VariantRow& row) { return row.own.backend; });
    table.number({"regs", "Registers"}, measured(&Measures::regs));
    table.number({.name = "spill_bytes", .label = "Spill bytes", .isCost = true}, measured(&Measures::spillBytes),
                 IfAny);
    table.number({.name = "spill_requests", .label = "Spill requests", .isCost = true},
                 measured(&Measures::spillRequests), IfAny);
    table.word({"K005", "Local memory"}, [](const VariantRow& row) { return row.result.localClass(); });
    table.number({"occupancy_pct", "Occupancy", Unit::Percent}, measured(&Measures::occupancyPercent));
    addTimes(table, [](const VariantRow& row) -> const auto& { return row.result.samples; }, OnRequest);
    table.word({"timing", "Timing"}, [](const VariantRow& row) { return row.result.timing.verdict; });
    table.word({"K004", "Numerics"}, [](const VariantRow& row) { return row.result.numerics.verdict; });
    table.text({"knobs", "Knobs"}, [](const VariantRow& row) { return describe(row.own.knobs); }, IfAny);
    table.word(
        {"backend_used", "Backend used"}, [](const VariantRow& row) { return row.result.backendUsed; }, OnRequest);
    table.word(
        {"K005_confidence", "Confidence"},
        [](const VariantRow& row) {
            return row.result.isAdmitted() ? std::optional(row.result.measures.local.confidence) : std::nullopt;
        },
        OnRequest);
    table.text(
        {"K009", "Hardware"},
        [](const VariantRow& row) {
            return fmt::to_string(fmt::join(
                row.result.hardwareNotes | std::views::transform([](const auto& note) { return wordOf(note.verdict); }),
                ","));
        },
        OnRequest);
    table.text({"gpu", "GPU"}, [](const VariantRow& row) { return row.own.environment.gpu; }, OnRequest);
    table.text({"num_ctas", "CTAs"}, [](const VariantRow& row) { return row.own.knob("num_ctas"); }, OnRequest);
    table.text(
        {"numeric", "Numeric mode"},
        [](const VariantRow& row) {
            return row.result.numerics.verdict == Numerics::Unrecorded ? "" : row.own.environment.numericMode();
        },
        OnRequest);
    table.text({"kernel", "Kernel"}, [](const VariantRow& row) { return row.own.kernel; }, OnRequest);
    table.text({"workload", "Workload"}, [](const VariantRow& row) { return row.own.workload; }, OnRequest);
    return table.finish();
}

Table sweepTable(const AnalysisPtr& analysis)
{
    using SweepRow = Row<Sweep, SweepResult>;
    const auto knobAt = [](std::optional<std::size_t> SweepResult::* point) {
        return [point](const SweepRow& row) { return row.result.knobAt(row.result.*point); };
    };
    auto table = columnsFor(analysis, analysis->study.sweeps, analysis->sweeps, "Sweep");
    table.text({"knob", "Knob"}, [](const SweepRow& row) { return row.own.knob; });
    table.word({"K003", "Verdict"}, [](const SweepRow& row) { return row.result.verdict; });
    table.number({"points", "Points"}, [](const SweepRow& row) { return Value(row.result.points.size()); });
    table.number({"onset", "Onset"}, knobAt(&SweepResult::onset), IfAny);
    table.number({"best", "Fastest"}, knobAt(&SweepResult::best), IfAny);
    table.number({"best_static", "Best without timing"}, knobAt(&SweepResult::bestStatic), IfAny);
    table.word({"shape", "Shape"}, [](const SweepRow& row) { return row.result.shape; }, IfAny);
    table.text(
        {"factors", "Confounded by"},
        [](const SweepRow& row) { return fmt::to_string(fmt::join(row.result.confounders, ", ")); }, IfAny);
    return table.finish();
}

Table pointTable(const AnalysisPtr& analysis, std::optional<std::size_t> sweep)
{
    struct PointRow {
        AnalysisPtr analysis;
        std::size_t sweep;
        std::size_t index;
        const SweepPoint& point;
        const VariantResult& result;
    };
    std::vector<PointRow> rows;
    for (const std::size_t each : sweep ? std::vector{*sweep} : indicesTo(analysis->sweeps.size())) {
        const std::vector<SweepPoint>& points = analysis->sweeps[each].points;
        for (std::size_t at = 0; at < points.size(); ++at) {
            rows.push_back({analysis, each, at, points[at], analysis->variants[points[at].variant]});
        }
    }
    Columns<PointRow> table(std::move(rows));
    table.text(
        {"sweep", "Sweep"}, [](const PointRow& row) { return row.analysis->study.sweeps[row.sweep].id; },
        sweep ? OnRequest : Always);
    table.text({"variant", "Variant"},
               [](const PointRow& row) { return row.analysis->study.variants[row.point.variant].id; });
    table.text({"knob", sweep ? analysis->study.sweeps[*sweep].knob : "Knob"},
               [](const PointRow& row) { return plainText(row.point.knob); });
    table.number({"regs", "Registers"}, [](const PointRow& row) { return row.result.measures.regs; });
    table.number({.name = "S", .label = "Spills", .isCost = true},
                 [](const PointRow& row) { return row.point.spills; });
    table.word(
        {"S_unit", "In"}, [](const PointRow& row) { return row.analysis->sweeps[row.sweep].spillSource; },
        sweep ? OnRequest : Always);
    table.number({"occupancy_pct", "Occupancy", Unit::Percent},
                 [](const PointRow& row) { return row.result.measures.occupancyPercent; });
    addTimes(table, [](const PointRow& row) { return row.result.goodSamples(); }, IfAny);
    table.text(
        {"note", "Note"}, [](const PointRow& row) { return noteOn(row.analysis->sweeps[row.sweep], row.index); },
        IfAny);
    return table.finish();
}

Table pairTable(const AnalysisPtr& analysis)
{
    using PairRow = Row<Pair, PairResult>;
    const auto ratio = [](double Ratio::* part) {
        return [part](const PairRow& row) { return row.result.ratio ? *row.result.ratio.*part : Value(); };
    };
    auto table = columnsFor(analysis, analysis->study.pairs, analysis->pairs, "Pair");
    table.text({"factor", "Factor"}, [](const PairRow& row) { return row.own.factor; });
    table.word({"status", "Status"}, [](const PairRow& row) { return row.result.status; });
    table.word({"time", "Time"}, [](const PairRow& row) { return row.result.speed; });
    table.number({"ratio", "Ratio", Unit::Number}, ratio(&Ratio::estimate), IfAny);
    table.number({"ratio_low", "95% from", Unit::Number}, ratio(&Ratio::low), OnRequest);
    table.number({"ratio_high", "95% to", Unit::Number}, ratio(&Ratio::high), OnRequest);
    table.number({.name = "delta_regs", .label = "Δ registers", .isChange = true},
                 [](const PairRow& row) { return row.result.regs; });
    table.number({.name = "delta_S", .label = "Δ spills", .isChange = true},
                 [](const PairRow& row) { return row.result.spills; });
    table.word({"S_unit", "In"}, [](const PairRow& row) { return row.result.spillSource; }, OnRequest);
    table.number(
        {"delta_occupancy", "Δ occupancy", Unit::Percent}, [](const PairRow& row) { return row.result.occupancy; },
        OnRequest);
    table.word({"K006", "Pressure"}, [](const PairRow& row) { return row.result.pressure; });
    table.number({"K006_index", "Index"}, [](const PairRow& row) { return row.result.pressureIndex; }, OnRequest);
    table.word({"K007", "Rewrite"}, [](const PairRow& row) { return row.result.rewrite; }, IfAny);
    table.word({"K009", "CTAs"}, [](const PairRow& row) { return row.result.ctas; }, IfAny);
    table.text(
        {"factors", "Confounded by"},
        [](const PairRow& row) { return fmt::to_string(fmt::join(row.result.confounders, ", ")); }, IfAny);
    table.text(
        {"a", "Baseline"}, [](const PairRow& row) { return row.analysis->study.variants[row.own.a].id; }, OnRequest);
    table.text(
        {"b", "Against"}, [](const PairRow& row) { return row.analysis->study.variants[row.own.b].id; }, OnRequest);
    return table.finish();
}

Table localTable(const AnalysisPtr& analysis)
{
    auto table = columnsFor(analysis, analysis->study.variants, analysis->variants, "Variant");
    table.word({"K005", "Class"}, [](const VariantRow& row) { return row.result.localClass(); });
    table.word({"expect_class", "Expected"}, [](const VariantRow& row) { return row.own.expectedClass; }, IfAny);
    table.text({"K005_confidence", "Confidence"}, [](const VariantRow& row) {
        return row.result.isAdmitted() ? wordOf(row.result.measures.local.confidence) : "";
    });
    table.number({"local_requests", "Local requests"}, measured(&Measures::localRequests), OnRequest);
    table.number({"sass_local_bytes", "Local bytes in SASS"}, measured(&Measures::sassBytes), OnRequest);
    table.number({"stack", "Stack"}, measured(&Measures::stack), OnRequest);
    table.text({"reason", "Why"}, [](const VariantRow& row) {
        return row.result.isAdmitted() ? row.result.measures.local.reason : "It is not admitted.";
    });
    return table.finish();
}

Table capabilityTable(const AnalysisPtr& analysis)
{
    Columns<CapabilityRow> table(analysis->capabilities);
    table.text({"set_up", "Set-up"}, [analysis](const CapabilityRow& row) { return setUpName(*analysis, row); });
    table.text({"gpu", "GPU"}, &CapabilityRow::gpu);
    table.text({"ncu"}, &CapabilityRow::ncu);
    table.text({"replay_mode", "Replay"}, &CapabilityRow::replayMode, IfAny);
    table.word({"backend", "Backend"}, &CapabilityRow::backend);

    table.number({.name = "tier", .label = "Tier", .blankMeans = "It lacks even registers or the model"},
                 &CapabilityRow::tier);
    table.word({"K002", "Spill studies are"}, &CapabilityRow::feasibility);
    for (const Key key : every<Key>()) {
        table.word(
            {std::string(wordOf(key))}, [key](const CapabilityRow& row) { return row.cells[key].best; }, OnRequest);
    }
    return table.finish();
}

Table hardwareTable(const AnalysisPtr& analysis)
{
    const auto limit = [](std::int64_t Architecture::* member, double unit = 1) {
        return [=](const HardwareRow& row) {
            return row.limits && *row.limits.*member > 0 ? static_cast<double>(*row.limits.*member) / unit : Value();
        };
    };
    Columns<HardwareRow> table(analysis->hardware);
    table.text({.name = "gpu", .label = "GPU", .blankMeans = "None is recorded"}, &HardwareRow::gpu);
    table.text({"arch", "Arch"}, &HardwareRow::arch);
    table.number({"sm_count", "SMs"}, &HardwareRow::smCount);
    table.number({"registers", "Registers / SM"},
                 [](const HardwareRow& row) { return row.limits ? Value(kRegistersOfSm) : Value(); });
    table.number({"warps", "Warps / SM"}, limit(&Architecture::warps));
    table.number({"blocks", "Blocks / SM"}, limit(&Architecture::blocks));
    table.number({"smem_kib", "Shared (KiB)"}, limit(&Architecture::smemBytes, 1024));
    table.number({"barriers", "Barriers"}, limit(&Architecture::barriers), IfAny);
    table.number({"variants", "Variants"}, [](const HardwareRow& row) { return Value(row.variants.size()); });
    table.text({"ncu"}, [](const HardwareRow& row) { return fmt::to_string(fmt::join(row.ncuVersions, ", ")); });
    return table.finish();
}

Table motifTable(const AnalysisPtr& analysis)
{
    using MotifRow = Row<Motif, MotifResult>;
    auto table = columnsFor(analysis, analysis->study.motifs, analysis->motifs, "Motif");
    table.word({"motif", "Kind"}, [](const MotifRow& row) { return row.own.kind; });
    table.word({"K010", "Prediction"}, [](const MotifRow& row) { return row.result.verdict; });
    table.text(
        {"sweep", "Sweep"}, [](const MotifRow& row) { return row.analysis->study.sweeps[row.own.sweep].id; },
        OnRequest);
    table.text(
        {"variant", "Operator"}, [](const MotifRow& row) { return row.analysis->study.variants[row.own.variant].id; },
        OnRequest);
    table.text({"reason", "Why"}, [](const MotifRow& row) {
        return row.result.reason + (row.own.explanation.empty() ? "" : " " + row.own.explanation);
    });
    return table.finish();
}

Table hypothesisTable(const AnalysisPtr& analysis)
{
    Columns<Hypothesis> table(analysis->hypotheses);
    table.text({"id", "Id"}, &Hypothesis::id);
    table.text({.name = "statement", .label = "Hypothesis", .isTitle = true}, &Hypothesis::statement);
    table.word({"verdict", "Verdict"}, &Hypothesis::verdict);
    table.text({.name = "reason", .label = "Why", .isTitle = true}, &Hypothesis::reason);
    return table.finish();
}

std::vector<StudySheet> sheetsOf(const AnalysisPtr& analysis)
{
    const Study& study = analysis->study;
    const std::vector<VariantId> all = indicesTo(study.variants.size());
    std::vector<VariantId> swept;
    std::vector<VariantId> paired;
    std::vector<VariantId> profiled;
    std::ranges::for_each(study.sweeps,
                          [&](const Sweep& sweep) { std::ranges::copy(sweep.variants, std::back_inserter(swept)); });
    std::ranges::for_each(study.pairs, [&](const Pair& pair) { paired.insert(paired.end(), {pair.a, pair.b}); });
    std::ranges::copy_if(all, std::back_inserter(profiled),
                         [&](VariantId id) { return study.variants[id].isProfiled(); });
    std::vector<StudySheet> sheets{{"variants", "Variants", variantTable(analysis), all},
                                   {"sweeps", "Sweeps", sweepTable(analysis), swept},
                                   {"points", "Points of the sweeps", pointTable(analysis), swept},
                                   {"pairs", "Pairs", pairTable(analysis), paired},
                                   {"local", "Local memory", localTable(analysis), all},
                                   {"capability", "Capability", capabilityTable(analysis), profiled},
                                   {"hardware", "Hardware", hardwareTable(analysis), profiled},
                                   {"motifs", "Motifs", motifTable(analysis), all},
                                   {"hypotheses", "Hypotheses", hypothesisTable(analysis), all}};
    std::erase_if(sheets,
                  [](const StudySheet& sheet) { return sheet.table.rowCount == 0 && sheet.name != "variants"; });
    return sheets;
}

Matrix capabilityMatrix(const AnalysisPtr& analysis)
{
    Matrix matrix{.title = "Capability",
                  .rowAxis = "Metric",
                  .legend = {{CellState::Good, "value", "measured"},
                             {CellState::Caution, "na", "listed without a value"},
                             {CellState::Unknown, "absent", "not in the export"},
                             {CellState::Bad, "error", "the export failed"},
                             {CellState::Neutral, "*", "differs with the version of ncu"}}};
    for (const Key key : every<Key>()) {
        const std::optional<int> tier = infoOf(key).tier;
        matrix.rows.push_back(tier ? fmt::format("{} (tier {})", wordOf(key), *tier) : std::string(wordOf(key)));
    }
    for (const CapabilityRow& row : analysis->capabilities) {
        matrix.columns.push_back(fmt::format("{}: {}", setUpName(*analysis, row), wordOf(row.backend)));
    }
    matrix.cell = [analysis](MatrixIndex at) {
        return matrixCellOf(analysis->capabilities[at.column].cells.all.at(at.row));
    };
    matrix.describe = [analysis](MatrixIndex at) {
        const CapabilityRow& row = analysis->capabilities[at.column];
        const VariantId witness = row.cells.all.at(at.row).witness;
        return fmt::format(
            "{}\n{}\n{}: {}", row.title(), infoOf(static_cast<Key>(at.row)).metrics[0],
            analysis->study.variants[witness].id,
            analysis->variants[witness].ncuError.value_or(Diagnostic{.message = "the best that was seen"}).message);
    };
    return matrix;
}

Graph motifGraph(const StudyAnalysis& analysis)
{
    constexpr std::array kStates{GraphState::Unknown, GraphState::Good, GraphState::Warning};
    const Study& study = analysis.study;
    Graph graph{.title = "Motif map",
                .columnTitles = {"Sweep", "Motif", "Operator"},
                .legend = {{GraphState::Good, "Confirmed"},
                           {GraphState::Warning, "Refuted, with an explanation"},
                           {GraphState::Bad, "Refuted"},
                           {GraphState::Unknown, "Untestable"}}};
    std::map<std::string, std::uint32_t> nodeOf;
    const auto add = [&](GraphNode node) {
        const auto [entry, isNew] = nodeOf.try_emplace(node.id, graph.nodes.size());
        if (isNew) {
            graph.nodes.push_back(std::move(node));
        }
        return entry->second;
    };
    for (std::size_t at = 0; at < study.motifs.size(); ++at) {
        const Motif& motif = study.motifs[at];
        const MotifResult& result = analysis.motifs[at];
        const Sweep& sweep = study.sweeps[motif.sweep];
        const Variant& variant = study.variants[motif.variant];
        const bool isUnexplained = result.verdict == Prediction::Refuted && motif.explanation.empty();
        const GraphState state = isUnexplained ? GraphState::Bad : kStates.at(static_cast<std::size_t>(result.verdict));
        const std::uint32_t from = add({.id = fmt::format("sweep {}", motif.sweep),
                                        .label = sweep.id,
                                        .caption = "over " + sweep.knob,
                                        .tip = verdictOn(analysis, motif.sweep).headline,
                                        .column = 0});
        const std::uint32_t via = add({.id = fmt::format("motif {}", at),
                                       .label = motif.id,
                                       .caption = fmt::format("{}, at {}", wordOf(motif.kind), textOf(motif.at)),
                                       .tip = result.reason,
                                       .state = state,
                                       .column = 1});
        const std::uint32_t to = add({.id = fmt::format("variant {}", motif.variant),
                                      .label = variant.id,
                                      .caption = std::string(wordOf(analysis.variants[motif.variant].localClass())),
                                      .tip = variant.workload,
                                      .column = 2});
        graph.edges.push_back({from, via, {}, state, result.verdict == Prediction::Untestable});
        graph.edges.push_back({via, to, {}, state, result.verdict == Prediction::Untestable});
    }
    return graph;
}

} // namespace assay::spill

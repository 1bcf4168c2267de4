#include "analysis/spill/present/study_json.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/spill/present/study_prose.h"
#include "analysis/spill/study/study_text.h"

#include <nlohmann/json.hpp>

#include <ranges>
#include <set>

namespace assay::spill {

namespace {

Json wordOrNull(const auto& verdict)
{
    return textOrNull(wordOf(verdict));
}

Json listOf(const auto& things, const auto& toJson)
{
    Json list = Json::array();
    for (const auto& thing : things) {
        list.push_back(toJson(thing));
    }
    return list;
}

Json ratioJson(const std::optional<Ratio>& ratio)
{
    return {{"ratio", ratio ? Json(ratio->estimate) : Json()},
            {"ratio_interval", ratio ? Json::array({ratio->low, ratio->high}) : Json()}};
}

class Writer {
public:
    explicit Writer(const StudyAnalysis& analysis)
        : m_analysis(analysis)
        , m_study(analysis.study)
    {
    }

    [[nodiscard]] Json study() const;

private:
    [[nodiscard]] Json each(std::size_t count, Json (Writer::*write)(std::size_t) const) const
    {
        return listOf(std::views::iota(std::size_t{0}, count), [&](std::size_t at) { return (this->*write)(at); });
    }
    [[nodiscard]] Json idsOf(std::span<const VariantId> ids) const
    {
        return listOf(ids, [this](VariantId id) { return m_study.variants[id].id; });
    }
    [[nodiscard]] Json variant(VariantId id) const;
    [[nodiscard]] Json capability(std::size_t at) const;
    [[nodiscard]] Json hardware(std::size_t at) const;
    [[nodiscard]] Json sweep(std::size_t at) const;
    [[nodiscard]] Json pair(std::size_t at) const;
    [[nodiscard]] Json rewrite(std::size_t at) const;
    [[nodiscard]] Json motif(std::size_t at) const;

    const StudyAnalysis& m_analysis;
    const Study& m_study;
};

Json Writer::variant(VariantId id) const
{
    const Variant& own = m_study.variants[id];
    const VariantResult& result = m_analysis.variants[id];
    const Measures& measures = result.measures;
    Json json{
        {"id", own.id},
        {"gpu", textOrNull(own.environment.gpu)},
        {"backend", wordOf(own.backend)},
        {"backend_used", wordOrNull(result.backendUsed)},
        {"num_ctas", own.knob("num_ctas")},
        {"numeric", result.numerics.verdict == Numerics::Unrecorded ? Json() : Json(own.environment.numericMode())},
        {"admitted", result.isAdmitted()}};
    const auto addVerdict = [&](const std::string& key, const Json& verdict, const std::string& reason) {
        json[key] = verdict;
        json[key + "_reason"] = verdict.is_null() ? Json() : Json(reason);
    };
    addVerdict("K001", wordOf(result.provenance.verdict), result.provenance.reason);
    addVerdict("K004", wordOf(result.numerics.verdict), result.numerics.reason);
    addVerdict("timing", wordOf(result.timing.verdict), result.timing.reason);
    addVerdict("K005", wordOrNull(result.localClass()), measures.local.reason);
    json["K005_confidence"] = result.isAdmitted() ? Json(wordOf(measures.local.confidence)) : Json();
    json["K009"] = listOf(result.hardwareNotes, [](const auto& note) { return wordOf(note.verdict); });
    const Samples samples = result.samples.value_or(Samples());
    const auto ifTimed = [&](double value) { return result.samples ? value : Value(); };
    for (const auto& [key, value] :
         std::initializer_list<std::pair<const char*, Value>>{{"regs", measures.regs},
                                                              {"block", measures.threads},
                                                              {"smem", measures.smem},
                                                              {"stack", measures.stack},
                                                              {"spill_requests", measures.spillRequests},
                                                              {"shared_spill_requests", measures.sharedRequests},
                                                              {"local_requests", measures.localRequests},
                                                              {"spill_bytes", measures.spillBytes},
                                                              {"sass_local_bytes", measures.sassBytes},
                                                              {"occupancy_pct", measures.occupancyPercent},
                                                              {"n", samples.sorted.size()},
                                                              {"median_us", ifTimed(samples.median)},
                                                              {"iqr_us", ifTimed(samples.iqr)}}) {
        json[key] = jsonOf(value);
    }
    json["median_interval"] = samples.interval ? Json(*samples.interval) : Json();
    json["sources"] = listOf(result.evidence.origins, [&](const Origin& origin) {
        return Json{{"role", wordOf(origin.role)}, {"file", own.files.at(origin.role).string()}, {"line", origin.line}};
    });
    return json;
}

Json Writer::capability(std::size_t at) const
{
    const CapabilityRow& row = m_analysis.capabilities[at];
    Json json{{"gpu", textOrNull(row.gpu)},
              {"ncu", textOrNull(row.ncu)},
              {"replay_mode", textOrNull(row.replayMode)},
              {"backend", wordOf(row.backend)},
              {"K002", wordOf(row.feasibility())},
              {"tier", jsonOf(row.tier)},
              {"variants", idsOf(row.variants)},
              {"metric_drift", Json::array()}};
    for (const Key key : every<Key>()) {
        json["cells"][wordOf(key)] = wordOf(row.cells[key].best);
        if (row.cells[key].drifts) {
            json["metric_drift"].push_back(wordOf(key));
        }
    }
    if (const CapabilityCell& cell = row.cells[Key::Regs]; cell.best == Availability::Error) {
        json["error"] = m_analysis.variants[cell.witness].ncuError.value_or(Diagnostic()).rule;
    }
    return json;
}

Json Writer::hardware(std::size_t at) const
{
    const HardwareRow& row = m_analysis.hardware[at];
    return {{"gpu", textOrNull(row.gpu)},
            {"arch", textOrNull(row.arch)},
            {"sm_count", jsonOf(row.smCount)},
            {"ncu", row.ncuVersions},
            {"limits", row.limits ? Json{{"warps", row.limits->warps},
                                         {"blocks", row.limits->blocks},
                                         {"smem", row.limits->smemBytes},
                                         {"barriers", row.limits->barriers}}
                                  : Json()}};
}

Json Writer::sweep(std::size_t at) const
{
    const SweepResult& result = m_analysis.sweeps[at];
    const auto knobAt = [&](std::optional<std::size_t> point) { return jsonOf(result.knobAt(point)); };
    const auto cliffJson = [&](const Cliff& cliff) {
        Json json{{"at", knobAt(cliff.point)}, {"cause", wordOf(cliff.cause)}};
        json.update(ratioJson(cliff.ratio));
        return json;
    };
    const std::optional<PlaneFit>& fit = result.fit;
    return {{"id", m_study.sweeps[at].id},
            {"knob", m_study.sweeps[at].knob},
            {"K003", wordOf(result.verdict)},
            {"reason", verdictOn(m_analysis, at).headline},
            {"factors", result.confounders},
            {"S_unit", wordOrNull(result.spillSource)},
            {"points", listOf(result.points,
                              [this](const SweepPoint& point) {
                                  return Json{{"variant", m_study.variants[point.variant].id},
                                              {"at", jsonOf(point.knob)},
                                              {"S", jsonOf(point.spills)}};
                              })},
            {"onset", knobAt(result.onset)},
            {"shape", wordOrNull(result.shape)},
            {"cliffs", listOf(result.cliffs, cliffJson)},
            {"best", knobAt(result.best)},
            {"ties", listOf(result.ties, knobAt)},
            {"best_static", knobAt(result.bestStatic)},
            {"descriptive_fit", fit ? Json{{"constant_us", fit->constant},
                                           {"per_S", fit->perFirst},
                                           {"per_occupancy_pct", fit->perSecond},
                                           {"r2", fit->r2}}
                                    : Json()}};
}

Json Writer::pair(std::size_t at) const
{
    const Pair& own = m_study.pairs[at];
    const PairResult& result = m_analysis.pairs[at];
    Json json{{"id", own.id},
              {"factor", own.factor},
              {"a", m_study.variants[own.a].id},
              {"b", m_study.variants[own.b].id},
              {"status", wordOf(result.status)},
              {"reason", describePair(m_analysis, at)},
              {"factors", result.confounders},
              {"delta_regs", jsonOf(result.regs)},
              {"delta_S", jsonOf(result.spills)},
              {"S_unit", wordOrNull(result.spillSource)},
              {"delta_occupancy", jsonOf(result.occupancy)},
              {"time", wordOrNull(result.speed)}};
    json.update(ratioJson(result.ratio));
    json.update({{"K006", wordOrNull(result.pressure)},
                 {"K006_index", jsonOf(result.pressureIndex)},
                 {"K007", wordOrNull(result.rewrite)},
                 {"K009", wordOrNull(result.ctas)},
                 {"advisories", result.advisory ? Json::array({wordOf(result.advisory)}) : Json::array()}});
    return json;
}

Json Writer::rewrite(std::size_t at) const
{
    const RewriteSummary& summary = m_analysis.rewrites[at];
    const auto pairJson = [this](std::size_t index) {
        const Variant& rewritten = m_study.variants[m_study.pairs[index].b];
        return Json{{"pair", m_study.pairs[index].id}, {"workload", rewritten.workload}, {"knobs", rewritten.knobs}};
    };
    return {{"backend", wordOf(summary.backend)},
            {"K007", wordOf(summary.verdict)},
            {"helps", listOf(summary.helping, pairJson)},
            {"hurts", listOf(summary.hurting, pairJson)}};
}

Json Writer::motif(std::size_t at) const
{
    const Motif& own = m_study.motifs[at];
    const MotifResult& result = m_analysis.motifs[at];
    return {{"id", own.id},
            {"K010", wordOf(result.verdict)},
            {"reason", result.reason},
            {"sweep", m_study.sweeps[own.sweep].id},
            {"variant", m_study.variants[own.variant].id},
            {"predicted_at", jsonOf(m_analysis.sweeps[own.sweep].knobAt(result.point))}};
}

Json Writer::study() const
{
    const StudyAnalysis& analysis = m_analysis;
    std::set<std::string> rules;
    std::ranges::transform(analysis.violations, std::inserter(rules, rules.end()), &Diagnostic::rule);
    Json json{{"schema", kReportSchema},
              {"name", m_study.name},
              {"rules", rules},
              {"K005_calibration", wordOf(analysis.calibration)},
              {"K010", analysis.motifMap ? Json(wordOf(analysis.motifMap->verdict)) : Json()},
              {"session_drift", m_study.hasSessionDrift},
              {"interval_reason", kIntervalCaveat}};
    for (const Hypothesis& hypothesis : analysis.hypotheses) {
        json["hypotheses"][hypothesis.id] = {{"verdict", wordOf(hypothesis.verdict)}, {"reason", hypothesis.reason}};
    }
    json["variants"] = each(analysis.variants.size(), &Writer::variant);
    json["capability"] = each(analysis.capabilities.size(), &Writer::capability);
    json["hardware"] = each(analysis.hardware.size(), &Writer::hardware);
    json["sweeps"] = each(analysis.sweeps.size(), &Writer::sweep);
    json["pairs"] = each(analysis.pairs.size(), &Writer::pair);
    json["rewrites"] = each(analysis.rewrites.size(), &Writer::rewrite);
    json["motifs"] = each(analysis.motifs.size(), &Writer::motif);
    return json;
}

} // namespace

Json toJson(const StudyAnalysis& analysis)
{
    return Writer(analysis).study();
}

} // namespace assay::spill

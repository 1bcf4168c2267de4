#include "app/cli/trace/session.h"

#include "analysis/trace/json/json_text.h"

#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace trace;

Session::Session(const CommonOptions& common, Output& output)
    : m_output(output)
    , m_cache(common.noCache ? std::nullopt : std::optional(Cache::ofUser()))
{
}

Result<OpenedTrace> Session::open(const std::string& path)
{
    return openTrace(path, m_cache, m_output.progress()).map([this](const OpenedTrace& opened) {
        for (const Diagnostic& remark : opened.analysis->remarks) {
            m_output.remark(remark);
        }
        add(opened.analysis->notices);
        return m_opened.emplace_back(opened);
    });
}

Result<SheetSource> Session::prepare(const TraceArguments& arguments, const CatalogPtr& catalog, SheetKind::Needs needs)
{
    const Result<OpenedTrace> opened = open(arguments.path[0]);
    const Result<ScopeSubject> subject =
        opened.and_then([&](const OpenedTrace& trace) { return arguments.subjectIn(*trace.analysis); });
    if (!subject) {
        return Failure(subject.error());
    }
    SheetSource source{opened->analysis, catalog, Scope(*opened->analysis, *subject), arguments.timeline,
                       microsecondsToNs(arguments.shortKernel).value_or(kShortKernelNs)};
    source.timeline.microIdleNs = microsecondsToNs(arguments.microIdle);
    OperatorOptions options = arguments.operators;
    options.callStacks = options.callStacks || needs == SheetKind::Needs::Frames;
    if (!arguments.path[1].empty()) {
        return compare(arguments, catalog, options, source).map([&] { return source; });
    }
    if (needs == SheetKind::Needs::Trace && arguments.operators == OperatorOptions() && arguments.capture[0].empty()) {
        return source;
    }
    options.prunesFrames = arguments.capture[0].empty(); // the UIDs of copied operators count the nodes
    return analyse(arguments, 0, source.analysis, catalog, options).map([&](const OpScopePtr& operators) {
        source.operators = operators;
        return source;
    });
}

Result<OpScopePtr> Session::analyse(const TraceArguments& arguments, std::size_t side, const AnalysisPtr& analysis,
                                    const CatalogPtr& catalog, OperatorOptions options)
{
    const Result<ScopeSubject> subject = arguments.subjectIn(*analysis);
    if (!subject) {
        return Failure(subject.error());
    }
    options.captureFolder = arguments.capture.at(side);
    return analyseOperators(analysis, catalog, options, m_cache, m_output.progress())
        .and_then([&](const OperatorsPtr& operators) {
            return scopeOperators(operators, Scope(*analysis, *subject), arguments.platform.at(side));
        })
        .map([this](const OpScopePtr& scoped) {
            add(noticesOf(*scoped));
            return scoped;
        });
}

Result<> Session::compare(const TraceArguments& arguments, const CatalogPtr& catalog, const OperatorOptions& wanted,
                          SheetSource& source)
{
    const Result<OpenedTrace> second = open(arguments.path[1]);
    if (!second) {
        return Failure(second.error());
    }
    const OperatorOptions options = optionsToCompare(wanted, *source.analysis, *second->analysis);
    Both<OpScopePtr> sides;
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const Result<OpScopePtr> analysed =
            analyse(arguments, side, side == 0 ? source.analysis : second->analysis, catalog, options);
        if (!analysed) {
            return Failure(analysed.error());
        }
        sides.at(side) = *analysed;
    }
    return compareTraces(sides, m_output.progress()).map([&](const ComparisonPtr& comparison) {
        source.operators = sides[0];
        source.comparison = comparison;
        add(comparison->cautions);
    });
}

void Session::add(std::span<const Diagnostic> diagnostics)
{
    m_diagnostics.insert(m_diagnostics.end(), diagnostics.begin(), diagnostics.end());
}

ExitStatus Session::finish(const Json& fields, std::string_view text)
{
    const ExitStatus status = m_output.finish(m_diagnostics, fields, text);
    for (const OpenedTrace& opened : m_opened) {
        if (opened.writeCache) {
            opened.writeCache({});
        }
    }
    return status;
}

Result<CatalogPtr> catalogFor(const TraceArguments& arguments)
{
    return Catalog::ofUser(std::vector<std::filesystem::path>(arguments.models.begin(), arguments.models.end()));
}

Json contextFields(const SheetSource& source)
{
    Json fields{{"scope", source.scope.label()}};
    for (const auto& [platform, isByUser, deviceModel] :
         source.operators ? source.operators->platforms : std::vector<PlatformChoice>()) {
        const char* chosenBy = isByUser ? "user" : "trace";
        fields["platforms"].push_back({{"device_model", deviceModel},
                                       {"name", platform ? Json(platform->name) : Json()},
                                       {"kind", platform ? Json(platform->kind) : Json()},
                                       {"chosen_by", platform ? Json(chosenBy) : Json()}});
    }
    return fields;
}

} // namespace assay::cli

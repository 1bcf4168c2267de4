// One run of a trace command: it opens traces, gathers their diagnostics, answers, and only then writes the cache.
#pragma once

#include "analysis/trace/open_trace.h"
#include "app/cli/trace/arguments.h"

namespace assay::cli {

class Session {
public:
    Session(const CommonOptions& common, Output& output);

    [[nodiscard]] Result<trace::OpenedTrace> open(const std::string& path);
    /// Opens and analyses as much as `needs` says, and compares if there is a second trace.
    [[nodiscard]] Result<trace::SheetSource> prepare(const TraceArguments& arguments, const trace::CatalogPtr& catalog,
                                                     trace::SheetKind::Needs needs);

    void add(std::span<const Diagnostic> diagnostics);
    [[nodiscard]] ExitStatus finish(const Json& fields, std::string_view text);

private:
    [[nodiscard]] Result<trace::OpScopePtr> analyse(const TraceArguments& arguments, std::size_t side,
                                                    const trace::AnalysisPtr& analysis,
                                                    const trace::CatalogPtr& catalog, trace::OperatorOptions options);
    [[nodiscard]] Result<> compare(const TraceArguments& arguments, const trace::CatalogPtr& catalog,
                                   const trace::OperatorOptions& wanted, trace::SheetSource& source);

    Output& m_output;
    std::optional<Cache> m_cache;
    std::vector<trace::OpenedTrace> m_opened;
    std::vector<Diagnostic> m_diagnostics;
};

[[nodiscard]] Result<trace::CatalogPtr> catalogFor(const TraceArguments& arguments);

/// `scope` and, if operators were analysed, `platforms`.
[[nodiscard]] Json contextFields(const trace::SheetSource& source);

} // namespace assay::cli

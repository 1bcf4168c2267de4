#include "tests/support/traces.h"

#include "analysis/core/io/memory_source.h"

#include <fmt/format.h>

#include <set>

namespace assay::test {

TraceText& TraceText::raw(std::string json)
{
    m_events.push_back(std::move(json));
    return *this;
}

TraceText& TraceText::host(std::string_view category, std::string_view name, double start, double duration, int tid,
                           std::string_view args)
{
    return raw(fmt::format(R"({{"ph":"X","cat":"{}","name":"{}","pid":100,"tid":{},"ts":{},"dur":{},"args":{{{}}}}})",
                           category, name, tid, start, duration, args));
}

TraceText& TraceText::op(std::string_view name, double start, double duration, int tid)
{
    return host("cpu_op", name, start, duration, tid);
}

TraceText& TraceText::call(std::string_view name, double start, std::string_view kernelName, double kernelDuration,
                           std::string_view args, int tid)
{
    ++m_lastCorrelation;
    return host("cpu_op", name, start, 8, tid, args)
        .launch(start + 1, m_lastCorrelation, tid)
        .kernel(kernelName, start + 1, kernelDuration, m_lastCorrelation);
}

TraceText& TraceText::onH100()
{
    m_properties =
        R"("deviceProperties":[{"id":0,"name":"NVIDIA H100 80GB HBM3","numSms":132,"totalGlobalMem":85028372480}],)";
    return *this;
}

TraceText& TraceText::launch(double start, int correlation, int tid)
{
    return host("cuda_runtime", "cudaLaunchKernel", start, 1, tid, fmt::format(R"("correlation":{})", correlation));
}

TraceText& TraceText::gpu(std::string_view category, std::string_view name, double start, double duration,
                          int correlation, int stream, int device)
{
    return raw(fmt::format(R"({{"ph":"X","cat":"{}","name":"{}","pid":{},"tid":{},"ts":{},"dur":{},)"
                           R"("args":{{"stream":{},"correlation":{}}}}})",
                           category, name, device, stream, start, duration, stream, correlation));
}

TraceText& TraceText::kernel(std::string_view name, double start, double duration, int correlation, int stream,
                             int device)
{
    return gpu("kernel", name, start, duration, correlation, stream, device);
}

std::string TraceText::json() const
{
    return fmt::format("{{{}\"traceEvents\":[\n{}\n]}}", m_properties, fmt::join(m_events, ",\n"));
}

trace::AnalysisPtr TraceText::analyse() const
{
    return analyseText(json());
}

trace::OpScopePtr TraceText::operators(const trace::OperatorOptions& options) const
{
    const trace::AnalysisPtr analysis = analyse();
    return scopeOperators(analyseOperators(analysis, trace::Catalog::ofUser().value(), options).value(),
                          trace::Scope(*analysis))
        .value();
}

std::string mmArgs(int m, int k, int n)
{
    return fmt::format(R"("Input Dims":[[{0},{1}],[{1},{2}]],"Input type":["c10::BFloat16","c10::BFloat16"])", m, k, n);
}

Result<trace::Trace> readText(std::string_view text, std::size_t blockBytes)
{
    MemorySource source(text);
    return trace::readJsonTrace(source, "test.json", blockBytes);
}

trace::AnalysisPtr analyseText(std::string_view text)
{
    return trace::analyse(std::make_shared<const trace::Trace>(readText(text).value()), "test.json").value();
}

std::string rulesOf(std::span<const Diagnostic> diagnostics)
{
    std::set<std::string> rules;
    std::ranges::transform(diagnostics, std::inserter(rules, rules.end()), &Diagnostic::rule);
    return fmt::format("{}", fmt::join(rules, ","));
}

std::vector<std::string> columnOf(const Table& table, std::string_view name)
{
    const TableColumn* column = findColumn(table, name);
    std::vector<std::string> texts;
    for (std::size_t row = 0; column != nullptr && row < table.rowCount; ++row) {
        texts.push_back(exactText(column->cell(row), column->heading.unit));
    }
    return texts;
}

} // namespace assay::test

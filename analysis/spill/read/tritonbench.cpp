#include "analysis/spill/read/tritonbench.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/csv_file.h"
#include "analysis/core/text.h"
#include "analysis/spill/read/lines.h"
#include "analysis/spill/read/ncu_cells.h"

#include <nlohmann/json.hpp>
#include <re2/re2.h>

namespace assay::spill {

namespace {

constexpr std::string_view kAverage = "average";
constexpr std::size_t kHeadBytes = 4096;

bool isJson(std::string_view text)
{
    return trimmed(text).starts_with('{') && contains(text.substr(0, kHeadBytes), "\"tritonbench_");
}

/// A heading such as "triton_softmax-latency". The first column is named by the operator, so it cannot be looked for.
std::optional<std::string> findHeading(std::string_view text)
{
    static const RE2 kHeading(
        R"re([;,\t]"?(\w+-(?:latency|tflops|gbps|speedup|accuracy|walltime))"?(?:[;,\t\r\n]|$))re");
    std::string heading;
    return RE2::PartialMatch(text.substr(0, kHeadBytes), kHeading, &heading) ? std::optional(heading) : std::nullopt;
}

std::vector<BenchResult> resultsIn(const Tree& tree)
{
    static const RE2 kKey(R"(tritonbench_[^\[]*\[x_(.*)-([^-\]]+)\]_(.+))");
    std::vector<BenchResult> results;
    for (const auto& [key, field] : tree.root().members()) {
        BenchResult result;
        if (field && RE2::FullMatch(key, kKey, &result.input, &result.provider, &result.metric)) {
            result.value = field.json().is_number() ? Value(field.number()) : Value();
            result.text = field.json().is_string() ? field.string() : "";
            // The JSON has its latencies as text.
            if (const Value number = toDouble(result.text)) {
                result.value = number;
                result.text.clear();
            }
            results.push_back(std::move(result));
        }
    }
    return results;
}

std::vector<BenchResult> resultsIn(const CsvFile& file)
{
    const std::vector<TableColumn>& columns = file.table.columns;
    std::vector<BenchResult> results;
    for (std::size_t row = 0; row < file.table.rowCount; ++row) {
        for (const auto& [heading, cell] : std::span(columns).subspan(1)) {
            const std::string text = exactText(cell(row), Unit::Text);
            // TritonBench groups no digits, so a comma is a spreadsheet's decimal comma.
            const Value value = toNumber(text, contains(text, ",") ? Decimal::Comma : Decimal::Point);
            const std::optional<std::string_view> metric = after(heading.name, "-");
            if (!text.empty()) {
                results.push_back({exactText(columns.front().cell(row), Unit::Text),
                                   std::string(metric ? upTo(heading.name, "-") : ""),
                                   std::string(metric.value_or(heading.name)), value, value ? "" : text});
            }
        }
    }
    return results;
}

} // namespace

bool looksLikeTritonBench(std::string_view text)
{
    return isJson(text) || findHeading(text);
}

Result<std::vector<BenchResult>> readTritonBench(std::string_view text, const std::filesystem::path& file)
{
    return orRejection([&] {
        const std::string heading = findHeading(text).value_or("");
        std::vector<BenchResult> results =
            isJson(text) ? resultsIn(orReject(parseJsonTree(text, file)))
                         : resultsIn(orReject(readCsvFile(file, std::array{std::string_view(heading)})));
        std::erase_if(results, [](const BenchResult& result) { return result.input == kAverage; });
        if (results.empty()) {
            reject("tritonbench_no_data", file, "The file holds no results of TritonBench.");
        }
        return results;
    });
}

Table tableOf(std::vector<BenchResult> results)
{
    TableBuilder table(std::move(results));
    table.add({.name = "input", .label = "Input", .isTitle = true}, &BenchResult::input);
    table.add({.name = "provider", .label = "Provider"},
              [](const BenchResult& row) { return textOrBlank(row.provider); });
    table.add({.name = "metric", .label = "Metric"}, &BenchResult::metric);
    table.add({.name = "value", .label = "Value", .unit = Unit::Number, .blankMeans = "TritonBench gave no number"},
              [](const BenchResult& row) { return numberOrBlank(row.value); });
    table.addIfAny({.name = "note", .label = "Note"}, [](const BenchResult& row) { return textOrBlank(row.text); });
    return table.finish();
}

} // namespace assay::spill

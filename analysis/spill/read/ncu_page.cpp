#include "analysis/spill/read/ncu_page.h"

#include "analysis/core/text.h"
#include "analysis/spill/read/lines.h"

namespace assay::spill {

namespace {

/// The start of a line, in lower case and without quotes or spaces.
std::string openingOf(std::string_view line)
{
    std::string opening = lowerCased(line.substr(0, 40));
    std::erase_if(opening, [](char c) { return c == '"' || c == ' '; });
    return opening;
}

std::optional<char> separatorOfHeader(std::string_view line)
{
    const std::string opening = openingOf(line);
    const bool isHeader =
        opening.starts_with("id") && opening.find("processid") == 3 && contains(",;\t", {&opening[2], 1});
    return isHeader ? std::optional(opening[2]) : std::nullopt;
}

bool isSummaryHeader(std::string_view line)
{
    const std::string opening = openingOf(line);
    return opening.starts_with("processid") && contains(opening, "processname");
}

std::optional<std::uint64_t> findLine(std::string_view text, const auto& matches)
{
    Lines lines(text);
    while (const std::optional<std::string_view> line = lines.next()) {
        if (matches(*line)) {
            return lines.number();
        }
    }
    return std::nullopt;
}

bool isShuffledHeader(std::string_view line)
{
    return contains(line, "Process ID") && contains(line, "Kernel Name") && !separatorOfHeader(line);
}

bool isTextPage(std::string_view line)
{
    return contains(line, "Metric Name") && contains(line, "Metric Value") && !contains(line, "Process ID");
}

/// Rather than a launch's name, size or NVTX range.
bool isMetricColumn(std::string_view name)
{
    return contains(name, "_") && !contains(name, "Domain:");
}

std::optional<NcuColumns> columnsIn(std::span<const std::string_view> header)
{
    const auto find = [&](std::string_view lowerCaseName) {
        const auto found = std::ranges::find(header, lowerCaseName, lowerCased);
        return found != header.end() ? std::optional<std::size_t>(found - header.begin()) : std::nullopt;
    };
    const std::optional<std::size_t> kernel = find("kernel name");
    if (!kernel) {
        return std::nullopt;
    }
    NcuColumns columns{.kernel = *kernel,
                       .block = find("block size"),
                       .cc = find("cc"),
                       .section = find("section name"),
                       .name = find("metric name"),
                       .unit = find("metric unit"),
                       .value = find("metric value").value_or(header.size() - 1)};
    for (std::size_t column = 0; !columns.name && column < header.size(); ++column) {
        if (!isMetricColumn(header[column])) {
            continue;
        }
        columns.metrics.push_back(column);
        if (const std::optional<KeyMatch> match = findKey(header[column])) {
            columns.keys.emplace_back(column, *match);
        }
    }
    return columns;
}

} // namespace

std::optional<NcuTable> tableStartedBy(std::string_view line)
{
    const std::optional<char> separator = separatorOfHeader(line);
    NcuTable table{.separator = separator.value_or(',')};
    if (!separator || !splitCells(line, *separator, table.header)) {
        return std::nullopt;
    }
    std::ranges::transform(table.header, table.header.begin(), trimmed);
    while (table.header.back().empty()) {
        table.header.pop_back();
    }
    const std::optional<NcuColumns> columns = columnsIn(table.header);
    table.columns = columns.value_or(NcuColumns());
    return columns ? std::optional(table) : std::nullopt;
}

bool isRecord(std::string_view line, char separator)
{
    const bool isQuoted = line.starts_with('"');
    line.remove_prefix(isQuoted ? 1 : 0);
    const auto digits = static_cast<std::size_t>(std::ranges::find_if_not(line, isDigit) - line.begin());
    line.remove_prefix(digits);
    return digits > 0 && (!isQuoted || removePrefix(line, "\"")) && line.starts_with(separator);
}

bool looksLikeNcuExport(std::string_view text)
{
    const auto isOfNcu = [](std::string_view line) {
        return separatorOfHeader(line) || isSummaryHeader(line) || line.starts_with("==PROF==") ||
               line.starts_with(kNcuError) || line.starts_with("==WARNING==") || isTextPage(line) ||
               isShuffledHeader(line);
    };
    return findLine(text, isOfNcu).has_value();
}

Failure whyNoLaunches(std::string_view text, const std::filesystem::path& file)
{
    const auto lineWith = [&](std::string_view part) {
        return findLine(text, [&](std::string_view line) { return contains(line, part); });
    };
    const auto noData = [&](std::string message, std::optional<std::uint64_t> line) {
        return failure("ncu_no_data", file, std::move(message), {.line = line});
    };
    if (const auto line = findLine(text, isSummaryHeader)) {
        return failure("ncu_summary", file, "This is a summary over launches. Export it again without --print-summary.",
                       {.line = line});
    }
    if (const auto line = lineWith(kPermissionError)) {
        return failure("ncu_permission", file,
                       "Nsight Compute had no permission to read the GPU's counters (ERR_NVGPUCTRPERM). An "
                       "administrator can grant it.",
                       {.line = line});
    }
    if (const auto line = findLine(text, [](auto each) { return separatorOfHeader(each) && !tableStartedBy(each); })) {
        return noData("The header has no column Kernel Name. If a spreadsheet put each row into one cell, use the "
                      "file as ncu wrote it.",
                      line);
    }
    if (const auto line = findLine(text, isShuffledHeader)) {
        return noData("The first two columns must be ID and Process ID, as ncu writes them. Move them back.", line);
    }
    if (const auto line = findLine(text, isTextPage)) {
        return noData("This is Nsight Compute's text page. Add --csv --page raw to its command.", line);
    }
    if (const auto line = lineWith(kNcuError)) {
        return noData("Nsight Compute failed: " + printable(trimmed(upTo(after(text, kNcuError).value_or(""), "\r\n"))),
                      line);
    }
    return noData("The file holds no whole launch. Check that a kernel was profiled, and that ncu had --csv.", {});
}

} // namespace assay::spill

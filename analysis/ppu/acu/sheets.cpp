#include "analysis/ppu/acu/sheets.h"

#include "analysis/core/io/csv_file.h"
#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/ppu/evidence/json_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <cmath>

namespace assay::ppu {

namespace {

/// A row of a sheet, whose cells must be what their columns call for.
struct SheetRow {
    const CsvFile& sheet;
    std::size_t row;
    const std::filesystem::path& file;
    std::string_view rule;

    [[nodiscard]] const TableColumn* find(std::string_view column) const
    {
        const auto isIt = [column](const TableColumn& each) {
            return each.heading.name.size() == column.size() && lowerCased(each.heading.name) == lowerCased(column);
        };
        const auto found = std::ranges::find_if(sheet.table.columns, isIt);
        return found != sheet.table.columns.end() ? &*found : nullptr;
    }

    [[noreturn]] void fail(std::string_view column, std::string_view wanted) const
    {
        const std::string found = find(column) == nullptr ? "absent" : '"' + printable(cell(column)) + '"';
        reject(rule, file, fmt::format("The column \"{}\" is {}, and must be {}.", column, found, wanted),
               {.line = sheet.lines[row]});
    }

    [[nodiscard]] std::string cell(std::string_view column) const
    {
        const TableColumn* found = find(column);
        return found != nullptr ? exactText(found->cell(row), Unit::Text) : "";
    }

    [[nodiscard]] std::string text(std::string_view column) const
    {
        if (cell(column).empty()) {
            fail(column, "a name");
        }
        return cell(column);
    }

    [[nodiscard]] double number(std::string_view column) const
    {
        static const RE2 kGrouped(R"([1-9]\d{0,2}(,\d{3})+(\.\d+)?)");
        std::string digits = cell(column);
        if (contains(digits, ",") && RE2::FullMatch(digits, kGrouped)) {
            if (sheet.separator != ',' && std::ranges::count(digits, ',') == 1 && !contains(digits, ".")) {
                fail(column, "written without that comma, which could mark thousands or decimals");
            }
            std::erase(digits, ',');
        } else if (sheet.separator != ',') {
            std::ranges::replace(digits, ',', '.');
        }
        const std::optional<double> value = toDouble(digits);
        if (!value || !std::isfinite(*value)) {
            fail(column, "a number");
        }
        return *value;
    }

    [[nodiscard]] double positive(std::string_view column) const
    {
        if (number(column) <= 0) {
            fail(column, "above 0");
        }
        return number(column);
    }

    [[nodiscard]] std::uint64_t whole(std::string_view column, double least = 0) const
    {
        const double value = number(column);
        if (value < least || value != std::floor(value) || value > 0x1p53) {
            fail(column, fmt::format("a whole number from {}", least));
        }
        return static_cast<std::uint64_t>(value);
    }

    [[nodiscard]] std::optional<std::uint64_t> wholeIfAny(std::string_view column) const
    {
        return cell(column).empty() ? std::nullopt : std::optional(whole(column));
    }

    [[nodiscard]] Extent extent(std::string_view column) const
    {
        static const RE2 kSides(R"(\(\s*(\d+)\s*,\s*(\d+)\s*,\s*(\d+)\s*\))");
        Extent extent;
        auto& [x, y, z] = extent.xyz;
        if (!RE2::FullMatch(cell(column), kSides, &x, &y, &z) || extent.count() == 0) {
            fail(column, "(x, y, z)");
        }
        return extent;
    }
};

} // namespace

Json AcuLaunch::json() const
{
    return {{"kernel_name", kernelName},
            {"grid", grid.xyz},
            {"block", block.xyz},
            {"device", device},
            {"duration_ns", durationNs},
            {"pm_interval_ns", valueOrNull(pmIntervalNs)},
            {"dropped_samples", valueOrNull(droppedSamples)},
            {"buffer_size_bytes", valueOrNull(bufferSizeBytes)},
            {"cu_count", cuCount},
            {"occupancy_blocks_per_cu", blocksPerCu},
            {"registers_per_thread", registersPerThread},
            {"shared_mem_per_block", sharedBytesPerBlock}};
}

AcuLaunch readRawCsv(const std::filesystem::path& file)
{
    constexpr std::string_view kRule = "ACU-RAW";
    constexpr std::string_view kInterval = "pmsampler__interval_time.max";
    const CsvFile sheet = orReject(readCsvFile(file, std::to_array<std::string_view>({"Kernel Name"})), kRule);
    if (sheet.table.rowCount != 1) {
        reject(kRule, file,
               fmt::format("The file has {} below its header, and must have one: profile a single launch.",
                           countOf(sheet.table.rowCount, "row")));
    }
    const SheetRow row{sheet, 0, file, kRule};
    AcuLaunch launch{row.text("Kernel Name"),
                     row.extent("Grid Size"),
                     row.extent("Block Size"),
                     row.whole("Device"),
                     row.positive("ppu__time_duration.sum"),
                     row.cell(kInterval).empty() ? std::nullopt : std::optional(row.number(kInterval)),
                     row.wholeIfAny("pmsampler__dropped_samples.max"),
                     row.wholeIfAny("pmsampler__buffer_size_bytes.max"),
                     row.whole("device__attribute_cu_count", 1),
                     row.positive("launch__occupancy_blocks_per_cu"),
                     row.whole("launch__registers_per_thread"),
                     row.whole("launch__shared_mem_per_block")};
    for (const TableColumn& column : sheet.table.columns) {
        launch.columns.emplace_back(column.heading.name, exactText(column.cell(0), Unit::Text));
    }
    return launch;
}

std::vector<PmRow> pmRowsOf(const Counters& counters)
{
    std::vector<PmRow> rows;
    for (const Stream& stream : counters.streams) {
        for (std::size_t index = 0; index < stream.samples.size(); ++index) {
            rows.push_back({&stream, index});
        }
    }
    return rows;
}

std::string asText(std::string_view text)
{
    return std::string(looksLikeFormula(text) ? "'" : "") += text;
}

void fillPmCells(const Counters& counters, PmRow row, std::vector<std::string>& cells)
{
    const Stream& stream = *row.stream;
    const Interval window = row.sample().window;
    auto cell = cells.begin();
    const auto put = [&](std::string_view text) { *cell++ = text; };
    const auto putNumber = [&](auto number) { put(fmt::format_int(number).c_str()); };
    putNumber(stream.packet);
    put(stream.traits.group);
    for (const std::optional<std::uint64_t>& field : counters.packets[stream.packet]) {
        field ? putNumber(*field) : put("");
    }
    put(asText(stream.metric));
    put(stream.traits.unit);
    putNumber(row.index);
    putNumber(window.startNs);
    putNumber(window.endNs);
    putNumber(window.length());
    ++cell;
    put(stream.traits.scope);
    put(wordOf(row.sample().validity, kValidityWords));
}

Counters readPmCsv(const std::filesystem::path& file)
{
    constexpr std::string_view kRule = "ACU-REPORT";
    constexpr auto kNeeded = std::to_array<std::string_view>(
        {"packet_index", "metric_name", "window_start_ns", "window_end_ns", "metric_value"});
    const CsvFile sheet = orReject(readCsvFile(file, kNeeded), kRule);
    std::map<std::pair<std::size_t, std::string>, std::vector<Sample>> streams;
    for (SheetRow row{sheet, 0, file, kRule}; row.row < sheet.table.rowCount; ++row.row) {
        const std::uint64_t startNs = row.whole("window_start_ns");
        const std::uint64_t endNs = row.whole("window_end_ns", static_cast<double>(startNs + 1));
        streams[{row.whole("packet_index"), row.text("metric_name")}].push_back(
            {{static_cast<Nanoseconds>(startNs), static_cast<Nanoseconds>(endNs)}, row.number("metric_value")});
    }
    if (streams.empty()) {
        reject(kRule, file, "The file has no samples.");
    }
    Counters counters;
    for (auto& [key, samples] : streams) {
        counters.streams.push_back({key.first, key.second, std::move(samples)});
    }
    interpret(counters, file);
    return counters;
}

} // namespace assay::ppu

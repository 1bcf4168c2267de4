#include "analysis/spill/read/ncu_export.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/memory.h"
#include "analysis/core/text.h"
#include "analysis/spill/read/lines.h"
#include "analysis/spill/read/ncu_page.h"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

namespace assay::spill {

namespace {

using Cells = std::vector<std::string_view>;

std::string_view cellAt(const Cells& cells, std::optional<std::size_t> column)
{
    return column && *column < cells.size() ? cells[*column] : "";
}

/// No count, size or time is larger. Sums and products of such values stay finite.
constexpr double kLargestValue = 1e30;

/// 128 for "(32, 4, 1)".
Value threadsIn(std::string_view size)
{
    Value threads = removePrefix(size, "(") ? Value(1) : Value();
    for (const std::string_view side : split(upTo(size, ")"), ',')) {
        const Value length = toDouble(trimmed(side));
        threads = threads && length && *length > 0 && *threads * *length <= kLargestValue ? Value(*threads * *length)
                                                                                          : Value();
    }
    return threads;
}

/// 86 for "8.6", and for what a spreadsheet makes of it; 100 for "10".
std::optional<std::int64_t> smIn(std::string_view cc)
{
    const Value number = firstOf({toNumber(cc, Decimal::Point), toNumber(cc, Decimal::Comma)});
    return number && *number > 0 && *number < 100 ? std::optional(std::llround(*number * 10)) : std::nullopt;
}

double roundedFor(Key key, double number)
{
    if (key == Key::SmemConfig) {
        return std::rint(number / 1024) * 1024;
    }
    if (key == Key::Cluster) {
        return std::max(1.0, number);
    }
    return infoOf(key).quantity == Quantity::Number ? number : std::rint(number);
}

/// Remembers its last answer, as rows mostly repeat their units, block size and architecture.
template <typename T>
class Memo {
public:
    const T& of(std::string_view text, const auto& workOut)
    {
        if (!m_isSet || text != m_text) {
            std::tie(m_isSet, m_text, m_answer) = std::tuple(true, text, workOut(text));
        }
        return m_answer;
    }

private:
    bool m_isSet = false;
    std::string_view m_text;
    T m_answer{};
};

/// One pass, in one notation. Unless that was given, the pass is abandoned at the first proof of a decimal comma.
class Reader {
public:
    Reader(NcuExport& out, const std::filesystem::path& file, bool watchesNotation)
        : m_out(out)
        , m_file(file)
        , m_lines(*out.text)
        , m_watchesNotation(watchesNotation)
    {
    }

    /// The line that proves a decimal comma, if the pass was abandoned.
    std::optional<std::uint64_t> read(const Progress& progress);

private:
    void readOther(std::string_view line);
    void readUnits(NcuTable& table);
    void readRecord(std::string_view line, const NcuColumns& columns);
    std::size_t indexOf(std::string_view id);
    std::size_t launchOf(std::string_view line, const NcuColumns& columns);
    void take(std::size_t launch, KeyMatch match, std::string_view cell, std::string_view unit);
    void takeNumber(Launch& launch, Key key, std::string_view value, std::string_view unit);
    void watch(std::string_view cell) { m_sawComma = m_sawComma || (m_watchesNotation && provesDecimalComma(cell)); }
    void warn(std::string rule, std::string message, Severity severity = Severity::Warning)
    {
        remark(m_out.remarks, {std::move(rule), severity, std::move(message), m_file, {.line = m_lines.number()}});
    }

    NcuExport& m_out;
    const std::filesystem::path& m_file;
    Lines m_lines;
    bool m_watchesNotation;
    bool m_sawComma = false;
    Cells m_cells;
    std::size_t m_tableStart = 0; ///< the first launch of the current table
    std::string_view m_highestId;
    std::unordered_map<std::string_view, std::size_t> m_launchById; ///< filled only once an id fails to rise
    Memo<Value> m_threads;
    Memo<std::optional<std::int64_t>> m_sm;
    PerKey<Memo<Value>> m_scales;
    std::unordered_map<std::string_view, std::uint32_t> m_kernelByName;
    std::unordered_map<std::string_view, std::optional<KeyMatch>> m_keyByName;
    std::vector<PerKey<std::uint8_t>> m_ranks; ///< of the metric that gave each value
};

std::optional<std::uint64_t> Reader::read(const Progress& progress)
{
    constexpr std::uint64_t kLinesPerReport = 4096;
    while (const std::optional<std::string_view> line = m_lines.next()) {
        if (!m_out.tables.empty() && isRecord(*line, m_out.tables.back().separator)) {
            readRecord(*line, m_out.tables.back().columns);
        } else {
            readOther(*line);
        }
        if (m_sawComma) {
            return m_lines.number();
        }
        if (m_lines.number() % kLinesPerReport == 0) {
            orReject(progress.isCancelled() ? cancelled() : Result<>());
            progress.report("Reading launches", static_cast<double>(line->data() - m_out.text->data()) /
                                                    static_cast<double>(m_out.text->size()));
        }
    }
    return std::nullopt;
}

void Reader::readOther(std::string_view line)
{
    const std::string_view bare = line.substr(line.starts_with('"') ? 1 : 0);
    if (std::optional<NcuTable> table = tableStartedBy(line)) {
        if (!table->columns.name && table->columns.metrics.empty()) {
            warn("no_metrics", "No column of this header is named like a metric of Nsight Compute.");
        }
        m_out.tables.push_back(std::move(*table));
        m_tableStart = m_out.launches.size();
        m_highestId = {};
        m_launchById = {};
    } else if (bare.starts_with(kNcuError) || bare.starts_with("==WARNING==")) {
        warn("ncu_message", printable(bare.substr(0, std::min<std::size_t>(bare.find_last_not_of(",;\t\"") + 1, 500))),
             bare.starts_with(kNcuError) ? Severity::Warning : Severity::Note);
    } else if (!m_out.tables.empty() && splitCells(line, m_out.tables.back().separator, m_cells)) {
        NcuTable& current = m_out.tables.back();
        if (m_cells.front().empty()) {
            readUnits(current);
        } else if (m_cells.front().ends_with(".0") && toDouble(m_cells.front()) &&
                   m_cells.size() > current.columns.value) {
            readRecord(line, current.columns); // pandas writes an ID so
        }
    }
}

void Reader::readUnits(NcuTable& table)
{
    const auto anyCell = [&](const auto& holds) {
        return std::ranges::any_of(table.columns.metrics,
                                   [&](std::size_t column) { return holds(cellAt(m_cells, column)); });
    };
    const bool hasUnits = anyCell([](std::string_view cell) {
        return cell == "%" || cell == "inst" || contains(cell, "byte") || contains(cell, "register/") ||
               scaleOfUnit(cell, Quantity::Time) > 1;
    });
    const bool hasText = anyCell([](std::string_view cell) { return !cell.empty(); });
    if (m_tableStart == m_out.launches.size() && (hasUnits || (hasText && table.units.empty()))) {
        table.units = m_cells;
    } else if (hasUnits && table.units.empty()) {
        reject("units_moved", m_file,
               "The row of units is not the one below the header, as after sorting in a spreadsheet. Move it back.",
               {.line = m_lines.number()});
    }
}

void Reader::readRecord(std::string_view line, const NcuColumns& columns)
{
    const NcuTable& table = m_out.tables.back();
    const bool isClosed = splitCells(line, table.separator, m_cells);
    const bool isAdvice = columns.name && *columns.name < m_cells.size() && m_cells[*columns.name].empty();
    if (!isClosed || (m_cells.size() <= std::max(columns.value, columns.kernel) && !isAdvice)) {
        warn("truncated", "A record is cut short, and is left out.");
        return;
    }
    if (isAdvice) {
        return;
    }
    const std::size_t launch = launchOf(line, columns);
    if (columns.name) {
        const auto [known, isNew] = m_keyByName.try_emplace(cellAt(m_cells, columns.name));
        known->second = isNew ? findKey(known->first) : known->second;
        watch(m_cells[columns.value]);
        if (const std::optional<KeyMatch> match = known->second) {
            take(launch, *match, m_cells[columns.value], cellAt(m_cells, columns.unit));
        }
    }
    if (m_watchesNotation && !columns.name && mayProveDecimalComma(line)) {
        std::ranges::for_each(columns.metrics, [this](std::size_t column) { watch(cellAt(m_cells, column)); });
    }
    for (const auto& [column, match] : columns.keys) {
        take(launch, match, cellAt(m_cells, column), cellAt(table.units, column));
    }
}

/// That of the next launch, if the id is new.
std::size_t Reader::indexOf(std::string_view id)
{
    const std::vector<Launch>& launches = m_out.launches;
    if (std::pair(id.size(), id) > std::pair(m_highestId.size(), m_highestId)) {
        m_highestId = id;
        return launches.size();
    }
    if (launches.back().id == id) {
        return launches.size() - 1;
    }
    for (std::size_t at = m_tableStart + m_launchById.size(); at < launches.size(); ++at) {
        m_launchById.emplace(launches[at].id, at);
    }
    const auto found = m_launchById.find(id);
    return found != m_launchById.end() ? found->second : launches.size();
}

std::size_t Reader::launchOf(std::string_view line, const NcuColumns& columns)
{
    constexpr std::uint8_t kWorstRank = 2;
    std::vector<Launch>& launches = m_out.launches;
    const std::size_t index = indexOf(m_cells.front());
    if (launches.empty() && !columns.name) {
        launches.reserve(m_out.text->size() / std::max<std::size_t>(line.size() * 3 / 4, sizeof(Launch) / 2));
        preferHugePages(launches.data(), launches.capacity() * sizeof(Launch));
    }
    if (index == launches.size()) {
        const auto [kernel, isNew] = m_kernelByName.try_emplace(m_cells[columns.kernel], m_out.kernels.size());
        if (isNew) {
            m_out.kernels.push_back(unquoted(trimmed(kernel->first)));
        }
        launches.push_back({.kernel = kernel->second,
                            .table = static_cast<std::uint32_t>(m_out.tables.size() - 1),
                            .sm = m_sm.of(cellAt(m_cells, columns.cc), smIn),
                            .line = m_lines.number(),
                            .id = m_cells.front(),
                            .records = line});
        launches.back().values.set(Key::Block, m_threads.of(cellAt(m_cells, columns.block), threadsIn));
        m_ranks.emplace_back().all.fill(kWorstRank);
    }
    launches[index].records = {launches[index].records.begin(), line.end()};
    return index;
}

void Reader::take(std::size_t launch, KeyMatch match, std::string_view cell, std::string_view unit)
{
    Launch& into = m_out.launches[launch];
    into.mentioned.set(static_cast<std::size_t>(match.key));
    const std::string_view value = valueIn(cell);
    if (m_watchesNotation && infoOf(match.key).quantity == Quantity::Count && isThousandsWithPoint(value)) {
        m_sawComma = true;
    }
    if (value.empty() || match.rank >= m_ranks[launch][match.key]) {
        return;
    }
    m_ranks[launch][match.key] = match.rank;
    if (match.key != Key::Model) {
        takeNumber(into, match.key, value, unit);
    } else if (const std::string word = lowerCased(value); word == "simt" || word == "tile") {
        into.model = word == "tile" ? Model::Tile : Model::Simt;
    } else {
        warn("unknown_model",
             fmt::format("The execution model \"{}\" is neither SIMT nor Tile.", printable(value.substr(0, 40))));
    }
}

void Reader::takeNumber(Launch& launch, Key key, std::string_view value, std::string_view unit)
{
    const Value number = toNumber(value, m_out.decimal);
    const Value scale =
        m_scales[key].of(unit, [key](std::string_view text) { return scaleOfUnit(text, infoOf(key).quantity); });
    const bool isSound = number && scale && *number >= 0 && *number * *scale <= kLargestValue;
    launch.values.set(key, isSound ? Value(roundedFor(key, *number * *scale)) : Value());
    if (!scale) {
        warn("unknown_unit", fmt::format("The unit \"{}\" of {} is not known, so the value is left out.",
                                         printable(unit), wordOf(key)));
    } else if (!launch.values[key]) {
        warn("bad_number", fmt::format("\"{}\" is no value of {} with a decimal {}, and is left out. A spreadsheet in "
                                       "another language may have changed it.",
                                       printable(value.substr(0, 40)), wordOf(key), wordOf(m_out.decimal)));
    } else if (value.size() > 4 && value[value.size() - 3] == '+') {
        warn("rounded_number",
             fmt::format("Values of {} are in scientific notation: a spreadsheet has rounded them.", wordOf(key)));
    }
}

} // namespace

std::vector<MetricRow> NcuExport::metricsOf(const Launch& launch, std::string_view lowerCasePart) const
{
    const NcuTable& table = tables[launch.table];
    const NcuColumns& columns = table.columns;
    std::vector<MetricRow> rows;
    const auto add = [&](std::string_view section, std::string_view name, std::string_view unit,
                         std::string_view cell) {
        if (lowerCasePart.empty() || containsIgnoringCase(name, lowerCasePart) ||
            containsIgnoringCase(section, lowerCasePart)) {
            rows.push_back({section, name, unit, cell, toNumber(valueIn(cell), decimal)});
        }
    };
    Cells cells;
    Lines lines(launch.records);
    while (const std::optional<std::string_view> line = lines.next()) {
        if (!splitCells(*line, table.separator, cells) || cells.front() != launch.id || cells.size() <= columns.value) {
            continue;
        }
        if (const std::string_view name = cellAt(cells, columns.name); !name.empty()) {
            add(cellAt(cells, columns.section), name, cellAt(cells, columns.unit), cells[columns.value]);
        }
        for (const std::size_t column : columns.metrics) {
            add({}, table.header[column], cellAt(table.units, column), cellAt(cells, column));
        }
    }
    return rows;
}

Result<NcuExport> readNcuExport(const std::shared_ptr<const std::string>& text, const std::filesystem::path& file,
                                std::optional<Decimal> decimal, const Progress& progress)
{
    return orRejection([&] {
        NcuExport read{.text = text, .decimal = decimal.value_or(Decimal::Point)};
        if (const std::optional<std::uint64_t> proof = Reader(read, file, !decimal).read(progress)) {
            read = {.text = text, .decimal = Decimal::Comma};
            read.remarks.push_back({"decimal_comma",
                                    Severity::Note,
                                    "The numbers are read with a decimal comma, as this line has one.",
                                    file,
                                    {.line = proof}});
            Reader(read, file, false).read(progress);
        }
        orReject(read.launches.empty() ? whyNoLaunches(*text, file) : Result<>());
        return read;
    });
}

} // namespace assay::spill

#include "analysis/ppu/evidence/event_file.h"

#include "analysis/core/io/csv_file.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/ppu/evidence/difference.h"
#include "analysis/ppu/evidence/store.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <simdjson.h>

namespace assay::ppu {

namespace {

constexpr std::string_view kDerived = "EV-DERIVED";

Tree parsed(std::string_view text, const std::filesystem::path& file)
{
    return orReject(parseJsonTree(text, file), "EV-JSON");
}

/// Perfetto's names of processes and threads are prose.
bool isMetadata(const Field& event)
{
    return event["ph"] && event["ph"].json() == "M";
}

void requireSameJson(const Descriptor& stored, const SideOutput& output, const Progress& progress)
{
    const EventFile file(orReject(readBytes(stored.path, kCaptureLimitBytes)), stored.path, output.listKey);
    Json head = parsed(output.head, {}).json();
    if (head.contains("ppuJointProfile") && head["ppuJointProfile"]["validationStatus"] == "warning") {
        head["ppuJointProfile"].erase("evidenceGrade"); // upstream calls a warning decision grade
    }
    requireDerived(file.head().root(), head);

    std::size_t derivedCount = 0;
    const auto nextDerived = [&]() -> std::optional<Tree> {
        while (derivedCount < output.count) {
            std::string text;
            output.writeItem(derivedCount++, text);
            if (Tree event = parsed(text, {}); !isMetadata(event.root())) {
                return event;
            }
        }
        return std::nullopt;
    };
    for (std::size_t at = 0; at < file.size(); ++at) {
        stopIfCancelled(progress);
        file.read(at, [&](const Field& event) {
            if (isMetadata(event)) {
                return;
            }
            const std::optional<Tree> derived = nextDerived();
            if (!derived) {
                reject(kDerived, stored.path, "Deriving the file again gives no such event.");
            }
            requireDerived(event, derived->json());
        });
    }
    if (nextDerived()) {
        reject(kDerived, stored.path, fmt::format("\"{}\" lacks events that deriving it again gives.", output.listKey));
    }
}

bool isSameCell(std::string_view stored, std::string_view derived)
{
    const std::optional<double> a = toDouble(stored);
    const std::optional<double> b = toDouble(derived);
    removePrefix(derived, stored.starts_with('\'') ? "" : "'"); // the reader drops what guards against a formula
    return a && b ? isClose(*a, *b) : stored == trimmed(derived);
}

void requireSameCsv(const Descriptor& stored, const SideOutput& output)
{
    const CsvFile file = orReject(readCsvFile(stored.path, output.columns), kDerived);
    if (file.table.rowCount != output.count) {
        reject(kDerived, stored.path,
               fmt::format("The file has {}, but deriving it again gives {}.", countOf(file.table.rowCount, "row"),
                           output.count));
    }
    std::vector<std::string> cells(output.columns.size());
    for (std::size_t row = 0; row < output.count; ++row) {
        output.fillRow(row, cells);
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const Cell cell = findColumn(file.table, output.columns[column])->cell(row);
            if (const std::string_view text = textIn(cell).value_or(""); !isSameCell(text, cells[column])) {
                reject(kDerived, stored.path,
                       printable(fmt::format(R"("{}" is "{}", but deriving it again gives "{}".)",
                                             output.columns[column], text, cells[column])),
                       {.line = file.lines[row]});
            }
        }
    }
}

} // namespace

EventFile::EventFile(std::string text, std::filesystem::path file, std::string_view listKey)
    : m_text(std::move(text))
    , m_file(std::move(file))
{
    if (listKey.empty()) {
        m_head = parsed(m_text, m_file);
        return;
    }
    try {
        split(listKey);
    } catch (const simdjson::simdjson_error& error) {
        reject("EV-JSON", m_file,
               fmt::format("The file is no JSON object with a list \"{}\": {}", listKey, error.what()));
    }
}

void EventFile::split(std::string_view listKey)
{
    m_text.reserve(m_text.size() + simdjson::SIMDJSON_PADDING);
    simdjson::ondemand::parser parser;
    simdjson::ondemand::document document = parser.iterate(m_text.data(), m_text.size(), m_text.capacity());
    for (simdjson::ondemand::object event : document[listKey].get_array()) {
        // simdjson 3.0 includes the token after an object, and the white space around it.
        const std::string_view raw = event.raw_json();
        m_events.push_back(raw.substr(0, raw.rfind('}') + 1));
    }
    std::string head = m_text.substr(
        0, m_events.empty() ? m_text.size() : static_cast<std::size_t>(m_events.front().begin() - m_text.data()));
    if (!m_events.empty()) {
        head.append(m_events.back().end(), std::string_view(m_text).end());
    }
    m_head = parsed(head, m_file);
}

void EventFile::read(std::size_t event, const std::function<void(const Field&)>& take) const
{
    try {
        take(parsed(m_events[event], m_file).root("EV-FIELD"));
    } catch (Rejection& rejection) {
        const auto linesBefore = std::count(m_text.data(), m_events[event].data(), '\n');
        rejection.error.place.line = rejection.error.place.line.value_or(1) + static_cast<std::uint64_t>(linesBefore);
        rejection.error.message = fmt::format("Event {}: {}", event, rejection.error.message);
        throw;
    }
}

void requireSameOutput(const Descriptor& stored, const SideOutput& output, const Progress& progress)
{
    Sha256 hash;
    stream(output, progress, [&](std::string_view piece) { hash.add(piece); });
    if (hash.finish() != stored.sha256) {
        output.columns.empty() ? requireSameJson(stored, output, progress) : requireSameCsv(stored, output);
    }
}

} // namespace assay::ppu

#include "app/cli/output.h"

#include "analysis/core/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <unistd.h>

namespace assay::cli {

namespace {

constexpr std::chrono::milliseconds kRedrawEvery{100};
constexpr std::size_t kBarWidth = 30;
constexpr std::string_view kClearLine = "\r\x1b[K";

bool write(std::FILE* stream, std::string_view text)
{
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

Json toJson(const Diagnostic& diagnostic)
{
    Json json{{"rule", diagnostic.rule},
              {"severity", nameOf(diagnostic.severity)},
              {"message", diagnostic.message},
              {"file", diagnostic.file},
              {"count", diagnostic.count}};
    if (diagnostic.place.line) {
        json["line"] = *diagnostic.place.line;
    }
    if (diagnostic.place.byteOffset) {
        json["byte_offset"] = *diagnostic.place.byteOffset;
    }
    if (!diagnostic.hint.empty()) {
        json["hint"] = diagnostic.hint;
    }
    if (diagnostic.fix) {
        json["fix"] = {{"title", diagnostic.fix->title}, {"edits", Json::array()}};
        for (const TextEdit& edit : diagnostic.fix->edits) {
            json["fix"]["edits"].push_back({{"begin", edit.begin}, {"end", edit.end}, {"text", edit.replacement}});
        }
    }
    if (!diagnostic.events.empty()) {
        json["events"] = diagnostic.events;
    }
    return json;
}

Json toJson(const Cell& cell, Unit unit)
{
    if (const auto* truth = std::get_if<bool>(&cell)) {
        return *truth;
    }
    if (const std::optional<std::string_view> text = textIn(cell)) {
        return *text;
    }
    if (const auto* integer = std::get_if<std::int64_t>(&cell); integer != nullptr && scaleOf(unit) == 1) {
        return *integer;
    }
    const std::optional<double> number = numberIn(cell);
    return number ? Json(*number / static_cast<double>(scaleOf(unit))) : Json();
}

} // namespace

Progress Output::progress()
{
    if (isatty(STDERR_FILENO) == 0) {
        return {};
    }
    return Progress({}, [this](std::string_view stage, std::optional<double> fraction) { drawBar(stage, fraction); });
}

void Output::remark(const Diagnostic& diagnostic)
{
    eraseBar();
    write(stderr, describe(diagnostic) + (diagnostic.hint.empty() ? "" : "\n  " + printable(diagnostic.hint)) + '\n');
}

ExitStatus Output::finish(std::span<const Diagnostic> diagnostics, const Json& fields, std::string_view text)
{
    eraseBar();
    for (const Diagnostic& diagnostic : diagnostics) {
        remark(diagnostic);
    }
    const auto worst = std::ranges::max_element(diagnostics, {}, &Diagnostic::severity);
    if (worst != diagnostics.end() && worst->severity == Severity::Error && isatty(STDERR_FILENO) != 0) {
        write(stderr, fmt::format("For the rule, see: assay-cli explain {}\n", worst->rule));
    }
    Json json{{"outcome", outcomeOf(diagnostics)}, {"diagnostics", cli::toJson(diagnostics)}};
    json.update(fields);
    // A path need not be UTF-8.
    if (!write(stdout,
               m_isJson ? json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n' : std::string(text))) {
        remark(systemFailure("<stdout>", "write the result", errno).value());
        return ExitStatus::Rejected;
    }
    return outcomeOf(diagnostics) == "rejected" ? ExitStatus::Rejected : ExitStatus::Accepted;
}

ExitStatus Output::reject(const Diagnostic& error)
{
    return finish({&error, 1}, Json::object(), "");
}

ExitStatus Output::refuseUsage(std::string message)
{
    remark({"usage", Severity::Error, std::move(message)});
    return ExitStatus::WrongUsage;
}

void Output::drawBar(std::string_view stage, std::optional<double> fraction)
{
    const auto now = std::chrono::steady_clock::now();
    if (now - m_lastDrawn < kRedrawEvery) {
        return;
    }
    m_lastDrawn = now;
    m_barIsShown = true;
    std::string bar = "...";
    if (fraction) {
        const std::string filled(static_cast<std::size_t>(*fraction * kBarWidth), '#');
        bar = fmt::format(" [{:<{}}] {:3.0f}%", filled, kBarWidth, *fraction * 100);
    }
    write(stderr, fmt::format("{}{}{}", kClearLine, stage, bar));
}

void Output::eraseBar()
{
    if (std::exchange(m_barIsShown, false)) {
        write(stderr, kClearLine);
    }
}

Json toJson(std::span<const Diagnostic> diagnostics)
{
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnostics) {
        list.push_back(toJson(diagnostic));
    }
    return list;
}

Json toJson(const Table& table)
{
    Json rows = Json::array();
    for (std::size_t row = 0; row < table.rowCount; ++row) {
        Json& object = rows.emplace_back();
        for (const TableColumn& column : table.columns) {
            object[column.heading.name] = toJson(column.cell(row), column.heading.unit);
        }
    }
    return rows;
}

std::string toAlignedText(const Table& table, std::size_t mostRows)
{
    constexpr std::size_t kWidestText = 44;

    std::vector<std::string> lines(std::min(table.rowCount, mostRows) + 1);
    for (const auto& [heading, cell] : table.columns) {
        std::vector<std::string> texts{displayText(heading)};
        while (texts.size() < lines.size() && !heading.isDetail) {
            texts.push_back(displayText(cell(texts.size() - 1), heading));
        }
        const std::size_t width = std::min(std::ranges::max(texts, {}, &std::string::size).size(), kWidestText);
        for (std::size_t line = 0; line < lines.size() && !heading.isDetail; ++line) {
            lines[line] += fmt::format(fmt::runtime(heading.unit == Unit::Text ? "{:<{}.{}}  " : "{:>{}.{}}  "),
                                       texts[line], width, width);
        }
    }
    std::string text;
    for (const std::string& line : lines) {
        text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

} // namespace assay::cli

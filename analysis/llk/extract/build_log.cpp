// The kernel tier: facts of the kernels that a tt-metal log says were compiled, and a ledger of those that gave none.
#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/llk/extract/session.h"
#include "analysis/llk/facts/fact_base.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kMarker = "g++ compile cmd:";

struct Command {
    UnitOutcome outcome;
    fs::path folder; ///< as it is written
    SourceUnit unit;
};

void takeArguments(std::span<const std::string> words, SourceUnit& unit)
{
    for (std::size_t at = 0; at < words.size() && words[at] != "&&"; ++at) {
        const std::string& word = words[at];
        if (word == "-I" || word == "-D") {
            unit.arguments.push_back(word + (++at < words.size() ? words[at] : "."));
        } else if (word.starts_with("-I") || word.starts_with("-D")) {
            unit.arguments.push_back(word);
        } else if (unit.file.empty() && !word.starts_with('-') && (word.ends_with(".cc") || word.ends_with(".cpp"))) {
            unit.file = word.starts_with('@') ? "./" + word : word; // which would name a file of options
        }
    }
}

Command commandOf(std::string_view text, std::size_t line, const fs::path& logFolder, const ExtractSession& session)
{
    Command command{{fmt::format("line {} of the log", line), UnitStatus::NoParse}};
    const Texts words = shellWords(text).value_or(Texts());
    if (words.size() < 4 || words[0] != "cd" || words[2] != "&&") {
        return command;
    }
    command.folder = words[1];
    SourceUnit& unit = command.unit = {logFolder / command.folder, {}, session.commonArguments(), ParseMode::Kernel};
    takeArguments(std::span(words).subspan(4), unit);
    if (unit.file.empty()) {
        return command;
    }
    unit.arguments.push_back("-I" + session.stubs().string());
    command.outcome = {(command.folder / unit.file).lexically_normal().string()};
    const auto isFirmware = [](const std::string& word) {
        return word.substr(0, word.find('=')) == "-DTENSIX_FIRMWARE";
    };
    if (std::ranges::none_of(unit.arguments, isFirmware)) {
        command.outcome.status = UnitStatus::NonKernel;
    } else if (!isFolder(unit.folder) || !isRegularFile(unit.folder / unit.file)) {
        command.outcome.status = UnitStatus::NoSource;
    }
    return command;
}

std::vector<Command> commandsIn(std::string_view log, const fs::path& logFolder, const ExtractSession& session)
{
    std::vector<Command> commands;
    std::set<std::string_view> seen;
    std::size_t number = 0;
    for (const std::string_view line : split(log, '\n')) {
        ++number;
        if (const std::size_t at = line.find(kMarker); at != std::string_view::npos) {
            if (const std::string_view text = trimmed(line.substr(at + kMarker.size())); seen.insert(text).second) {
                commands.push_back(commandOf(text, number, logFolder, session));
            }
        }
    }
    return commands;
}

void takeResult(Command& command, const ParsedUnit& parsed, ExtractSession& session)
{
    using enum UnitStatus;
    UnitOutcome& outcome = command.outcome;
    const Json facts = Json::parse(parsed.facts, nullptr, false);
    const auto isFact = [](const Json& fact) { return fact.is_object() && fact.value("file", Json("")).is_string(); };
    if (parsed.end != ParsedUnit::End::Parsed || !facts.is_array() || !std::ranges::all_of(facts, isFact)) {
        outcome.status = std::array{ParseFail, ExecFail, EmptyOut, ParseFail}.at(static_cast<std::size_t>(parsed.end));
        return;
    }
    Json kept = Json::array();
    for (Json fact : facts) {
        const std::string file = (command.folder / fact.value("file", "")).lexically_normal().string();
        if (contains(file, "tt_metal/impl/") || contains(file, "tt_metal/api/")) {
            outcome.status = HostLeak;
        } else if (isKernelPath(file)) {
            fact["file"] = file;
            kept.push_back(std::move(fact));
        }
    }
    outcome = {outcome.label, outcome.status == Ok && kept.empty() && parsed.errors > 0 ? ParseHole : outcome.status,
               kept.size(), parsed.errors};
    if (outcome.status != ParseHole) {
        session.addLine(outcome.label, parsed, kept.dump(-1, ' ', false, Json::error_handler_t::replace));
    }
}

std::string ledgerOf(const std::vector<UnitOutcome>& units)
{
    std::string text = fmt::format("{}/{} TUs parsed\n", units.size() - holesIn(units), units.size());
    for (const UnitOutcome& unit : units) {
        text += fmt::format("[{}] facts={} parse_errors={} {}\n", wordOf(unit.status), unit.facts, unit.parseErrors,
                            printable(unit.label));
    }
    return text;
}

Extraction extract(const ExtractRequest& request, const Progress& progress)
{
    const std::string log = orReject(readTextFile(request.input));
    if (!isBuildLog(log)) {
        reject("no_commands", request.input,
               "The log has no compile command. Run with TT_METAL_LOG_KERNELS_COMPILE_COMMANDS=1 and an empty kernel "
               "cache.");
    }
    ExtractSession session(request, progress);
    session.result.source = normalPath(request.input).parent_path();
    std::vector<Command> commands = commandsIn(log, session.result.source, session);
    std::vector<SourceUnit> units;
    for (const Command& command : commands) {
        if (command.outcome.status == UnitStatus::Ok) {
            units.push_back(command.unit);
        }
    }
    const std::vector<ParsedUnit> parsed =
        session.parseOrRecall(units, [&](const std::vector<SourceUnit>& missed) { return session.parse(missed); });
    auto next = parsed.begin();
    for (Command& command : commands) {
        if (command.outcome.status == UnitStatus::Ok) {
            takeResult(command, *next++, session);
        }
        session.result.units.push_back(command.outcome);
    }
    session.addFile(coverageName(request.arch), ledgerOf(session.result.units));
    if (const std::uint64_t holes = holesIn(session.result.units); holes > 0) {
        session.result.problems.push_back(
            {"KERNEL_HOLES", Severity::Warning,
             fmt::format("{} of {} could not be used.", holes, countOf(commands.size(), "command")),
             request.input.string()});
    }
    return session.finish();
}

std::uint64_t numberAfter(std::string_view& row, std::string_view key)
{
    row = trimmed(row);
    if (!removePrefix(row, key)) {
        return 0;
    }
    const std::string_view digits = row.substr(0, row.find(' '));
    row.remove_prefix(digits.size());
    return static_cast<std::uint64_t>(toInteger(digits).value_or(0));
}

} // namespace

bool isBuildLog(std::string_view text)
{
    return contains(text, kMarker);
}

std::optional<Texts> shellWords(std::string_view command)
{
    Texts words;
    bool isInWord = false;
    char quote = 0;
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char c = command[at];
        if (quote == 0 && (c == ' ' || c == '\t')) {
            isInWord = false;
            continue;
        }
        if (!std::exchange(isInWord, true)) {
            words.emplace_back();
        }
        const bool escapes = c == '\\' && at + 1 < command.size() &&
                             (quote == 0 || (quote == '"' && contains("\"\\$`", command.substr(at + 1, 1))));
        if (escapes) {
            words.back() += command[++at];
        } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    return quote == 0 ? std::optional(words) : std::nullopt;
}

Result<Extraction> extractBuildLog(const ExtractRequest& request, const Progress& progress)
{
    return orRejection([&] { return extract(request, progress); });
}

Result<std::vector<UnitOutcome>> readCoverage(const fs::path& file)
{
    return readTextFile(file).and_then([&](std::string_view text) -> Result<std::vector<UnitOutcome>> {
        if (!contains(text, "TUs parsed")) {
            return failure("bad_coverage", file, "A kernel coverage file starts with \"<ok>/<all> TUs parsed\".");
        }
        std::vector<UnitOutcome> units;
        for (std::string_view row : split(text, '\n')) {
            if (row = trimmed(row); removePrefix(row, "[") && contains(row, "]")) {
                const std::string_view status = trimmed(row.substr(0, row.find(']')));
                row.remove_prefix(row.find(']') + 1);
                UnitOutcome& unit = units.emplace_back();
                unit.status = status.starts_with("ok") ? UnitStatus::Ok
                                                       : fromWord<UnitStatus>(status).value_or(UnitStatus::ParseFail);
                unit.facts = numberAfter(row, "facts=");
                unit.parseErrors = numberAfter(row, "parse_errors=");
                unit.label = trimmed(row);
            }
        }
        return units;
    });
}

std::uint64_t holesIn(std::span<const UnitOutcome> units)
{
    return units.size() - static_cast<std::size_t>(std::ranges::count(units, UnitStatus::Ok, &UnitOutcome::status));
}

} // namespace assay::llk

#include "analysis/llk/extract/units.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/core/io/cache.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/process.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <mutex>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

constexpr int kTimeoutSeconds = 180;
constexpr std::string_view kFactsKey = ",\"facts\":";

struct StoredText {
    Column<char> bytes;

    static void storedFields(auto& self, auto& archive) { archive(self.bytes); }
};

std::string dump(const Json& json)
{
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// The facts come last, and stay text.
ParsedUnit unitFrom(std::string_view line)
{
    const std::size_t facts = line.find(kFactsKey);
    if (facts == std::string_view::npos || !line.ends_with("]}")) {
        return {trimmed(line).empty() ? ParsedUnit::End::Silent : ParsedUnit::End::Unreadable};
    }
    const auto read = [&](const Field& head) {
        line.remove_suffix(1);
        return ParsedUnit{ParsedUnit::End::Parsed,      head["parse_errors"].unsignedInteger(),
                          head["first_error"].string(), head["lacks_file"].boolean(),
                          head["includes"].texts(),     std::string(line.substr(facts + kFactsKey.size()))};
    };
    return parseJson(std::string(line.substr(0, facts)) + '}', {}, read)
        .value_or(ParsedUnit{ParsedUnit::End::Unreadable});
}

std::string lineOf(const ParsedUnit& unit)
{
    std::string line = dump({{"parse_errors", unit.errors},
                             {"first_error", unit.firstError},
                             {"lacks_file", unit.lacksFile},
                             {"includes", unit.includes}});
    line.pop_back();
    return line.append(kFactsKey).append(unit.facts) + '}';
}

Json jobOf(const SourceUnit& unit)
{
    return {{"folder", fs::absolute(unit.folder).string()},
            {"file", unit.file},
            {"arguments", unit.arguments},
            {"mode", wordOf(unit.mode)},
            {"timeout_s", kTimeoutSeconds}};
}

} // namespace

Result<Extractor> Extractor::find(const fs::path& program)
{
    Extractor extractor;
    extractor.m_program = program.empty() ? programFolder() / "assay-llk-clang" : program;
    const Result<ProcessOutcome> version = runProcess({{extractor.m_program.string(), "--version"}});
    if (!version || !version->succeeded()) {
        return failure("no_libclang", extractor.m_program,
                       "Extraction needs this program and libclang 19. Install libclang-19-dev and build Assay again, "
                       "or use a fact base that was made elsewhere.");
    }
    extractor.m_identity = version->out + sha256OfFile(extractor.m_program).value_or("");
    return extractor;
}

Result<std::vector<ParsedUnit>> Extractor::parse(std::span<const SourceUnit> units, std::size_t processes,
                                                 const Progress& progress) const
{
    processes = std::min(units.size(),
                         processes > 0 ? processes : static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()));
    std::vector<ParsedUnit> parsed(units.size());
    std::mutex mutex;
    std::int64_t done = 0;
    Result<> outcome;
    const auto count = [&](std::string_view output) {
        const std::scoped_lock lock(mutex);
        done += std::ranges::count(output, '\n');
        progress.report("Parsing", std::min(1.0, static_cast<double>(done) / static_cast<double>(units.size())));
    };
    // Each process takes every n-th unit. If one dies, another goes on after the unit that killed it.
    tbb::parallel_for(std::size_t{0}, processes, [&](std::size_t next) {
        while (next < units.size()) {
            Json jobs = Json::array();
            for (std::size_t at = next; at < units.size(); at += processes) {
                jobs.push_back(jobOf(units[at]));
            }
            const Result<ProcessOutcome> child =
                runProcess({.argv = {m_program.string()}, .input = dump(jobs), .onOutput = count}, progress);
            if (!child) {
                const std::scoped_lock lock(mutex);
                outcome = Failure(child.error());
                return;
            }
            const std::vector<std::string_view> lines =
                split(std::string_view(child->out).substr(0, child->out.rfind('\n') + 1), '\n');
            for (std::size_t line = 0; line < lines.size() && next < units.size(); ++line, next += processes) {
                parsed[next] = unitFrom(lines[line]);
            }
            if (next < units.size()) {
                parsed[next].end = child->succeeded() ? ParsedUnit::End::Silent : ParsedUnit::End::Died;
                next += processes;
            }
        }
    });
    return outcome.map([&] { return std::move(parsed); });
}

UnitCache::UnitCache(std::string name, std::string key)
    : m_name(std::move(name))
    , m_key(std::move(key))
{
    if (const std::optional<StoredText> stored = Cache::ofUser().load<StoredText>(m_name, m_key, {})) {
        const std::vector<std::string_view> lines = split({stored->bytes.data(), stored->bytes.size()}, '\n');
        for (std::size_t at = 0; at + 2 < lines.size(); at += 3) {
            m_stored[std::string(lines[at])] = fmt::format("{}\n{}", lines[at + 1], lines[at + 2]);
        }
    }
}

std::optional<ParsedUnit> UnitCache::find(const SourceUnit& unit)
{
    const auto stored = m_stored.find(sha256Of(dump(jobOf(unit))));
    if (stored == m_stored.end()) {
        return {};
    }
    const std::vector<std::string_view> parts = split(stored->second, '\n');
    ParsedUnit parsed = unitFrom(parts.back());
    if (parts.front() != fingerprint(unit, parsed.includes)) {
        return {};
    }
    m_kept += fmt::format("{}\n{}\n", stored->first, stored->second);
    return parsed;
}

void UnitCache::keep(const SourceUnit& unit, const ParsedUnit& parsed)
{
    // A file that is missing could appear under any name.
    if (parsed.end == ParsedUnit::End::Parsed && !parsed.lacksFile) {
        m_kept += fmt::format("{}\n{}\n{}\n", sha256Of(dump(jobOf(unit))), fingerprint(unit, parsed.includes),
                              lineOf(parsed));
    }
}

void UnitCache::save(const Progress& progress) const
{
    StoredText text;
    text.bytes.append(m_kept);
    Cache::ofUser().store(m_name, m_key, text, progress);
}

/// Of each file's content, and of which include folders have a file of its name that could come to hide it.
std::string UnitCache::fingerprint(const SourceUnit& unit, const Texts& includes)
{
    Texts folders;
    for (const std::string& argument : unit.arguments) {
        if (argument.starts_with("-I")) {
            folders.push_back(unit.folder / argument.substr(2));
        }
    }
    const std::string search = sha256Of(fmt::format("{}\n{}", unit.folder.string(), fmt::join(folders, "\n")));
    std::string all;
    for (const std::string& name : includes) {
        const auto [hash, isNew] = m_hashes.try_emplace(search + name);
        if (isNew) {
            hash->second = sha256Of(readBytes(unit.folder / name).value_or("unreadable"));
            for (const std::string& folder : folders) {
                hash->second += isRegularFile(folder / fs::path(name).filename()) ? '1' : '0';
            }
        }
        all += hash->second;
    }
    return sha256Of(all);
}

} // namespace assay::llk

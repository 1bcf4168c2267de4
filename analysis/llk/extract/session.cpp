#include "analysis/llk/extract/session.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/resource.h"
#include "analysis/core/text.h"
#include "analysis/llk/catalogue.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

/// Their folder has the same name in every run, so that it does not make the cache miss.
fs::path writeStubs()
{
    const std::string_view table = builtIn("stubs.tsv");
    fs::path folder = cacheFolder() / ("llk-stubs-" + sha256Of(table).substr(0, 12));
    for (const std::vector<std::string_view>& row : tabbedRows(table)) {
        std::string text = std::string(row.at(1)) + '\n';
        for (std::size_t at = 0; (at = text.find("\\n", at)) != std::string::npos;) {
            text.replace(at, 2, "\n");
        }
        if (const fs::path file = folder / row.front(); readBytes(file).value_or("") != text) {
            orReject(makeFolder(file.parent_path()));
            orReject(saveFile(file, text));
        }
    }
    return folder;
}

} // namespace

std::string factsName(Arch arch)
{
    return fmt::format("facts.{}.jsonl", wordOf(arch));
}

std::string definesName(Arch arch)
{
    return fmt::format("defines.{}.tsv", wordOf(arch));
}

std::string coverageName(Arch arch)
{
    return fmt::format("kernel_coverage.{}.txt", wordOf(arch));
}

ExtractSession::ExtractSession(const ExtractRequest& request, const Progress& progress)
    : m_request(request)
    , m_progress(progress)
    , m_registry(orReject(loadRegistry(request.registry)))
    , m_extractor(orReject(Extractor::find(request.extractor)))
    , m_stubs(writeStubs())
    , m_inputs{request.input, m_registry.userFile}
{
}

Texts ExtractSession::commonArguments() const
{
    Texts arguments{"-x", "c++", "-std=" + m_registry.extract.language};
    std::ranges::copy(m_registry.extract.options, std::back_inserter(arguments));
    for (const std::string& define : m_request.defines) {
        arguments.push_back("-D" + define);
    }
    return arguments;
}

std::vector<ParsedUnit> ExtractSession::parse(const std::vector<SourceUnit>& units) const
{
    return orReject(m_extractor.parse(units, m_request.isPlain ? 1 : 0, m_progress));
}

std::vector<ParsedUnit> ExtractSession::parseOrRecall(const std::vector<SourceUnit>& units, const Parse& parseAfresh)
{
    std::optional<UnitCache> cache;
    if (m_request.usesCache && !m_request.isPlain) {
        cache.emplace(fmt::format("llk-{}-{}", wordOf(m_request.arch), sideFileName(m_request.input)),
                      m_extractor.identity());
    }
    std::vector<ParsedUnit> parsed(units.size());
    std::vector<std::size_t> places;
    std::vector<SourceUnit> missed;
    for (std::size_t at = 0; at < units.size(); ++at) {
        m_inputs.push_back(units[at].folder / units[at].file);
        if (std::optional<ParsedUnit> found = cache ? cache->find(units[at]) : std::nullopt) {
            parsed[at] = std::move(*found);
        } else {
            places.push_back(at);
            missed.push_back(units[at]);
        }
    }
    result.parsedAfresh = missed.size();
    std::vector<ParsedUnit> fresh = parseAfresh(missed);
    for (std::size_t at = 0; at < fresh.size(); ++at) {
        if (cache) {
            cache->keep(missed[at], fresh[at]);
        }
        parsed[places[at]] = std::move(fresh[at]);
    }
    if (cache && !missed.empty()) {
        cache->save(m_progress);
    }
    return parsed;
}

void ExtractSession::addLine(const std::string& unit, const ParsedUnit& parsed, std::string_view facts)
{
    const bool hasFailed = parsed.end != ParsedUnit::End::Parsed;
    Json head{{"arch", wordOf(m_request.arch)}, {"tu", unit}, {"parse_errors", hasFailed ? 1 : parsed.errors}};
    if (hasFailed || parsed.errors > 0) {
        const std::string error = hasFailed ? "The parser crashed, gave up or ran for over 180 s" : parsed.firstError;
        head["first_error"] = error;
        if (hasFailed || !contains(unit, "sfpu")) {
            result.problems.push_back({"PARSE_HOLE", Severity::Warning, printable(error) + '.', unit});
        }
    }
    m_lines += head.dump(-1, ' ', false, Json::error_handler_t::replace);
    m_lines.pop_back();
    m_lines.append(",\"facts\":").append(facts).append("}\n");
}

void ExtractSession::addFile(const std::string& name, std::string_view content)
{
    save(m_request.output.parent_path() / name, content);
}

Extraction ExtractSession::finish()
{
    save(m_request.output, m_lines);
    if (std::ranges::all_of(result.units, [](const UnitOutcome& unit) { return unit.facts == 0; })) {
        result.problems.push_back({"EMPTY_FACTS", Severity::Error, "No fact was found.", m_request.input.string()});
    }
    return std::move(result);
}

void ExtractSession::save(const fs::path& file, std::string_view content)
{
    orReject(makeFolder(normalPath(file).parent_path()));
    orReject(saveExport(file, content, m_inputs));
    result.written.push_back(file);
}

} // namespace assay::llk

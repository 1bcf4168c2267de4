// Extraction from a tree of headers. Most of a plain parse goes on what the header includes, so the standard library
// and the common header are precompiled, and the bodies of other included functions are parsed once in each process.
#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/llk/audit/audit.h"
#include "analysis/llk/extract/session.h"
#include "analysis/llk/facts/defines.h"
#include "analysis/llk/facts/tokens.h"
#include "analysis/llk/review/source_tree.h"

#include <fmt/format.h>

#include <cstdlib>
#include <set>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

/// With fewer units to parse, precompiling costs more than it saves.
constexpr std::size_t kLeastForPreludes = 8;

class TemporaryFolder {
public:
    TemporaryFolder()
    {
        std::error_code none;
        std::string name = (fs::temp_directory_path(none) / "assay-llk-XXXXXX").string();
        if (mkdtemp(name.data()) == nullptr) {
            orReject(Result<>(systemFailure(name, "make a temporary folder", errno)));
        }
        path = name;
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder()
    {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }

    fs::path path;
};

/// What the headers include before anything else could alter its meaning.
struct Openings {
    std::set<std::string> standardHeaders;
    std::multimap<std::string, std::string> includers; ///< both by base name

    void read(const fs::path& header)
    {
        const std::string text = readBytes(header).value_or("");
        for (std::string_view line : split(text, '\n')) {
            const std::string_view first = takeToken(line);
            const std::string_view directive = takeToken(line);
            if (first == "#" && directive == "include") {
                add(header, line);
            } else if (!first.empty() && first != "/" && first != "*" && directive != "pragma") {
                return;
            }
        }
    }

    void add(const fs::path& header, std::string_view operand)
    {
        if (const std::string_view name = between(operand, '<', '>'); !name.empty() && !contains(name, ".")) {
            standardHeaders.emplace(name);
        }
        includers.emplace(baseName(between(operand, '"', '"')), header.filename());
    }

    void addThoseReaching(const std::string& header, std::set<std::string>& found) const
    {
        for (auto [each, end] = includers.equal_range(header); each != end; ++each) {
            if (found.insert(each->second).second) {
                addThoseReaching(each->second, found);
            }
        }
    }
};

std::vector<ParsedUnit> parseWithPreludes(const ExtractSession& session, std::vector<SourceUnit> units,
                                          const Texts& headers)
{
    if (units.size() < kLeastForPreludes) {
        return session.parse(units);
    }
    Openings openings;
    for (const std::string& header : headers) {
        openings.read(units.front().folder / header);
    }
    const std::string& common = session.registry().extract.commonHeader;
    std::set<std::string> reachers;
    openings.addThoseReaching(common, reachers);

    const TemporaryFolder temporary;
    std::string text;
    for (const std::string& header : openings.standardHeaders) {
        text += fmt::format("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", header);
    }
    std::vector<SourceUnit> preludes;
    for (const std::string& content : {text, fmt::format("{}#include \"{}\"\n", text, common)}) {
        SourceUnit& prelude = preludes.emplace_back(units.front());
        prelude.file = temporary.path / fmt::format("prelude{}.h", preludes.size());
        prelude.mode = ParseMode::Prelude;
        prelude.arguments.insert(prelude.arguments.end(), {"-x", "c++-header"});
        orReject(saveFile(prelude.file, content));
    }
    std::vector<ParsedUnit> made = session.parse(preludes);

    std::vector<Texts> hidden;
    for (SourceUnit& unit : units) {
        const std::string name(baseName(unit.file));
        const auto isUnit = [&](const std::string& file) { return baseName(file) == name; };
        const auto suits = [&](const ParsedUnit& prelude) {
            return prelude.end == ParsedUnit::End::Parsed && prelude.errors == 0 &&
                   std::ranges::none_of(prelude.includes, isUnit);
        };
        const std::size_t chosen = reachers.contains(name) && suits(made[1]) ? 1 : 0;
        if (hidden.emplace_back(); suits(made[chosen])) {
            unit.arguments.insert(
                unit.arguments.end(),
                {"-Xclang", "-include-pch", "-Xclang", preludes[chosen].file + ".pch", "-Xclang", "-fno-validate-pch"});
            hidden.back() = made[chosen].includes;
            std::erase(hidden.back(), preludes[chosen].file);
        }
    }
    std::vector<ParsedUnit> parsed = session.parse(units);
    for (std::size_t at = 0; at < parsed.size(); ++at) {
        std::ranges::move(hidden[at], std::back_inserter(parsed[at].includes));
        sortDistinct(parsed[at].includes);
    }
    return parsed;
}

/// In tt-metal they are above the LLK repository, and in a stand-alone one below it.
std::vector<fs::path> hardwareFolders(const ExtractRequest& request, const fs::path& repository,
                                      const Registry& registry)
{
    if (!request.hardware.empty()) {
        return {normalPath(request.hardware)};
    }
    std::vector<fs::path> folders{repository / "tests/hw_specific" / wordOf(request.arch) / "inc"};
    for (fs::path above = repository; above.has_relative_path(); above = above.parent_path()) {
        for (const std::string& folder : registry.hardwareDirs[request.arch]) {
            folders.push_back(above / folder);
        }
    }
    std::erase_if(folders, std::not_fn(isFolder));
    return folders;
}

Texts argumentsFor(const ExtractSession& session, Arch arch, const fs::path& tree,
                   const std::vector<fs::path>& hardware)
{
    const ExtractSettings& settings = session.registry().extract;
    Texts arguments = session.commonArguments();
    arguments.insert(arguments.end(), {"-include", settings.forcedInclude, "-D" + settings.archDefine[arch]});
    for (const std::string& define : settings.defines) {
        arguments.push_back("-D" + define);
    }
    for (std::string_view folder : settings.includeOrder) {
        std::vector<fs::path> paths{folder};
        if (folder == "<hardware folder>") {
            paths = hardware;
        } else if (folder == "<stubs>") {
            paths = {session.stubs()};
        } else if (removePrefix(folder, "<tree>/")) {
            paths = {tree.filename() / folder};
        }
        for (const fs::path& path : paths) {
            arguments.push_back("-I" + path.string());
        }
    }
    return arguments;
}

void addDefines(ExtractSession& session, const ExtractRequest& request, const std::vector<fs::path>& hardware)
{
    for (const fs::path& folder : hardware) {
        if (const fs::path header = folder / "cfg_defines.h"; isRegularFile(header)) {
            std::string sheet = "name\tvalue\n";
            for (const auto& [name, value] : orReject(readDefines(header))) {
                sheet += fmt::format("{}\t{}\n", name, value);
            }
            session.addFile(definesName(request.arch), sheet);
            return;
        }
    }
    session.result.problems.push_back({"no_hardware_folder", Severity::Warning,
                                       "No folder with cfg_defines.h was found, so headers may not parse and no write "
                                       "has a word. Name the hardware folder.",
                                       (request.hardware.empty() ? request.input : request.hardware).string()});
}

std::uint64_t countFacts(std::string_view list)
{
    std::uint64_t count = 0;
    for (std::size_t at = 0; (at = list.find(R"({"family":")", at)) != std::string_view::npos; ++at) {
        ++count;
    }
    return count;
}

Extraction extract(const ExtractRequest& request, const Progress& progress)
{
    ExtractSession session(request, progress);
    const std::optional<fs::path> tree = findTree(request.input, session.registry(), request.arch);
    if (!tree) {
        reject(
            "no_tree", request.input,
            fmt::format("This is no LLK tree: it has no {}/llk_lib.", session.registry().extract.trees[request.arch]));
    }
    const fs::path repository = session.result.source = tree->parent_path();
    Texts headers = sourcesBelow(repository, {tree->filename() / "llk_lib", tree->filename() / "common/inc"});
    std::erase_if(headers, [](const std::string& file) { return !file.ends_with(".h"); });

    const std::vector<fs::path> hardware = hardwareFolders(request, repository, session.registry());
    const Texts arguments = argumentsFor(session, request.arch, *tree, hardware);
    std::vector<SourceUnit> units;
    units.reserve(headers.size());
    for (const std::string& header : headers) {
        units.push_back({repository, header, arguments, request.isPlain ? ParseMode::Plain : ParseMode::Header});
    }
    const std::vector<ParsedUnit> parsed = session.parseOrRecall(units, [&](std::vector<SourceUnit> missed) {
        return request.isPlain ? session.parse(missed) : parseWithPreludes(session, std::move(missed), headers);
    });
    for (std::size_t at = 0; at < units.size(); ++at) {
        const bool isParsed = parsed[at].end == ParsedUnit::End::Parsed;
        session.addLine(headers[at], parsed[at], parsed[at].facts);
        session.result.units.push_back({headers[at], isParsed ? UnitStatus::Ok : UnitStatus::ExecFail,
                                        countFacts(parsed[at].facts), isParsed ? parsed[at].errors : 1});
    }
    addDefines(session, request, hardware);
    return session.finish();
}

} // namespace

std::optional<fs::path> findTree(const fs::path& folder, const Registry& registry, Arch arch)
{
    std::error_code missing;
    const fs::path given = fs::canonical(folder, missing);
    const std::string& name = registry.extract.trees[arch];
    const bool isAnothers = given.filename() != name && isIn(given.filename().string(), registry.extract.trees);
    for (const fs::path& tree : {llkFolderIn(given) / name, isAnothers ? given / name : given}) {
        if (!missing && (isFolder(tree / "llk_lib") || isFolder(tree / "common/inc"))) {
            return tree;
        }
    }
    return {};
}

Result<Extraction> extractTree(const ExtractRequest& request, const Progress& progress)
{
    return orRejection([&] { return extract(request, progress); });
}

} // namespace assay::llk

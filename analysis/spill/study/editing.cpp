#include "analysis/spill/study/editing.h"

#include "analysis/core/documents/document_kind.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/spill/kernels/kernel_set.h"
#include "analysis/spill/kernels/names.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/study/study_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <ranges>
#include <set>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kCannotAdd = "cannot_add";

std::string checkedText(const Study& study, const Json& root)
{
    return orReject(parseStudy(laidOut(root), study.file)).text;
}

Json& entryWithId(Json& list, const std::string& id)
{
    const auto found = std::ranges::find_if(list, [&](const Json& entry) { return entry.value("id", "") == id; });
    return found != list.end() ? *found : list.emplace_back(Json{{"id", id}});
}

/// The name up to its first point that no digit follows, so that tile1.5.csv gives tile1.5.
std::string idOf(const fs::path& file)
{
    static const RE2 kId(R"(^(.(?:[^.]|\.\d)*))");
    std::string id = "variant";
    RE2::PartialMatch(file.filename().native(), kId, &id);
    return id;
}

class Assembler {
public:
    Assembler(const Study& study, const NewVariants& choices, const Progress& progress)
        : m_study(study)
        , m_choices(choices)
        , m_progress(progress)
        , m_root(study.tree.json())
    {
    }

    void addVariant(const std::string& id, const std::vector<fs::path>& files);

    /// Nothing is copied until all is known to be in order.
    std::string finish()
    {
        std::string text = checkedText(m_study, m_root);
        for (const auto& [to, from] : m_copies) {
            orReject(copyFile(from, to));
        }
        return text;
    }

private:
    void addTimings(Json& variant, const fs::path& file) const;
    void describe(Json& variant, std::span<const ToolFile> captures, const fs::path& file);
    void addKnob(Json& variant, const std::string& id, const fs::path& file);
    std::string placeOf(const fs::path& file);

    const Study& m_study;
    const NewVariants& m_choices;
    const Progress& m_progress;
    Json m_root;
    std::map<fs::path, fs::path> m_copies;
};

std::string Assembler::placeOf(const fs::path& file)
{
    const fs::path inside = file.lexically_relative(m_study.folder());
    if (staysInside(m_study.folder(), inside)) {
        return inside;
    }
    const fs::path place = m_study.folder() / file.filename();
    for (const fs::path& part : isFolder(file) ? filesBelow(file) : std::vector<fs::path>{""}) {
        const auto [from, to] = part.empty() ? std::pair(file, place) : std::pair(file / part, place / part);
        const bool isTaken = isRegularFile(to) ? sha256OfFile(to).value_or("") != orReject(sha256OfFile(from))
                                               : m_copies.emplace(to, from).first->second != from;
        if (isTaken) {
            reject(kCannotAdd, from, "The study's folder has another file of this name. Rename one of them.");
        }
    }
    return file.filename();
}

void Assembler::addTimings(Json& variant, const fs::path& file) const
{
    const std::string text = orReject(readTextFile(file));
    orReject(parseTimings(text, file));
    const Tree tree = orReject(parseJsonTree(text, file));
    for (const std::string_view key : {"warmup", "timings_us", "check"}) {
        if (const Field field = tree.root()[key]) {
            variant[key] = field.json();
        }
    }
}

void Assembler::describe(Json& variant, std::span<const ToolFile> captures, const fs::path& file)
{
    std::set<std::string> names;
    std::set<std::string> archs;
    for (const Kernel& kernel : joinCaptures(captures).kernels) {
        if (!kernel.isDeviceFunction) {
            names.insert(shortName(kernel.name));
            archs.insert(kernel.evidence.arch);
        }
    }
    archs.erase("");
    if (m_choices.kernel.empty() && names.size() != 1) {
        reject(kCannotAdd, file,
               names.empty()
                   ? "No file of this variant names its kernel. Add one that does, or name the kernel."
                   : printable(fmt::format("Name the kernel to study. This file has {}.", fmt::join(names, "; "))
                                   .substr(0, 600)));
    }
    const std::string kernel = m_choices.kernel.empty() ? *names.begin() : m_choices.kernel;
    variant["kernel"] = kernel;
    variant["workload"] = m_choices.workload.empty() ? kernel : m_choices.workload;
    variant["backend"] = wordOf(m_choices.backend);
    if (m_choices.threads) {
        variant["block"] = jsonOf(m_choices.threads);
    }
    if (archs.size() == 1) {
        const std::string shared = m_root["environment"].emplace("arch", *archs.begin()).first->get<std::string>();
        if (shared != *archs.begin()) {
            variant["environment"]["arch"] = *archs.begin();
        }
    }
}

void Assembler::addKnob(Json& variant, const std::string& id, const fs::path& file)
{
    static const RE2 kLastNumber(R"((\d+(?:\.\d+)?)\D*$)");
    double value = 0;
    if (!RE2::PartialMatch(id, kLastNumber, &value)) {
        reject(kCannotAdd, file,
               fmt::format("The name has no number to be the value of {}.", printable(m_choices.knob)));
    }
    variant["knobs"][m_choices.knob] = jsonOf(value);
    Json& sweep = entryWithId(m_root["sweeps"], m_choices.knob);
    sweep["knob"] = m_choices.knob;
    sweep["variants"].push_back(id);
}

void Assembler::addVariant(const std::string& id, const std::vector<fs::path>& files)
{
    // A copy, since adding a key to the root moves its members.
    Json variant = entryWithId(m_root["variants"], id);
    const bool isNew = std::ranges::count(m_study.variants, id, &Variant::id) == 0;
    std::vector<ToolFile> captures;
    Json places = variant.value("files", Json::object());
    for (const fs::path& file : files) {
        if (looksLikeTimings(file)) {
            addTimings(variant, file);
            continue;
        }
        const ToolFile& capture = captures.emplace_back(orReject(openCapture(file, {}, m_progress)));
        if (!capture.bench.empty()) {
            reject(kCannotAdd, file,
                   "TritonBench gives only medians, and a study needs each timing. Its template runs an operator so.");
        }
        for (const Role role : every<Role>() | std::views::filter([&](Role each) { return capture.plays(each); })) {
            places[wordOf(role)] = placeOf(file);
        }
    }
    if (isNew) {
        describe(variant, captures, files.front());
    }
    if (isNew && !m_choices.knob.empty()) {
        addKnob(variant, id, files.front());
    }
    variant["files"] = places;
    entryWithId(m_root["variants"], id) = variant;
}

Json environmentValue(const std::string& key, const std::string& text, const fs::path& file)
{
    if (key == "bare_metal" && (text == "true" || text == "false")) {
        return text == "true";
    }
    if (key == "sm_count" && toInteger(text)) {
        return jsonOf(toDouble(text));
    }
    if (key != "bare_metal" && key != "sm_count" &&
        std::ranges::count(kEnvironmentTexts, key, &EnvironmentText::key) == 0) {
        reject(kCannotAdd, file, fmt::format("An environment has no \"{}\".", printable(key)));
    }
    return text;
}

} // namespace

bool looksLikeTimings(const fs::path& file)
{
    return contains(headOf(file), "\"timings_us\"");
}

std::string emptyStudy(std::string_view name)
{
    return laidOut(
        {{"schema", kStudySchema}, {"name", name}, {"environment", Json::object()}, {"variants", Json::array()}});
}

Result<std::string> withFiles(const Study& study, const std::vector<fs::path>& files, const NewVariants& choices,
                              const Progress& progress)
{
    return orRejection([&] {
        std::vector<std::string> ids;
        std::map<std::string, std::vector<fs::path>> filesOf;
        for (const fs::path& given : files) {
            const fs::path file = normalPath(given);
            if (!filesOf.contains(idOf(file))) {
                ids.push_back(idOf(file));
            }
            filesOf[idOf(file)].push_back(file);
        }
        Assembler assembler(study, choices, progress);
        std::ranges::for_each(ids, [&](const std::string& id) { assembler.addVariant(id, filesOf[id]); });
        return assembler.finish();
    });
}

Result<std::string> withPair(const Study& study, const std::string& a, const std::string& b, const std::string& factor)
{
    return orRejection([&] {
        const auto find = [&](const std::string& id) {
            const auto found = std::ranges::find(study.variants, id, &Variant::id);
            if (found == study.variants.end()) {
                reject("ST03", study.file, fmt::format("No variant has the id \"{}\".", printable(id)));
            }
            return &*found;
        };
        const std::vector<std::string> differences = confoundersOf(std::array{find(a), find(b)}, {});
        if (factor.empty() && differences.size() != 1) {
            reject(kCannotAdd, study.file,
                   differences.empty()
                       ? "The two differ in no factor that the study records."
                       : printable(fmt::format("The two differ in {}, so a pair of them would be confounded.",
                                               fmt::join(differences, ", "))));
        }
        Json root = study.tree.json();
        entryWithId(root["pairs"], fmt::format("{}-vs-{}", b, a))
            .update({{"factor", factor.empty() ? differences.front() : factor}, {"a", a}, {"b", b}});
        return checkedText(study, root);
    });
}

Result<std::string> withEnvironment(const Study& study, const Settings& settings)
{
    return orRejection([&] {
        Json root = study.tree.json();
        Json& environment = root["environment"];
        for (const auto& [key, text] : settings) {
            if (lowerCased(key) != key) {
                environment["env"][key] = text;
            } else if (text.empty()) {
                environment.erase(key);
            } else {
                environment[key] = environmentValue(key, text, study.file);
            }
        }
        return checkedText(study, root);
    });
}

} // namespace assay::spill

#include "analysis/spill/run/result_study.h"

#include "analysis/core/documents/document_kind.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/study/study_text.h"

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr auto kTimingKeys = wordList("warmup", "timings_us", "check");
/// In the order of Role.
constexpr auto kFileNames = wordList("ncu.csv", "ptxas.log", "resources.txt", "sass.txt");

void forgetResults(Json& variant, const Settings& found)
{
    std::ranges::for_each(kTimingKeys, [&](std::string_view key) { variant.erase(std::string(key)); });
    std::ranges::for_each(wordList("files", "failed", "binary_sha256"),
                          [&](std::string_view key) { variant.erase(std::string(key)); });
    for (const auto& [key, value] : found) {
        if (key != "arch" && variant.contains("environment") && variant["environment"].is_object()) {
            variant["environment"].erase(key);
        }
    }
}

/// The kernel's own cubin, or else any, or else a program.
std::optional<fs::path> binaryIn(const fs::path& folder, std::string_view kernel)
{
    std::optional<std::pair<int, fs::path>> best;
    for (const fs::path& file : filesBelow(folder)) {
        const bool isCubin = file.extension() == ".cubin";
        const bool isOwn = !file.has_parent_path() || (isCubin && file.stem() == kernel);
        if (isOwn && (isCubin || headOf(folder / file, 4).starts_with("\177ELF"))) {
            const std::pair candidate((isCubin ? 0 : 2) + (file.stem() == kernel ? 0 : 1), folder / file);
            best = std::min(best.value_or(candidate), candidate);
        }
    }
    return best ? std::optional(best->second) : std::nullopt;
}

} // namespace

ResultStudy::ResultStudy(const RunPlan& plan, const Machine& machine)
    : m_plan(plan)
    , m_root(plan.study.tree.json())
{
    m_root.erase("session_drift");
    m_root.erase("figures");
    if (m_root.value("defaults", Json()).is_object()) {
        forgetResults(m_root["defaults"], machine.environment);
    }
    for (Json& variant : m_root["variants"]) {
        forgetResults(variant, machine.environment);
    }
    for (const auto& [key, value] : machine.environment) {
        // The study's own architecture is what it was compiled for.
        if (key != "arch" || !m_root["environment"].contains(key)) {
            m_root["environment"][key] = value;
        }
    }
}

void ResultStudy::start() const
{
    for (const fs::path& source : m_plan.study.sources) {
        if (isRegularFile(m_plan.study.folder() / source) && source != kStudyFileName) {
            orReject(copyFile(m_plan.study.folder() / source, m_plan.out / source));
        }
    }
    save();
}

void ResultStudy::list(VariantId id, Role role, const fs::path& file)
{
    m_root["variants"][id]["files"][wordOf(role)] = file.lexically_relative(m_plan.out).string();
}

void ResultStudy::addFile(VariantId id, Role role, std::string_view content)
{
    const fs::path file = m_plan.variants[id].out / kFileNames.at(static_cast<std::size_t>(role));
    orReject(saveFile(file, content));
    list(id, role, file);
}

void ResultStudy::addTimings(VariantId id, std::string_view json)
{
    const Tree tree = orReject(parseJsonTree(json, {}));
    for (const std::string_view key : kTimingKeys) {
        if (const Field field = tree.root()[key]) {
            m_root["variants"][id][key] = field.json();
        }
    }
}

void ResultStudy::addProducts(VariantId id)
{
    const fs::path& out = m_plan.variants[id].out;
    if (!isNewOrEmpty(out / kCacheFolderName)) {
        list(id, Role::Cache, out / kCacheFolderName);
    }
    if (const std::optional<fs::path> binary = binaryIn(out, m_plan.study.variants[id].kernel)) {
        m_root["variants"][id]["binary_sha256"] = orReject(sha256OfFile(*binary));
    }
}

void ResultStudy::save() const
{
    orReject(saveWithFolders(m_plan.resultFile(), laidOut(m_root)));
}

} // namespace assay::spill

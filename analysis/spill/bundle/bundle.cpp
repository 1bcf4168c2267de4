#include "analysis/spill/bundle/bundle.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/report/picture_pipe.h"
#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/spill/bundle/archive.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/present/study_figures.h"
#include "analysis/spill/present/study_json.h"
#include "analysis/spill/present/study_sheets.h"
#include "analysis/spill/study/study_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ranges>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

std::vector<std::string_view> unrecordedIn(const Variant& variant)
{
    const Environment& on = variant.environment;
    const bool usesGpu = variant.isTimed() || variant.isProfiled();
    const bool usesTriton = variant.backend != Backend::Cuda;
    std::vector<std::string_view> keys;
    for (const auto& [key, isLacking] : {std::pair("arch", on.arch.empty()),
                                         {"cuda", on.cuda.empty()},
                                         {"gpu", usesGpu && on.gpu.empty()},
                                         {"driver", usesGpu && on.driver.empty()},
                                         {"ncu", variant.isProfiled() && on.ncu.empty()},
                                         {"triton", usesTriton && on.triton.empty()},
                                         {"python", usesTriton && on.python.empty()},
                                         {"tileir", variant.backend == Backend::Tile && on.tileir.empty()}}) {
        if (isLacking) {
            keys.emplace_back(key);
        }
    }
    std::ranges::copy_if(std::array{kEnableTile, kApprox, kFtz}, std::back_inserter(keys),
                         [&](std::string_view variable) { return usesTriton && !on.variables.contains(variable); });
    return keys;
}

void addFiles(std::set<fs::path>& files, const Study& study, const fs::path& file)
{
    if (!isFolder(study.folder() / file)) {
        files.insert(file);
        return;
    }
    for (const fs::path& part : filesBelow(study.folder() / file)) {
        // A link may lead anywhere, and would put what it leads to into the bundle.
        if (staysInside(study.folder(), file / part)) {
            files.insert((file / part).lexically_normal());
        }
    }
}

class BundleWriter {
public:
    BundleWriter(const AnalysisPtr& analysis, fs::path folder, const Progress& progress)
        : m_analysis(analysis)
        , m_study(analysis->study)
        , m_folder(std::move(folder))
        , m_progress(progress)
    {
    }

    std::vector<Diagnostic> write()
    {
        progress("Copying the study's files");
        std::set<fs::path> files = filesOf(m_study);
        files.insert(m_study.file.filename());
        for (const fs::path& file : files) {
            orReject(copyFile(m_study.folder() / file, m_folder / file));
        }
        add(kReportName, laidOut(toJson(*m_analysis)));
        Json manifest{{"schema", kBundleSchema}, {"assay", ASSAY_VERSION},  {"study", m_study.file.filename().string()},
                      {"variants", variants()},  {"tables", Json::array()}, {"plots", Json::array()}};
        for (const StudySheet& sheet : sheetsOf(m_analysis)) {
            manifest["tables"].push_back(
                derive(fmt::format("tables/{}.csv", sheet.name), toCsv(sheet.table), sheet.variants));
        }
        addPlots(manifest["plots"]);
        progress("Hashing");
        for (const fs::path& file : filesBelow(m_folder)) {
            std::error_code unknown;
            manifest["files"].push_back({{"path", file.string()},
                                         {"size", fs::file_size(m_folder / file, unknown)},
                                         {"sha256", orReject(sha256OfFile(m_folder / file, m_progress))}});
        }
        add(kManifestName, laidOut(manifest));
        return std::move(m_remarks);
    }

private:
    void progress(std::string_view stage) const
    {
        orReject(m_progress.isCancelled() ? cancelled() : Result<>());
        m_progress.report(stage);
    }

    void add(const fs::path& file, std::string_view content) const
    {
        if (isRegularFile(m_folder / file)) {
            reject("RB02", m_study.folder() / file,
                   "A bundle needs this name for a file of its own. Rename the study's.");
        }
        orReject(saveWithFolders(m_folder / file, content));
    }

    [[nodiscard]] Json entryOf(const fs::path& file, std::span<const VariantId> variants) const
    {
        std::set<std::string> sources{m_study.file.filename()};
        for (const VariantId id : variants) {
            std::ranges::copy(std::views::values(m_study.variants[id].files), std::inserter(sources, sources.end()));
        }
        return {{"path", file.string()}, {"sources", sources}};
    }

    [[nodiscard]] Json derive(const fs::path& file, std::string_view content, std::span<const VariantId> variants) const
    {
        add(file, content);
        return entryOf(file, variants);
    }

    [[nodiscard]] Json variants() const
    {
        Json list = Json::array();
        for (VariantId id = 0; id < m_study.variants.size(); ++id) {
            const Variant& variant = m_study.variants[id];
            const Environment& on = variant.environment;
            Json environment{{"sm_count", jsonOf(on.smCount)},
                             {"bare_metal", on.isBareMetal ? Json(*on.isBareMetal) : Json()},
                             {"env", on.variables}};
            for (const EnvironmentText& text : kEnvironmentTexts) {
                environment[text.key] = (on.*text.member).empty() ? Json() : Json(on.*text.member);
            }
            Json knobs = Json::object();
            for (const auto& [name, value] : variant.knobs) {
                knobs[name] = toDouble(value) ? jsonOf(toDouble(value)) : Json(value);
            }
            const std::optional<Backend> used = m_analysis->variants[id].backendUsed;
            list.push_back({{"id", variant.id},
                            {"environment", environment},
                            {"knobs", knobs},
                            {"backend_used", used ? Json(wordOf(*used)) : Json()}});
        }
        return list;
    }

    void addPlots(Json& entries)
    {
        progress("Drawing");
        const std::vector<StudyFigure> plots = figuresOf(*m_analysis);
        std::vector<Figure> figures;
        std::ranges::transform(plots, std::back_inserter(figures), &StudyFigure::figure);
        const Result<std::vector<std::string>> pictures = drawElsewhere(figures, PictureFormat::Svg);
        if (!pictures) {
            m_remarks.push_back(pictures.error());
        }
        orReject(makeFolder(m_folder / "plots"));
        for (std::size_t at = 0; at < plots.size(); ++at) {
            entries.push_back(derive(fmt::format("plots/{}.{}", plots[at].name, pictures ? "svg" : "csv"),
                                     pictures ? (*pictures)[at] : toCsv(tableOf(figures[at])), plots[at].variants));
        }
        for (const AuthorFigure& figure : m_study.figures) {
            entries.push_back(entryOf(figure.file, figure.variants));
        }
    }

    const AnalysisPtr& m_analysis;
    const Study& m_study;
    fs::path m_folder;
    const Progress& m_progress;
    std::vector<Diagnostic> m_remarks;
};

} // namespace

std::set<fs::path> filesOf(const Study& study)
{
    std::set<fs::path> files(study.sources.begin(), study.sources.end());
    for (const Variant& variant : study.variants) {
        std::ranges::for_each(std::views::values(variant.files),
                              [&](const fs::path& file) { addFiles(files, study, file); });
    }
    std::ranges::transform(study.figures, std::inserter(files, files.end()), &AuthorFigure::file);
    return files;
}

std::vector<Diagnostic> bundleObjections(const StudyAnalysis& analysis)
{
    const Study& study = analysis.study;
    std::vector<Diagnostic> objections;
    std::map<std::vector<std::string_view>, std::size_t> objectionFor;
    const auto object = [&](const char* rule, std::uint64_t line, const std::string& message) {
        objections.push_back({rule, Severity::Error, printable(message), study.file, {.line = line}});
    };
    for (const Variant& variant : study.variants) {
        const std::vector<std::string_view> keys = unrecordedIn(variant);
        if (keys.empty()) {
            continue;
        }
        if (const auto [known, isNew] = objectionFor.try_emplace(keys, objections.size()); !isNew) {
            ++objections[known->second].count;
        } else {
            object("RB01", variant.line,
                   fmt::format("{}: A bundle needs its environment to record {}.", variant.id, fmt::join(keys, ", ")));
        }
    }
    for (const fs::path& file : filesOf(study)) {
        if (!isRegularFile(study.folder() / file)) {
            objections.push_back(
                {"RB02", Severity::Error, "The study names this file, and it is missing.", study.folder() / file});
        }
    }
    for (const AuthorFigure& figure : study.figures) {
        const auto doubted =
            std::ranges::find_if(figure.variants, [&](VariantId id) { return !analysis.variants[id].isAdmitted(); });
        if (figure.variants.empty()) {
            object("RB03", figure.line, fmt::format("The figure {} does not say which variants it shows.", figure.id));
        } else if (doubted != figure.variants.end()) {
            object(
                "RB03", figure.line,
                fmt::format("The figure {} shows {}, which is not admitted.", figure.id, study.variants[*doubted].id));
        }
    }
    return objections;
}

Result<std::vector<Diagnostic>> writeBundle(const AnalysisPtr& analysis, const fs::path& target,
                                            const Progress& progress)
{
    if (const std::vector<Diagnostic> objections = bundleObjections(*analysis); !objections.empty()) {
        return Failure(objections.front());
    }
    const fs::path place = normalPath(target.has_filename() ? target : target.parent_path());
    if (!isNewOrEmpty(place) || (isArchiveName(place) && isFolder(place))) {
        return failure("exists", place, "A bundle replaces nothing. Give a new name, or an empty folder.");
    }
    return orRejection([&] {
        orReject(makeFolder(place.parent_path()));
        const TemporaryFolder staging = orReject(makeTemporaryFolder(place.parent_path()));
        fs::path made = *staging / "bundle";
        std::vector<Diagnostic> remarks = BundleWriter(analysis, made, progress).write();
        if (isArchiveName(place)) {
            orReject(packFolder(made, *staging / "archive", progress));
            made = *staging / "archive";
        }
        std::error_code error;
        fs::rename(made, place, error);
        orReject(error ? systemFailure(place, "put the bundle in place", error.value()) : Result<>());
        return remarks;
    });
}

} // namespace assay::spill

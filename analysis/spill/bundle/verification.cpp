#include "analysis/core/documents/document_kind.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/spill/bundle/archive.h"
#include "analysis/spill/bundle/bundle.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/present/study_json.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kAltered = "RB04";

/// Processors differ in the last digits of a fit.
bool agree(const Json& stored, const Json& computed)
{
    if (!stored.is_number() || !computed.is_number()) {
        return stored == computed;
    }
    return std::abs(stored.get<double>() - computed.get<double>()) <= 1e-12 * std::abs(computed.get<double>());
}

/// The first place at which a stored report is not the computed one. Its wording is not compared.
std::optional<Field> differenceOf(const Field& stored, const Json& computed)
{
    if (!stored.exists() || !computed.is_structured() || stored.json().type() != computed.type() ||
        stored.json().size() != computed.size()) {
        return stored.exists() && agree(stored.json(), computed) ? std::nullopt : std::optional(stored);
    }
    const std::vector<Field> items = computed.is_array() ? stored.items() : std::vector<Field>();
    std::size_t index = 0;
    for (auto part = computed.begin(); part != computed.end(); ++part, ++index) {
        const bool isProse = computed.is_object() && part.key().ends_with(kProseSuffix);
        if (auto found =
                isProse ? std::nullopt : differenceOf(computed.is_array() ? items[index] : stored[part.key()], *part)) {
            return found;
        }
    }
    return std::nullopt;
}

void checkFiles(const fs::path& folder, const Field& manifest, std::vector<Diagnostic>& problems,
                const Progress& progress)
{
    const auto add = [&](std::string_view rule, const fs::path& file, const char* message) {
        problems.push_back({std::string(rule), Severity::Error, message, folder / file});
    };
    std::set<fs::path> listed{kManifestName};
    for (const Field& entry : manifest["files"].items()) {
        const fs::path file = fs::path(entry["path"].text()).lexically_normal();
        entry["path"].require(staysInside(folder, file), "must stay inside the bundle");
        listed.insert(file);
        std::error_code unknown;
        if (!isRegularFile(folder / file)) {
            add("RB02", file, "The manifest lists this file, and it is missing.");
        } else if (fs::file_size(folder / file, unknown) != entry["size"].unsignedInteger() ||
                   orReject(sha256OfFile(folder / file, progress)) != entry["sha256"].text()) {
            add(kAltered, file, "The file is not the one that the manifest lists.");
        }
    }
    for (const fs::path& file : filesBelow(folder)) {
        if (!listed.contains(file)) {
            add(kAltered, file, "The manifest does not list this file.");
        }
    }
}

void checkReport(const fs::path& folder, VerifiedBundle& bundle)
{
    std::ranges::copy_if(bundleObjections(*bundle.analysis), std::back_inserter(bundle.problems),
                         [&](const Diagnostic& objection) {
                             return objection.rule != "RB02" ||
                                    std::ranges::count(bundle.problems, objection.file, &Diagnostic::file) == 0;
                         });
    const Result<Tree> stored = readTree(folder / kReportName);
    if (!stored) {
        bundle.problems.emplace_back(stored.error()).rule = "RB05";
    } else if (const std::optional<Field> place = differenceOf(stored->root("RB05"), toJson(*bundle.analysis))) {
        bundle.problems.push_back(
            place->problem(fmt::format("The study's files give another result than this report{}{}.",
                                       place->name().empty() ? "" : ", first at ", place->name())));
    }
}

/// tar puts a folder that it packs at the top.
fs::path topOf(const fs::path& unpacked)
{
    const std::vector<fs::path> files = filesBelow(unpacked);
    const bool isWrapped =
        !files.empty() && files.front().has_parent_path() && *files.front().begin() == *files.back().begin();
    return isWrapped ? unpacked / *files.front().begin() : unpacked;
}

} // namespace

bool looksLikeBundle(const fs::path& path)
{
    if (isArchiveName(path) && isRegularFile(path)) {
        return holdsManifest(path);
    }
    const fs::path manifest = isFolder(path) ? path / kManifestName : path;
    const bool hasItsFiles =
        isFolder(path) && isRegularFile(path / kReportName) && isRegularFile(path / "tables/variants.csv");
    return hasItsFiles || (manifest.filename() == kManifestName && contains(headOf(manifest), "\"assay.spill-bundle/"));
}

Result<VerifiedBundle> verifyBundle(const fs::path& path, const Progress& progress)
{
    return orRejection([&] {
        VerifiedBundle bundle;
        fs::path folder = isFolder(path) ? normalPath(path) : normalPath(path).parent_path();
        if (isArchiveName(path) && !isFolder(path)) {
            bundle.unpacked = orReject(makeTemporaryFolder());
            orReject(unpackInto(path, *bundle.unpacked, progress));
            folder = normalPath(topOf(*bundle.unpacked));
        }
        const Tree tree = orReject(readTree(folder / kManifestName).map_error([](Diagnostic error) {
            error.rule = kAltered;
            return error;
        }));
        const Field manifest = tree.root(kAltered);
        manifest["schema"].require(manifest["schema"].text() == kBundleSchema,
                                   fmt::format("must be \"{}\", the newest that this release reads", kBundleSchema));
        manifest["study"].require(staysInside(folder, manifest["study"].text()), "must stay inside the bundle");
        checkFiles(folder, manifest, bundle.problems, progress);
        if (const Result<AnalysisPtr> analysis = analyseFile(folder / manifest["study"].text(), progress)) {
            bundle.analysis = *analysis;
            checkReport(folder, bundle);
        } else {
            orReject(progress.isCancelled() ? cancelled() : Result<>());
            bundle.problems.push_back(analysis.error());
        }
        for (Diagnostic& problem : bundle.unpacked ? std::span(bundle.problems) : std::span<Diagnostic>()) {
            problem.file = path / fs::path(problem.file).lexically_relative(folder);
        }
        return bundle;
    });
}

} // namespace assay::spill

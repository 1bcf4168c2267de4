#include "analysis/spill/study/templates.h"

#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/resources.h"
#include "analysis/spill/run/machine.h"
#include "analysis/spill/study/editing.h"
#include "analysis/spill/study/study_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kEmpty = "empty";

Tree treeOf(std::string_view name)
{
    return parseJsonTree(resource(fmt::format("templates/{}.json", name)), name).value();
}

} // namespace

const std::vector<Template>& templates()
{
    static const std::vector<Template> kAll = [] {
        std::vector<Template> all;
        for (const char* name : {"mb1", "mb2", "probe", "mb1-backends", "mb1-hint", "mb3", "mb4", "tritonbench"}) {
            all.push_back({name, treeOf(name).root()["description"].text()});
        }
        all.push_back({std::string(kEmpty), "No variants yet, for files that you already have"});
        return all;
    }();
    return kAll;
}

Result<fs::path> writeTemplate(std::string_view name, const fs::path& folder, std::string arch)
{
    return orRejection([&] {
        const std::string wanted = lowerCased(name);
        fs::path file = normalPath(folder / kStudyFileName);
        if (std::ranges::count(templates(), wanted, &Template::name) == 0) {
            reject("usage", {}, fmt::format("There is no template \"{}\".", printable(name)));
        }
        if (!arch.empty() && !smNumberOf(arch)) {
            reject("usage", {}, "An architecture is written like sm_90 or sm_90a.");
        }
        if (wanted == kEmpty ? isRegularFile(file) : !isNewOrEmpty(folder)) {
            reject("exists", folder,
                   wanted == kEmpty ? "The folder has a study already." : "The folder must be new or empty.");
        }
        const Tree tree = wanted == kEmpty
                              ? orReject(parseJsonTree(emptyStudy(file.parent_path().filename().native()), file))
                              : treeOf(wanted);
        Json study = tree.json();
        if (arch = arch.empty() && wanted != kEmpty ? archOfThisMachine() : arch; !arch.empty()) {
            study["environment"]["arch"] = arch;
        }
        for (const Field& source : tree.root()["sources"].itemsIfAny()) {
            orReject(saveWithFolders(folder / source.text(), resource("templates/" + source.text())));
        }
        orReject(saveWithFolders(file, laidOut(study)));
        return file;
    });
}

} // namespace assay::spill

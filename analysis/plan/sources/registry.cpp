#include "analysis/plan/sources/registry.h"

#include "analysis/core/io/files.h"
#include "analysis/plan/sources/locate.h"

namespace assay::plan {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kDefault = "__default__";

std::vector<Registration> registrationsIn(const Field& root)
{
    std::vector<Registration> entries;
    for (const auto& [name, entry] : root ? root.members() : decltype(root.members())()) {
        const auto valueOf = [&, own = entry](std::string_view key) {
            const Field field = own[key] ? own[key] : root[kDefault][key];
            return field ? field.string() : "";
        };
        if (name != kDefault) {
            const std::string file = valueOf("distributed_op_file");
            entries.push_back(
                {std::string(name), root.file().filename(), entry.line(), valueOf("distributed_op_class"),
                 file.empty() ? valueOf("distributed_op_module") : file,
                 entry["infer_layout_suffix"].exists() || root[kDefault]["infer_layout_suffix"].exists()});
        }
    }
    return entries;
}

} // namespace

Result<std::vector<Registration>> parseRegistrations(std::string_view text, const fs::path& file, RepeatedKeys repeats)
{
    return parseYamlTexts(text, file, repeats).and_then([](const Tree& tree) {
        return orRejection([&] { return registrationsIn(tree.root("bad_registration")); });
    });
}

Result<Registry> readRegistry(const fs::path& checkout)
{
    return orRejection([&] {
        const fs::path part = fs::path(kOpsFolder) / "yaml";
        const fs::path folder = orReject(locate(checkout, "HyperParallel", {part}));
        Registry registry{folder.native().substr(0, folder.native().size() - part.native().size())};
        for (const fs::path& file : filesIn(folder, ".yaml")) {
            std::ranges::move(orReject(parseRegistrations(orReject(readTextFile(file)), file, RepeatedKeys::LastWins)),
                              std::back_inserter(registry.entries));
        }
        return registry;
    });
}

} // namespace assay::plan

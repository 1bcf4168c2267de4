#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/spill/capsule/append.h"
#include "app/cli/spill/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::spill {

namespace {

struct CapsuleArguments {
    std::string file;
    std::string name;
    std::string ledger;
    std::vector<std::string> values;
};

ExitStatus runNew(const CapsuleArguments& arguments, Output& output)
{
    const Result<> written = writeNewCapsule(arguments.file, arguments.name);
    return written
               ? output.finish({}, {{"capsule", arguments.file}}, fmt::format("Wrote {}.\n", printable(arguments.file)))
               : output.reject(written.error());
}

ExitStatus runAdd(const CapsuleArguments& arguments, Output& output)
{
    std::map<std::string, std::string> values;
    std::ranges::transform(arguments.values, std::inserter(values, values.end()), toSetting);
    const Result<std::string> id = orRejection([&] {
        const std::filesystem::path file = normalPath(arguments.file);
        const FolderLock lock(file.parent_path());
        const std::string text = orReject(readTextFile(file));
        const Addition addition =
            orReject(appendItem(text, file, fromWord<Ledger>(arguments.ledger).value_or(Ledger::Claim), values));
        orReject(saveIfUnchanged(file, text, applyEdits(text, addition.edits)));
        return addition.id;
    });
    return id ? output.finish({}, {{"id", *id}}, fmt::format("Added {}.\n", printable(*id)))
              : output.reject(id.error());
}

} // namespace

Command newCapsuleCommand()
{
    return makeCommand("capsule new", "Start a capsule, the record of the research", runNew, [](CapsuleArguments& to) {
        return std::vector<Option>{{"FILE", "A new .yaml file", &to.file},
                                   {"--name", "Of the project; by default that of its folder", &to.name, "TEXT"}};
    });
}

Command addToCapsuleCommand()
{
    return makeCommand(
        "capsule add", "Append an item with the next id, keeping the file's comments", runAdd,
        [](CapsuleArguments& to) {
            return std::vector<Option>{
                {"FILE", "The capsule", &to.file},
                {"KIND", "What to add", &to.ledger, "", choicesOf<Ledger>()},
                settingsOption("FIELD", "Such as claim='A cap of 64 spills' or evidence=E001,E002", to.values)};
        });
}

} // namespace assay::spill

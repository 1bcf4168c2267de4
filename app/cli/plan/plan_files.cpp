#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/plan/draft/draft.h"
#include "analysis/plan/gate.h"
#include "analysis/plan/ops/description.h"
#include "analysis/plan/text/scenario_rows.h"
#include "app/cli/plan/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

namespace fs = std::filesystem;
using namespace plan;

namespace {

/// Ends a command with the plan's path, hash, state and problems.
ExitStatus finishWith(const fs::path& file, const Gate& gate, std::vector<Diagnostic> problems, Output& output)
{
    problems.insert(problems.end(), gate.problems.begin(), gate.problems.end());
    Json json{{"plan", file.string()},
              {"sha256", gate.sha256},
              {"state", nameOf(gate.state())},
              {"open_items", Json::array()}};
    for (const Diagnostic& item : gate.openItems()) {
        json["open_items"].push_back({{"line", item.place.line.value_or(0)}, {"reason", item.message}});
    }
    if (gate.record) {
        json["record"] = {
            {"confirmed_by", gate.record->by}, {"confirmed_at", gate.record->at}, {"plan_sha256", gate.record->sha256}};
    }
    const Verdict verdict = gate.verdict();
    return output.finish(problems, json,
                         fmt::format("Plan:    {}\nSHA-256: {}\n{}. {}\n", printable(file.string()), gate.sha256,
                                     verdict.headline, verdict.explanation));
}

struct DraftArguments {
    std::vector<std::string> names;
    std::string folder;
    std::string opName;
    std::string language;
    std::string pick;
    std::string description;
    bool isScopeConfirmed = false;
    bool replaces = false;
    CallArguments call;
    CheckoutArguments checkouts;

    std::vector<Option> options()
    {
        return std::vector<Option>{
                   {"INTERFACE", "Such as torch.sort, mint.sort or SortExt", &names},
                   {"-o,--output",
                    "The plan's folder (default: that for plans in the HyperParallel checkout, or this one)", &folder,
                    "DIR"},
                   {"--name", "The OpName (default: from the first interface)", &opName, "NAME"},
                   {"--language", "Of the plan (default: zh)", &language, "LANGUAGE", {"zh", "en"}},
                   {"--op", "The catalogue operator whose rule applies", &pick, "OP"},
                   {.names = "--describe",
                    .help = "A description of the operator",
                    .target = &description,
                    .valueName = "FILE",
                    .excludes = {"--op"}},
                   {"--scope-confirmed", "For one platform: the other is left out on purpose", &isScopeConfirmed},
                   {"--force", "Replace a plan of the same name", &replaces}} +
               call.options() + checkouts.options();
    }

    [[nodiscard]] OperatorPtr op() const
    {
        if (!description.empty()) {
            return orReject(readDescription(description));
        }
        return pick.empty() ? nullptr : orReject(chooseOperator(pick));
    }
};

ExitStatus runDraft(const DraftArguments& arguments, Output& output)
{
    const DraftRequest request{
        orReject(parseInterfaces(arguments.names)),
        arguments.opName,
        Wording(arguments.language == "en" ? Wording::Tongue::English : Wording::Tongue::Chinese),
        arguments.op(),
        arguments.call.attributes(),
        arguments.call.shapes(),
        arguments.isScopeConfirmed};
    const Checkouts checkouts = arguments.checkouts.index();
    const auto withHint = [](Diagnostic error) {
        error.message += error.rule == "exists" ? " Give --force to replace it." : "";
        error.message += error.rule == "ambiguous" ? " Name it with --op." : "";
        return error;
    };
    const PlanDraft draft = orReject(draftPlan(request, checkouts, output.progress()).map_error(withHint));
    const fs::path folder = arguments.folder.empty() ? checkouts.plansFolder() : fs::path(arguments.folder);
    const fs::path file = orReject(
        savePlan(draft, folder, arguments.replaces ? IfExisting::Replace : IfExisting::Refuse).map_error(withHint));
    return finishWith(file, orReject(readGate(file)), draft.warnings, output);
}

struct GateArguments {
    std::string file;

    std::vector<Option> options() { return {{"PLAN", "A file <OpName>_dist_op_plan.md", &file}}; }
};

struct AddArguments {
    GateArguments plan;
    LayoutArguments layouts;

    std::vector<Option> options() { return plan.options() + std::vector{layouts.meshOption(), layouts.layoutOption()}; }
};

ExitStatus runAdd(const AddArguments& arguments, Output& output)
{
    const fs::path file = arguments.plan.file;
    const std::string text = orReject(readTextFile(file));
    const CaseFile subject = orReject(readCase(file));
    const Assessment found =
        orReject(assess(subject.call, arguments.layouts.mesh(subject), arguments.layouts.inputs(subject)));
    if (!found.tried) {
        return output.reject(problemOf(found.derivation.error()));
    }
    orReject(saveIfUnchanged(file, text, applyEdits(text, orReject(editsToAdd(text, subject.call, *found.tried)))));
    return finishWith(file, orReject(readGate(file)), {}, output);
}

struct ConfirmArguments {
    GateArguments plan;
    std::string name;
    std::string hash;

    std::vector<Option> options()
    {
        return plan.options() +
               std::vector<Option>{{.names = "--by,--name",
                                    .help = "Who confirms it",
                                    .target = &name,
                                    .valueName = "NAME",
                                    .isRequired = true},
                                   {.names = "--hash,--sha256",
                                    .help = "At least 12 leading digits of the SHA-256 of the plan that was read",
                                    .target = &hash,
                                    .valueName = "HEX",
                                    .isRequired = true}};
    }
};

ExitStatus runConfirm(const ConfirmArguments& arguments, Output& output)
{
    return finishWith(arguments.plan.file, orReject(confirmPlan(arguments.plan.file, arguments.name, arguments.hash)),
                      {}, output);
}

ExitStatus runGate(const GateArguments& arguments, Output& output)
{
    const Gate gate = orReject(readGate(arguments.file));
    const bool isOpen = gate.state() == GateState::Confirmed;
    std::vector<Diagnostic> problems;
    if (!isOpen) {
        problems.push_back(
            {std::string(nameOf(gate.state())), Severity::Warning, "The gate is closed.", arguments.file});
    }
    const ExitStatus status = finishWith(arguments.file, gate, problems, output);
    return isOpen ? status : ExitStatus::GateClosed;
}

} // namespace

std::vector<Command> planFileCommands()
{
    return {makeCommand("draft", "Draft a plan; it is never confirmed by this", runDraft),
            makeCommand("add", "Add a sharding case to a plan, with its tests", runAdd),
            makeCommand("confirm", "Record that a person has read and confirmed a plan", runConfirm),
            makeCommand("gate", "Exit with 0 only if a plan is confirmed as it stands", runGate)};
}

} // namespace assay::cli

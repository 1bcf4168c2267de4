#include "analysis/plan/draft/draft.h"

#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/plan/case_json.h"
#include "analysis/plan/draft/subject.h"

#include <algorithm>

namespace assay::plan {

namespace fs = std::filesystem;

namespace {

/// A mint name means what its Primitives mean or, if those are not known, what the same name means in torch. Several
/// that its Python code calls may be mere steps of it, so they do not count.
std::vector<OperatorPtr> rulesFor(const Signature& signature)
{
    const bool hasPrimitives = signature.interface.kind == Interface::Kind::Mint &&
                               std::ranges::count(signature.open, OpenCode::Ambiguous, &OpenItem::code) == 0;
    std::vector<OperatorPtr> rules;
    for (const std::string& name : hasPrimitives ? signature.overloadNames() : std::vector<std::string>()) {
        std::ranges::copy_if(operatorsCalled(name), std::back_inserter(rules),
                             [&](const OperatorPtr& op) { return std::ranges::count(rules, op) == 0; });
    }
    return rules.empty() ? operatorsCalled(signature.interface.lastPart()) : rules;
}

OperatorPtr chooseRule(const DraftRequest& request, const Survey& survey)
{
    return request.op ? request.op : orReject(onlyOneOf(rulesFor(survey), request.interfaces.front().name));
}

} // namespace

std::string PlanDraft::fileName() const
{
    return opName + std::string(kPlanSuffix);
}

std::vector<OperatorPtr> rulesFor(const Survey& survey)
{
    std::vector<OperatorPtr> rules;
    for (const Signature& signature : survey.signatures) {
        const std::vector<OperatorPtr> own = rulesFor(signature);
        std::vector<OperatorPtr> common;
        std::ranges::copy_if(own, std::back_inserter(common),
                             [&](const OperatorPtr& op) { return rules.empty() || std::ranges::count(rules, op) > 0; });
        rules = common.empty() ? rules : common;
    }
    return rules;
}

std::string summaryOf(const Survey& survey)
{
    const std::vector<OperatorPtr> rules = rulesFor(survey);
    std::vector<std::string> parts{survey.scope.isBoth() ? "Both platforms"
                                                         : fmt::format("{} only", survey.scope.name())};
    parts.push_back(rules.empty() ? "no rule in the catalogue"
                                  : (rules.size() > 1 ? "pick a rule: " : "rule ") + namesOf(rules));
    for (const Signature& signature : survey.signatures) {
        parts.push_back(signature.overloads.empty()
                            ? fmt::format("the signature of {} stays open ({})", signature.interface.name,
                                          nameOf(signature.open.front().code))
                            : fmt::format("{}", fmt::join(signature.overloadNames(), ", ")));
    }
    if (!survey.registered.empty()) {
        parts.emplace_back("registered already");
    }
    return fmt::format("{}", fmt::join(parts, " · "));
}

std::string defaultOpName(std::span<const Interface> interfaces)
{
    return pascalCase(interfaces.front().lastPart());
}

bool Subject::needsRouting() const
{
    return survey.scope.isBoth() && isRead(Platform::MindSpore) && isRead(Platform::PyTorch) &&
           survey.keywordOnlyNames(Platform::MindSpore) != survey.keywordOnlyNames(Platform::PyTorch);
}

bool Subject::isRead(Platform platform) const
{
    return std::ranges::none_of(survey.signatures, [&](const Signature& signature) {
        return signature.interface.platform() == platform && signature.overloads.empty();
    });
}

std::string disagreements(const Subject& subject)
{
    std::string text;
    if (!subject.study || subject.study->call.op->family == Family::Described) {
        return text;
    }
    const OperatorPtr& chosen = subject.study->call.op;
    for (const Signature& signature : subject.survey.signatures) {
        if (const std::vector<OperatorPtr> own = rulesFor(signature);
            !own.empty() && std::ranges::count(own, chosen) == 0) {
            const std::string reason =
                subject.wording.say("`{}` falls under the rule of {}, but this plan follows that of {}.",
                                    "`{}` 适用 {} 的切分规则，而本计划采用的是 {} 的规则。", signature.interface.name,
                                    namesOf(own), chosen->name);
            text += subject.wording.open(OpenCode::Conflict, reason) + "\n\n";
        }
    }
    return text;
}

Result<PlanDraft> draftPlan(const DraftRequest& request, const Checkouts& checkouts, const Progress& progress)
{
    return orRejection([&] {
        const std::string opName = request.opName.empty() ? defaultOpName(request.interfaces) : request.opName;
        if (!isPascalCase(opName)) {
            reject(
                "bad_name", {},
                fmt::format("\"{}\" cannot name a plan. Give a name of letters and digits that starts with a capital.",
                            printable(opName)));
        }
        Subject subject{opName,
                        snakeCase(opName),
                        request.wording,
                        orReject(survey(request.interfaces, checkouts)),
                        request.isScopeConfirmed,
                        checkouts.hyperParallel.has_value()};
        std::string text = fmt::format("# {} {}\n\n", opName, request.wording.token("distributed operator plan"));
        if (const OperatorPtr op = chooseRule(request, subject.survey)) {
            const Call call = orReject(changed(exampleCall(op), request.attributes, request.shapes));
            subject.study = orReject(studyCall(call, progress));
            text += fmt::format("<!-- assay-op {} -->\n\n", callJson(call));
        }
        text += interfacesChapter(subject) + layoutChapter(subject) + filesChapter(subject);
        return PlanDraft{opName, std::string(trimmed(text)) + "\n", subject.survey.warnings};
    });
}

Result<fs::path> savePlan(const PlanDraft& draft, const fs::path& folder, IfExisting ifExisting)
{
    return makeFolder(folder).and_then([&]() -> Result<fs::path> {
        const FolderLock lock(folder);
        const fs::path file = (folder / draft.fileName()).lexically_normal();
        if (ifExisting == IfExisting::Refuse && isRegularFile(file)) {
            return failure("exists", file, "There is a plan of this name already.");
        }
        return saveFile(file, draft.text).map([&] { return fs::path(file); });
    });
}

} // namespace assay::plan

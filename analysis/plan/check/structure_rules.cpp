#include "analysis/core/text.h"
#include "analysis/plan/check/check.h"
#include "analysis/plan/check/checker.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace assay::plan {

namespace {

constexpr std::array kRequired = {Part::Interfaces,  Part::Platforms, Part::LayoutRules, Part::CacheValues,
                                  Part::Constraints, Part::Scenarios, Part::Files,       Part::ClassFile,
                                  Part::YamlFile,    Part::UnitTests};

void checkHeadings(Checker& checker)
{
    const Outline& outline = checker.outline;
    const std::uint64_t titleLine = outline.titleLines.front();
    if (const std::string name = std::string(outline.opName).append(kPlanSuffix); checker.file.filename() != name) {
        checker.report("P01", titleLine, fmt::format("By its title, the file must be called {}.", printable(name)));
    }
    for (const std::uint64_t line : std::span(outline.titleLines).subspan(1)) {
        checker.report("P02", line, "The title is repeated.");
    }
    std::set<Part> seen;
    for (const Section& section : outline.sections) {
        if (std::ranges::count(kRequired, section.part) == 0) {
            continue;
        }
        const std::string heading = headingOf(section.part, outline.wording);
        if (!seen.insert(section.part).second) {
            checker.report("P02", section.line, fmt::format("The heading “{}” is repeated.", heading));
        } else if (section.part != *seen.rbegin() || section.line < titleLine) {
            checker.report("P02", section.line, fmt::format("The heading “{}” is out of order.", heading));
        }
    }
    for (const Part part : kRequired) {
        if (!seen.contains(part)) {
            const auto next = seen.upper_bound(part);
            checker.report("P02", next != seen.end() ? outline.section(*next)->line : outline.lines.size(),
                           fmt::format("The heading “{}” is missing.", headingOf(part, outline.wording)));
        }
    }
}

void checkLanguage(Checker& checker, const Section& section)
{
    static const RE2 kChinese(R"([\x{4E00}-\x{9FFF}])");
    std::vector<Value> prose = section.part == Part::ClassFile ? section.fields("Reason") : std::vector<Value>();
    for (const TestItem& test : section.part == Part::UnitTests ? section.tests() : std::vector<TestItem>()) {
        prose.push_back(test.description);
    }
    for (const PlanTable& table : section.tables()) {
        for (const std::string_view name : {"Description", "Constraint"}) {
            std::ranges::copy(table.column(checker.token(name)), std::back_inserter(prose));
        }
    }
    for (const Value& value : prose) {
        if (!RE2::PartialMatch(value.text, kChinese)) {
            checker.report("P03", value.line,
                           value.text.empty()
                               ? "An explanation in Chinese is missing here."
                               : fmt::format("In a Chinese plan, “{}” must be in Chinese.", printable(value.text)));
        }
    }
}

void checkSectionsInScope(Checker& checker, Scope scope, std::uint64_t scopeLine)
{
    for (const Platform platform : kPlatforms) {
        for (const auto& [part, name] :
             {std::pair{interfacePart(platform), "interface"}, {testPart(platform), "system tests"}}) {
            const Section* section = checker.outline.section(part);
            if (section == nullptr && scope.has(platform)) {
                checker.report("P04", scopeLine,
                               fmt::format("{} is in scope, but no section has its {}.", nameOf(platform), name));
            } else if (section != nullptr && !scope.has(platform)) {
                checker.report("P04", section->line,
                               fmt::format("{} is not in scope, but this section has its {}.", nameOf(platform), name));
            }
        }
    }
}

void checkScope(Checker& checker, const Section& platforms)
{
    const Outline& outline = checker.outline;
    const std::optional<Value> field = platforms.field("Scope");
    const std::uint64_t line = field ? field->line : platforms.line;
    const std::optional<Scope> scope = outline.scope();
    if (!scope) {
        if (!field || !field->isOpen()) {
            checker.report("P04", line,
                           fmt::format("The field {} must be MindSpore, PyTorch or {}.", checker.token("Scope"),
                                       checker.token("Both")));
        }
        return;
    }
    checkSectionsInScope(checker, *scope, line);
    if (!scope->isBoth() && !platforms.mentions(checker.token("confirmed with the user")) &&
        !platforms.mentions(kOpenMark)) {
        const std::string question =
            outline.wording.field("Scope confirmation", outline.wording.open(OpenItem::ofScope(*scope)));
        checker
            .report("P05", line, "A plan for one platform must ask whether the other is left out, or say that it is.")
            .fix = Fix{"Add the question", {outline.insertingAfter(line, trimmed(question))}};
    }
}

void checkOverloadFlag(Checker& checker, const Section& section)
{
    for (const std::string_view name : {"mint → Primitive", "functional_overload"}) {
        if (!section.field(name)) {
            checker.report("P06", section.line, fmt::format("The field {} is missing.", checker.token(name)));
        }
    }
    const std::optional<Value> flag = section.field("functional_overload");
    std::vector<Value> cells;
    for (const PlanTable& table : section.tables()) {
        std::ranges::copy(table.column("kwonlyarg"), std::back_inserter(cells));
    }
    const auto isYes = [&](const Value& value) {
        return !value.isOpen() && value.plain().starts_with(checker.token("yes"));
    };
    const bool hasKeyword = std::ranges::any_of(cells, isYes);
    if (flag && !flag->isOpen() && isYes(*flag) != hasKeyword &&
        (hasKeyword || std::ranges::none_of(cells, &Value::isOpen))) {
        const std::string right = checker.token(hasKeyword ? "yes" : "no");
        checker
            .report("P06", flag->line,
                    fmt::format("functional_overload must be {}, as {} parameter is a kwonlyarg.", right,
                                hasKeyword ? "a" : "no"))
            .fix = Fix{"Change it to " + right, {checker.outline.replacing(flag->text, right)}};
    }
}

void checkBlanks(Checker& checker, const Line& line)
{
    static const RE2 kBlank(R"((\{(?:op_name|OpName|PrimitiveName|BaseClass|算子名)\}))");
    re2::StringPiece rest(line.text);
    for (std::string blank; RE2::FindAndConsume(&rest, kBlank, &blank);) {
        checker.report("P19", line.number, fmt::format("The template's blank {} is not filled in.", blank));
    }
}

void listOpenItems(Checker& checker, const Line& line)
{
    for (std::size_t at = line.text.find(kOpenMark); at != std::string_view::npos;) {
        const std::size_t begin = at + kOpenMark.size();
        at = line.text.find(kOpenMark, begin);
        std::string_view reason = line.text.substr(begin, at - begin);
        reason = reason.substr(0, reason.find_first_of(line.isFenced ? "\"" : "|"));
        const std::string plain = Value{reason}.plain();
        checker.report(kOpenItemRule, line.number, plain.empty() ? "This is still open." : printable(plain));
    }
}

void offerScopeAnswer(Checker& checker)
{
    const Outline& outline = checker.outline;
    const std::optional<Scope> scope = outline.scope();
    const std::optional<Value> question = outline.field(Part::Platforms, "Scope confirmation");
    if (!scope || scope->isBoth() || !question) {
        return;
    }
    for (Diagnostic& problem : checker.problems) {
        if (problem.rule == kOpenItemRule && problem.place.line == question->line) {
            problem.fix = Fix{fmt::format("Leave {} out", OpenItem::ofScope(*scope).subject),
                              {outline.replacing(question->text, outline.wording.scopeAnswer(*scope))}};
        }
    }
}

} // namespace

void checkStructure(Checker& checker)
{
    const Outline& outline = checker.outline;
    checkHeadings(checker);
    for (const Section& section :
         outline.wording.isChinese() ? std::span(outline.sections) : std::span<const Section>()) {
        checkLanguage(checker, section);
    }
    if (const Section* platforms = outline.section(Part::Platforms)) {
        checkScope(checker, *platforms);
    }
    if (const Section* mindSpore = outline.section(Part::MindSporeInterface)) {
        checkOverloadFlag(checker, *mindSpore);
    }
    for (const Line& line : outline.lines) {
        checkBlanks(checker, line);
        listOpenItems(checker, line);
    }
    offerScopeAnswer(checker);
    if (!checker.call) {
        checker.report("W02", outline.callLine ? outline.callLine->line : outline.titleLines.front(),
                       fmt::format("No scenario was proved. {}{}",
                                   outline.callLine ? "The assay-op line cannot be used: " : "",
                                   checker.call.error().message));
    }
    if (outline.section(Part::Dimensions) == nullptr) {
        const Section* chapter = outline.section(Part::LayoutRules);
        checker.report("W03", chapter != nullptr ? chapter->line : outline.titleLines.front(),
                       fmt::format("The plan has no section “{}”.", headingOf(Part::Dimensions, outline.wording)));
    }
}

} // namespace assay::plan

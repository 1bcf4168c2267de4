#include "analysis/plan/check/check.h"

#include "analysis/plan/check/checker.h"

#include <algorithm>

namespace assay::plan {

Diagnostic& Checker::report(std::string_view rule, std::uint64_t line, std::string message)
{
    // YAML that breaks off is blamed on the line after its last.
    line = std::min<std::uint64_t>(line, std::max<std::size_t>(outline.lines.size(), 1));
    const Severity lesser = rule.starts_with('W') ? Severity::Warning : Severity::Note;
    return problems.emplace_back(Diagnostic{
        std::string(rule), rule.starts_with('P') ? Severity::Error : lesser, std::move(message), file, {line}});
}

std::vector<Diagnostic> checkPlan(std::string_view text, const std::filesystem::path& file)
{
    const Outline outline(text);
    Checker checker{outline, file, outline.call()};
    if (outline.titleLines.empty()) {
        checker.report(
            "P02", 1,
            "The plan has no title: “# <OpName> 分布式算子实现计划” or “# <OpName> distributed operator plan”.");
    } else {
        checkStructure(checker);
        checkLayoutRules(checker);
        checkFiles(checker);
    }
    std::ranges::stable_sort(checker.problems, {}, [](const Diagnostic& problem) { return problem.place.line; });
    return std::move(checker.problems);
}

} // namespace assay::plan

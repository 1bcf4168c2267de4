#include "analysis/core/text.h"
#include "analysis/plan/check/checker.h"
#include "analysis/plan/layout/notation.h"
#include "analysis/plan/text/scenario_rows.h"

namespace assay::plan {

namespace {

void checkCacheOrder(Checker& checker, const Section& section)
{
    std::optional<std::string> other;
    for (const std::vector<Value>& row : section.rows()) {
        if (row.size() < 2 || row[1].isOpen()) {
            continue;
        }
        const std::string content = row[1].plain();
        if (!content.ends_with("layout") && !content.ends_with("layouts")) {
            other = content;
        } else if (other) {
            checker.report("P07", row[1].line,
                           fmt::format("In cache_values, layouts come first, but {} follows {}.", printable(content),
                                       printable(*other)));
        }
    }
}

void checkOutputs(Checker& checker, const WrittenScenario& scenario, const Claim& claim, const Derived& derived)
{
    const Result<Proof> verdict = simulate(*checker.call, claim);
    if (!verdict || verdict->isDisproved()) {
        Diagnostic& problem = checker.report("P10", scenario.line,
                                             fmt::format("The output of {} is disproved. {}", printable(scenario.name),
                                                         verdict ? verdict->message : verdict.error().message));
        if (derived.outputs != claim.outputs) {
            const std::string right = tensorMapsText(derived.outputs, scenario.mesh);
            problem.fix = Fix{"Change it to " + right, {checker.outline.replacing(scenario.outputCell, right)}};
        }
    } else if (!verdict->isProved()) {
        checker.report("not_simulated", scenario.line, verdict->message);
    }
}

/// Returns the expand that it needs.
Expand checkScenario(Checker& checker, const WrittenScenario& scenario)
{
    const Call& call = *checker.call;
    if (scenario.inputs.size() != call.shapes.size()) {
        checker.report("P08", scenario.line,
                       fmt::format("The scenario has {}, but the call has {}.",
                                   countOf(scenario.inputs.size(), "tensor map"),
                                   countOf(call.shapes.size(), "input")));
        return Expand::None;
    }
    const Derivation derived = derive(call, scenario.mesh, scenario.inputs);
    if (!derived) {
        checker.report("P09", scenario.line,
                       fmt::format("{} is refused by {}. {}", printable(scenario.name), ruleOf(derived.error().id),
                                   derived.error().message));
        return Expand::None;
    }
    if (scenario.outputs) {
        checkOutputs(checker, scenario, {scenario.mesh, scenario.inputs, *scenario.outputs, derived->expand}, *derived);
    }
    return derived->expand;
}

void checkScenarios(Checker& checker, const Section& section)
{
    if (section.rows().empty()) {
        checker.report("P08", section.line, "The plan has no scenario.");
    }
    std::optional<Value> denial = checker.outline.field(Part::Dimensions, "get_expand_impl");
    if (denial && (denial->isOpen() || !denial->plain().starts_with(checker.token("not needed")))) {
        denial.reset();
    }
    for (const Result<WrittenScenario>& scenario : scenariosIn(checker.outline)) {
        if (!scenario) {
            checker.report("P08", scenario.error().place.line.value_or(section.line), scenario.error().message);
        } else if (const Expand expand = checker.call ? checkScenario(checker, *scenario) : Expand::None;
                   expand != Expand::None && denial) {
            checker.report("P18", denial->line,
                           fmt::format("get_expand_impl is needed: the scenario {} is wrong without {}.",
                                       printable(scenario->name), wordOf(expand)));
            denial.reset();
        }
    }
}

} // namespace

void checkLayoutRules(Checker& checker)
{
    if (const Section* cache = checker.outline.section(Part::CacheValues)) {
        checkCacheOrder(checker, *cache);
    }
    if (const Section* scenarios = checker.outline.section(Part::Scenarios)) {
        checkScenarios(checker, *scenarios);
    }
}

} // namespace assay::plan

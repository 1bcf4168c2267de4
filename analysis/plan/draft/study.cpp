#include "analysis/plan/draft/subject.h"

#include <algorithm>

namespace assay::plan {

namespace {

/// Names the legal cases of a mesh with one axis. The first of them is the one in which nothing is sharded.
std::vector<Scenario> named(std::vector<Case> cases)
{
    std::vector<Scenario> scenarios;
    const auto take = [&](std::string name, std::vector<Case>::iterator found) {
        if (found != cases.end()) {
            scenarios.push_back({std::move(name), std::move(*found)});
            cases.erase(found);
        }
    };
    take("all_replicated", cases.begin());
    take("data_parallel", std::ranges::find_if(cases, [](const Case& each) {
             const std::vector<Axes>& map = each.claim.inputs[0].map;
             return !map.empty() && !map[0].empty();
         }));
    take("model_parallel", cases.begin());
    for (int number = 1; !cases.empty(); ++number) {
        take(fmt::format("shard_{}", number), cases.begin());
    }
    return scenarios;
}

/// Data parallel on the first axis and model parallel on the second, if there are both and that is legal.
Result<> addHybrid(std::vector<Scenario>& scenarios, const Call& call, const Progress& progress)
{
    if (scenarios.size() < 3 || scenarios[1].name != "data_parallel") {
        return {};
    }
    std::vector<Layout> inputs = scenarios[1].tried.claim.inputs;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        for (std::size_t dimension = 0; dimension < inputs[input].map.size(); ++dimension) {
            if (!scenarios[2].tried.claim.inputs[input].map[dimension].empty()) {
                inputs[input].map[dimension].push_back(1);
            }
        }
    }
    return assess(call, makeMesh({2, 2}).value(), inputs, {}, progress).map([&](const Assessment& hybrid) {
        if (hybrid.tried) {
            scenarios.push_back({"hybrid_parallel", *hybrid.tried});
        }
    });
}

} // namespace

Result<Study> studyCall(const Call& call, const Progress& progress)
{
    return orRejection([&] {
        Enumeration enumeration = orReject(enumerate(call, makeMesh({2}).value(), progress));
        std::vector<Scenario> scenarios = named(std::move(enumeration.legal));
        orReject(addHybrid(scenarios, call, progress));
        Study study{.call = call, .labelling = orReject(labelsOf(call)), .constraints = {RefusalId::PartialInput}};
        for (Scenario& scenario : scenarios) {
            (scenario.tried.verdict.isDisproved() ? study.disproved : study.scenarios).push_back(std::move(scenario));
        }
        for (const auto& [id, count] : enumeration.refused) {
            if (id > RefusalId::PartialInput) {
                study.constraints.push_back(id);
            }
        }
        return study;
    });
}

} // namespace assay::plan

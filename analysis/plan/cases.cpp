#include "analysis/plan/cases.h"

#include "analysis/core/text.h"
#include "analysis/plan/layout/notation.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <ranges>

namespace assay::plan {

namespace {

/// Counts through the candidates like an odometer, with a wheel for each input and axis.
class Candidates {
public:
    Candidates(const Call& call, const Mesh& mesh)
    {
        for (std::size_t input = 0; input < call.shapes.size(); ++input) {
            m_layouts.push_back(replicated(call.shapes[input].size()));
            for (Axis axis = 0; axis < mesh.axisCount(); ++axis) {
                if (mesh.shape[axis] > 1) {
                    m_wheels.push_back({input, axis});
                    m_sizes.push_back(std::ssize(call.shapes[input]) + 1);
                }
            }
        }
    }

    [[nodiscard]] std::int64_t count() const { return elementCount(m_sizes); }
    [[nodiscard]] const std::vector<Layout>& layouts() const { return m_layouts; }

    void advance()
    {
        for (Wheel& wheel : m_wheels | std::views::reverse) {
            std::vector<Axes>& map = m_layouts[wheel.input].map;
            if (wheel.position > 0) {
                std::erase(map[wheel.position - 1], wheel.axis);
            }
            if (wheel.position < map.size()) {
                // Later axes have just gone back to Replicate, so this one is the last in mesh order.
                map[wheel.position++].push_back(wheel.axis);
                return;
            }
            wheel.position = 0;
        }
    }

private:
    struct Wheel {
        std::size_t input = 0;
        Axis axis = 0;
        std::size_t position = 0; ///< 0 is Replicate, and d + 1 is Shard(d)
    };

    std::vector<Wheel> m_wheels;
    Shape m_sizes;
    std::vector<Layout> m_layouts;
};

Result<> simulateAll(const Call& call, std::span<Case> cases, const Progress& progress)
{
    constexpr std::size_t kBatch = 64;
    Simulator simulator(call);
    for (std::size_t first = 0; first < cases.size(); first += kBatch) {
        progress.report("Simulating", static_cast<double>(first) / static_cast<double>(cases.size()));
        std::vector<Result<Proof>> verdicts(std::min(kBatch, cases.size() - first));
        tbb::parallel_for(std::size_t{0}, verdicts.size(), [&](std::size_t at) {
            verdicts[at] = progress.isCancelled() ? cancelled() : simulator.judge(cases[first + at].claim, progress);
        });
        for (std::size_t at = 0; at < verdicts.size(); ++at) {
            if (!verdicts[at]) {
                return Failure(verdicts[at].error());
            }
            cases[first + at].verdict = std::move(*verdicts[at]);
        }
    }
    return {};
}

} // namespace

Result<Assessment> assess(const Call& call, const Mesh& mesh, const std::vector<Layout>& inputs,
                          const std::optional<OwnClaim>& own, const Progress& progress)
{
    if (inputs.size() != call.shapes.size()) {
        return failure("L01", {},
                       fmt::format("{} needs {}, one for each input, but has {}.", callText(call),
                                   countOf(call.shapes.size(), "layout"), inputs.size()));
    }
    Assessment assessment{derive(call, mesh, inputs)};
    const Derivation& derived = assessment.derivation;
    if (!derived && (!own || derived.error().id <= RefusalId::BadArgument)) {
        return assessment;
    }
    const Claim claim{mesh, inputs, own ? own->outputs : derived->outputs, own ? own->expand : derived->expand};
    return simulate(call, claim, progress).map([&](const Proof& verdict) {
        assessment.tried = {claim, verdict};
        return assessment;
    });
}

bool hasCase(std::span<const Claim> claims, const Claim& claim)
{
    return std::ranges::any_of(
        claims, [&](const Claim& each) { return each.mesh.shape == claim.mesh.shape && each.inputs == claim.inputs; });
}

Result<Enumeration> enumerate(const Call& call, const Mesh& mesh, const Progress& progress)
{
    const Deriver deriver(call, mesh);
    if (!deriver.labelling()) {
        return Failure(deriver.labelling().error());
    }
    Candidates candidates(call, mesh);
    Enumeration enumeration{candidates.count()};
    if (enumeration.candidateCount > kMostCandidates) {
        return failure("too_many_candidates", {},
                       fmt::format("{} has more than {} candidates on the mesh {}. Use a mesh with fewer axes.",
                                   call.op->name, formatCount(kMostCandidates), meshText(mesh)));
    }
    for (std::int64_t left = enumeration.candidateCount; left > 0; --left, candidates.advance()) {
        if (progress.isCancelled()) {
            return cancelled();
        }
        if (const std::optional<Refusal> refusal = deriver.refuse(candidates.layouts())) {
            ++enumeration.refused[refusal->id];
        } else {
            Derived derived = deriver.derive(candidates.layouts()).value();
            enumeration.legal.push_back({{mesh, candidates.layouts(), std::move(derived.outputs), derived.expand}});
        }
    }
    return simulateAll(call, enumeration.legal, progress).map([&] { return std::move(enumeration); });
}

std::string summaryOf(const Enumeration& enumeration)
{
    std::vector<std::string> refusals;
    refusals.reserve(enumeration.refused.size());
    for (const auto& [id, count] : enumeration.refused) {
        refusals.push_back(
            fmt::format("{} by {} {}", formatCount(static_cast<std::uint64_t>(count)), ruleOf(id), nameOf(id)));
    }
    return fmt::format("{} of {} {} legal{}{}.", formatCount(enumeration.legal.size()),
                       countOf(static_cast<std::uint64_t>(enumeration.candidateCount), "candidate"),
                       enumeration.legal.size() == 1 ? "is" : "are",
                       refusals.empty() ? "" : "; refused: ", fmt::join(refusals, ", "));
}

std::string verdictText(const Case& tried)
{
    const std::string_view more = tried.verdict.isProved() ? wordOf(tried.claim.expand) : tried.verdict.reason();
    return more.empty() ? std::string(tried.verdict.name()) : fmt::format("{} ({})", tried.verdict.name(), more);
}

Table tableOf(const Call& call, std::vector<Case> cases)
{
    const std::size_t outputCount = cases.empty() ? 0 : cases.front().claim.outputs.size();
    TableBuilder builder(std::move(cases));
    for (std::size_t input = 0; input < call.shapes.size(); ++input) {
        builder.add({.name = call.inputName(input)},
                    [input](const Case& each) { return briefText(each.claim.inputs[input], each.claim.mesh); });
    }
    for (std::size_t output = 0; output < outputCount; ++output) {
        builder.add({.name = "→ " + call.outputName(output)},
                    [output](const Case& each) { return briefText(each.claim.outputs[output], each.claim.mesh); });
    }
    builder.add({.name = "Verdict"}, verdictText);
    return builder.finish();
}

} // namespace assay::plan

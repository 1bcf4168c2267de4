#include "analysis/plan/simulate/simulate.h"

#include "analysis/core/text.h"
#include "analysis/plan/ops/arguments.h"
#include "analysis/plan/ops/result_shapes.h"
#include "analysis/plan/simulate/draws.h"
#include "analysis/plan/simulate/local_call.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <ranges>

namespace assay::plan {

namespace {

constexpr std::array<std::uint64_t, 3> kSeeds = {1, 2, 3};
constexpr double kTolerance = 1e-9;

Axes partialAxes(const Layout& layout)
{
    Axes axes;
    for (const auto& [axis, reduction] : layout.partial) {
        axes.push_back(axis);
    }
    return axes;
}

/// Reduces the pieces of a Partial tensor, which are in row-major order of its axes. The last axis goes first.
Tensor reducePieces(Tensors pieces, const Layout& layout, const Mesh& mesh)
{
    for (const auto& [axis, reduction] : layout.partial | std::views::reverse) {
        const auto size = static_cast<std::size_t>(mesh.shape[axis]);
        std::vector<const Tensor*> group(size);
        for (std::size_t first = 0; first < pieces.size(); first += size) {
            std::ranges::transform(std::span(pieces).subspan(first, size), group.begin(),
                                   [](const Tensor& piece) { return &piece; });
            pieces[first / size] = combined(group, reduction);
        }
        pieces.resize(pieces.size() / size);
    }
    return std::move(pieces.front());
}

Proof tooLarge(std::string_view cause)
{
    return {Finding::TooLarge, fmt::format("Not simulated: {}. Try smaller shapes or a smaller mesh.", cause)};
}

/// One draw of the inputs, and what one device makes of it.
struct Sample {
    std::vector<Tensors> pieces; ///< of each Partial input, one for each place on those axes
    Tensors wholes;
    Tensors reference;
};

/// It depends on the claim only if an input is Partial.
std::shared_ptr<const Sample> drawSample(const Call& call, const Claim& claim, std::uint64_t seed)
{
    Draws draws(seed);
    Sample sample{std::vector<Tensors>(call.shapes.size())};
    for (std::size_t input = 0; input < call.shapes.size(); ++input) {
        const Layout& layout = claim.inputs[input];
        if (layout.partial.empty()) {
            sample.wholes.push_back(draws.input(call, input));
            continue;
        }
        const bool isLogical = std::ranges::count(layout.partial | std::views::values, Reduction::All) > 0;
        for (std::int64_t piece = 0; piece < claim.mesh.blockCount(partialAxes(layout)); ++piece) {
            sample.pieces[input].push_back(isLogical ? draws.booleans(call.shapes[input], 0.8)
                                                     : draws.input(call, input));
        }
        sample.wholes.push_back(reducePieces(sample.pieces[input], layout, claim.mesh));
    }
    runPrelude(*call.op, sample.wholes);
    sample.reference = runWhole(call, sample.wholes);
    return std::make_shared<const Sample>(std::move(sample));
}

/// What the ranks make of a sample.
class Trial {
public:
    Trial(const Call& call, const Claim& claim, const std::vector<Shape>& outputShapes, const Sample& sample)
        : m_call(call)
        , m_claim(claim)
        , m_mesh(claim.mesh)
        , m_outputShapes(outputShapes)
        , m_pieces(sample.pieces)
        , m_wholes(sample.wholes)
        , m_reference(sample.reference)
    {
    }

    /// Fails only if it is cancelled.
    Result<Proof> judge(const Progress& progress)
    {
        std::optional<Proof> misfit = checkClaimedLayouts();
        if (misfit && m_claim.expand == Expand::LocalShape) {
            return std::move(*misfit);
        }
        for (Rank rank = 0; rank < m_mesh.rankCount(); ++rank) {
            if (progress.isCancelled()) {
                return cancelled();
            }
            try {
                m_results.push_back(resultsOf(rank));
            } catch (const IllegalCall& illegal) {
                return Proof{Finding::LocalError,
                             fmt::format("Rank {} cannot make its call: {}.", rank, illegal.what()), rank};
            }
        }
        misfit = misfit ? misfit : checkShapes();
        for (std::size_t output = 0; !misfit && output < m_reference.size(); ++output) {
            misfit = checkValues(output);
        }
        return misfit.value_or(Proof());
    }

private:
    /// Ranks that hold the same blocks make the same call, so it is made once.
    [[nodiscard]] Tensors resultsOf(Rank rank)
    {
        Index held;
        for (std::size_t input = 0; input < m_wholes.size(); ++input) {
            const Layout& layout = m_claim.inputs[input];
            std::ranges::copy(blockOf(rank, layout, m_call.shapes[input], m_mesh).begin, std::back_inserter(held));
            held.push_back(m_mesh.blockOf(rank, partialAxes(layout)));
        }
        const auto [first, isNew] = m_firstToHold.try_emplace(std::move(held), m_results.size());
        return isNew ? runOnRank(m_call, m_claim, m_outputShapes[0], rank, blocksOf(rank)) : m_results[first->second];
    }

    [[nodiscard]] Tensors blocksOf(Rank rank) const
    {
        Tensors blocks;
        for (std::size_t input = 0; input < m_wholes.size(); ++input) {
            const Layout& layout = m_claim.inputs[input];
            const auto piece = static_cast<std::size_t>(m_mesh.blockOf(rank, partialAxes(layout)));
            blocks.push_back(cut(layout.partial.empty() ? m_wholes[input] : m_pieces[input][piece],
                                 blockOf(rank, layout, m_call.shapes[input], m_mesh)));
        }
        return blocks;
    }

    [[nodiscard]] Block claimedBlock(Rank rank, std::size_t output) const
    {
        return blockOf(rank, m_claim.outputs[output], m_outputShapes[output], m_mesh);
    }

    [[nodiscard]] std::optional<Proof> checkClaimedLayouts() const
    {
        if (m_claim.outputs.size() != m_outputShapes.size()) {
            return Proof{Finding::WrongShape,
                         fmt::format("The call has {}, but the claim has {}.", countOf(m_outputShapes.size(), "output"),
                                     m_claim.outputs.size())};
        }
        for (std::size_t output = 0; output < m_outputShapes.size(); ++output) {
            const Layout& layout = m_claim.outputs[output];
            if (const auto fault = layoutFault(layout, m_outputShapes[output], m_mesh)) {
                const std::string cause =
                    describe(*fault, m_call.outputName(output), layout, m_outputShapes[output], m_mesh);
                return Proof{Finding::WrongShape, fmt::format("In the claim, {}.", cause), std::nullopt, output};
            }
        }
        return std::nullopt;
    }

    /// Every rank has blocks of the same shapes, so the first speaks for all.
    [[nodiscard]] std::optional<Proof> checkShapes() const
    {
        const Tensors& results = m_results.front();
        if (results.size() != m_reference.size()) {
            return Proof{Finding::WrongShape,
                         fmt::format("Rank 0 has {}, but the whole call has {}.", countOf(results.size(), "output"),
                                     m_reference.size()),
                         0};
        }
        for (std::size_t output = 0; output < results.size(); ++output) {
            if (const Shape want = claimedBlock(0, output).shape; results[output].shape != want) {
                return Proof{Finding::WrongShape,
                             fmt::format("Rank 0 has {} of shape {}, but its block is {}.", m_call.outputName(output),
                                         listText(results[output].shape), listText(want)),
                             0, output};
            }
        }
        return std::nullopt;
    }

    /// Ranks that differ only on Partial axes hold the same once they have reduced, so the first stands for them.
    [[nodiscard]] std::optional<Proof> checkValues(std::size_t output)
    {
        const Layout& layout = m_claim.outputs[output];
        const Axes axes = partialAxes(layout);
        std::map<Rank, Tensors> groups;
        for (Rank rank = 0; rank < m_mesh.rankCount(); ++rank) {
            Rank first = rank;
            for (const Axis axis : axes) {
                first -= m_mesh.coordinateOf(rank, axis) * m_mesh.strideOf(axis);
            }
            groups[first].push_back(std::move(m_results[static_cast<std::size_t>(rank)][output]));
        }
        for (auto& [rank, pieces] : groups) {
            if (const auto witness = compare(reducePieces(std::move(pieces), layout, m_mesh), rank, output)) {
                return Proof{Finding::WrongValue,
                             fmt::format("Rank {} has {}{} = {:.12g}{}, but one device gives {:.12g}.", rank,
                                         m_call.outputName(output),
                                         witness->element.empty() ? "" : listText(witness->element), witness->got,
                                         axes.empty() ? "" : " after reducing", witness->want),
                             rank, output, witness};
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<Witness> compare(const Tensor& got, Rank rank, std::size_t output) const
    {
        const Block block = claimedBlock(rank, output);
        const Tensor want = cut(m_reference[output], block);
        // A body may leave its domain in places. If it does so everywhere, nothing was shown.
        const bool hasNumbers =
            std::ranges::any_of(m_reference[output].values, [](double v) { return !std::isnan(v); });
        const auto agree = [hasNumbers](double a, double b) {
            return std::isfinite(b) ? std::abs(a - b) <= kTolerance * (1 + std::abs(b))
                                    : a == b || (hasNumbers && std::isnan(a) && std::isnan(b));
        };
        const auto [wrong, right] = std::ranges::mismatch(got.values, want.values, agree);
        if (wrong == got.values.end()) {
            return std::nullopt;
        }
        Witness witness{block.begin, *wrong, *right};
        const Strides strides = stridesOf(block.shape);
        for (std::size_t dimension = 0; dimension < strides.size(); ++dimension) {
            witness.element[dimension] += (wrong - got.values.begin()) / strides[dimension] % block.shape[dimension];
        }
        return witness;
    }

    const Call& m_call;
    const Claim& m_claim;
    const Mesh& m_mesh;
    const std::vector<Shape>& m_outputShapes;
    const std::vector<Tensors>& m_pieces;
    const Tensors& m_wholes;
    const Tensors& m_reference;
    std::vector<Tensors> m_results; ///< of each rank
    std::map<Index, std::size_t> m_firstToHold;
};

Result<> checkInputs(const Call& call, const Claim& claim)
{
    for (std::size_t input = 0; input < call.shapes.size(); ++input) {
        const Layout& layout = claim.inputs[input];
        if (const auto fault = layoutFault(layout, call.shapes[input], claim.mesh)) {
            const std::string cause = describe(*fault, call.inputName(input), layout, call.shapes[input], claim.mesh);
            return failure(fault->kind == LayoutFault::Kind::Uneven ? "L02" : "L01", {}, messageFor(*call.op, cause));
        }
    }
    return {};
}

/// A layout that fails L01 stays as it is, to be told so.
Claim normalised(Claim claim)
{
    for (std::vector<Layout>* layouts : {&claim.inputs, &claim.outputs}) {
        for (Layout& layout : *layouts) {
            layout = axisFault(layout, claim.mesh) ? layout : withoutUnitAxes(layout, claim.mesh);
        }
    }
    return claim;
}

} // namespace

std::string_view Proof::name() const
{
    if (isDisproved()) {
        return "disproved";
    }
    return isProved() ? "proved" : "not_simulated";
}

std::string_view Proof::reason() const
{
    constexpr auto kReasons =
        std::to_array<std::string_view>({"local_error", "shape", "value", "", "too_large", "no_body"});
    return kReasons[static_cast<std::size_t>(finding)];
}

struct Simulator::Shared {
    std::mutex mutex;
    std::shared_ptr<const Sample> sample;
};

Simulator::Simulator(const Call& call)
    : m_call(call)
    , m_shared(kSeeds.size())
{
}

Simulator::~Simulator() = default;

Result<Proof> Simulator::runTrials(const Claim& claim, const std::vector<Shape>& outputShapes, const Progress& progress)
{
    const auto sampleAt = [&](std::size_t at) {
        if (!std::ranges::all_of(claim.inputs, [](const Layout& layout) { return layout.partial.empty(); })) {
            return drawSample(m_call, claim, kSeeds[at]);
        }
        auto& [mutex, sample] = m_shared[at];
        const std::scoped_lock lock(mutex);
        return sample = sample ? sample : drawSample(m_call, claim, kSeeds[at]);
    };
    std::array<Result<Proof>, kSeeds.size()> verdicts;
    tbb::parallel_for(std::size_t{0}, kSeeds.size(), [&](std::size_t at) {
        verdicts[at] = Trial(m_call, claim, outputShapes, *sampleAt(at)).judge(progress);
    });
    Proof worst;
    for (Result<Proof>& verdict : verdicts) {
        // A wrong value does not end it: another draw may bring an index that a rank cannot look up.
        if (!verdict || verdict->finding < Finding::WrongValue) {
            return std::move(verdict);
        }
        worst = worst.isProved() ? std::move(*verdict) : worst;
    }
    return worst;
}

Result<Proof> Simulator::judge(const Claim& claim, const Progress& progress)
{
    const Result<std::vector<Shape>> shapes = checkInputs(m_call, claim).and_then([&] { return resultShapes(m_call); });
    if (!shapes) {
        return Failure(shapes.error());
    }
    if (m_call.op->family == Family::Described && !m_call.op->body) {
        return Proof{Finding::NoBody, "Not simulated: the description has no body."};
    }
    if (claim.mesh.rankCount() > kMostSimulatedRanks) {
        return tooLarge(fmt::format("the mesh has more than {} ranks", kMostSimulatedRanks));
    }
    try {
        return runTrials(normalised(claim), *shapes, progress);
    } catch (const TooLarge&) {
        return tooLarge("a tensor has more than 2^20 elements");
    } catch (const IllegalCall& illegal) {
        return failure("L03", {}, messageFor(*m_call.op, illegal.what()));
    }
}

Result<Proof> simulate(const Call& call, const Claim& claim, const Progress& progress)
{
    return Simulator(call).judge(claim, progress);
}

} // namespace assay::plan

#include "analysis/core/text.h"
#include "analysis/plan/cases.h"
#include "analysis/plan/ops/description.h"
#include "analysis/plan/ops/result_shapes.h"
#include "analysis/plan/simulate/kernels.h"
#include "tests/support/random.h"
#include "tests/unit/plan/samples.h"

#include <nlohmann/json.hpp>

#include <set>

namespace assay::test {

using namespace plan;

namespace {

std::vector<std::int64_t> randomList(Random& random, std::size_t count, std::int64_t least, std::int64_t most)
{
    std::vector<std::int64_t> numbers(count);
    std::ranges::generate(numbers, [&] { return random.between(least, most); });
    return numbers;
}

/// Often illegal. The caller tries again.
Attribute randomAttribute(Random& random, const std::string& name, const Shape& x)
{
    const auto count = std::ssize(x);
    if (name == "keepdim" || name == "is_causal" || name.starts_with("transpose")) {
        return random.oneIn(2);
    }
    if (name == "dim" && random.oneIn(3)) {
        return random.oneIn(2) ? Attribute() : randomList(random, random.below(3), -count, count);
    }
    if (name == "shape") {
        Shape shape(random.below(4) + 1);
        std::ranges::generate(shape, [&] { return random.among<std::int64_t>({-1, -1, 1, 2, 3, 4, 6}); });
        return shape;
    }
    if (name == "normalized_shape") {
        return Shape(x.end() - random.between(0, count), x.end());
    }
    if (name == "end") {
        Shape end = x;
        std::ranges::for_each(end, [&](std::int64_t& size) { size -= random.oneIn(3) ? 1 : 0; });
        return end;
    }
    const std::map<std::string, Attribute> others = {{"dims", randomList(random, x.size(), -count, count - 1)},
                                                     {"begin", randomList(random, x.size(), 0, random.between(0, 1))},
                                                     {"reps", randomList(random, x.size(), 1, 2)},
                                                     {"pad", randomList(random, 2 * random.below(3), -1, 1)}};
    return others.contains(name) ? others.at(name) : random.between(name.starts_with("dim") ? -count : 1, 3);
}

/// The example, with other sizes, some dimensions dropped or broadcast, and other attributes.
Call randomCall(Random& random, const OperatorPtr& op)
{
    for (;;) {
        Call call = exampleCall(op);
        std::map<std::int64_t, std::int64_t> sizes;
        for (Shape& shape : call.shapes) {
            for (std::int64_t& size : shape) {
                size = random.oneIn(8) ? 1
                                       : sizes.emplace(size, random.among<std::int64_t>({1, 2, 4, 4, 6})).first->second;
            }
            if (random.oneIn(3) && shape.size() < 4) {
                random.oneIn(2) ? shape.erase(shape.begin()) : shape.insert(shape.begin(), 2);
            }
        }
        if (random.oneIn(3)) {
            call.shapes.resize(random.below(4) + 1, call.shapes.back());
        }
        for (const std::string& name : op->attributeNames) {
            call.attributes.set(name, randomAttribute(random, name, call.shapes[0]));
        }
        if (resultShapes(call)) {
            return call;
        }
    }
}

/// Adds a last axis to the mesh, and lets it shard or be Partial at random, in any order with the first.
std::vector<Layout> withSecondAxis(Random& random, std::vector<Layout> inputs)
{
    const std::size_t fromEnd = random.below(4);
    const bool goesFirst = random.oneIn(2);
    const bool isPartial = random.oneIn(3);
    const auto reduction = static_cast<Reduction>(random.oneIn(2) ? 0 : random.below(6));
    for (Layout& layout : inputs) {
        if (isPartial && random.oneIn(2)) {
            layout.partial[1] = reduction;
        } else if (!isPartial && !layout.map.empty() && !random.oneIn(4)) {
            Axes& axes =
                layout.map[layout.map.size() - 1 - ((random.oneIn(4) ? random.below(4) : fromEnd) % layout.map.size())];
            axes.insert(goesFirst ? axes.begin() : axes.end(), 1);
        }
    }
    return inputs;
}

Tensors tensorsIn(const Json& list)
{
    Tensors tensors;
    for (const Json& each : list) {
        tensors.push_back({each["shape"], each["values"]});
    }
    return tensors;
}

const Mesh kPair{{2}, {"dp"}};
const Mesh kSquare{{2, 2}, {"dp", "tp"}};

} // namespace

TEST_CASE("No random case that the rules accept is disproved", "[plan]")
{
    std::set<std::string> sharded;
    std::set<Expand> expands;
    forSeeds(30, [&](Random& random) {
        for (const OperatorPtr& op : catalogue()) {
            const Call call = randomCall(random, op);
            const Mesh mesh = makeMesh({random.between(2, 3), random.between(1, 3)}).value();
            const Enumeration first = enumerate(call, makeMesh({mesh.shape[0]}).value()).value();
            CAPTURE(callText(call), meshText(mesh));
            for (std::size_t attempt = 0; attempt < 4 * first.legal.size(); ++attempt) {
                const Case& each = first.legal[attempt / 4];
                const std::vector<Layout> inputs = withSecondAxis(random, each.claim.inputs);
                const Case tried = assess(call, mesh, inputs).value().tried.value_or(each);
                if (!each.verdict.isProved() || !tried.verdict.isProved()) {
                    FAIL(tensorMapsText(inputs, mesh) << ": " << each.verdict.message << tried.verdict.message);
                }
                sharded.insert(tried.claim.inputs[0].isSharded() ? op->name : "relu");
                expands.insert(tried.claim.expand);
            }
        }
    });
    CHECK(sharded.size() == catalogue().size());
    CHECK(expands.size() == 6);
}

TEST_CASE("Every operator computes what PyTorch does", "[plan]")
{
    const std::string text = contentOf(sourceFile("tests/data/plan/kernel_cases.jsonl"));
    std::set<std::string> covered;
    for (const std::string_view line : split(text, '\n')) {
        const Tree row = parseJsonTree(line, {}).value();
        const std::string op = row.root()["op"].text();
        CAPTURE(op);
        const Tensors got =
            run({findStepOperator(op), attributesIn(row.root()["attrs"])}, tensorsIn(row.json()["inputs"]));
        const Tensors want = tensorsIn(row.json()["outputs"]);
        REQUIRE(got.size() == want.size());
        for (std::size_t output = 0; output < got.size(); ++output) {
            CHECK(got[output].shape == want[output].shape);
            CHECK(std::ranges::equal(got[output].values, want[output].values,
                                     [](double a, double b) { return std::abs(a - b) < 1e-9; }));
        }
        covered.insert(op);
    }
    CHECK(covered.size() == catalogue().size() + 1);
}

TEST_CASE("A refusal points at the dimensions that disagree", "[plan]")
{
    const Refusal refusal = derive(callOf("matmul"), kSquare, mapsOf("(-1,0); (1,-1)", kSquare)).error();
    CHECK(refusal.id == RefusalId::Mismatch);
    CHECK(refusal.spot == Spot{1, 0});
    CHECK(refusal.rival == Spot{0, 1});
    CHECK(refusal.message == "For matmul, the mesh axes of dimension 1 of a and dimension 0 of b should be the same, "
                             "but got tp and dp.");
}

TEST_CASE("A disproof names the rank, the element and both values", "[plan]")
{
    // Rank 0's running totals are right, and rank 1's lack the first half of the row.
    const std::vector<Layout> halves = mapsOf("(-1,0)", kPair);
    const Proof verdict = simulate(callOf("cumsum", "[2,6]"), {kPair, halves, halves}).value();
    CHECK(verdict.finding == Finding::WrongValue);
    CHECK(verdict.rank == 1);
    const Witness witness = verdict.witness.value();
    CHECK(witness.element == Index{0, 3});
    CHECK(std::abs(witness.got) == Approx(1).margin(0.5));
    CHECK(witness.got != Approx(witness.want));
}

TEST_CASE("What is too large is refused or left unsimulated", "[plan]")
{
    CHECK(parseMesh("1024x1024x2").error().rule == "bad_mesh");
    CHECK(parseMesh("99999999999999999999").error().rule == "bad_mesh");
    CHECK(parseMesh("2,2,2,2,2,2,2,2,2").error().rule == "bad_mesh");
    CHECK(enumerate(callOf("sdpa"), parseMesh("2x2x2").value()).error().rule == "too_many_candidates");
    const auto findingOf = [](const Call& call, const Mesh& mesh) {
        return enumerate(call, mesh).value().legal.at(0).verdict.finding;
    };
    CHECK(findingOf(callOf("relu"), parseMesh("64").value()) == Finding::Proved);
    CHECK(findingOf(callOf("relu"), parseMesh("65").value()) == Finding::TooLarge);
    CHECK(findingOf(callOf("tile", "[2]", "reps=[1000000000]"), kPair) == Finding::TooLarge);
    CHECK(resultShapes(callOf("unbind", "[2000000000]", "dim=0")).error().rule == "L03");
}

TEST_CASE("Each spelling of a layout reads back as it was written", "[plan]")
{
    CHECK(mapsOf("(1,-1) Partial(tp:sum)", kSquare)[0] == Layout{{{0}, {}}, {{1, Reduction::Sum}}});
    CHECK(parseMesh(" dp=2, tp=2").value() == kSquare);
    CHECK(parseMesh("（2，2） dp，tp").value() == kSquare);
    forSeeds(200, [](Random& random) {
        const Mesh mesh = makeMesh(Shape(random.below(4) + 1, 2)).value();
        Layout layout = replicated(random.below(4));
        for (Axis axis = 0; axis < mesh.axisCount(); ++axis) {
            if (random.oneIn(3)) {
                layout.partial[axis] = static_cast<Reduction>(random.below(6));
            } else if (!layout.map.empty() && random.oneIn(2)) {
                Axes& axes = layout.map[random.below(layout.map.size())];
                axes.insert(random.oneIn(2) ? axes.begin() : axes.end(), axis);
            }
        }
        CHECK(parseMesh(meshText(mesh)).value() == mesh);
        CHECK(parseLayout(tensorMapText(layout, mesh), mesh, layout.map.size()).value() == layout);
        CHECK(parseLayout(briefText(layout, mesh), mesh, layout.map.size()).value() == layout);
        CHECK((parseLayout(placementsText(layout, mesh), mesh, layout.map.size()).value() == layout) ==
              isInMeshOrder(layout));
    });
}

TEST_CASE("A described input is drawn for the step that uses it", "[plan]")
{
    const OperatorPtr op =
        parseDescription("name: Lookup\nsizes: {t: 4, v: 6, e: 2}\ninputs: {i: t, w: v e}\n"
                         "outputs: {y: t e}\nwhole: [v]\nbody:\n"
                         "  - {to: l, op: log, args: [w]}\n  - {to: y, op: embedding, args: [i, l]}\n",
                         {})
            .value();
    const Enumeration found = enumerate(exampleCall(op), kPair).value();
    CHECK(found.legal.size() == 3);
    CHECK(std::ranges::all_of(found.legal, &Proof::isProved, &Case::verdict));
}

TEST_CASE("A description's first fault has its rule and its line", "[plan]")
{
    const auto faultOf = [](const std::string& rest) {
        const Diagnostic error =
            parseDescription("name: A\nsizes: {a: 2, b: 2}\ninputs: {x: a b}\n" + rest, "a.yaml").error();
        return fmt::format("{}:{}", error.rule, error.place.line.value_or(0));
    };
    CHECK(faultOf("") == "D01:1");
    CHECK(faultOf("outputs: {y: a a}") == "D02:4");
    CHECK(faultOf("outputs: {y: a}\nreduce: {b: median}") == "D03:5");
    CHECK(faultOf("outputs: {y: a}\nreduce: {b: sum}\nwhole: [b]") == "D03:5");
    CHECK(faultOf("outputs: {y: a b}\nbody:\n  - {to: y, op: exp, args: [z]}") == "D04:6");
    CHECK(faultOf("outputs: {y: a b}\nbody:\n  - {to: y, op: softmax, args: [x], attrs: {dims: 0}}") == "D04:6");
    CHECK(faultOf("outputs: {y: a b}\nprelude:\n  - {to: x, op: exp, args: [x]}") == "D04:6");
    CHECK(faultOf("outputs: {y: [a b}") == "bad_yaml:4");
}

} // namespace assay::test

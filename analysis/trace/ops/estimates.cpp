#include "analysis/trace/ops/estimates.h"

#include "analysis/core/text.h"
#include "analysis/trace/formula/literal.h"
#include "analysis/trace/steps/iteration.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

namespace assay::trace {

namespace {

std::vector<NodeId> kernelsOf(const OpFacts& facts, NodeId op, Pass pass)
{
    const std::span<const NodeId> own = facts.tree.workOf(op);
    std::vector<NodeId> kernels =
        pass == Pass::Own ? std::vector(own.begin(), own.end()) : facts.autograd.backwardWorkOf(facts.tree, op);
    facts.tree.sortByTime(kernels);
    return kernels;
}

std::vector<NodeId> operatorsBelow(const OpTree& tree, NodeId op, const auto& isWanted)
{
    std::vector<NodeId> found;
    std::ranges::copy_if(tree.below(op), std::back_inserter(found),
                         [&](NodeId node) { return tree.isOperator(node) && isWanted(node); });
    return found;
}

std::vector<NodeId> buffersOf(const OpFacts& facts, NodeId op)
{
    return operatorsBelow(facts.tree, op, [&](NodeId node) { return facts.tree.nameOf(node) == kAllocation; });
}

std::vector<NodeId> modelledBelow(const OpFacts& facts, NodeId op)
{
    return operatorsBelow(facts.tree, op, [&](NodeId node) {
        const OpInfo* info = facts.infoOfName[facts.tree.name[node]];
        return info != nullptr && info->model != nullptr;
    });
}

bool usesForward(const Model& model)
{
    return model.uses(Term::ForwardDims) || model.uses(Term::ForwardTypes) || model.uses(Term::ForwardStrides) ||
           model.uses(Term::ForwardConcrete);
}

Value arrayOf(const OpArguments& arguments, StringId array, std::string_view whyMissing)
{
    if (array == StringId::None) {
        return Value::fault(std::string(whyMissing));
    }
    const Value value = parseLiteral(arguments.json(array)).value_or(Value());
    return value.isList() ? value : Value::fault("The recorded arguments are not lists.");
}

/// Fills four facts, from `first` on.
void describeArguments(const OpArguments& arguments, NodeId op, const Model& model, Term first, Facts& facts)
{
    constexpr std::string_view kOldProfiler = "The values of scalar arguments were not recorded. Newer versions of "
                                              "PyTorch's own profiler record them with record_shapes=True.";
    const Signature signature = op == NodeId::None ? Signature() : arguments.of(op);
    const std::string_view missing = op == NodeId::None ? "The forward call is not in the trace." : kShapesMissing;
    auto at = static_cast<std::size_t>(first);
    for (const StringId array : {signature.dims, signature.types, signature.strides, signature.concrete}) {
        if (model.usedFacts[at]) {
            facts.at(at) = arrayOf(arguments, array, signature.dims == StringId::None ? missing : kOldProfiler);
        }
        ++at;
    }
}

/// NVTX ranges record shapes alone. Each type is then unknown, which leaves the FLOPs.
bool lacksTypes(const OpFacts& facts, NodeId op)
{
    const Signature& signature = facts.arguments.of(op);
    return facts.tree.analysis->trace->format == Format::Nsight && signature.dims != StringId::None &&
           signature.types == StringId::None;
}

Value listOf(const std::vector<NodeId>& nodes, const auto& valueOf)
{
    std::vector<Value> items(nodes.size());
    std::ranges::transform(nodes, items.begin(), [&](NodeId node) { return Value(valueOf(node)); });
    return Value(std::move(items));
}

Value toValue(const TokenSums& sums)
{
    std::vector<Value> items;
    for (const std::int64_t sum : {sums.queries, sums.keys, sums.queriesSquared, sums.queriesByKeys}) {
        items.emplace_back(static_cast<double>(sum));
    }
    return Value(std::move(items));
}

/// A GPU's copy of an annotation lags behind the host, so it is used only where the host has none.
std::vector<EventId> findIterations(const Trace& trace)
{
    std::vector<EventId> iterations;
    for (const EventKind kind : {EventKind::Annotation, EventKind::GpuAnnotation}) {
        for (const EventId event : iterations.empty() ? trace.eventsOfKind(kind) : std::vector<EventId>()) {
            if (parseIteration(trace.events.nameOf(event)).value_or(Iteration()).hasKeyLengths &&
                (iterations.empty() || trace.events.endNs(event) > trace.events.endNs(iterations.back()))) {
                iterations.push_back(event);
            }
        }
    }
    return iterations;
}

std::pair<Value, Value> figuresOf(Evaluation& evaluation, Pass pass)
{
    Value flops = evaluation[nameOf(pass == Pass::Own ? Term::Flops : Term::BackwardFlops)];
    return {std::move(flops), evaluation[nameOf(pass == Pass::Own ? Term::Bytes : Term::BackwardBytes)]};
}

std::string problemWith(const Value& check, const Value& flops, const Value& bytes)
{
    for (const Value* value : {&check, &flops, &bytes}) {
        if (value->isFault()) {
            return std::string(value->reason());
        }
    }
    if (flops.isNone()) {
        return "An argument that the formula needs has no value.";
    }
    const bool isSound = flops.number() >= 0 && (bytes.isNone() || bytes.number() >= 0);
    return isSound ? "" : fmt::format("The formula gives {} FLOPs and {} bytes.", toPython(flops), toPython(bytes));
}

} // namespace

Estimates::Estimates(const OpFacts& facts, const Progress& progress)
    : m_own(facts.tree.size(), EstimateId::None)
    , m_iterations(findIterations(*facts.tree.analysis->trace))
{
    const OpTree& tree = facts.tree;
    StringPool known;
    GroupKey key;
    for (const NodeId op : tree.nodes()) {
        const OpInfo* info = facts.infoOfName[tree.name[op]];
        if (info == nullptr || info->model == nullptr || !tree.isOperator(op)) {
            continue;
        }
        m_own[op] = request(facts, op, Pass::Own, known, key);
        if (info->model->hasBackwardPass() && facts.autograd.isForward(op)) {
            m_backward.emplace_back(op, request(facts, op, Pass::Backward, known, key));
        }
    }
    tbb::parallel_for_each(m_estimates, [&](Estimate& estimate) {
        if (!progress.isCancelled()) {
            evaluate(facts, estimate);
        }
    });
}

EstimateId Estimates::of(NodeId node, Pass pass) const
{
    EstimateId id = m_own[node];
    if (pass == Pass::Backward) {
        const auto found = std::ranges::lower_bound(m_backward, std::pair(node, EstimateId{}));
        id = found != m_backward.end() && found->first == node ? found->second : EstimateId::None;
    }
    return id != EstimateId::None && (*this)[id].applies ? id : EstimateId::None;
}

std::vector<FormulaStep> Estimates::explain(const OpFacts& facts, EstimateId id) const
{
    const Estimate& estimate = (*this)[id];
    Evaluation evaluation(*estimate.model, factsFor(facts, estimate));
    std::ignore = figuresOf(evaluation, estimate.pass);
    return evaluation.steps();
}

/// The key must hold whatever factsFor() reads.
EstimateId Estimates::request(const OpFacts& facts, NodeId op, Pass pass, StringPool& known, GroupKey& key)
{
    const OpTree& tree = facts.tree;
    const Model& model = *facts.infoOfName[tree.name[op]]->model;
    const auto addArguments = [&](NodeId node) {
        const Signature signature = node == NodeId::None ? Signature() : facts.arguments.of(node);
        key.add(signature.dims, signature.types, signature.strides, signature.concrete);
    };
    const auto addNames = [&](const std::vector<NodeId>& nodes) {
        key.add(nodes.size());
        std::ranges::for_each(nodes, [&](NodeId node) { key.add(tree.name[node]); });
    };
    key.add(tree.name[op], pass);
    addArguments(op);
    addNames(kernelsOf(facts, op, pass));
    if (model.uses(Term::Inner)) {
        addNames(modelledBelow(facts, op));
    }
    if (model.uses(Term::Tokens)) {
        const EventId iteration = iterationAround(tree, op);
        key.add(iteration == EventId::None ? StringId::None : tree.events().name[iteration]);
    }
    if (usesForward(model)) {
        addArguments(facts.autograd.namesakeOf(tree, op));
    }
    if (model.uses(Term::Buffers)) {
        std::ranges::for_each(buffersOf(facts, op), addArguments);
    }
    const std::size_t number = key.takeNumber(known);
    if (number == m_estimates.size()) {
        m_estimates.push_back({&model, op, pass});
    }
    return idAt<EstimateId>(number);
}

Facts Estimates::factsFor(const OpFacts& facts, const Estimate& estimate) const
{
    const OpTree& tree = facts.tree;
    const Model& model = *estimate.model;
    const NodeId op = estimate.example;
    Facts given;
    const auto give = [&](Term term, const auto& make) {
        if (model.uses(term)) {
            given.at(static_cast<std::size_t>(term)) = make();
        }
    };
    describeArguments(facts.arguments, op, model, Term::Dims, given);
    if (usesForward(model)) {
        describeArguments(facts.arguments, facts.autograd.namesakeOf(tree, op), model, Term::ForwardDims, given);
    }
    if (lacksTypes(facts, op)) {
        give(Term::Types, [&] {
            const Value dims = arrayOf(facts.arguments, facts.arguments.of(op).dims, kShapesMissing);
            return Value(std::vector(dims.items().size(), Value(std::string_view(""))));
        });
    }
    give(Term::Name, [&] { return Value(tree.nameOf(op)); });
    give(Term::Kernels,
         [&] { return listOf(kernelsOf(facts, op, estimate.pass), [&](NodeId node) { return tree.nameOf(node); }); });
    give(Term::Inner, [&] {
        return listOf(modelledBelow(facts, op),
                      [&](NodeId node) { return facts.infoOfName[tree.name[node]]->category; });
    });
    give(Term::Buffers, [&] {
        return listOf(buffersOf(facts, op), [&](NodeId node) {
            const Value concrete = arrayOf(facts.arguments, facts.arguments.of(node).concrete, kShapesMissing);
            return concrete.items().empty() ? concrete : (*findFunction("parse"))(concrete.items().first(1));
        });
    });
    give(Term::Tokens, [&] {
        const EventId annotation = iterationAround(tree, op);
        const auto iteration =
            annotation == EventId::None ? std::nullopt : parseIteration(tree.events().nameOf(annotation));
        return iteration ? Value({toValue(iteration->context), toValue(iteration->generation)})
                         : Value::fault(std::string(kKeyLengthsMissing));
    });
    return given;
}

EventId Estimates::iterationAround(const OpTree& tree, NodeId op) const
{
    const Interval span = tree.span(op);
    const auto first = std::ranges::upper_bound(m_iterations, span.endNs, {},
                                                [&](EventId event) { return tree.events().endNs(event); });
    return first != m_iterations.end() && tree.events().startNs[*first] <= span.startNs ? *first : EventId::None;
}

void Estimates::evaluate(const OpFacts& facts, Estimate& estimate) const
{
    Evaluation evaluation(*estimate.model, factsFor(facts, estimate));
    estimate.applies = evaluation[nameOf(Term::Applies)].isTrue();
    if (!estimate.applies) {
        return;
    }
    const auto [flops, bytes] = figuresOf(evaluation, estimate.pass);
    estimate.error = problemWith(evaluation.check(), flops, bytes);
    if (!estimate.error.empty()) {
        return;
    }
    estimate.flops = flops.number();
    const bool isTyped = !lacksTypes(facts, estimate.example); // a model's default size would be a guess
    estimate.bytes = isTyped ? bytes.number() : std::nullopt;
    for (const StringId param : estimate.model->params) {
        estimate.params.append(toPython(evaluation[param])) += '\n';
    }
    const Value unit = evaluation[nameOf(Term::Unit)];
    const Value precision = evaluation[nameOf(Term::Precision)];
    if (isTyped && unit.text() && precision.text()) {
        estimate.spec = fmt::format("{}_{}", unit.text().value_or(""), precision.text().value_or(""));
    }

    const OpTree& tree = facts.tree;
    for (const NodeId kernel : kernelsOf(facts, estimate.example, estimate.pass)) {
        const std::string_view name = tree.nameOf(kernel);
        // NVIDIA's libraries then run float inputs on tensor cores, far above the plain fp32 peak.
        if (estimate.spec == "matrix_fp32" && (contains(name, "tf32") || contains(name, "tensorop_s1688"))) {
            estimate.spec = "matrix_tf32";
        }
        estimate.copiesOverLink =
            estimate.copiesOverLink || (tree.analysis->tracks->series[tree.event[kernel]] == Series::Memory &&
                                        copyDirectionOf(name) <= CopyDirection::HostToDevice);
    }
}

} // namespace assay::trace

#include "analysis/trace/ops/operators.h"

#include "analysis/core/text.h"
#include "analysis/trace/ops/attribution.h"
#include "analysis/trace/ops/graph_capture.h"

namespace assay::trace {

namespace {

void lookUpNames(Operators& operators)
{
    const StringPool& names = operators.tree.names;
    for (std::size_t name = 0; name < names.size(); ++name) {
        operators.infoOfName.push(operators.catalog->find(names[idAt<StringId>(name)]));
    }
}

void readArguments(Operators& operators)
{
    const OpTree& tree = operators.tree;
    Column<bool, StringId> isNeededWhenIdle;
    bool hasBackwardPass = false;
    bool usesBuffers = false;
    for (const OpInfo* info : operators.infoOfName) {
        const bool hasModel = info != nullptr && info->model != nullptr;
        hasBackwardPass = hasBackwardPass || contains(tree.names[idAt<StringId>(isNeededWhenIdle.size())], "Backward");
        usesBuffers = usesBuffers || (hasModel && info->model->uses(Term::Buffers));
        isNeededWhenIdle.push(hasModel);
    }
    // Any operator can carry a sequence number.
    operators.arguments = OpArguments(tree, [&](NodeId op) {
        return hasBackwardPass || tree.isLive(op) || isNeededWhenIdle[tree.name[op]] ||
               (usesBuffers && tree.nameOf(op) == kAllocation);
    });
    operators.autograd = Autograd(tree, operators.arguments.sequenceNumbers());
}

Column<bool, NodeId> findRecompute(const OpTree& tree)
{
    Column<bool, NodeId> isRecompute;
    NodeId end{};
    for (const NodeId node : tree.nodes()) {
        if (node >= end && tree.kind[node] == EventKind::PythonFrame && contains(tree.nameOf(node), "recompute_fn") &&
            contains(tree.nameOf(node), "torch/utils/checkpoint.py")) {
            end = tree.end[node];
        }
        isRecompute.push(node < end);
    }
    return isRecompute;
}

/// How to record what is missing, with the profiler at hand.
struct Remedies {
    std::string_view operators;
    std::string_view shapes;
};

Remedies remediesFor(Format format)
{
    switch (format) {
    case Format::Chrome:
        return {"No operators were recorded. Profile with ProfilerActivity.CPU among the activities.", kShapesMissing};
    case Format::Nsight:
        return {"No operators were recorded. Profile with nsys profile --pytorch=autograd-shapes-nvtx.",
                "No shapes were recorded. Profile with nsys profile --pytorch=autograd-shapes-nvtx."};
    case Format::XProf:
        return {"No GPU event names its operator.", "No shapes are known, as the profile holds no HLO module."};
    default:
        return {"This format records no operators. For those, use the framework's own profiler.", kShapesMissing};
    }
}

void noteWhatIsMissing(Operators& operators)
{
    const OpTree& tree = operators.tree;
    const auto note = [&](const char* rule, std::string_view message) {
        operators.notices.push_back({rule, Severity::Note, std::string(message), tree.analysis->file.string()});
    };
    const Format format = tree.analysis->trace->format;
    const auto hasShapes = [&](const Call& call) { return operators.arguments.of(call.node).dims != StringId::None; };
    if (std::ranges::count(tree.kind, EventKind::Operator) == 0) {
        note("no_operators", remediesFor(format).operators);
    } else if (operators.launchers.empty()) {
        note("no_launches", "No GPU work is linked to a launch, so none can be charged to an operator.");
    } else if (std::ranges::none_of(operators.unified, hasShapes)) {
        note("no_shapes", remediesFor(format).shapes);
    } else if (format == Format::Nsight) {
        note("no_types", "NVTX ranges record shapes but no types, so FLOPs are given without bytes or a roofline.");
    } else if (format == Format::XProf) {
        note("no_models", "XLA's operations have no host time, and no model of their FLOPs and bytes.");
    }
    if ((operators.options.callStacks || operators.options.recompute) && !tree.hasFrames) {
        note("no_stacks",
             format == Format::Chrome ? kStacksMissing : "Python stacks are read only from PyTorch's own traces.");
    }
    if (operators.options.captureFolder.empty() &&
        std::ranges::any_of(operators.launchers, [&](const Call& call) { return tree.isGraphLaunch(call.node); })) {
        note("no_capture",
             "Replays of graphs record no operators. A trace of the graphs being captured can supply them.");
    }
}

} // namespace

StringId Operators::firstDirectKernelOf(NodeId node) const
{
    const auto found = std::ranges::lower_bound(firstDirectKernels, std::pair(node, StringId{}));
    return found != firstDirectKernels.end() && found->first == node ? found->second : StringId::None;
}

Result<OperatorsPtr> analyseOperators(const AnalysisPtr& analysis, const CatalogPtr& catalog, OperatorOptions options,
                                      const std::optional<Cache>& cache, const Progress& progress)
{
    progress.report("Analysing operators");
    options.inference = options.inference || !options.captureFolder.empty();
    options.callStacks = options.callStacks || options.inference;

    std::vector<Diagnostic> notices;
    Result<OpTree> tree = buildOpTree(
        analysis, options.callStacks || options.recompute ? PythonFrames::On : PythonFrames::Off, options.prunesFrames);
    if (tree && !options.captureFolder.empty()) {
        tree = fillGraphReplays(*tree, options.captureFolder, cache, notices, progress);
    }
    if (!tree) {
        return Failure(tree.error());
    }
    auto operators = std::make_shared<Operators>(Operators{
        .tree = std::move(*tree), .options = std::move(options), .catalog = catalog, .notices = std::move(notices)});
    lookUpNames(*operators);
    readArguments(*operators);
    operators->estimates = Estimates(operators->facts(), progress);
    if (progress.isCancelled()) {
        return cancelled();
    }
    if (operators->options.recompute) {
        operators->isRecompute = findRecompute(operators->tree);
    }
    attributeWork(*operators);
    noteWhatIsMissing(*operators);
    return operators;
}

} // namespace assay::trace

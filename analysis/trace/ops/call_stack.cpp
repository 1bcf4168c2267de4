#include "analysis/trace/ops/call_stack.h"

#include "analysis/core/text.h"
#include "analysis/trace/formula/literal.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/ops/catalog.h"

#include <fmt/format.h>

#include <set>

namespace assay::trace {

namespace {

std::vector<NodeId> ancestorsOf(const OpTree& tree, NodeId node, const auto& isWanted)
{
    std::vector<NodeId> found;
    while ((node = tree.parent[node]) != NodeId::None) {
        if (isWanted(node)) {
            found.push_back(node);
        }
    }
    std::ranges::reverse(found);
    return found;
}

std::string_view functionOf(std::string_view frame)
{
    const std::size_t at = frame.rfind("): ");
    return at == std::string_view::npos ? "" : frame.substr(at + 3);
}

} // namespace

std::string withoutNumbers(std::string_view name)
{
    std::string plain;
    for (std::size_t at = 0; at < name.size();) {
        if (name[at] == '_' && at + 1 < name.size() && isDigit(name[at + 1])) {
            at = std::min(name.find_first_not_of("0123456789", at + 1), name.size());
        } else {
            plain += name[at++];
        }
    }
    return plain;
}

std::vector<NodeId> callersOf(const OpTree& tree, NodeId node)
{
    return ancestorsOf(tree, node, [&](NodeId caller) {
        const std::string_view name = tree.nameOf(caller);
        return tree.isOperator(caller) || contains(name, "/") || contains(name, "nn.Module") || contains(name, "::");
    });
}

std::vector<NodeId> modulesAbove(const OpTree& tree, NodeId node)
{
    return ancestorsOf(tree, node, [&](NodeId caller) { return tree.nameOf(caller).starts_with(kModulePrefix); });
}

std::string CallStack::toPython() const
{
    std::vector<std::string> items;
    std::ranges::transform(common, std::back_inserter(items), pythonString);
    for (const std::vector<std::string>& rest : rests) {
        items.push_back(CallStack{rest}.toPython());
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string CallStack::entryPoint(std::string_view op) const
{
    std::vector<std::string_view> flat(common.begin(), common.end());
    for (const std::vector<std::string>& rest : rests) {
        flat.insert(flat.end(), rest.begin(), rest.end());
    }
    auto own = std::ranges::find(flat.rbegin(), flat.rend(), op);
    own = own != flat.rend() ? own : std::ranges::find(flat.rbegin(), flat.rend(), withoutFinalNumber(op));
    if (own == flat.rend()) {
        return {};
    }
    const std::size_t colons = op.rfind("::");
    const std::string bare = lowerCased(colons == std::string_view::npos ? op : op.substr(colons + 2));
    const auto inner = std::find_if(own.base(), flat.end(), [&](std::string_view frame) {
        return contains(frame, ".py") && containsIgnoringCase(functionOf(frame), bare);
    });
    if (inner != flat.end()) {
        return std::string(*inner);
    }
    const auto outer = std::find_if(
        own + 1, flat.rend(), [](std::string_view frame) { return contains(frame, ".py") && !isWrapperFrame(frame); });
    return std::string(outer == flat.rend() ? "" : *outer);
}

CallStack callStackOf(const OpTree& tree, std::span<const NodeId> kernels)
{
    std::vector<std::vector<std::string>> chains;
    std::set<std::vector<std::string>> seen;
    for (const NodeId kernel : kernels) {
        std::vector<std::string> chain;
        for (const NodeId caller : callersOf(tree, kernel)) {
            chain.push_back(withoutNumbers(tree.nameOf(caller)));
        }
        chain.emplace_back(tree.nameOf(kernel));
        if (seen.insert(chain).second) {
            chains.push_back(std::move(chain));
        }
    }
    CallStack stack{chains.empty() ? std::vector<std::string>() : chains.front()};
    for (const std::vector<std::string>& chain : chains) {
        stack.common.erase(std::ranges::mismatch(stack.common, chain).in1, stack.common.end());
    }
    for (const std::vector<std::string>& chain : chains) {
        if (chain.size() > stack.common.size()) {
            stack.rests.emplace_back(chain.begin() + std::ssize(stack.common), chain.end());
        }
    }
    return stack;
}

bool isWrapperFrame(std::string_view frame)
{
    constexpr auto kStarts = std::to_array<std::string_view>({"<built-in", "pybind11_builtins", kModulePrefix});
    constexpr auto kFiles = std::to_array<std::string_view>(
        {"triton/backends/", "torch/_ops.py", "torch/nn/modules/module.py", "torch/utils/_contextlib.py",
         "torch/utils/_device.py", "torch/_tensor.py", "torch/functional.py", "torch/overrides.py", "torch/_inductor/",
         "torch/_functorch/", "torch/distributed/c10d_logger.py"});
    constexpr auto kFunctions = std::to_array<std::string_view>(
        {"__torch_function__", "_call_impl", "_wrapped_call_impl", "decorate_context", "dispatch_wrapper",
         "handle_torch_function", "wrapper", "custom_wrapper", "wrapper_custom", "outer_wrapper"});
    return std::ranges::any_of(kStarts, [&](std::string_view start) { return frame.starts_with(start); }) ||
           containsAny(frame, kFiles) || std::ranges::count(kFunctions, functionOf(frame)) > 0;
}

} // namespace assay::trace

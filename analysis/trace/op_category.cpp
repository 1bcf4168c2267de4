#include "analysis/trace/op_category.h"

#include "analysis/core/text.h"
#include "generated/op_categories.h"

#include <unordered_map>

namespace assay::trace {

namespace {

std::unordered_map<std::string_view, std::string_view> readRegistry()
{
    std::unordered_map<std::string_view, std::string_view> registry;
    for (const std::string_view line : split(kOpCategories, '\n')) {
        if (const std::size_t tab = line.find('\t'); tab != std::string_view::npos && !line.starts_with('#')) {
            registry.emplace(line.substr(0, tab), line.substr(tab + 1));
        }
    }
    return registry;
}

} // namespace

std::string_view categoryOfOperator(std::string_view name, std::string_view firstKernel)
{
    static const auto kRegistry = readRegistry();
    if (const auto known = kRegistry.find(name); known != kRegistry.end()) {
        return known->second;
    }
    for (const std::string_view prefix : {"triton", "record_param_comms"}) {
        if (name.starts_with(prefix)) {
            return prefix;
        }
    }
    for (const std::string_view word : {"elementwise", "reduce", "multi_tensor_apply"}) {
        if (firstKernel.starts_with("void at::native") && contains(firstKernel, word)) {
            return word;
        }
    }
    return "other";
}

std::string_view categoryOfBareLaunch(std::string_view name)
{
    return containsIgnoringCase(name, "cudagraph") || containsIgnoringCase(name, "graphlaunch") ? "graph" : "runtime";
}

std::string_view groupedName(std::string_view name)
{
    const std::size_t last = name.find_last_not_of("0123456789");
    const bool isNumbered = name.starts_with("sglang_profiler::") && last + 1 < name.size() && name[last] == '_';
    return isNumbered ? name.substr(0, last) : name;
}

} // namespace assay::trace

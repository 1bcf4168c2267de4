#include "analysis/trace/name_traits.h"

#include "analysis/core/text.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace assay::trace {

namespace {

/// ROCm reports some copies as kernels.
bool isCopyKernel(std::string_view name)
{
    constexpr auto kNames = std::to_array<std::string_view>(
        {"MEMORY_COPY_HOST_TO_DEVICE", "MEMORY_COPY_DEVICE_TO_HOST", "MEMORY_COPY_DEVICE_TO_DEVICE",
         "__amd_rocclr_copyBuffer", "__amd_rocclr_copyBufferRect", "__amd_rocclr_copyBufferAligned",
         "__amd_rocclr_copyBufferRectAligned"});
    name.remove_suffix(name.ends_with(".kd") ? 3 : 0);
    return std::ranges::find(kNames, name) != kNames.end();
}

bool isCommKernel(std::string_view name)
{
    const std::string lower = lowerCased(name);
    return contains(lower, "nccl") || contains(lower, "rccl") || isCustomAllReduce(name);
}

} // namespace

NameTraits::NameTraits(const StringList& strings)
    : m_traits(strings.size(), {})
{
    tbb::parallel_for(std::size_t{0}, strings.size(), [&](std::size_t index) {
        const std::string_view name = strings[idAt<StringId>(index)];
        Traits& traits = m_traits[idAt<StringId>(index)];
        if (isCopyKernel(name)) {
            traits.asKernel = Series::Memory;
        } else if (isCommKernel(name)) {
            traits.asKernel = Series::Communication;
        }
        const bool isBlockingCopy = contains(name, "Memcpy") && !contains(name, "Async");
        traits.asCall = contains(name, "Synchronize") || isBlockingCopy ? Series::Sync : Series::Other;
        traits.isGraphLaunch = contains(name, "GraphLaunch");
    });
}

Series NameTraits::byKind(EventKind kind)
{
    switch (kind) {
    case EventKind::Memset:
    case EventKind::Graph:
        return Series::Compute;
    case EventKind::Memcpy:
        return Series::Memory;
    case EventKind::GpuSync:
        return Series::Sync;
    case EventKind::Operator:
    case EventKind::GpuOperator:
        return Series::Host;
    case EventKind::PythonFrame:
    case EventKind::Annotation:
    case EventKind::GpuAnnotation:
        return Series::Context;
    default:
        return Series::Other;
    }
}

CopyDirection copyDirectionOf(std::string_view name)
{
    const std::string lower = lowerCased(name);
    const auto goes = [&](std::string_view from, std::string_view to) {
        return contains(lower, fmt::format("{}to{}", from.front(), to.front())) ||
               std::ranges::any_of(std::array{" -> ", "to", "_to_"}, [&](std::string_view link) {
                   return contains(lower, fmt::format("{}{}{}", from, link, to));
               });
    };
    if (goes("device", "host")) {
        return CopyDirection::DeviceToHost;
    }
    if (goes("host", "device")) {
        return CopyDirection::HostToDevice;
    }
    return goes("device", "device") ? CopyDirection::DeviceToDevice : CopyDirection::Other;
}

bool isCustomAllReduce(std::string_view name)
{
    constexpr auto kParts = std::to_array<std::string_view>(
        {"cross_device_reduce", "multimem_all_reduce", "_shot_all_reduce", "allreduce_fusion"});
    const std::string lower = lowerCased(name);
    return containsAny(lower, kParts);
}

std::string shortKernelName(std::string_view name)
{
    if (!name.ends_with(')') || !(name.starts_with("void ") || name.starts_with("nccl") || contains(name, "::"))) {
        return std::string(name);
    }
    removePrefix(name, "void ");
    std::string brief;
    std::size_t wordStart = 0;
    int depth = 0; // of parameter lists and lambdas, which are left out
    while (!name.empty()) {
        depth += name.starts_with('(') || name.starts_with('{') ? 1 : 0;
        if (depth > 0) {
            depth -= name.starts_with(')') || name.starts_with('}') ? 1 : 0;
        } else if (removePrefix(name, "::operator") || removePrefix(name, " const")) {
            continue;
        } else if (removePrefix(name, "::")) {
            brief.resize(name.starts_with('{') ? brief.size() : wordStart);
            continue;
        } else if (!name.starts_with(" >")) {
            brief += name.front();
            wordStart = contains("<>, ", name.substr(0, 1)) ? brief.size() : wordStart;
        }
        name.remove_prefix(1);
    }
    return std::string(trimmed(brief));
}

} // namespace assay::trace

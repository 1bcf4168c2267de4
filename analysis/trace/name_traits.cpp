#include "analysis/trace/name_traits.h"

#include "analysis/core/text.h"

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
    constexpr auto kParts = std::to_array<std::string_view>(
        {"nccl", "rccl", "cross_device_reduce", "multimem_all_reduce", "_shot_all_reduce", "allreduce_fusion"});
    const std::string lower = lowerCased(name);
    return std::ranges::any_of(kParts, [&](std::string_view part) { return contains(lower, part); });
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
        traits.asCall = contains(name, "Synchronize") ? Series::Sync : Series::Other;
        traits.isGraphLaunch = contains(name, "GraphLaunch");
    });
}

Series NameTraits::byKind(EventKind kind)
{
    switch (kind) {
    case EventKind::Memset:
        return Series::Compute;
    case EventKind::Memcpy:
        return Series::Memory;
    case EventKind::GpuSync:
        return Series::Sync;
    case EventKind::Operator:
        return Series::Host;
    case EventKind::PythonFrame:
    case EventKind::Annotation:
    case EventKind::GpuAnnotation:
        return Series::Context;
    default:
        return Series::Other;
    }
}

std::string shortKernelName(std::string_view name)
{
    constexpr std::string_view kAnonymous = "(anonymous namespace)::";

    if (!name.ends_with(')') || !(name.starts_with("void ") || name.starts_with("nccl") || contains(name, "::"))) {
        return std::string(name);
    }
    name.remove_prefix(name.starts_with("void ") ? 5 : 0);
    std::string brief;
    int depth = 0;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (name.substr(at).starts_with(kAnonymous)) {
            at += kAnonymous.size() - 1;
        } else if (name.substr(at).starts_with("::")) {
            brief.erase(brief.find_last_of("<>(), ") + 1);
            ++at;
        } else if (name[at] == '(' && depth == 0 && at > 0) {
            break;
        } else {
            depth += static_cast<int>(name[at] == '<') - static_cast<int>(name[at] == '>');
            brief += name[at];
        }
    }
    return std::string(trimmed(brief));
}

} // namespace assay::trace

// rocprofv3 calls a CPU or a GPU an agent, and spells its number differently in each output.
#pragma once

#include "analysis/core/text.h"

namespace assay::trace {

/// "2" for "Agent 2" and "Agent-2". Other labels stay as they are.
[[nodiscard]] inline std::string_view deviceOfAgent(std::string_view agent)
{
    return removePrefix(agent, "Agent ") || removePrefix(agent, "Agent-") ? trimmed(agent) : agent;
}

} // namespace assay::trace

#include "analysis/trace/imports/xprof_operators.h"

#include <fmt/format.h>

namespace assay::trace::xprof {

OperatorCalls::OperatorCalls(const Space& space)
{
    for (const Plane& plane : space.planes) {
        for (const std::uint64_t id : plane.name == "/host:metadata" ? plane.eventIds : std::vector<std::uint64_t>()) {
            const EventMetadata& module = *plane.events.find(id);
            if (const auto proto = std::ranges::find(module.stats, "Hlo Proto", &Stat::name);
                proto != module.stats.end()) {
                m_protos[module.name] = proto->bytes;
            }
        }
    }
}

void OperatorCalls::add(const Line& line, std::string_view device, std::string_view stream, const Work& work)
{
    if (std::exchange(m_line, &line) != &line) {
        m_lanes.emplace_back(device, stream);
        m_first = {};
    }
    if (work.key.name.empty()) {
        m_first = {};
        return;
    }
    if (work.key != m_first.key || work.name == m_first.name) {
        const auto [entry, isNew] = m_keyNumbers.try_emplace(work.key, static_cast<std::uint32_t>(m_keys.size()));
        if (isNew) {
            m_keys.push_back(work.key);
        }
        m_calls.push({entry->second, static_cast<std::uint32_t>(m_lanes.size() - 1), work.span, 0});
        m_first = work;
    }
    m_calls.back().span.include(work.span);
    ++m_calls.back().workCount;
    m_work.push(work.event);
}

void OperatorCalls::addTo(Importer& importer)
{
    EventBatch& batch = importer.batch();
    std::vector<std::pair<Text, std::vector<ImportedArgument>>> descriptions;
    for (const OperatorKey& key : m_keys) {
        const Text name = describe(key, batch);
        descriptions.emplace_back(name, std::exchange(batch.arguments(), {}));
    }
    std::vector<Location> lanes;
    lanes.reserve(m_lanes.size());
    for (const auto& [device, stream] : m_lanes) {
        lanes.push_back({batch.text(device), batch.text(fmt::format("{} operators", stream)), 0, true});
    }
    const EventId* work = m_work.begin();
    for (const Call& call : m_calls) {
        for (const EventId* end = work + call.workCount; work != end; ++work) {
            importer.stateOperator(importer.nextEvent(), *work);
        }
        const auto& [name, arguments] = descriptions[call.key];
        batch.arguments() = arguments;
        batch.add({batch.literal(category::kGpuOperator), name, lanes[call.lane], call.span.startNs, call.span.endNs});
        importer.flushIfFull();
    }
}

const HloInstruction* OperatorCalls::instructionOf(const OperatorKey& key)
{
    const auto proto = m_protos.find(fmt::format("{}({})", key.module, static_cast<std::uint64_t>(key.program)));
    if (proto == m_protos.end()) {
        return nullptr;
    }
    const auto [module, isNew] = m_modules.try_emplace(proto->first);
    if (isNew) {
        module->second = readHloModule(proto->second);
    }
    const auto found = module->second.find(key.name);
    return found == module->second.end() ? nullptr : &found->second;
}

Text OperatorCalls::describe(const OperatorKey& key, EventBatch& batch)
{
    if (key.module.empty()) {
        return batch.text(key.name);
    }
    batch.textArgument("hlo_module", key.module);
    batch.textArgument("hlo_op", key.name);
    if (const HloInstruction* instruction = instructionOf(key)) {
        batch.textArgument("opcode", instruction->opcode);
        batch.textArgument("custom_call_target", instruction->target);
        if (!instruction->inputDims.empty()) {
            batch.jsonArgument("Input Dims", instruction->inputDims);
            batch.jsonArgument("Input type", instruction->inputTypes);
        }
        batch.jsonArgument("Output Dims", instruction->outputDims);
        batch.jsonArgument("Output type", instruction->outputTypes);
    }
    return batch.text(fmt::format("{}/{}", key.module, key.name));
}

} // namespace assay::trace::xprof

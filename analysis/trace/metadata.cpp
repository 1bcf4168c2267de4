#include "analysis/trace/metadata.h"

#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"

#include <nlohmann/json.hpp>

namespace assay::trace {

namespace {

std::string memberText(const nlohmann::json& object, const char* key)
{
    return object.is_object() && object.contains(key) && !object[key].is_null() ? textOf(object[key].dump()) : "";
}

void readProperty(std::string_view key, std::string_view json, Metadata& metadata)
{
    const auto parsed = [json] { return nlohmann::json::parse(json, nullptr, false); };
    if (key == "baseTimeNanoseconds") {
        metadata.baseTimeNs = toInteger(textOf(json)).value_or(0);
    } else if (key == "host_name") {
        metadata.host = textOf(json);
    } else if (key == "init_time") {
        metadata.session.startNs = std::max<Nanoseconds>(toInteger(json).value_or(kLatest), 0);
    } else if (key == "fini_time") {
        metadata.session.endNs = toInteger(json).value_or(kEarliest);
    } else if (key == "distributedInfo") {
        const nlohmann::json info = parsed();
        metadata.rank = toInteger(memberText(info, "rank"));
        metadata.worldSize = toInteger(memberText(info, "world_size"));
        metadata.backend = memberText(info, "backend");
    } else if (key == "deviceProperties" && json.starts_with('[')) {
        metadata.devices.clear();
        for (const nlohmann::json& device : parsed()) {
            metadata.devices.push_back({memberText(device, "id"), memberText(device, "name"),
                                        memberText(device, "computeMajor") + '.' + memberText(device, "computeMinor"),
                                        toInteger(memberText(device, "numSms")),
                                        toInteger(memberText(device, "totalGlobalMem"))});
        }
    }
}

void readNaming(std::string_view eventName, const std::vector<Argument>& arguments, Naming& naming)
{
    for (const auto& [key, json] : arguments) {
        const std::string text(trimmed(textOf(json)));
        if (eventName.ends_with("_name") && key == "name") {
            naming.name = text;
        } else if (eventName.ends_with("_labels") && key == "labels") {
            naming.label = text;
        } else if (eventName.ends_with("_sort_index") && key == "sort_index") {
            naming.sortIndex = toInteger(text);
        }
    }
}

template <typename Key>
const Naming& namingIn(const std::map<Key, Naming>& namings, Key key)
{
    static const Naming kUnnamed;
    const auto found = namings.find(key);
    return found == namings.end() ? kUnnamed : found->second;
}

} // namespace

DeviceProperties Metadata::propertiesOf(std::string_view device) const
{
    if (const auto entry = std::ranges::find(devices, device, &DeviceProperties::id); entry != devices.end()) {
        return *entry;
    }
    return devices.empty() ? DeviceProperties() : devices.front();
}

const Naming& Metadata::namingOf(StringId pid) const
{
    return namingIn(processes, pid);
}

const Naming& Metadata::namingOf(ThreadId thread) const
{
    return namingIn(threads, thread);
}

Metadata readMetadata(const Trace& trace)
{
    Metadata metadata;
    for (const Property& property : trace.properties) {
        readProperty(trace.text(property.key), trace.text(property.json), metadata);
    }
    ArgsStore::Reader arguments(trace.args);
    for (const KeyedEvent& entry : trace.metadata) {
        const std::string_view name = trace.events.nameOf(entry.event);
        if (name.starts_with("process_")) {
            readNaming(name, arguments.of(entry.event), metadata.processes[trace.threads[entry.thread].pid]);
        } else if (name.starts_with("thread_")) {
            readNaming(name, arguments.of(entry.event), metadata.threads[entry.thread]);
        }
    }
    return metadata;
}

} // namespace assay::trace

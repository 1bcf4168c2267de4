// The records of rocprofv3's JSON as events.
#include "analysis/core/text.h"
#include "analysis/trace/imports/readers.h"
#include "analysis/trace/imports/rocprof_document.h"

#include <fmt/format.h>

namespace assay::trace {

namespace {

using namespace rocprof;

class Converter {
public:
    Converter(const Document& document, const std::set<std::uint64_t>& kernelAgents)
        : m_document(document)
        , m_kernelAgents(kernelAgents)
    {
    }

    void add(List list, const Record& record, EventBatch& batch) const
    {
        ImportedEvent event{
            .startNs = record[Field::Start], .endNs = record[Field::End], .correlation = record.id(Field::Correlation)};
        if (list == List::Kernels) {
            describeKernel(record, batch, event);
        } else if (list == List::Copies) {
            event.category = batch.literal(category::kMemcpy);
            event.name = batch.text(operationOf(record, "MEMORY_COPY"));
            event.location = streamOf(deviceOfCopy(record), record, batch);
            batch.argument("bytes", record[Field::Id]);
        } else {
            const StringId message =
                list == List::Markers ? m_document.messages.valueOr(event.correlation, StringId::None) : StringId::None;
            event.category = batch.literal(list == List::Markers ? category::kAnnotation : category::kRuntime);
            event.name =
                batch.text(message == StringId::None ? operationOf(record, "call") : m_document.texts[message]);
            event.location = {batch.number(m_document.pid), batch.number(record[Field::Thread].value_or(0))};
        }
        batch.add(event);
    }

private:
    void describeKernel(const Record& record, EventBatch& batch, ImportedEvent& event) const
    {
        const std::uint64_t id = record.id(Field::Id);
        const std::string_view name = m_document.texts[m_document.kernelNames.valueOr(id, StringId::None)];
        event.category = batch.literal(category::kKernel);
        event.name = name.empty() ? batch.text(fmt::format("kernel {}", id)) : batch.text(name);
        event.location = streamOf(record.id(Field::Agent), record, batch);
        batch.sizeArgument("grid_size", {record[Field::GridX], record[Field::GridY], record[Field::GridZ]});
        batch.sizeArgument("workgroup_size",
                           {record[Field::WorkgroupX], record[Field::WorkgroupY], record[Field::WorkgroupZ]});
        batch.argument("dispatch_id", record[Field::Dispatch]);
        batch.argument("queue", record[Field::Source]);
        batch.argument("private_segment_size", record[Field::Scratch]);
        batch.argument("group_segment_size", record[Field::Shared]);
    }

    [[nodiscard]] std::uint64_t deviceOfCopy(const Record& record) const
    {
        const auto destination = m_document.agents.find(record.id(Field::Agent));
        if (m_kernelAgents.contains(record.id(Field::Agent)) ||
            (destination != m_document.agents.end() && destination->second.isGpu)) {
            return record.id(Field::Agent);
        }
        return record[Field::Source] || m_kernelAgents.empty() ? record.id(Field::Source) : *m_kernelAgents.begin();
    }

    /// Older versions record no stream, and a kernel's queue then stands for it.
    Location streamOf(std::uint64_t agent, const Record& record, EventBatch& batch) const
    {
        const auto known = m_document.agents.find(agent);
        const std::int64_t queue = record[Field::Dispatch] ? record[Field::Source].value_or(0) : 0;
        return {known == m_document.agents.end() ? batch.number(static_cast<std::int64_t>(agent))
                                                 : batch.text(known->second.device.id),
                batch.number(record[Field::Stream].value_or(queue)), 0, true};
    }

    [[nodiscard]] std::string_view operationOf(const Record& record, std::string_view fallback) const
    {
        const std::uint64_t kind = record.id(Field::Kind);
        const std::uint64_t operation = record.id(Field::Operation);
        const auto& names = m_document.operations;
        return kind < names.size() && operation < names[kind].size() ? names[kind][operation] : fallback;
    }

    const Document& m_document;
    const std::set<std::uint64_t>& m_kernelAgents;
};

void convertList(const Converter& converter, List list, std::span<const Record> records, Importer& importer)
{
    std::vector<std::span<const Record>> pieces(importer.slotCount());
    const auto cut = [&](std::size_t slot) {
        pieces[slot] = records.first(std::min(records.size(), EventBatch::kEvents));
        records = records.subspan(pieces[slot].size());
        return !pieces[slot].empty();
    };
    const auto fill = [&](std::size_t slot, EventBatch& batch) {
        std::ranges::for_each(pieces[slot], [&](const Record& record) { converter.add(list, record, batch); });
        return Result<>();
    };
    importer.run({cut, fill});
}

} // namespace

bool isRocprofJson(std::string_view head)
{
    constexpr std::size_t kLookedAt = 4096;
    removePrefix(head, "\xef\xbb\xbf");
    head = trimmed(head).substr(0, kLookedAt);
    const std::string key = fmt::format("\"{}\"", kTopKey);
    const std::size_t at = head.find(key);
    return head.starts_with('{') && at < head.find("\"traceEvents\"") &&
           trimmed(head.substr(at + key.size())).starts_with(':');
}

Result<Trace> readRocprofJson(ByteWindow& input, const Progress& progress)
{
    Importer importer(input.file(), Format::RocprofJson, progress);
    std::set<std::uint64_t> kernelAgents;
    readDocument(input, importer, [&](const Document& document, List list) {
        const std::span<const Record> records = document.events.at(static_cast<std::size_t>(list));
        for (const Record& kernel : records.first(list == List::Kernels ? records.size() : 0)) {
            kernelAgents.insert(kernel.id(Field::Agent));
        }
        convertList(Converter(document, kernelAgents), list, records, importer);
    });
    return std::move(importer).finish(input.offset());
}

} // namespace assay::trace

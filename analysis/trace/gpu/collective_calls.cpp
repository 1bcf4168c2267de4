#include "analysis/trace/gpu/collective_calls.h"

#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"

namespace assay::trace {

namespace {

/// The fields, and then the two that tell a collective from a kernel that is merely named like one.
constexpr auto kKeys = std::to_array<std::string_view>(
    {R"("Process Group Name")", R"("Process Group Ranks")", R"("Collective name")", R"("Group size")", R"("dtype")",
     R"("In msg nelems")", R"("Out msg nelems")", R"("In split size")", R"("Out split size")", R"("stream")",
     R"("correlation")", R"("External id")"});

} // namespace

std::string_view nameOf(CollectiveField field)
{
    const std::string_view json = kKeys.at(static_cast<std::size_t>(field));
    return json.substr(1, json.size() - 2);
}

Cell CollectiveSignatures::cell(std::size_t signature, CollectiveField field) const
{
    using enum CollectiveField;
    const bool isCount = field == GroupSize || field == InCount || field == OutCount;
    const std::optional<std::int64_t> number = isCount ? toInteger(text(signature, field)) : std::nullopt;
    return number ? Cell(*number) : textOrBlank(text(signature, field));
}

std::optional<double> CollectiveSignatures::elementBytes(std::size_t signature) const
{
    static const std::map<std::string_view, double> kSizes{{"Double", 8}, {"Long", 8},     {"Float", 4},
                                                           {"Int", 4},    {"BFloat16", 2}, {"Half", 2},
                                                           {"Short", 2},  {"Bool", 1},     {"Byte", 1}};
    const auto size = kSizes.find(text(signature, CollectiveField::Type));
    return size == kSizes.end() ? std::nullopt : std::optional(size->second);
}

std::optional<double> CollectiveSignatures::bytes(std::size_t signature, CollectiveField count) const
{
    const std::optional<double> size = elementBytes(signature);
    const std::optional<double> elements = toDouble(text(signature, count));
    return elements && size ? std::optional(*elements * *size) : std::nullopt;
}

std::uint32_t CollectiveSignaturesBuilder::numberOf(const std::array<std::string_view, kCollectiveFieldCount>& texts)
{
    CollectiveSignatures::Fields fields{};
    std::ranges::transform(texts, fields.begin(), [this](std::string_view text) { return m_texts.intern(text); });
    const std::size_t number = m_numbers.number(std::span<const StringId>(fields));
    if (number == m_fields.size()) {
        m_fields.push(fields);
    }
    return static_cast<std::uint32_t>(number);
}

CollectiveCalls findCollectiveCalls(const TraceAnalysis& analysis, const std::function<bool(EventId)>& isWanted)
{
    const Trace& trace = *analysis.trace;
    ArgsStore::Reader reader(trace.args);
    CollectiveSignaturesBuilder signatures;
    std::vector<CollectiveCall> calls;
    std::array<std::string, kCollectiveFieldCount> texts;
    for (const auto& [event, thread, correlation] : trace.gpuEvents) {
        if (!analysis.isCollective(event) || (isWanted && !isWanted(event))) {
            continue;
        }
        const std::span<const std::string_view> values = reader.pick(event, kKeys);
        if (trace.format == Format::Chrome &&
            std::ranges::all_of(values.subspan(kCollectiveFieldCount), &std::string_view::empty)) {
            continue;
        }
        std::ranges::transform(values.first(kCollectiveFieldCount), texts.begin(),
                               [](std::string_view json) { return json == "null" ? "" : textOf(json); });
        std::array<std::string_view, kCollectiveFieldCount> fields;
        std::ranges::copy(texts, fields.begin());
        std::string_view& name = fields[static_cast<std::size_t>(CollectiveField::Name)];
        name = name.empty() && isCustomAllReduce(trace.events.nameOf(event)) ? "allreduce" : name;
        calls.push_back({event, signatures.numberOf(fields)});
    }
    return {std::move(signatures).finish(), std::move(calls)};
}

} // namespace assay::trace

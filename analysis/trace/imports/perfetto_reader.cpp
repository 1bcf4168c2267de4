// What Perfetto's packets mean. Each depends on those before it in its sequence, so this part runs in order.
#include "analysis/core/text.h"
#include "analysis/trace/block_pipeline.h"
#include "analysis/trace/imports/perfetto_packets.h"
#include "analysis/trace/imports/perfetto_sequence.h"
#include "analysis/trace/imports/perfetto_tracks.h"
#include "analysis/trace/imports/readers.h"

namespace assay::trace {

namespace {

using namespace perfetto;

constexpr std::uint64_t kRealTimeClock = 1;

class PerfettoReader {
public:
    PerfettoReader(ByteWindow& input, const Progress& progress)
        : m_input(input)
        , m_importer(input.file(), Format::Perfetto, progress)
        , m_batch(m_importer.batch())
        , m_tracks(m_importer)
    {
    }

    Result<Trace> read() &&
    {
        std::vector<PacketBlock> blocks(blocksInFlight());
        runBlockPipeline(
            blocks.size(), [&](std::size_t slot) { return blocks[slot].cutFrom(m_input); },
            [&](std::size_t slot) { blocks[slot].decode(); },
            [&](std::size_t slot) { return readBlock(blocks[slot]); });
        m_importer.check(m_input.status());
        if (m_input.wasCutShort()) {
            m_importer.noteCut(m_input.offset());
        }
        if (m_importer.isGoing() && !m_hasPacket && !m_isCut && !m_input.wasCutShort()) {
            return failure("not_a_trace", m_input.file(),
                           "This is not a trace. It may be protobuf, but holds neither Perfetto's packets nor XProf's "
                           "planes.");
        }
        m_tracks.finish();
        if (const auto real = m_clocks.find(kRealTimeClock); real != m_clocks.end()) {
            m_importer.addProperty("baseTimeNanoseconds", static_cast<std::int64_t>(0 - real->second.offsetNs));
        }
        return std::move(m_importer).finish(m_input.offset());
    }

private:
    bool readBlock(const PacketBlock& block)
    {
        const EventField* fields = block.eventFields.data();
        for (const Packet& packet : block.packets) {
            m_offset = block.offset + static_cast<std::uint64_t>(packet.bytes.data() - block.bytes.data());
            readPacket(packet, {fields, packet.eventFieldCount}, false);
            fields += packet.eventFieldCount;
        }
        m_isCut = block.end == PacketBlock::End::Cut;
        if (m_isCut) {
            m_importer.noteCut(block.offset);
        } else if (block.end == PacketBlock::End::Damaged) {
            m_batch.note(Notice::BadEvent, block.offset);
        }
        return m_importer.isGoing();
    }

    void readPacket(const Packet& packet, std::span<const EventField> fields, bool wasCompressed)
    {
        if (packet.isDamaged || !attempt([&] { apply(packet, fields, wasCompressed); })) {
            m_batch.note(Notice::BadEvent, m_offset);
        }
    }

    void apply(const Packet& packet, std::span<const EventField> fields, bool wasCompressed)
    {
        const auto [entry, isFirst] = m_sequences.try_emplace(packet.sequence.value_or(0), m_batch, m_clocks);
        Sequence& sequence = entry->second;
        m_hasPacket = m_hasPacket || packet.sequence || packet.hasEvent;
        if (packet.followsLoss && !isFirst) {
            m_batch.note(Notice::DataLoss, m_offset);
        }
        if (packet.clearsState) {
            sequence.clearState();
        }
        if (packet.hasMore) {
            forEachField(packet.bytes, [&](const ProtoField& field) { applyPart(field, sequence, wasCompressed); });
        }
        // A snapshot's own timestamp is the reading that it has just set, and no difference from it.
        const bool isTimed = !std::exchange(m_hasSnapshot, false) && packet.timestamp;
        const auto timeNs = isTimed ? sequence.timeOf(*packet.timestamp, packet.clock) : std::nullopt;
        if (packet.hasEvent) {
            readEvent(fields, sequence, timeNs);
        }
    }

    void applyPart(const ProtoField& field, Sequence& sequence, bool wasCompressed)
    {
        enum Part : std::uint8_t { Snapshot = 6, Statistics = 35, Compressed = 50, Defaults = 59, Descriptor = 60 };
        if (field.number == kInternedData) {
            sequence.intern(field.bytes);
        } else if (field.number == Defaults) {
            sequence.setDefaults(field.bytes);
        } else if (field.number == Snapshot) {
            sequence.synchronise(field.bytes);
            m_hasSnapshot = true;
        } else if (field.number == Descriptor) {
            m_tracks.describe(field.bytes);
        } else if (field.number == Statistics && reportsLoss(field.bytes)) {
            m_batch.note(Notice::DataLoss, m_offset);
        } else if (field.number == Compressed) {
            readCompressed(wasCompressed ? std::nullopt : inflated(field.bytes, Wrapping::Zlib));
        }
    }

    void readCompressed(const std::optional<std::string>& packets)
    {
        if (!packets) {
            m_batch.note(Notice::BadEvent, m_offset);
            return;
        }
        Column<EventField> fields;
        forEachNumbered(*packets, 1, [&](std::string_view bytes) {
            fields.clear();
            const Packet packet = decodePacket(bytes, fields);
            readPacket(packet, fields, true);
        });
    }

    /// Chunks that were overwritten or discarded, or packets lost, in any buffer.
    static bool reportsLoss(std::string_view stats)
    {
        bool isLost = false;
        forEachNumbered(stats, 1, [&](std::string_view buffer) {
            const auto counters = fieldsOf<20>(buffer);
            isLost = isLost || (counters[3].value | counters[18].value | counters[19].value) != 0;
        });
        return isLost;
    }

    void readEvent(std::span<const EventField> fields, const Sequence& sequence, std::optional<Nanoseconds> timeNs)
    {
        m_event.arguments.clear();
        m_event.flows.clear();
        m_event = {.track = sequence.defaultTrack(),
                   .startNs = timeNs,
                   .arguments = std::move(m_event.arguments),
                   .flows = std::move(m_event.flows)};
        for (const EventField& field : fields) {
            if (field.nameIid != 0) {
                m_event.arguments.push_back(
                    {.key = sequence.annotationName(field.nameIid), .integer = field.asSigned()});
            } else {
                readEventField(field, sequence);
            }
        }
        m_tracks.add(m_event);
    }

    void readEventField(const ProtoField& field, const Sequence& sequence)
    {
        const auto takeFirstCategory = [this](Text name) {
            m_event.category = m_event.category == Text::None ? name : m_event.category;
        };
        switch (field.number) {
        case kAnnotation:
            m_event.arguments.push_back(sequence.argumentOf(field.bytes));
            break;
        case 9:
            m_event.type = static_cast<TrackEvent::Type>(field.value <= 4 ? field.value : 0);
            break;
        case 11:
            m_event.track = field.value;
            break;
        case 10:
            m_event.name = sequence.eventName(field.value);
            break;
        case 23:
            m_event.name = m_batch.text(field.bytes);
            break;
        case 3:
            forEachVarint(field, [&](std::uint64_t iid) { takeFirstCategory(sequence.category(iid)); });
            break;
        case 22:
            takeFirstCategory(m_batch.text(field.bytes));
            break;
        case 30:
            m_event.value = static_cast<double>(field.asSigned());
            break;
        case 44:
            m_event.value = field.asDouble();
            break;
        case 47:
        case 48:
            readFlows(field);
            break;
        default:
            break;
        }
    }

    void readFlows(const ProtoField& field)
    {
        std::uint64_t id = field.value;
        if (!field.hasBytes) {
            m_event.flows.emplace_back(id, field.number == 48);
        }
        for (std::size_t at = 0; at + sizeof id <= field.bytes.size(); at += sizeof id) {
            std::memcpy(&id, field.bytes.data() + at, sizeof id);
            m_event.flows.emplace_back(id, field.number == 48);
        }
    }

    ByteWindow& m_input;
    Importer m_importer;
    EventBatch& m_batch;
    TrackSet m_tracks;
    Clocks m_clocks;
    std::map<std::uint64_t, Sequence> m_sequences;
    TrackEvent m_event;
    std::uint64_t m_offset = 0; ///< of the packet
    bool m_hasSnapshot = false;
    bool m_hasPacket = false;
    bool m_isCut = false;
};

} // namespace

bool isPerfetto(std::string_view head)
{
    constexpr std::size_t kLookedAt = 512;
    const auto isBinary = [](unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\r' && byte != '\t'; };
    const bool startsAsJson = trimmed(head).starts_with('{') || trimmed(head).starts_with('[');
    return head.starts_with(kPacketTag) && std::ranges::any_of(head.substr(0, kLookedAt), isBinary) &&
           (!startsAsJson || startsWithPacket(head));
}

Result<Trace> readPerfetto(ByteWindow& input, const Progress& progress)
{
    return PerfettoReader(input, progress).read();
}

} // namespace assay::trace

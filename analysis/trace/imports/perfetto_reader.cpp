// A Perfetto trace is a run of packets, each framed as field 1 of one long message.
#include "analysis/core/text.h"
#include "analysis/trace/imports/perfetto_sequence.h"
#include "analysis/trace/imports/perfetto_tracks.h"
#include "analysis/trace/imports/readers.h"

namespace assay::trace {

namespace {

using namespace perfetto;

constexpr char kPacketTag = '\x0a';
constexpr std::size_t kMostHeaderBytes = 11;
constexpr std::uint64_t kRealTimeClock = 1;

struct Packet {
    std::optional<std::uint64_t> timestamp;
    std::optional<std::uint64_t> clock;
    std::optional<std::uint64_t> sequence;
    bool clearsState = false;
    bool followsLoss = false;
    std::optional<std::string_view> event;
    std::string_view descriptor;
    std::string_view snapshot;
    std::string_view stats;
    std::string_view compressed;
    std::string_view defaults;
    bool interns = false;
};

constexpr std::uint32_t kInternedData = 12;

Packet packetOf(std::string_view bytes)
{
    Packet packet;
    forEachField(bytes, [&](const ProtoField& field) {
        switch (field.number) {
        case 8:
            packet.timestamp = field.value;
            break;
        case 58:
            packet.clock = field.value;
            break;
        case 10:
            packet.sequence = field.value;
            break;
        case 13:
        case 41:
            packet.clearsState = packet.clearsState || (field.value & 1) != 0;
            break;
        case 42:
            packet.followsLoss = field.value != 0;
            break;
        case 11:
            packet.event = field.bytes;
            break;
        case 60:
            packet.descriptor = field.bytes;
            break;
        case 6:
            packet.snapshot = field.bytes;
            break;
        case 35:
            packet.stats = field.bytes;
            break;
        case 50:
            packet.compressed = field.bytes;
            break;
        case 59:
            packet.defaults = field.bytes;
            break;
        default:
            packet.interns = packet.interns || field.number == kInternedData;
        }
    });
    return packet;
}

struct Frame {
    std::size_t headerBytes = 0;
    std::size_t bytes = 0; ///< with the header
};

/// Of the length-delimited field at the start, which need not be whole.
std::optional<Frame> frameOf(std::string_view bytes)
{
    std::string_view rest = bytes.substr(std::min<std::size_t>(1, bytes.size()));
    const bool hasLength = !bytes.empty() && (bytes.front() & 0x87) == 2 && bytes.front() != 2;
    const std::optional<std::uint64_t> length = hasLength ? takeVarint(rest) : std::nullopt;
    if (!length || *length > ByteWindow::kMostBytes) {
        return std::nullopt;
    }
    return Frame{bytes.size() - rest.size(), bytes.size() - rest.size() + *length};
}

/// The packet at the start, if it is whole and sound and another or nothing follows it.
std::optional<Packet> soundPacketAt(std::string_view bytes)
{
    const std::optional<Frame> frame = bytes.starts_with(kPacketTag) ? frameOf(bytes) : std::nullopt;
    std::optional<Packet> packet;
    if (frame && (frame->bytes == bytes.size() || (frame->bytes < bytes.size() && bytes[frame->bytes] == kPacketTag))) {
        static_cast<void>(
            attempt([&] { packet = packetOf(bytes.substr(0, frame->bytes).substr(frame->headerBytes)); }));
    }
    return packet;
}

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
        while (m_importer.isGoing() && (m_input.has(kMostHeaderBytes) || !m_input.bytes().empty())) {
            readFrame();
        }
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
    void readFrame()
    {
        const std::optional<Frame> frame = frameOf(m_input.bytes());
        const bool isPacket = m_input.bytes().starts_with(kPacketTag);
        if (!frame || !m_input.has(frame->bytes)) {
            resume(isPacket && (frame || m_input.bytes().size() < kMostHeaderBytes));
            return;
        }
        const std::string_view body = m_input.bytes().substr(0, frame->bytes).substr(frame->headerBytes);
        if (isPacket ? attempt([&] { readPacket(body, false); }) : isFollowedByPacket(frame->bytes)) {
            m_input.consume(frame->bytes);
        } else {
            resume(false);
        }
    }

    bool isFollowedByPacket(std::size_t length)
    {
        m_input.has(length + ByteWindow::kBlockBytes);
        return m_input.bytes().size() == length || soundPacketAt(m_input.bytes().substr(length));
    }

    /// Skips to the next packet. If there is none, a packet that `seemsCut` is; otherwise its length was damaged.
    void resume(bool seemsCut)
    {
        const std::uint64_t lostAt = m_input.offset();
        for (std::size_t skipped = 1; skipped > 0;) {
            m_input.consume(skipped);
            m_input.has(ByteWindow::kBlockBytes);
            const std::string_view rest = m_input.bytes();
            if (const Packet next = soundPacketAt(rest).value_or(Packet());
                next.sequence && (next.event || !next.descriptor.empty())) {
                seemsCut = false;
                break;
            }
            skipped = std::min(rest.find(kPacketTag, 1), rest.size());
        }
        m_isCut = seemsCut;
        seemsCut ? m_importer.noteCut(lostAt) : m_batch.note(Notice::BadEvent, lostAt);
    }

    void readPacket(std::string_view bytes, bool wasCompressed)
    {
        const Packet packet = packetOf(bytes);
        const auto [entry, isFirst] = m_sequences.try_emplace(packet.sequence.value_or(0), m_batch, m_clocks);
        Sequence& sequence = entry->second;
        m_hasPacket = m_hasPacket || packet.sequence || packet.event || !packet.descriptor.empty();
        if ((packet.followsLoss && !isFirst) || reportsLoss(packet.stats)) {
            m_batch.note(Notice::DataLoss, m_input.offset());
        }
        if (packet.clearsState) {
            sequence.clearState();
        }
        if (!packet.defaults.empty()) {
            sequence.setDefaults(packet.defaults);
        }
        if (packet.interns) {
            forEachNumbered(bytes, kInternedData, [&](std::string_view data) { sequence.intern(data); });
        }
        const auto timeNs = packet.timestamp ? sequence.timeOf(*packet.timestamp, packet.clock) : std::nullopt;
        if (!packet.snapshot.empty()) {
            sequence.synchronise(packet.snapshot);
        }
        if (!packet.descriptor.empty()) {
            m_tracks.describe(packet.descriptor);
        }
        if (packet.event) {
            readEvent(*packet.event, sequence, timeNs);
        }
        if (!packet.compressed.empty()) {
            readCompressed(wasCompressed ? std::nullopt : inflated(packet.compressed, Wrapping::Zlib));
        }
    }

    void readCompressed(const std::optional<std::string>& packets)
    {
        if (!packets) {
            m_batch.note(Notice::BadEvent, m_input.offset());
            return;
        }
        forEachNumbered(*packets, 1, [this](std::string_view packet) { readPacket(packet, true); });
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

    void readEvent(std::string_view bytes, const Sequence& sequence, std::optional<Nanoseconds> timeNs)
    {
        m_event.arguments.clear();
        m_event.flows.clear();
        m_event = {.track = sequence.defaultTrack(),
                   .startNs = timeNs,
                   .arguments = std::move(m_event.arguments),
                   .flows = std::move(m_event.flows)};
        forEachField(bytes, [&](const ProtoField& field) { readEventField(field, sequence); });
        m_tracks.add(m_event);
    }

    void readEventField(const ProtoField& field, const Sequence& sequence)
    {
        const auto takeFirstCategory = [this](Text name) {
            m_event.category = m_event.category == Text::None ? name : m_event.category;
        };
        switch (field.number) {
        case 4:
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
           (!startsAsJson || soundPacketAt(head));
}

Result<Trace> readPerfetto(ByteWindow& input, const Progress& progress)
{
    return PerfettoReader(input, progress).read();
}

} // namespace assay::trace

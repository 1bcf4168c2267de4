#include "analysis/trace/imports/perfetto_packets.h"

namespace assay::trace::perfetto {

namespace {

constexpr std::size_t kMostHeaderBytes = 11;

struct Frame {
    std::size_t headerBytes = 0;
    std::size_t bytes = 0; ///< with the header
};

/// Of the length-delimited field at the start, which need not be whole.
inline std::optional<Frame> frameOf(std::string_view bytes)
{
    if (bytes.size() > 1 && bytes[0] == kPacketTag && static_cast<signed char>(bytes[1]) >= 0) {
        return Frame{2, 2 + static_cast<std::size_t>(bytes[1])};
    }
    std::string_view rest = bytes.substr(std::min<std::size_t>(1, bytes.size()));
    const bool hasLength = !bytes.empty() && (bytes.front() & 0x87) == 2 && bytes.front() != 2;
    const std::optional<std::uint64_t> length = hasLength ? takeVarint(rest) : std::nullopt;
    if (!length || *length > ByteWindow::kMostBytes) {
        return std::nullopt;
    }
    return Frame{bytes.size() - rest.size(), bytes.size() - rest.size() + *length};
}

std::optional<Packet> soundPacketAt(std::string_view bytes)
{
    const std::optional<Frame> frame = bytes.starts_with(kPacketTag) ? frameOf(bytes) : std::nullopt;
    if (!frame || frame->bytes > bytes.size() || (frame->bytes < bytes.size() && bytes[frame->bytes] != kPacketTag)) {
        return std::nullopt;
    }
    Column<EventField> unused;
    const Packet packet = decodePacket(bytes.substr(0, frame->bytes).substr(frame->headerBytes), unused);
    return packet.isDamaged ? std::nullopt : std::optional(packet);
}

/// Skips to the next packet that has a sequence and something to say. False if there is none.
bool resume(ByteWindow& input)
{
    for (std::size_t skipped = 1; skipped > 0;) {
        input.consume(skipped);
        input.has(ByteWindow::kBlockBytes);
        const std::string_view rest = input.bytes();
        if (const Packet next = soundPacketAt(rest).value_or(Packet());
            next.sequence && (next.hasEvent || next.hasMore)) {
            return true;
        }
        skipped = std::min(rest.find(kPacketTag, 1), rest.size());
    }
    return false;
}

/// The length of the packets at the start. One that no other follows may have a damaged length, and is left out.
std::size_t packetsIn(std::string_view bytes)
{
    std::size_t length = 0;
    while (length < ByteWindow::kBlockBytes && bytes.starts_with(kPacketTag)) {
        const std::size_t next = frameOf(bytes).value_or(Frame{0, bytes.size()}).bytes;
        if (next >= bytes.size() || bytes[next] != kPacketTag) {
            break;
        }
        length += next;
        bytes.remove_prefix(next);
    }
    return length;
}

[[gnu::always_inline]] inline EventField eventFieldOf(const ProtoField& field)
{
    constexpr std::string_view kNameTag = "\x08";
    constexpr char kUnsignedTag = '\x18';
    constexpr char kSignedTag = '\x20';
    const std::string_view bytes = field.bytes;
    if (field.number == kAnnotation && bytes.size() > 3 && bytes.starts_with(kNameTag) &&
        static_cast<signed char>(bytes[1]) > 0 && (bytes[2] == kUnsignedTag || bytes[2] == kSignedTag)) {
        const char* at = bytes.data() + 3;
        const std::uint64_t value = protozero::decode_varint(&at, bytes.data() + bytes.size());
        if (at == bytes.data() + bytes.size() && (bytes[2] == kSignedTag || static_cast<std::int64_t>(value) >= 0)) {
            return {{.number = kAnnotation, .value = value}, static_cast<std::uint32_t>(bytes[1])};
        }
    }
    return {field};
}

} // namespace

Packet decodePacket(std::string_view bytes, Column<EventField>& eventFields)
{
    Packet packet{bytes};
    const std::size_t first = eventFields.size();
    const auto take = [&](const ProtoField& field) {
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
            packet.hasEvent = true;
            forEachField(field.bytes, [&](const ProtoField& own) { eventFields.push(eventFieldOf(own)); });
            break;
        default:
            packet.hasMore = packet.hasMore || field.hasBytes;
        }
    };
    packet.isDamaged = !attempt([&] { forEachField(bytes, take); });
    eventFields.truncate(packet.isDamaged ? first : eventFields.size());
    packet.eventFieldCount = static_cast<std::uint32_t>(eventFields.size() - first);
    return packet;
}

bool startsWithPacket(std::string_view bytes)
{
    return soundPacketAt(bytes).has_value();
}

bool PacketBlock::cutFrom(ByteWindow& input)
{
    input.has(ByteWindow::kBlockBytes / 4);
    offset = input.offset();
    end = End::Sound;
    std::size_t length = packetsIn(input.bytes());
    if (length == 0 && !input.bytes().empty()) {
        // A large packet, the last, one before a field of another kind, such a field itself, or damage.
        const std::optional<Frame> frame = frameOf(input.bytes());
        const bool isPacket = input.bytes().starts_with(kPacketTag);
        const bool isWhole =
            frame && (input.has(frame->bytes + ByteWindow::kBlockBytes) || input.bytes().size() >= frame->bytes);
        const std::string_view own = input.bytes().substr(0, isWhole ? frame.value().bytes : 0);
        const std::string_view after = input.bytes().substr(own.size());
        if (isWhole && (isPacket ? startsWithPacket(own) : after.empty() || startsWithPacket(after))) {
            length = own.size();
        } else {
            const bool seemsCut = isPacket && !isWhole && (frame || input.bytes().size() < kMostHeaderBytes);
            end = resume(input) || !seemsCut ? End::Damaged : End::Cut;
        }
    }
    bytes = input.bytes().substr(0, length);
    input.consume(length);
    return length > 0 || end != End::Sound;
}

void PacketBlock::decode()
{
    packets.clear();
    eventFields.clear();
    for (std::string_view rest = bytes; !rest.empty();) {
        const Frame frame = frameOf(rest).value_or(Frame{0, rest.size()});
        if (rest.starts_with(kPacketTag)) {
            packets.push(decodePacket(rest.substr(0, frame.bytes).substr(frame.headerBytes), eventFields));
        }
        rest.remove_prefix(frame.bytes);
    }
}

} // namespace assay::trace::perfetto

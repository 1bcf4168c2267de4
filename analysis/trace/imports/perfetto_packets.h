// A Perfetto trace is a run of packets, each framed as field 1 of one long message. This finds and decodes them, which
// needs no state but the position, so that blocks of them can be decoded on any thread.
#pragma once

#include "analysis/trace/imports/byte_window.h"
#include "analysis/trace/imports/protobuf.h"

namespace assay::trace::perfetto {

inline constexpr char kPacketTag = '\x0a';
inline constexpr std::uint32_t kInternedData = 12;
inline constexpr std::uint32_t kAnnotation = 4;

struct Packet {
    std::string_view bytes;
    std::optional<std::uint64_t> timestamp;
    std::optional<std::uint64_t> clock;
    std::optional<std::uint64_t> sequence;
    std::uint32_t eventFieldCount = 0;
    bool clearsState = false;
    bool followsLoss = false;
    bool hasEvent = false;
    /// It has a descriptor, defaults, interned data, a snapshot, statistics or compressed packets.
    bool hasMore = false;
    bool isDamaged = false;
};

/// Of a TrackEvent. An annotation that is an integer with an interned name, as most are, is decoded too.
struct EventField : ProtoField {
    std::uint32_t nameIid = 0;
};

/// Appends the fields of its event, unless it is damaged.
[[nodiscard]] Packet decodePacket(std::string_view bytes, Column<EventField>& eventFields);

/// Whether the text starts with a packet that is whole and sound, and another or nothing follows it.
[[nodiscard]] bool startsWithPacket(std::string_view bytes);

/// Whole packets, and what came after them.
struct PacketBlock {
    enum class End : std::uint8_t { Sound, Damaged, Cut };

    std::string bytes;
    std::uint64_t offset = 0;
    End end = End::Sound;
    Column<Packet> packets;
    Column<EventField> eventFields;

    /// Takes packets from the input, and skips any damage after them. False at the end of the input.
    bool cutFrom(ByteWindow& input);
    void decode();
};

} // namespace assay::trace::perfetto

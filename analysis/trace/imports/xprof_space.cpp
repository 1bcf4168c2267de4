#include "analysis/trace/imports/xprof_space.h"

#include "analysis/core/text.h"
#include "analysis/trace/imports/event_batch.h"

namespace assay::trace::xprof {

namespace {

constexpr auto kRoleNames =
    std::to_array<std::string_view>({"kernel_details", "memcpy_details", "memset_details", "cuda_graph_exec_id",
                                     "correlation_id", "hlo_module", "hlo_op", "program_id", "tf_op", "level 0"});
static_assert(kRoleNames.size() == static_cast<std::size_t>(Role::Other));

/// Keeps the pieces before any damage, and returns whether there was none.
bool outlineLine(std::string_view message, Line& line)
{
    enum Field : std::uint8_t { Id = 1, Name = 2, Timestamp = 3, Event = 4, DisplayName = 11 };
    const char* pieceStart = message.data();
    const char* pieceEnd = pieceStart;
    std::size_t eventCount = 0;
    const auto endPiece = [&] {
        if (pieceEnd != pieceStart) {
            line.pieces.emplace_back(std::exchange(pieceStart, pieceEnd), pieceEnd);
        }
    };
    const bool isSound = attempt([&] {
        forEachField(message, [&](const ProtoField& field) {
            if (field.number == Event && field.hasBytes) {
                pieceEnd = field.bytes.data() + field.bytes.size();
                if (++eventCount % EventBatch::kEvents == 0) {
                    endPiece();
                }
            }
            line.id = field.number == Id ? field.asSigned() : line.id;
            line.name = field.number == Name ? field.bytes : line.name;
            line.displayName = field.number == DisplayName ? field.bytes : line.displayName;
            line.timestampNs = field.number == Timestamp ? field.asSigned() : line.timestampNs;
        });
    });
    endPiece();
    return isSound;
}

EventMetadata metadataOf(const Plane& plane, std::string_view message)
{
    const auto fields = fieldsOf<5>(message);
    EventMetadata metadata{fields[2].bytes.empty() ? fields[4].bytes : fields[2].bytes};
    forEachNumbered(message, 5, [&](std::string_view stat) { metadata.stats.push_back(plane.statOf(stat)); });
    return metadata;
}

void outlinePlane(std::string_view message, const char* fileStart, Space& space)
{
    enum Field : std::uint8_t { Name = 2, Lines = 3, Events = 4, StatNames = 5, Stats = 6 };
    Plane plane{.name = fieldsOf<Name + 1>(message)[Name].bytes};
    const auto readEach = [&](Field number, const auto& read) {
        forEachNumbered(message, number, [&](std::string_view part) {
            bool isSound = false;
            if (!attempt([&] { isSound = read(part); }) || !isSound) {
                space.damagedAt.push_back(static_cast<std::uint64_t>(part.data() - fileStart));
            }
        });
    };
    readEach(StatNames, [&](std::string_view entry) {
        const auto [unused, id, value] = fieldsOf<3>(entry);
        const std::string_view name = fieldsOf<3>(value.bytes)[2].bytes;
        plane.statNames.set(id.value,
                            {name, static_cast<Role>(std::ranges::find(kRoleNames, name) - kRoleNames.begin())});
        return true;
    });
    readEach(Events, [&](std::string_view entry) {
        const auto [unused, id, value] = fieldsOf<3>(entry);
        plane.events.set(id.value, metadataOf(plane, value.bytes));
        plane.eventIds.push_back(id.value);
        return true;
    });
    readEach(Stats, [&](std::string_view stat) {
        plane.stats.push_back(plane.statOf(stat));
        return true;
    });
    readEach(Lines, [&](std::string_view line) { return outlineLine(line, plane.lines.emplace_back()); });
    space.planes.push_back(std::move(plane));
}

} // namespace

std::optional<std::int64_t> Stat::integer() const
{
    if (type == Type::Signed || type == Type::Unsigned) {
        return static_cast<std::int64_t>(bits);
    }
    return type == Type::Text ? toInteger(bytes) : std::nullopt;
}

Stat Plane::statOf(std::string_view message) const
{
    using Type = Stat::Type;
    constexpr std::uint32_t kReference = 7;
    constexpr std::array kTypes{Type::None, Type::None,  Type::Double, Type::Unsigned, Type::Signed,
                                Type::Text, Type::Bytes, Type::Text,   Type::Gzipped};
    Stat stat;
    std::uint64_t id = 0;
    forEachField(message, [&](const ProtoField& field) {
        if (field.number == 1) {
            id = field.value;
        } else if (field.number < kTypes.size()) {
            stat.type = kTypes[field.number];
            stat.bits = field.value;
            stat.bytes = field.number == kReference ? statNames.valueOr(field.value, {}).first : field.bytes;
        }
    });
    std::tie(stat.name, stat.role) = statNames.valueOr(id, {"", Role::Other});
    return stat;
}

Stat Plane::find(std::string_view statName) const
{
    const auto found = std::ranges::find(stats, statName, &Stat::name);
    return found == stats.end() ? Stat() : *found;
}

Space outlineOf(std::string_view file)
{
    Space space;
    std::uint64_t reached = 0;
    const auto readField = [&](const ProtoField& field) {
        if (field.number == 1 && !attempt([&] { outlinePlane(field.bytes, file.data(), space); })) {
            space.damagedAt.push_back(reached);
        } else if (field.number == 2 || field.number == 3) {
            space.messages.push_back(field.bytes);
        } else if (field.number == 4) {
            space.hosts.push_back(field.bytes);
        }
        if (field.hasBytes) {
            reached = static_cast<std::uint64_t>(field.bytes.data() - file.data()) + field.bytes.size();
        }
    };
    try {
        forEachField(file, readField);
    } catch (const protozero::end_of_buffer_exception&) {
        space.cutAt = reached;
    } catch (const protozero::exception&) {
        space.damagedAt.push_back(reached);
    }
    return space;
}

} // namespace assay::trace::xprof

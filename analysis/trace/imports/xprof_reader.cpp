// An XProf file names its events only after it has listed them, and gives its start time last, so it is read whole.
#include "analysis/core/io/memory.h"
#include "analysis/core/text.h"
#include "analysis/trace/imports/readers.h"
#include "analysis/trace/imports/xprof_operators.h"

#include <fmt/format.h>

namespace assay::trace {

namespace {

using namespace xprof;

__extension__ using Wide = __int128;

/// N of `/device:GPU:N`; empty for any other plane.
std::string_view deviceOf(const Plane& plane)
{
    std::string_view name = plane.name;
    return removePrefix(name, "/device:GPU:") && toInteger(name) ? name : std::string_view();
}

/// N of `Stream #N` and `Stream #N(...)`; empty for any other line.
std::string_view streamOf(const Line& line)
{
    std::string_view name = line.name;
    if (!removePrefix(name, "Stream #")) {
        return {};
    }
    name = name.ends_with(')') ? name.substr(0, name.find('(')) : name;
    return name.find_first_not_of("0123456789") == std::string_view::npos ? name : std::string_view();
}

/// The value of `key:value` among the words of an event's details.
std::string_view detailOf(std::string_view details, std::string_view key)
{
    for (std::size_t at = details.find(key); at != std::string_view::npos; at = details.find(key, at + 1)) {
        if (at == 0 || details[at - 1] == ' ') {
            details.remove_prefix(at + key.size());
            return details.substr(0, details.find(' '));
        }
    }
    return {};
}

std::array<std::optional<std::int64_t>, 3> sizeIn(std::string_view list)
{
    std::array<std::optional<std::int64_t>, 3> size;
    for (std::optional<std::int64_t>& extent : size) {
        const std::size_t end = std::min(list.find(','), list.size());
        extent = toInteger(list.substr(0, end));
        list.remove_prefix(std::min(end + 1, list.size()));
    }
    return size;
}

/// A run of one line's events, and what was found in it.
struct Piece {
    const Plane* plane = nullptr;
    const Line* line = nullptr;
    std::string_view bytes;
    Wide originNs = 0;
    std::string_view device; ///< these two are empty unless the line holds GPU work
    std::string_view stream;
    std::vector<Work> work; ///< with rows in the batch
};

Location locationOf(const Plane& plane, const Line& line, EventBatch& batch)
{
    if (plane.name.starts_with("/host:")) {
        return {batch.text(plane.name), batch.number(line.id)};
    }
    const std::string_view device = deviceOf(plane);
    const std::string_view stream = device.empty() ? "" : streamOf(line);
    const std::string_view title = line.name.empty() ? line.displayName : line.name;
    return {batch.text(device.empty() ? plane.name : device), batch.text(stream.empty() ? title : stream), 0, true};
}

class PieceReader {
public:
    PieceReader(Piece& piece, EventBatch& batch)
        : m_piece(piece)
        , m_batch(batch)
        , m_location(locationOf(*piece.plane, *piece.line, batch))
    {
    }

    void read(const char* fileStart)
    {
        m_piece.work.clear();
        forEachNumbered(m_piece.bytes, 4, [&](std::string_view event) {
            if (!attempt([&] { readEvent(event); })) {
                m_batch.arguments().clear();
                m_batch.note(Notice::BadEvent,
                             static_cast<std::uint64_t>((event.empty() ? fileStart : event.data()) - fileStart));
            }
        });
    }

private:
    void readEvent(std::string_view message)
    {
        enum Field : std::uint8_t { MetadataId = 1, OffsetPs = 2, DurationPs = 3, Stats = 4, Occurrences = 5 };
        std::array<std::optional<std::int64_t>, Occurrences + 1> numbers;
        m_stats.clear();
        forEachField(message, [&](const ProtoField& field) {
            if (field.number == Stats) {
                m_stats.push_back(m_piece.plane->statOf(field.bytes));
            } else if (field.number < numbers.size()) {
                numbers[field.number] = field.asSigned();
            }
        });
        const EventMetadata* metadata =
            m_piece.plane->events.find(static_cast<std::uint64_t>(numbers[MetadataId].value_or(0)));
        const std::string_view name = metadata != nullptr ? metadata->name : "";
        m_known = {};
        for (const Stat& stat : metadata != nullptr ? std::span(metadata->stats) : std::span<const Stat>()) {
            take(stat);
        }
        std::ranges::for_each(m_stats, [this](const Stat& stat) { take(stat); });

        const Wide offsetPs = numbers[OffsetPs].value_or(0);
        ImportedEvent event{.name = m_batch.text(name),
                            .location = m_location,
                            .startNs = timeAt(offsetPs),
                            .endNs = timeAt(offsetPs + numbers[DurationPs].value_or(0)),
                            .phase = numbers[Occurrences] ? RawEvent::kNoPhase : 'X'};
        classify(name, event);
        m_batch.add(event);
    }

    [[nodiscard]] std::optional<Nanoseconds> timeAt(Wide offsetPs) const
    {
        const Wide rounded = offsetPs + (offsetPs < 0 ? -500 : 500);
        const bool isNarrow = rounded >= kEarliest && rounded <= kLatest; // a wide division is slow
        const Wide timeNs = m_piece.originNs + (isNarrow ? static_cast<std::int64_t>(rounded) / 1000 : rounded / 1000);
        return timeNs >= kEarliest && timeNs <= kLatest ? std::optional(static_cast<Nanoseconds>(timeNs))
                                                        : std::nullopt;
    }

    void take(const Stat& stat)
    {
        m_known.at(static_cast<std::size_t>(stat.role)) = &stat;
        const Text key = m_batch.text(stat.name);
        std::vector<ImportedArgument>& arguments = m_batch.arguments();
        switch (stat.type) {
        case Stat::Type::Double:
            arguments.push_back(m_batch.ofDouble(key, std::bit_cast<double>(stat.bits)));
            break;
        case Stat::Type::Unsigned:
            arguments.push_back(m_batch.ofUnsigned(key, stat.bits));
            break;
        case Stat::Type::Signed:
            arguments.push_back({.key = key, .integer = static_cast<std::int64_t>(stat.bits)});
            break;
        case Stat::Type::Text:
            arguments.push_back({key, m_batch.text(stat.bytes)});
            break;
        case Stat::Type::Gzipped:
            arguments.push_back({key, m_batch.text(inflated(stat.bytes, Wrapping::Gzip).value_or("(damaged)"))});
            break;
        case Stat::Type::Bytes:
            arguments.push_back({key, m_batch.text(countOf(stat.bytes.size(), "byte"))});
            break;
        case Stat::Type::None:
            break;
        }
    }

    [[nodiscard]] const Stat* known(Role role) const { return m_known.at(static_cast<std::size_t>(role)); }
    [[nodiscard]] std::string_view textOf(Role role) const { return known(role) != nullptr ? known(role)->bytes : ""; }
    [[nodiscard]] std::int64_t integerOf(Role role) const
    {
        return known(role) != nullptr ? known(role)->integer().value_or(0) : 0;
    }

    void classify(std::string_view name, ImportedEvent& event)
    {
        const auto correlation = static_cast<std::uint64_t>(integerOf(Role::Correlation));
        if (!m_location.isDevice) {
            const bool isCall = known(Role::Correlation) != nullptr;
            event.category = m_batch.literal(isCall ? category::kRuntime : category::kAnnotation);
            event.correlation = correlation;
            return;
        }
        const std::optional<Literal> work = m_piece.stream.empty() ? std::nullopt : workIn(name);
        event.category = m_batch.literal(work.value_or(category::kGpuAnnotation));
        if (work && event.phase == 'X') {
            event.correlation = correlation;
            if (event.startNs && event.endNs && event.startNs <= event.endNs) {
                m_piece.work.push_back(
                    {operatorKey(), name, {*event.startNs, *event.endNs}, idAt<EventId>(m_batch.size())});
            }
        }
    }

    /// Also gives the details as the arguments that Kineto has.
    std::optional<Literal> workIn(std::string_view name)
    {
        if (known(Role::KernelDetails) != nullptr) {
            m_batch.sizeArgument("grid", sizeIn(detailOf(textOf(Role::KernelDetails), "grid:")));
            m_batch.sizeArgument("block", sizeIn(detailOf(textOf(Role::KernelDetails), "block:")));
            return category::kKernel;
        }
        if (known(Role::MemcpyDetails) != nullptr) {
            m_batch.argument("bytes", toInteger(detailOf(textOf(Role::MemcpyDetails), "size:")));
            return category::kMemcpy;
        }
        if (known(Role::MemsetDetails) != nullptr) {
            m_batch.argument("bytes", toInteger(detailOf(textOf(Role::MemsetDetails), "num_bytes:")));
            return category::kMemset;
        }
        if (known(Role::GraphExecId) != nullptr) {
            return category::kGraph;
        }
        if (name.starts_with("Memcpy")) {
            return category::kMemcpy;
        }
        return name.starts_with("Memset") ? std::optional(category::kMemset) : std::nullopt;
    }

    [[nodiscard]] OperatorKey operatorKey() const
    {
        if (!textOf(Role::HloOp).empty()) {
            return {textOf(Role::HloModule), textOf(Role::HloOp), integerOf(Role::ProgramId)};
        }
        const std::string_view op = textOf(Role::TfOp);
        return {.name = op.empty() || op.starts_with("XlaModule:") ? textOf(Role::LevelZero) : op};
    }

    Piece& m_piece;
    EventBatch& m_batch;
    Location m_location;
    std::vector<Stat> m_stats;
    std::array<const Stat*, static_cast<std::size_t>(Role::Other) + 1> m_known{};
};

/// What is added to the times of the trace, if any line counts from the start of the profile.
Nanoseconds baseTimeOf(const Space& space)
{
    const auto environment = std::ranges::find(space.planes, "Task Environment", &Plane::name);
    const Nanoseconds startNs =
        environment == space.planes.end() ? 0 : environment->find("profile_start_time").integer().value_or(0);
    const auto isRelative = [&](const Line& line) { return !line.pieces.empty() && line.timestampNs < startNs; };
    const auto hasRelative = [&](const Plane& plane) { return std::ranges::any_of(plane.lines, isRelative); };
    return startNs > 0 && std::ranges::any_of(space.planes, hasRelative) ? startNs : 0;
}

std::vector<Piece> piecesOf(const Space& space, Nanoseconds baseNs)
{
    std::vector<Piece> pieces;
    for (const Plane& plane : space.planes) {
        const std::string_view device = deviceOf(plane);
        for (const Line& line : plane.lines) {
            const Wide originNs = Wide{line.timestampNs} - (line.timestampNs < baseNs ? 0 : baseNs);
            for (const std::string_view bytes : line.pieces) {
                pieces.push_back({&plane, &line, bytes, originNs, device, device.empty() ? "" : streamOf(line)});
            }
        }
    }
    return pieces;
}

void describePlane(const Plane& plane, Importer& importer)
{
    EventBatch& batch = importer.batch();
    const std::string_view device = deviceOf(plane);
    if (!device.empty()) {
        const auto number = [&](std::string_view stat) { return plane.find(stat).integer(); };
        const std::string_view vendor = plane.find("device_vendor").bytes;
        const std::string_view model = plane.find("gpu_device_name").bytes;
        const std::optional<std::int64_t> major = number("compute_cap_major");
        // AMD's peaks are found by architecture and size, where the model has no name.
        importer.addDevice({std::string(device), std::string(model.empty() && vendor != "AMD" ? vendor : model),
                            major ? fmt::format("{}.{}", *major, number("compute_cap_minor").value_or(0)) : "",
                            number("core_count"), number("memory_size")});
    }
    for (const Line& line : plane.lines) {
        if (const Location location = locationOf(plane, line, batch); !line.pieces.empty() && !location.isDevice) {
            batch.nameThread(location, line.displayName.empty() ? line.name : line.displayName);
        } else if (!device.empty() && &line == plane.lines.data()) {
            batch.nameProcess(location, "GPU");
        }
        importer.flushIfFull();
    }
}

void describeSpace(const Space& space, Importer& importer)
{
    for (const Plane& plane : space.planes) {
        describePlane(plane, importer);
    }
    for (const std::string_view message : space.messages) {
        importer.addRemark(kProfilersOwn, message);
    }
    importer.addProperty("host_name", fmt::format("{}", fmt::join(space.hosts, ", ")));
    for (const std::uint64_t offset : space.damagedAt) {
        importer.batch().note(Notice::BadEvent, offset);
    }
    if (space.cutAt) {
        importer.noteCut(*space.cutAt);
    }
    const auto isTpu = [](const Plane& plane) { return plane.name.starts_with("/device:TPU") && !plane.lines.empty(); };
    if (std::ranges::any_of(space.planes, isTpu)) {
        importer.addRemark("not_counted", "The timeline shows the TPUs' work, but no total counts it.");
    }
}

} // namespace

bool isXProf(std::string_view head)
{
    if (!removePrefix(head, "\x0a") || !takeVarint(head) || (removePrefix(head, "\x08") && !takeVarint(head)) ||
        !removePrefix(head, "\x12")) {
        return false;
    }
    const std::string_view name = takeVarint(head).value_or(0) > 0 ? head : "";
    return name.starts_with('/') || name.starts_with("Task Environment");
}

Result<Trace> readXProf(ByteWindow& input, const Progress& progress)
{
    const std::size_t mostBytes = availableMemory() / 2;
    while (input.widen(mostBytes)) {
    }
    if (!input.status()) {
        return input.bytes().size() > mostBytes ? outOfMemory(input.file()) : Failure(input.status().error());
    }
    const std::string_view file = input.bytes();
    const Space space = outlineOf(file);
    const Nanoseconds baseNs = baseTimeOf(space);
    const std::vector<Piece> pieces = piecesOf(space, baseNs);

    Importer importer(input.file(), Format::XProf, progress);
    OperatorCalls operators(space);
    std::vector<Piece> slots(importer.slotCount());
    auto next = pieces.begin();
    const auto cut = [&](std::size_t slot) {
        if (next == pieces.end()) {
            return false;
        }
        slots[slot] = *next++;
        return true;
    };
    const auto fill = [&](std::size_t slot, EventBatch& batch) {
        PieceReader(slots[slot], batch).read(file.data());
        return Result<>();
    };
    const auto appended = [&](std::size_t slot, EventId first) {
        const Piece& piece = slots[slot];
        for (Work work : piece.work) {
            work.event = idAt<EventId>(indexOf(first) + indexOf(work.event));
            operators.add(*piece.line, piece.device, piece.stream, work);
        }
    };
    importer.run({cut, fill, appended});
    operators.addTo(importer);
    describeSpace(space, importer);
    importer.addProperty("baseTimeNanoseconds", baseNs);
    if (input.wasCutShort()) {
        importer.noteCut(file.size());
    }
    return std::move(importer).finish(file.size());
}

} // namespace assay::trace

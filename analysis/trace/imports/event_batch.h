// Events from a format other than Kineto's, collected on any thread for an Importer to append in order. A batch has
// texts of its own, so each distinct one is checked and rewritten once, and no lock is needed.
//
//     batch.argument("bytes", 4096);
//     batch.add({.category = category::kMemcpy, .name = batch.text("Memcpy HtoD"), ...});
#pragma once

#include "analysis/trace/trace_builder.h"

#include <bit>

namespace assay::trace {

/// A text of one batch.
enum class Text : std::uint32_t { None = kNoRow };

/// A text that is a part of the program, and so is known by its address.
struct Literal {
    consteval Literal(const char* characters)
        : text(characters)
    {
    }

    std::string_view text;
};

/// Kineto's names, under which every format's events are classified.
namespace category {
inline constexpr Literal kKernel = "kernel";
inline constexpr Literal kMemcpy = "gpu_memcpy";
inline constexpr Literal kMemset = "gpu_memset";
inline constexpr Literal kGraph = "gpu_graph";
inline constexpr Literal kSync = "cuda_sync";
inline constexpr Literal kGpuAnnotation = "gpu_user_annotation";
inline constexpr Literal kGpuOperator = "gpu_op";
inline constexpr Literal kRuntime = "cuda_runtime";
inline constexpr Literal kDriver = "cuda_driver";
inline constexpr Literal kOperator = "cpu_op";
inline constexpr Literal kAnnotation = "user_annotation";
} // namespace category

/// A thread of a process, or a stream of a device.
struct Location {
    Text owner = Text::None;
    Text lane = Text::None;
    /// Any number that tells the file's processes apart. Correlations, streams and pids hold only within one.
    std::uint64_t process = 0;
    bool isDevice = false;
};

struct ImportedEvent {
    Text category = Text::None;
    Text name = Text::None;
    Location location;
    std::optional<Nanoseconds> startNs;
    std::optional<Nanoseconds> endNs;
    std::uint64_t correlation = 0;
    std::uint64_t id = 0; ///< of a flow or an async slice
    char phase = 'X';     ///< as in the Chrome format
};

struct ImportedArgument {
    Text key = Text::None;
    Text text = Text::None; ///< None for an integer
    std::int64_t integer = 0;
    bool isJson = false;
};

class EventBatch {
public:
    /// About as many events as a batch should hold: reading one's arguments decodes those before it.
    static constexpr std::size_t kEvents = 2048;

    /// Any bytes; invalid UTF-8 is replaced and noted.
    [[nodiscard]] Text text(std::string_view bytes);
    [[nodiscard]] Text number(std::int64_t value);
    [[nodiscard]] Text literal(Literal constant)
    {
        auto& [address, id] = m_literals[std::bit_cast<std::uintptr_t>(constant.text.data()) % m_literals.size()];
        if (address != constant.text.data()) [[unlikely]] {
            address = constant.text.data();
            id = text(constant.text);
        }
        return id;
    }
    /// The view lasts until the next text is added.
    [[nodiscard]] std::string_view operator[](Text id) const { return m_texts[static_cast<StringId>(id)]; }

    /// Those of the next event.
    [[nodiscard]] std::vector<ImportedArgument>& arguments() { return m_arguments; }
    void argument(Literal key, std::optional<std::int64_t> value)
    {
        if (value) {
            m_arguments.push_back({.key = literal(key), .integer = *value});
        }
    }
    /// An empty text is left out.
    void textArgument(Literal key, std::string_view value);
    /// `json` is valid and on one line.
    void jsonArgument(Literal key, std::string_view json);
    /// As `[x, y, z]`; left out if x is unknown.
    void sizeArgument(Literal key, const std::array<std::optional<std::int64_t>, 3>& size);
    [[nodiscard]] ImportedArgument ofDouble(Text key, double value);
    [[nodiscard]] ImportedArgument ofUnsigned(Text key, std::uint64_t value);

    /// With `correlation`, and `stream` on a device, as further arguments.
    void add(const ImportedEvent& event);
    void nameProcess(const Location& location, std::string_view name);
    void nameThread(const Location& location, std::string_view name);
    void note(Notice notice, std::uint64_t byteOffset = NoticeLog::kNoOffset, std::uint64_t count = 1);

    [[nodiscard]] std::size_t size() const { return m_events.size(); }

private:
    friend class Importer;

    struct Entry {
        StringId label = StringId::None; ///< in the trace
        /// As a JSON string, and as JSON: the last block that defined it, and its index there.
        std::array<std::pair<std::uint32_t, std::uint32_t>, 2> definitions{};
        std::optional<std::int64_t> integer;
        Text repaired = Text::None;
        bool wasRepaired = false;
    };
    struct Noted {
        Notice notice;
        std::uint64_t byteOffset;
        std::optional<std::size_t> event;
        std::uint64_t count = 1;
    };

    void describe(std::string_view bytes);
    [[nodiscard]] std::uint32_t define(Text id, bool isJson);
    void encodeArguments();
    /// Forgets the events, and with `mayForgetTexts` the texts too if they have grown large.
    void restart(bool mayForgetTexts);

    StringPool m_texts;
    std::vector<Entry> m_entries;
    std::array<std::pair<const char*, Text>, 251> m_literals{};
    std::array<std::optional<std::pair<std::int64_t, Text>>, 61> m_numbers{};

    std::vector<ImportedEvent> m_events;
    std::vector<Noted> m_notices;
    std::vector<ImportedArgument> m_arguments;
    std::vector<std::uint32_t> m_keys;
    ArgsEncoder m_encoder;
    std::uint32_t m_block = 1;
};

} // namespace assay::trace

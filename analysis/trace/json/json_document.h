// The serial half of the JSON reader. It takes the input in order, reads what surrounds the array of events, and
// decides whether a block that was parsed ahead of time really started at an event.
#pragma once

#include "analysis/trace/json/event_array.h"

namespace assay::trace {

class JsonDocument {
public:
    static constexpr std::size_t kMostEventBytes = std::size_t{64} << 20;

    explicit JsonDocument(const std::filesystem::path& file);

    /// Takes the next text. If `isParsed`, `reader` has read it from the state AfterComma; either way it may be reused.
    [[nodiscard]] Result<> add(std::string_view text, EventArrayReader& reader, bool isParsed);
    /// `wasCutShort` says that the compressed stream ended early.
    [[nodiscard]] Result<Trace> finish(EventArrayReader& reader, bool wasCutShort) &&;

private:
    enum class Phase : std::uint8_t { Start, Members, SeekingEvents, Events, Finished, GivenUp };

    /// Reads as much of the pending text as it can.
    [[nodiscard]] Result<> drain(EventArrayReader& reader, bool isLast);
    // Each step returns how much it consumed. Consuming nothing without a change of phase means it needs more text.
    [[nodiscard]] Result<std::size_t> step(std::string_view text, EventArrayReader& reader, bool isLast);
    [[nodiscard]] Result<std::size_t> readStart(std::string_view text, bool isLast);
    std::size_t readPunctuation(std::string_view text);
    std::size_t readMember(std::string_view text);
    std::size_t skipBrokenMember();
    std::size_t seekEvents(std::string_view text);
    std::size_t acceptEvents(EventArrayReader& reader);
    std::size_t skipTrailingData(std::string_view text);

    void note(Notice notice, std::uint64_t byteOffset, std::uint64_t count = 1);
    [[nodiscard]] bool isCutShort() const;
    [[nodiscard]] Failure notATrace() const;

    std::filesystem::path m_file;
    TraceBuilder m_builder;
    JsonRepairer m_repairer;

    std::string m_pending;        ///< received but not yet read
    std::uint64_t m_offset = 0;   ///< of the first byte not yet read
    std::size_t m_retryBytes = 0; ///< pending text is tried again once it has doubled, which keeps the cost linear
    char m_lastVisible = '\0';

    Phase m_phase = Phase::Start;
    ArrayState m_arrayState = ArrayState::Opened;
    ArrayState m_memberState = ArrayState::Opened;
    bool m_isArrayForm = false;
    bool m_hasEventArray = false;
    bool m_anyHasPhase = false;
    std::vector<std::string> m_firstKeys; ///< to say what a file is, if it is no trace
    std::optional<std::uint64_t> m_trailingFrom;
};

} // namespace assay::trace

// Reads runs of valid JSON events at full speed. It stops at the first event that is not valid, having kept nothing of
// it; that event is repaired and handed back here, so every event is understood by the same code.
#pragma once

#include "analysis/trace/json/json_tokens.h"
#include "analysis/trace/json/value_table.h"

namespace assay::trace {

class EventParser {
public:
    void startFile() { m_values.forgetLabels(); }
    /// Forgets the events read so far.
    void startBlock();
    void finishBlock() { m_args.seal(); }

    /// Reads the comma-separated events at the start of `text` and returns the length up to the end of the last.
    /// Returns nothing if the text as a whole could not be cut into tokens.
    std::optional<std::size_t> readRun(std::string_view text);

    [[nodiscard]] std::size_t eventCount() const { return m_events.size(); }
    [[nodiscard]] bool anyHasPhase() const;
    /// Adds the events of a finished block.
    void addTo(TraceBuilder& builder);

private:
    class Walk;

    /// `text` is None for an integer.
    struct PendingArgument {
        StringId key;
        StringId text;
        std::int64_t integer;
    };

    JsonTokens m_tokens;
    ValueTable m_values;
    Column<RawEvent> m_events; ///< their strings are ids of m_values
    Column<PendingArgument> m_pending;
    Column<std::uint32_t> m_pendingKeys; ///< as the block's dictionary numbers them
    ArgsEncoder m_args;
};

} // namespace assay::trace

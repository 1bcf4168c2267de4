// Rewrites one JSON value, as profilers really write it, into valid JSON on one line, and says what it had to repair.
// It is also the judge of validity: a value is valid if it comes through without repairs.
#pragma once

#include "analysis/trace/notices.h"

namespace assay::trace {

struct Repair {
    Notice notice;
    std::size_t offset;
};

class JsonRepairer {
public:
    static constexpr int kMostDepth = 256;

    enum class Status : std::uint8_t {
        Complete,
        Incomplete, ///< the text ends first
        Invalid,
    };

    /// Reads the value at the start of `text`, which lies inside `depth` containers. It must be followed by at least
    /// one character, or a number would be incomplete.
    Status readValue(std::string_view text, int depth = 0);
    /// The same after the colon of a member, where a value can be missing.
    Status readMemberValue(std::string_view text);
    /// The same for an event, whose name can hold raw quotes. `isLast` says that no text will follow.
    Status readEvent(std::string_view text, bool isLast);

    // These describe the last value, if it was complete.
    [[nodiscard]] std::size_t length() const { return m_at; }
    [[nodiscard]] std::string_view json() const { return m_json; }
    [[nodiscard]] std::span<const Repair> repairs() const { return m_repairs; }
    [[nodiscard]] bool hasPhaseAndTime() const { return m_hasPhase && m_hasTime; }

private:
    struct RawName {
        std::size_t openingQuote = 0;
        std::size_t closingQuote = 0; ///< 0 unless the name is to be taken as raw text
    };

    void start(std::string_view text);
    Status findRawNameEnd(bool isLast);

    Status value(int depth);
    Status container(int depth, char closer);
    Status member(int depth);
    Status memberValue(int depth);
    Status word();
    Status string();
    Status escape(std::string& text, std::size_t& at);
    void finishString(std::size_t closingQuote, std::string_view text);
    Status finishLiteralString(std::size_t closingQuote, Notice notice);

    /// Moves past white space. False at the end of the text.
    bool hasMore();

    std::string_view m_text;
    std::size_t m_at = 0;
    std::string m_json;
    std::string m_decoded;
    std::vector<Repair> m_repairs;
    RawName m_name;
    bool m_hasPhase = false;
    bool m_hasTime = false;
};

} // namespace assay::trace

// The records of rocprofv3's JSON, which differ from their neighbours only in their values. The text between the
// values is learnt from one record and then merely compared, so that nothing is tokenised twice.
#pragma once

#include "analysis/core/string_pool.h"
#include "analysis/trace/json/json_repairer.h"

namespace assay::trace::rocprof {

enum class Field : std::uint8_t {
    Start,
    End,
    Kind,
    Operation,
    Thread,
    Correlation,
    Stream,
    Agent,  ///< of a dispatch, or the destination of a copy
    Source, ///< of a copy, or the queue of a dispatch
    Id,     ///< of a kernel or a marker, or the bytes of a copy
    Dispatch,
    Scratch,
    Shared,
    GridX,
    GridY,
    GridZ,
    WorkgroupX,
    WorkgroupY,
    WorkgroupZ,
    // Texts. The first that is not empty is the name.
    TruncatedName,
    FormattedName,
    Name,
    Ignored,
};

inline constexpr std::size_t kNumberCount = static_cast<std::size_t>(Field::TruncatedName);

struct Record {
    std::array<std::int64_t, kNumberCount> numbers{};
    std::uint32_t given = 0; ///< a bit for each number

    [[nodiscard]] std::optional<std::int64_t> operator[](Field field) const
    {
        const auto index = static_cast<std::size_t>(field);
        return ((given >> index) & 1) != 0 ? std::optional(numbers[index]) : std::nullopt;
    }
    [[nodiscard]] std::uint64_t id(Field field) const
    {
        return static_cast<std::uint64_t>(numbers[static_cast<std::size_t>(field)]);
    }
};

class RecordReader {
public:
    /// Reads the object at the start of `text`.
    JsonRepairer::Status read(std::string_view text);

    // These describe the last record, if it was complete.
    [[nodiscard]] const Record& record() const { return m_record; }
    [[nodiscard]] std::size_t length() const { return m_length; }
    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::span<const Repair> repairs() const;

private:
    /// A value, and the text before it.
    struct Hole {
        std::uint32_t leadBytes;
        Field field;
        bool isText;
    };
    struct Pattern {
        std::string leads;
        std::vector<Hole> holes;
    };

    bool match(const Pattern& pattern, std::string_view text);
    bool takeText(Field field, std::string_view& text);
    void learn(std::string_view json);
    void assign(Field field, std::string_view json);

    std::vector<Pattern> m_patterns; ///< the last to match comes first
    JsonRepairer m_repairer;
    bool m_wasMatched = false;
    Record m_record;
    std::array<std::string_view, 3> m_names; ///< as JSON
    std::size_t m_length = 0;
};

} // namespace assay::trace::rocprof

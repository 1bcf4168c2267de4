// The collective kernels of a trace, with what PyTorch records of each. Calls with equal arguments share a signature.
#pragma once

#include "analysis/core/table.h"
#include "analysis/trace/analysis.h"

namespace assay::trace {

enum class CollectiveField : std::uint8_t {
    GroupName,
    GroupRanks,
    Name,
    GroupSize,
    Type,
    InCount,
    OutCount,
    InSplit,
    OutSplit,
    Stream,
};

inline constexpr std::size_t kCollectiveFieldCount = 10;

/// The argument's name, which is also that of its column.
[[nodiscard]] std::string_view nameOf(CollectiveField field);

/// The distinct sets of arguments.
struct CollectiveSignatures {
    using Fields = std::array<StringId, kCollectiveFieldCount>;

    StringList texts;
    Column<Fields> fields;

    /// Empty if it was not recorded.
    [[nodiscard]] std::string_view text(std::size_t signature, CollectiveField field) const
    {
        return texts[fields[signature][static_cast<std::size_t>(field)]];
    }
    /// A number for the counts and the group size.
    [[nodiscard]] Cell cell(std::size_t signature, CollectiveField field) const;
    /// Of one element; nothing for an unknown type.
    [[nodiscard]] std::optional<double> elementBytes(std::size_t signature) const;
    /// Of InCount or OutCount.
    [[nodiscard]] std::optional<double> bytes(std::size_t signature, CollectiveField count) const;

    static void storedFields(auto& self, auto& archive) { archive(self.texts, self.fields); }
};

class CollectiveSignaturesBuilder {
public:
    [[nodiscard]] std::uint32_t numberOf(const std::array<std::string_view, kCollectiveFieldCount>& texts);
    [[nodiscard]] CollectiveSignatures finish() && { return {std::move(m_texts).release(), std::move(m_fields)}; }

private:
    StringPool m_texts;
    StringPool m_numbers;
    Column<CollectiveSignatures::Fields> m_fields;
};

struct CollectiveCall {
    EventId event = EventId::None;
    std::uint32_t signature = 0;
};

struct CollectiveCalls {
    CollectiveSignatures signatures;
    std::vector<CollectiveCall> calls; ///< in the order of the file
};

[[nodiscard]] CollectiveCalls findCollectiveCalls(const TraceAnalysis& analysis,
                                                  const std::function<bool(EventId)>& isWanted = {});

[[nodiscard]] inline Cell mebibytesOf(std::optional<double> bytes)
{
    return bytes ? Cell(*bytes / (1 << 20)) : Cell();
}

} // namespace assay::trace

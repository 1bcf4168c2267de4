// XProf names the operator on each GPU event, and records no span for it. This makes one: a call is a run of a
// stream's events with the same operator, which ends where its first kernel comes round again.
#pragma once

#include "analysis/trace/imports/hlo_shapes.h"
#include "analysis/trace/imports/importer.h"
#include "analysis/trace/imports/xprof_space.h"

namespace assay::trace::xprof {

struct OperatorKey {
    std::string_view module; ///< empty unless it is an HLO operation
    std::string_view name;   ///< empty if there is no operator
    std::int64_t program = 0;

    friend auto operator<=>(const OperatorKey&, const OperatorKey&) = default;
};

struct Work {
    OperatorKey key;
    std::string_view name;
    Interval span;
    EventId event = EventId::None;
};

class OperatorCalls {
public:
    explicit OperatorCalls(const Space& space);

    /// The GPU events of a line come together, and in its order.
    void add(const Line& line, std::string_view device, std::string_view stream, const Work& work);
    void addTo(Importer& importer);

private:
    struct Call {
        std::uint32_t key;
        std::uint32_t lane;
        Interval span;
        std::size_t workCount;
    };
    struct KeyHash {
        std::size_t operator()(const OperatorKey& key) const { return hashText(key.name); }
    };

    [[nodiscard]] const HloInstruction* instructionOf(const OperatorKey& key);
    /// Leaves its arguments with the batch, and returns its name.
    Text describe(const OperatorKey& key, EventBatch& batch);

    std::map<std::string_view, std::string_view> m_protos; ///< by `module(program)`
    std::map<std::string_view, HloInstructions> m_modules;

    std::unordered_map<OperatorKey, std::uint32_t, KeyHash> m_keyNumbers;
    std::vector<OperatorKey> m_keys;
    std::vector<std::pair<std::string_view, std::string_view>> m_lanes;
    Column<Call> m_calls;
    Column<EventId> m_work;
    const Line* m_line = nullptr;
    Work m_first; ///< of the open call
};

} // namespace assay::trace::xprof

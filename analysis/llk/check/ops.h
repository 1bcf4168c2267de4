// What the registry makes of a fact. The checkers see only those facts that mean something to it.
#pragma once

#include "analysis/llk/facts/defines.h"
#include "analysis/llk/facts/fact_base.h"
#include "analysis/llk/registry.h"

#include <unordered_map>

namespace assay::llk {

/// What follows from a fact's name.
struct Traits {
    std::string_view writeKind; ///< empty unless it is MMIO
    std::optional<WriteMode> configMode;
    std::optional<TargetIn> rmwTarget;
    std::optional<Consumer> consumer;
    std::optional<SyncOp> sync;
    std::optional<ValidFlag> flag;
    std::optional<MailOp> mail;
    std::optional<BufferOp> buffer;
    std::optional<NocRole> noc;
    bool isBufferMethod = false;
    bool isInstruction = false;
    bool isRmwMacro = false;
    bool isStall = false;
    bool isDrain = false;
    bool isRegfileSync = false;
    bool isUntracked = false; ///< by Quasar's automatic ordering
    bool reconfigures = false;
    bool isSfpu = false;
    bool forwardsRead = false;
    bool invalidates = false;
    bool isNocCall = false;
    bool isUnknown = false; ///< it looks like synchronisation, and no table has it

    bool operator==(const Traits&) const = default;
};

struct ConfigWrite {
    std::string_view target;
    std::string_view field;
    WriteMode mode = WriteMode::Full;
    std::optional<std::int64_t> word;
    std::int64_t wordCount = 1;
    std::uint32_t mask = 0;
    bool isExact = true;
    bool isOpenEnded = false;
};

struct Op : Traits {
    const Fact* fact = nullptr;
    const FileFacts* file = nullptr;
    Thread thread = Thread::Unknown;
    bool isWrapper = false; ///< a semaphore op inside one of the semaphore calls
    std::string identity;   ///< "sem:X" or "mutex:X"; may be empty
    std::optional<ConfigWrite> config;

    /// Of a stall: all but its first operand.
    [[nodiscard]] std::string_view condition() const;
    [[nodiscard]] std::string_view bufferName() const;
    /// A full barrier is each of the three.
    [[nodiscard]] bool is(NocRole role) const;
};

using Ops = std::vector<const Op*>;

/// A scope with its ops, by offset.
struct Body {
    const Scope* scope = nullptr;
    Thread thread = Thread::Unknown;
    Ops own;
};

struct FileOps {
    std::vector<Op> ops;
    std::vector<Body> bodies; ///< one for each scope

    /// Its own, and those of the lambdas in it.
    [[nodiscard]] Ops within(const Body& body) const;
};

struct Rules {
    const Registry& registry;
    const Defines& defines;
    Arch arch;
};

[[nodiscard]] ConfigWrite configWriteOf(const Op& op, std::string_view target, WriteMode mode, const Defines& defines);

/// Remembers the traits of each name, so use one on each thread.
class Interpreter {
public:
    explicit Interpreter(const Rules& rules)
        : m_rules(rules)
    {
    }

    [[nodiscard]] FileOps interpret(const FileFacts& file);

private:
    [[nodiscard]] Traits traitsOf(const Fact& fact);

    const Rules& m_rules;
    std::unordered_map<std::string_view, Traits> m_calls;
    std::unordered_map<std::string_view, Traits> m_macros;
};

} // namespace assay::llk

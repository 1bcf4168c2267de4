#include "analysis/llk/check/ops.h"

#include "analysis/core/text.h"
#include "analysis/llk/facts/tokens.h"

#include <set>

namespace assay::llk {

namespace {

template <typename T>
std::optional<T> valueAt(const T* pointer)
{
    return pointer != nullptr ? std::optional(*pointer) : std::nullopt;
}

std::string_view textAt(const std::string* pointer)
{
    return pointer != nullptr ? std::string_view(*pointer) : std::string_view();
}

bool isUntracked(std::string_view name, const Registry& registry)
{
    return std::ranges::any_of(registry.ttsyncUntracked,
                               [&](const std::string& part) { return containsIgnoringCase(name, lowerCased(part)); });
}

WriteMode modeOfCall(std::string_view name, const Rules& rules)
{
    return isIn(name, rules.registry.inStreamCalls[rules.arch]) ? WriteMode::Atomic : WriteMode::Soft;
}

std::optional<Consumer> consumerOf(std::string_view name, const Registry& registry)
{
    const bool configuresMop = contains(name, "CFG") || contains(name, "BASE");
    for (const auto& [part, unit] : registry.consumerMacros) {
        if (contains(name, part) && (unit != Consumer::Mop || !configuresMop)) {
            return unit;
        }
    }
    return {};
}

Traits traitsOfMacro(std::string_view name, const Registry& registry)
{
    if (!name.starts_with("TTI_") && (!name.starts_with("TT_") || name.starts_with("TT_OP_"))) {
        return {.isRmwMacro = name.ends_with("_RMW")};
    }
    return {.configMode = valueAt(registry.configMacros.firstIn(name)),
            .consumer = consumerOf(name, registry),
            .sync = valueAt(registry.semaphoreMacros.firstIn(name)),
            .flag = contains(name, "UNPACR") ? std::nullopt : valueAt(registry.dvalidMacros.firstIn(name)),
            .isInstruction = true,
            .isStall = contains(name, "STALLWAIT"),
            .isUntracked = isUntracked(name, registry),
            .reconfigures = containsAny(name, registry.reconfigExtraMacros),
            .isSfpu = contains(name, "SFP")};
}

std::optional<NocRole> nocRoleOf(const Fact& call, const Registry& registry)
{
    if (const NocRole* role = registry.nocCalls.of(call.name)) {
        return *role;
    }
    for (const auto& [type, methods] : registry.nocMethods) {
        const NocRole* role = contains(call.receiverType, type) ? methods.of(call.name) : nullptr;
        if (role != nullptr && (call.name != "up" || call.argumentCount >= 2)) {
            return *role;
        }
    }
    std::string_view name = call.name;
    if ((!removePrefix(name, "noc_") && !contains(call.receiverType, "Noc")) ||
        containsAny(name, registry.nocNotTransfer)) {
        return {};
    }
    if (name.starts_with("async_read")) {
        return NocRole::Read;
    }
    return name.starts_with("async_write") ? std::optional(NocRole::Write) : std::nullopt;
}

Traits traitsOfCall(const Fact& call, const Rules& rules)
{
    const Registry& registry = rules.registry;
    const std::string_view name = call.name;
    const bool isInStream = isIn(name, registry.inStreamCalls[rules.arch]);
    const BufferOp* buffer = registry.cbCalls.of(name);
    const BufferOp* method = containsAny(call.receiverType, registry.cbTypes) ? registry.cbMethods.of(name) : nullptr;
    Traits traits{.writeKind = isInStream ? "" : textAt(registry.writeCalls.of(name)),
                  .rmwTarget = valueAt(registry.rmwCalls.of(name)),
                  .consumer = isIn(name, registry.consumerCalls) ? std::optional(Consumer::Mop) : std::nullopt,
                  .sync = valueAt(registry.semaphoreCalls.of(name)),
                  .mail = valueAt(registry.mailboxCalls.of(name)),
                  .buffer = valueAt(buffer != nullptr ? buffer : method),
                  .noc = nocRoleOf(call, registry),
                  .isBufferMethod = buffer == nullptr && method != nullptr,
                  .isDrain = isIn(name, registry.drainCalls),
                  .isRegfileSync = name == "sync_regfile_write",
                  .forwardsRead = isIn(name, registry.readForwardCalls),
                  .invalidates = name == "invalidate_l1_cache"};
    const auto startsName = [&](std::string_view prefix) { return name.starts_with(prefix); };
    traits.isUnknown = traits == Traits() && !isInStream && !isIn(name, registry.neutralCalls) &&
                       std::ranges::any_of(wordList("noc_", "cb_", "remote_cb_", "t6_", "mailbox_"), startsName);
    traits.isUntracked = isUntracked(name, registry);
    traits.isNocCall = traits.noc || startsName("noc_");
    return traits;
}

std::string_view writeKindOf(const Fact& store, const Registry& registry)
{
    const std::string producer = lowerCased(store.name);
    switch (store.provenance) {
    case Provenance::Call:
        return textAt(registry.pointerProducers.of(store.name));
    case Provenance::Variable:
        return textAt(registry.varHints.firstIn(producer));
    case Provenance::Cast:
        return contains(producer, "volatile") && !containsAny(producer, registry.castExclude)
                   ? textAt(registry.castHints.firstIn(producer))
                   : "";
    default:
        return {};
    }
}

/// The first X of `space::X`.
std::string_view memberOf(std::string_view text, std::string_view space)
{
    for (std::string_view token = takeToken(text); !token.empty(); token = takeToken(text)) {
        if (std::string_view rest = text; token == space && takeToken(rest) == ":" && takeToken(rest) == ":") {
            if (const std::string_view member = takeToken(rest); member != "t6_sem") {
                return member;
            }
        }
    }
    return {};
}

std::string identityOf(const Op& op, const Rules& rules)
{
    const std::string_view text = op.isInstruction ? op.fact->text : op.fact->argument;
    if (const std::string_view name = memberOf(text, "semaphore"); !name.empty()) {
        return "sem:" + std::string(name);
    }
    for (std::string_view rest = text; !rest.empty();) {
        if (std::string_view number = takeToken(rest); removePrefix(number, "SEMAPHORE_") && toInteger(number)) {
            const std::string* name = rules.registry.semaphoreNames[rules.arch].of(number);
            return "sem:" + (name != nullptr ? *name : std::string(number));
        }
    }
    const std::string_view mutex =
        op.sync == SyncOp::Acquire || op.sync == SyncOp::Release ? memberOf(text, "mutex") : "";
    return mutex.empty() ? "" : "mutex:" + std::string(mutex);
}

std::optional<ConfigWrite> configOf(const Op& op, const Rules& rules)
{
    const Fact& fact = *op.fact;
    if (fact.family == Family::PointerWrite && isIn(op.writeKind, wordList("cfg32", "cfg_ptr", "cfg16"))) {
        const bool isFull = fact.text == "=" && op.writeKind != "cfg16";
        return configWriteOf(op, fact.argument, isFull ? WriteMode::Full : WriteMode::Soft, rules.defines);
    }
    if (op.rmwTarget) {
        return configWriteOf(op, op.rmwTarget == TargetIn::Text ? fact.text : fact.argument,
                             modeOfCall(fact.name, rules), rules.defines);
    }
    if (op.configMode) {
        return configWriteOf(op, fact.text, *op.configMode, rules.defines);
    }
    return {};
}

/// A FIELD_RMW that no call of its function takes is a write of its own.
void addBareRmwWrites(std::vector<Op>& ops, const Rules& rules)
{
    std::set<std::pair<std::uint32_t, std::string_view>> taken;
    for (const Op& op : ops) {
        for (std::string_view rest = op.rmwTarget && op.config ? op.config->target : ""; !rest.empty();) {
            if (const std::string_view word = takeToken(rest); word.ends_with("_RMW")) {
                taken.emplace(op.fact->scope, word);
            }
        }
    }
    for (Op& op : ops) {
        if (op.isRmwMacro && !taken.contains({op.fact->scope, op.fact->name})) {
            op.config = configWriteOf(op, op.fact->name, modeOfCall("cfg_rmw", rules), rules.defines);
        }
    }
}

} // namespace

std::string_view Op::condition() const
{
    const std::string_view operands = between(fact->text, '(', ')');
    return operands.substr(topLevelParts(operands).front().size());
}

std::string_view Op::bufferName() const
{
    const std::string_view name = isBufferMethod ? fact->receiver : fact->argument;
    return name.empty() ? "?" : name;
}

bool Op::is(NocRole role) const
{
    using enum NocRole;
    return noc == role || (noc == Full && (role == Barrier || role == AtomicBarrier || role == ReadBarrier));
}

Ops FileOps::within(const Body& body) const
{
    if (!body.scope->isDefinition) {
        return body.own;
    }
    Ops found;
    auto op = std::ranges::lower_bound(ops, body.scope->offset, {}, [](const Op& each) { return each.fact->offset; });
    for (; op != ops.end() && op->fact->offset <= body.scope->endOffset; ++op) {
        found.push_back(&*op);
    }
    return found;
}

Traits Interpreter::traitsOf(const Fact& fact)
{
    if (fact.family == Family::PointerWrite) {
        return {.writeKind = writeKindOf(fact, m_rules.registry)};
    }
    if (fact.family == Family::Call && !fact.receiverType.empty()) {
        return traitsOfCall(fact, m_rules);
    }
    if (fact.family != Family::Call && fact.family != Family::Macro) {
        return {};
    }
    const bool isCall = fact.family == Family::Call;
    const auto [known, isNew] = (isCall ? m_calls : m_macros).try_emplace(fact.name);
    if (isNew) {
        known->second = isCall ? traitsOfCall(fact, m_rules) : traitsOfMacro(fact.name, m_rules.registry);
    }
    return known->second;
}

FileOps Interpreter::interpret(const FileFacts& file)
{
    FileOps result;
    for (const Scope& scope : file.scopes) {
        result.bodies.push_back({&scope, threadOf(m_rules.registry, file.path, scope.name)});
    }
    result.ops.reserve(file.facts.size());
    for (const Fact& fact : file.facts) {
        const Traits traits = traitsOf(fact);
        if (fact.family != Family::PointerWrite && fact.family != Family::PointerRead &&
            traits == Traits{.isInstruction = traits.isInstruction}) {
            continue;
        }
        Op& op = result.ops.emplace_back(Op{traits, &fact, &file, result.bodies[fact.scope].thread});
        op.config = configOf(op, m_rules);
        if (op.sync) {
            op.identity = identityOf(op, m_rules);
            op.isWrapper = m_rules.registry.semaphoreCalls.of(fact.function) != nullptr;
        }
        result.bodies[fact.scope].own.push_back(&op);
    }
    addBareRmwWrites(result.ops, m_rules);
    return result;
}

} // namespace assay::llk

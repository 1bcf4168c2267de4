// The names that the checkers know, the sources of authority and the settings of extraction. They are data:
// resources/llk/registry.json, whose keys a user's file replaces one by one.
#pragma once

#include "analysis/core/diagnostic.h"
#include "analysis/llk/words.h"

namespace assay::llk {

enum class Consumer : std::uint8_t { Unpack, Math, Pack, Mop, Config };
constexpr auto wordsOf(Consumer /*tag*/)
{
    return wordList("UNPACK", "MATH", "PACK", "mop", "config");
}

enum class SyncOp : std::uint8_t { Init, Post, Get, Wait, Read, Acquire, Release };
constexpr auto wordsOf(SyncOp /*tag*/)
{
    return wordList("init", "post", "get", "wait", "read", "acquire", "release");
}

enum class MailOp : std::uint8_t { Write, Read, Query };
constexpr auto wordsOf(MailOp /*tag*/)
{
    return wordList("write", "read", "query");
}

enum class BufferOp : std::uint8_t { Reserve, Push, Wait, Pop };
constexpr auto wordsOf(BufferOp /*tag*/)
{
    return wordList("reserve", "push", "wait", "pop");
}

enum class NocRole : std::uint8_t {
    Read,
    Write,
    AtomicInc,
    AtomicMcast,
    WriteSet,
    WriteMcast,
    Wait,
    Barrier,
    Flushed,
    Posted,
    Full,
    AtomicBarrier,
    ReadBarrier
};
constexpr auto wordsOf(NocRole /*tag*/)
{
    return wordList("read", "write", "atomic_inc", "atomic_mcast", "write_set", "write_mcast", "wait", "barrier",
                    "flushed", "posted", "full", "atomic_barrier", "read_barrier");
}

enum class TargetIn : std::uint8_t { Text, Argument };
constexpr auto wordsOf(TargetIn /*tag*/)
{
    return wordList("text", "arg0");
}

enum class ValidFlag : std::uint8_t { Set, Clear };
constexpr auto wordsOf(ValidFlag /*tag*/)
{
    return wordList("DVALID_SET", "DVALID_CLEAR");
}

/// Names with what each means, in the order of the file.
template <typename T>
struct Names : std::vector<std::pair<std::string, T>> {
    /// These give null if there is none.
    [[nodiscard]] const T* of(std::string_view name) const
    {
        return first([&](std::string_view key) { return key == name; });
    }
    [[nodiscard]] const T* firstIn(std::string_view text) const
    {
        return first([&](std::string_view key) { return text.find(key) != std::string_view::npos; });
    }

private:
    [[nodiscard]] const T* first(const auto& matches) const
    {
        const auto found = std::find_if(this->begin(), this->end(), [&](const auto& e) { return matches(e.first); });
        return found == this->end() ? nullptr : &found->second;
    }
};

struct SourceRole {
    std::string role;
    std::vector<Arch> archs;
    bool isLocal = false;
};

struct ExtractSettings {
    Per<Arch, std::string> trees;
    Per<Arch, std::string> archDefine;
    std::string language;
    std::string forcedInclude;
    std::string commonHeader; ///< one that most units include, which is worth parsing only once
    Texts options;
    Texts defines;
    Texts includeOrder;
};

struct Registry {
    std::filesystem::path userFile; ///< empty if there is none
    std::string sha256;

    Names<Thread> threadTokens;
    Names<std::string> pointerProducers, varHints, castHints, writeCalls; ///< give a write kind
    Texts castExclude, driftHints;
    Names<TargetIn> rmwCalls;
    Per<Arch, Texts> inStreamCalls;
    Names<WriteMode> configMacros;
    Names<Consumer> consumerMacros;
    Texts consumerCalls, drainCalls, ttsyncKinds, ttsyncUntracked;
    Names<SyncOp> semaphoreCalls, semaphoreMacros;
    Per<Arch, Names<std::string>> semaphoreNames;
    Texts reconfigFunctions, reconfigExtraMacros, latchedFields;
    Per<Thread, std::vector<Texts>> drainTokens; ///< the tokens of each engine
    Names<ValidFlag> dvalidMacros;
    Names<MailOp> mailboxCalls;
    Names<BufferOp> cbCalls, cbMethods;
    Texts cbTypes;
    Names<NocRole> nocCalls;
    Names<Names<NocRole>> nocMethods;
    Texts nocNotTransfer, readForwardCalls, kernelEntries, neutralCalls;

    Names<SourceRole> sources;
    Per<Arch, Texts> authority;
    Per<Arch, Texts> hardwareDirs;
    ExtractSettings extract;
};

/// Where a user's registry is looked for when none is named.
[[nodiscard]] std::filesystem::path usersRegistryFile();

/// With the keys of `userFile`, or else of the user's usual file if there is one.
[[nodiscard]] Result<Registry> loadRegistry(const std::filesystem::path& userFile = {});

struct RegistryEdit {
    std::string table;
    std::string name;
    std::string meaning; ///< empty for a table that is a plain list
};

/// Adds a name to the user's file, which gets the whole table if it lacks it. Nothing is saved unless it then loads.
[[nodiscard]] Result<> extendRegistry(const std::filesystem::path& userFile, const RegistryEdit& edit);

/// By the base name of the file, or else by the name of the function.
[[nodiscard]] Thread threadOf(const Registry& registry, std::string_view file, std::string_view function);

} // namespace assay::llk

// The vocabulary of an audit. Each enum has its words in the same order, which are what files and commands use.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay::llk {

using Words = std::span<const std::string_view>;
using Texts = std::vector<std::string>;

/// Specialised for each enum.
template <typename Enum>
inline constexpr std::array<std::string_view, 0> kWords{};

template <typename... Word>
consteval auto wordList(Word... words)
{
    return std::array<std::string_view, sizeof...(Word)>{words...};
}

template <typename Enum>
[[nodiscard]] constexpr std::string_view wordOf(Enum value)
{
    return kWords<Enum>[static_cast<std::size_t>(value)];
}

template <typename Enum>
[[nodiscard]] constexpr std::optional<Enum> fromWord(std::string_view word)
{
    const auto found = std::ranges::find(kWords<Enum>, word);
    return found == kWords<Enum>.end() ? std::nullopt : std::optional(static_cast<Enum>(found - kWords<Enum>.begin()));
}

template <typename Enum>
[[nodiscard]] std::vector<Enum> every()
{
    std::vector<Enum> values(kWords<Enum>.size());
    std::ranges::generate(values, [next = 0]() mutable { return static_cast<Enum>(next++); });
    return values;
}

/// An array that an enum indexes.
template <typename Enum, typename T>
struct Per : std::array<T, kWords<Enum>.size()> {
    T& operator[](Enum key) { return this->at(static_cast<std::size_t>(key)); }
    const T& operator[](Enum key) const { return this->at(static_cast<std::size_t>(key)); }
};

template <typename List, typename T>
[[nodiscard]] bool isIn(const T& value, const List& list)
{
    return std::find(list.begin(), list.end(), value) != list.end();
}

template <typename List>
void sortDistinct(List& list)
{
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
}

enum class Arch : std::uint8_t { Wormhole, Blackhole, Quasar };
template <>
inline constexpr auto kWords<Arch> = wordList("wormhole", "blackhole", "quasar");

enum class Thread : std::uint8_t { Unpack, Math, Pack, Unknown };
template <>
inline constexpr auto kWords<Thread> = wordList("UNPACK", "MATH", "PACK", "UNKNOWN");

enum class HazardClass : std::uint8_t { CfgWord, Reconfig, Semaphore, SrcReg, Mmio, Mailbox, Cb, Noc, Latency };
template <>
inline constexpr auto kWords<HazardClass> =
    wordList("cfg-word-overlap", "reconfig-stall", "semaphore-handshake", "srcreg-bank-sync", "mmio-race",
             "mailbox-sync", "dataflow-cb-sync", "noc-sync", "instruction-latency");

enum class Checker : std::uint8_t {
    Mmio,
    CfgWord,
    Semaphore,
    Reconfig,
    SrcReg,
    Mailbox,
    Cb,
    NocSignal,
    NocExit,
    NocRead,
    NocPoll
};
template <>
inline constexpr auto kWords<Checker> =
    wordList("mmio-race", "cfg-word-overlap", "semaphore-handshake", "reconfig-stall", "srcreg-bank", "mailbox-sync",
             "cb-sync", "noc-sync", "noc-atomic-exit", "noc-read-barrier", "noc-l1-invalidate");

enum class SeamRow : std::uint8_t { S01, S02, S03, S04, S05, S06, S07, S08, S09, S10, S11, S12 };
template <>
inline constexpr auto kWords<SeamRow> =
    wordList("S01", "S02", "S03", "S04", "S05", "S06", "S07", "S08", "S09", "S10", "S11", "S12");

/// How a configuration write treats the other bits of its word.
enum class WriteMode : std::uint8_t { Full, Soft, Atomic };
template <>
inline constexpr auto kWords<WriteMode> = wordList("full", "soft", "atomic");

} // namespace assay::llk

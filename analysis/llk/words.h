// The vocabulary of an audit.
#pragma once

#include "analysis/core/words.h"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace assay::llk {

using Words = std::span<const std::string_view>;
using Texts = std::vector<std::string>;

/// To pick from.
template <Worded Enum>
[[nodiscard]] std::vector<Enum> listOfEvery()
{
    constexpr auto kAll = every<Enum>();
    return {kAll.begin(), kAll.end()};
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
constexpr auto wordsOf(Arch /*tag*/)
{
    return wordList("wormhole", "blackhole", "quasar");
}

enum class Thread : std::uint8_t { Unpack, Math, Pack, Unknown };
constexpr auto wordsOf(Thread /*tag*/)
{
    return wordList("UNPACK", "MATH", "PACK", "UNKNOWN");
}

enum class HazardClass : std::uint8_t { CfgWord, Reconfig, Semaphore, SrcReg, Mmio, Mailbox, Cb, Noc, Latency };
constexpr auto wordsOf(HazardClass /*tag*/)
{
    return wordList("cfg-word-overlap", "reconfig-stall", "semaphore-handshake", "srcreg-bank-sync", "mmio-race",
                    "mailbox-sync", "dataflow-cb-sync", "noc-sync", "instruction-latency");
}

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
constexpr auto wordsOf(Checker /*tag*/)
{
    return wordList("mmio-race", "cfg-word-overlap", "semaphore-handshake", "reconfig-stall", "srcreg-bank",
                    "mailbox-sync", "cb-sync", "noc-sync", "noc-atomic-exit", "noc-read-barrier", "noc-l1-invalidate");
}

enum class SeamRow : std::uint8_t { S01, S02, S03, S04, S05, S06, S07, S08, S09, S10, S11, S12 };
constexpr auto wordsOf(SeamRow /*tag*/)
{
    return wordList("S01", "S02", "S03", "S04", "S05", "S06", "S07", "S08", "S09", "S10", "S11", "S12");
}

/// How a configuration write treats the other bits of its word.
enum class WriteMode : std::uint8_t { Full, Soft, Atomic };
constexpr auto wordsOf(WriteMode /*tag*/)
{
    return wordList("full", "soft", "atomic");
}

} // namespace assay::llk

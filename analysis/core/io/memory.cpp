#include "analysis/core/io/memory.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <optional>
#include <sys/mman.h>

namespace assay {

namespace {

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

/// The number after the word `key`, or the file's first word if `key` is empty.
std::optional<std::uint64_t> numberIn(const std::filesystem::path& path, std::string_view key = {})
{
    std::ifstream file(path);
    for (std::string word; word != key && file >> word;) {
    }
    std::uint64_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

/// Batch jobs and containers are limited by a cgroup, or by one of its ancestors.
std::uint64_t leftInCgroup()
{
    std::ifstream groups("/proc/self/cgroup");
    std::uint64_t left = kUnlimited;
    for (std::string line; std::getline(groups, line);) {
        if (!line.starts_with("0::/")) {
            continue;
        }
        std::filesystem::path folder = "/sys/fs/cgroup";
        for (const std::filesystem::path& part : std::filesystem::path("./" + line.substr(4))) {
            folder /= part;
            if (const auto limit = numberIn(folder / "memory.max")) {
                left = std::min(left, *limit - std::min(*limit, numberIn(folder / "memory.stat", "anon").value_or(0)));
            }
        }
    }
    return left;
}

} // namespace

std::uint64_t availableMemory()
{
    const auto machineKib = numberIn("/proc/meminfo", "MemAvailable:");
    return std::min(machineKib ? *machineKib * 1024 : kUnlimited, leftInCgroup());
}

void preferHugePages(void* data, std::size_t bytes)
{
    constexpr std::size_t kHugePage = std::size_t{2} << 20;
    if (std::align(kHugePage, kHugePage, data, bytes) != nullptr) {
        madvise(data, bytes - (bytes % kHugePage), MADV_HUGEPAGE); // only advice, so a refusal is no error
    }
}

} // namespace assay

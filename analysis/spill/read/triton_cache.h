// Which backend compiled a Triton kernel, as the files of its cache show. A .cubin shows nothing: both write one.
#pragma once

#include "analysis/spill/read/metric_keys.h"
#include "analysis/spill/value.h"

#include <map>

namespace assay::spill {

struct ModelsSeen {
    bool simt = false;
    bool tile = false;

    void add(Model model) { (model == Model::Tile ? tile : simt) = true; }
    [[nodiscard]] bool areBoth() const { return simt && tile; }
    /// Nothing if there is none, or there are both.
    [[nodiscard]] std::optional<Model> only() const
    {
        return simt != tile ? std::optional(tile ? Model::Tile : Model::Simt) : std::nullopt;
    }
};

/// By the stem of the files, which is the kernel's name.
using TritonCache = std::map<std::string, ModelsSeen, std::less<>>;

[[nodiscard]] bool looksLikeCacheListing(std::string_view text);
/// One path to a line.
[[nodiscard]] TritonCache readCacheListing(std::string_view text);
[[nodiscard]] TritonCache readCacheFolder(const std::filesystem::path& folder);
/// Whether it, or a folder directly in it, holds what Triton compiled.
[[nodiscard]] bool looksLikeCacheFolder(const std::filesystem::path& folder);

/// What is known of how a kernel is launched, without a profile.
struct LaunchShape {
    Value threads;
    Value dynamicSmem;
    std::optional<Model> model;
};

/// From the files that Triton wrote beside a cubin; nothing if there are none.
[[nodiscard]] LaunchShape shapeBeside(const std::filesystem::path& cubin);

} // namespace assay::spill

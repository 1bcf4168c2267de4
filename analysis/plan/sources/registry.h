// The operators that HyperParallel registers, from the YAML files beside its operator classes.
#pragma once

#include "analysis/core/documents/field.h"

namespace assay::plan {

inline constexpr std::string_view kOpsFolder = "hyper_parallel/core/shard/ops";

struct Registration {
    std::string name; ///< of a Primitive, or a bare torch name
    std::string yamlFile;
    std::uint64_t line = 0;
    std::string className; ///< these two are empty if it lacks them
    std::string module;
    bool hasSuffix = false; ///< the old key `infer_layout_suffix`
};

/// Those of one file, with `__default__` filled in.
[[nodiscard]] Result<std::vector<Registration>>
parseRegistrations(std::string_view text, const std::filesystem::path& file, RepeatedKeys repeats);

struct Registry {
    std::filesystem::path root; ///< of the checkout
    std::vector<Registration> entries;
};

[[nodiscard]] Result<Registry> readRegistry(const std::filesystem::path& checkout);

} // namespace assay::plan

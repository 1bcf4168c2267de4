// The study that a run writes: the one that was run, without any earlier results, and with its sources beside it.
#pragma once

#include "analysis/spill/run/machine.h"

#include <nlohmann/json.hpp>

namespace assay::spill {

/// Its functions reject if a file cannot be written.
class ResultStudy {
public:
    ResultStudy(const RunPlan& plan, const Machine& machine);

    /// Copies the sources, and saves.
    void start() const;
    void addFile(VariantId id, Role role, std::string_view content);
    /// `json` has been checked by parseTimings.
    void addTimings(VariantId id, std::string_view json);
    /// The variant's Triton cache, if it has used one, and the hash of its binary.
    void addProducts(VariantId id);
    void markFailed(VariantId id, const std::string& why) { m_root["variants"][id]["failed"] = why; }
    void markDrift() { m_root["session_drift"] = true; }
    void save() const;

private:
    void list(VariantId id, Role role, const std::filesystem::path& file);

    const RunPlan& m_plan;
    Json m_root;
};

} // namespace assay::spill

// A person's confirmation of a plan, bound to the hash of its exact bytes. It is a record, not a signature.
#pragma once

#include "analysis/core/confirmation.h"
#include "analysis/core/diagnostic.h"
#include "analysis/core/verdict.h"

namespace assay::plan {

/// The first that applies.
enum class GateState : std::uint8_t { Invalid, Open, Awaiting, Stale, Confirmed };

[[nodiscard]] std::string_view nameOf(GateState state);

/// So many leading digits of the hash show that a person means this text.
inline constexpr std::size_t kLeastHashDigits = 12;

struct Gate {
    std::string sha256;
    std::vector<Diagnostic> problems;
    std::optional<Confirmation> record; ///< absent if there is none that can be used

    [[nodiscard]] GateState state() const;
    [[nodiscard]] std::vector<Diagnostic> openItems() const;
    [[nodiscard]] std::size_t errorCount() const;
    /// Only that of a confirmed plan names the next steps.
    [[nodiscard]] Verdict verdict() const;
};

[[nodiscard]] std::filesystem::path recordFileOf(const std::filesystem::path& plan);
[[nodiscard]] std::optional<Confirmation> readRecord(const std::filesystem::path& plan);

/// For a plan whose file has, or would have, these bytes.
[[nodiscard]] Result<Gate> gateOf(std::string_view bytes, const std::filesystem::path& plan);
[[nodiscard]] Result<Gate> readGate(const std::filesystem::path& plan);

/// Writes the record, unless the hash is not the file's present one, or the plan is invalid or open.
[[nodiscard]] Result<Gate> confirmPlan(const std::filesystem::path& plan, std::string_view name, std::string_view hash);

} // namespace assay::plan

// An operator that the user describes in YAML: labels for its tensors, and optionally the steps that compute it.
#pragma once

#include "analysis/core/documents/field.h"
#include "analysis/plan/ops/catalogue.h"

namespace assay::plan {

/// The error is the first of D01 to D04, or that of the YAML.
[[nodiscard]] Result<OperatorPtr> parseDescription(std::string_view text, const std::filesystem::path& file);
[[nodiscard]] Result<OperatorPtr> readDescription(const std::filesystem::path& file);

// These reject what they cannot use.
[[nodiscard]] OperatorPtr descriptionIn(const Field& root);
/// None if the field is absent.
[[nodiscard]] Attributes attributesIn(const Field& field);

} // namespace assay::plan

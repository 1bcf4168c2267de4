// The operators whose sharding Assay knows, from resources/plan/catalogue.tsv.
#pragma once

#include "analysis/plan/ops/operator.h"

namespace assay::plan {

using OperatorPtr = std::shared_ptr<const Operator>;

[[nodiscard]] const std::vector<OperatorPtr>& catalogue();
/// By its name in the catalogue. Null if there is none.
[[nodiscard]] OperatorPtr findOperator(std::string_view name);
/// The same, or einsum.
[[nodiscard]] OperatorPtr findStepOperator(std::string_view name);
/// Those that a bare torch name or a Primitive's name may mean.
[[nodiscard]] std::vector<OperatorPtr> operatorsCalled(std::string_view name);
/// By any name that means just one, or an error that says which there are.
[[nodiscard]] Result<OperatorPtr> chooseOperator(std::string_view name);
/// The same error if `name` means several. Null if it means none.
[[nodiscard]] Result<OperatorPtr> onlyOneOf(std::span<const OperatorPtr> operators, std::string_view name);

[[nodiscard]] std::string namesOf(std::span<const OperatorPtr> operators);
/// The words between spaces.
[[nodiscard]] std::vector<std::string> wordsOf(std::string_view text);

} // namespace assay::plan

// Calls, meshes and layouts as JSON: in a plan's `assay-op` line, in case files, and in what commands print.
#pragma once

#include "analysis/core/documents/field.h"
#include "analysis/plan/cases.h"

namespace assay::plan {

/// A call with what is known of its sharding:
///
///     {"op": "add", "attrs": {}, "mesh": {"shape": [2], "names": ["dp"]},
///      "inputs": [{"shape": [4, 6], "map": [["dp"], []], "partial": {}}, …],
///      "claim": {"outputs": [{"map": [["dp"], []]}], "expand": null}}
///
/// `describe` may stand for `op`, and `shapes` for `inputs`. The mesh and the claim are optional.
struct CaseFile {
    Call call;
    std::optional<Mesh> mesh;
    std::vector<Layout> inputs;
    std::optional<OwnClaim> claim;
};

[[nodiscard]] Result<CaseFile> caseIn(const Tree& tree);
/// The call that a user means: that of a case file, a description or a plan, or the example of a catalogue operator.
[[nodiscard]] Result<CaseFile> readCase(const std::string& nameOrFile);

/// On one line, and safe within an HTML comment.
[[nodiscard]] std::string callJson(const Call& call);
[[nodiscard]] Json toJson(const Layout& layout, const Shape& shape, const Mesh& mesh);
/// The inputs, outputs, expand and verdict.
[[nodiscard]] Json toJson(const Call& call, const Case& tried);

} // namespace assay::plan

// MindSpore's Primitives, from op_def, and the way to them from a mint name: through api_def, or else through Python.
#pragma once

#include "analysis/plan/sources/signature.h"

#include <map>

namespace assay::plan {

struct Primitive {
    std::string key; ///< in its file
    std::string functionName;
    Overload overload; ///< all positional, and without what the doc says
};

/// An overload of api_def that serves the function, rather than only the Tensor method.
struct ApiOverload {
    std::string file;
    std::vector<std::string> keywordOnly;
};

struct MindSporeIndex {
    std::filesystem::path root; ///< the folder that holds ops/ and python/
    std::vector<Primitive> primitives;
    /// A definition that cannot be read is an error only for a name that is then not found.
    std::vector<Diagnostic> unreadable;

    /// Each is null if there is none.
    [[nodiscard]] const Primitive* named(std::string_view name) const;
    [[nodiscard]] const Primitive* definedIn(std::string_view file) const;
    /// By a name that a generated module gives it.
    [[nodiscard]] const Primitive* generatedAs(std::string_view name) const;

    /// Rejects a file that is malformed.
    [[nodiscard]] std::vector<ApiOverload> apiOverloads(std::string name) const;

    [[nodiscard]] Result<Signature> signatureOf(const Interface& interface) const;
    [[nodiscard]] std::vector<std::string> interfaceNames() const;
};

[[nodiscard]] Result<MindSporeIndex> indexMindSpore(const std::filesystem::path& checkout);

/// Adds the hardware and the quotations that a doc's description holds.
void addDoc(Overload& overload, std::string_view description);

} // namespace assay::plan

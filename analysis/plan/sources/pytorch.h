// PyTorch's signatures, from its native_functions.yaml.
#pragma once

#include "analysis/plan/sources/signature.h"

namespace assay::plan {

struct NativeFunction {
    std::string name; ///< without the overload's
    Overload overload;
    bool isOutForm = false;
    bool isFunction = true;
    bool isMethod = false;
    std::string pythonModule;
};

/// From "name.overload(Type a, *, Type b=1) -> returns". Nothing if it is not of that form.
[[nodiscard]] std::optional<NativeFunction> parseSchema(std::string_view schema);

struct PyTorchIndex {
    std::filesystem::path file;
    std::vector<NativeFunction> functions;

    [[nodiscard]] Signature signatureOf(const Interface& interface) const;
    [[nodiscard]] std::vector<std::string> interfaceNames() const;
};

/// `path` is a checkout, the folder in which torchgen is installed, or the file itself.
[[nodiscard]] Result<PyTorchIndex> indexPyTorch(const std::filesystem::path& path);

} // namespace assay::plan

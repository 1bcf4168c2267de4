// The user's checkouts, which are only read, and what they say of some interfaces.
#pragma once

#include "analysis/plan/sources/mindspore.h"
#include "analysis/plan/sources/pytorch.h"
#include "analysis/plan/sources/registry.h"

namespace assay::plan {

/// Any may be empty.
struct CheckoutPaths {
    std::filesystem::path mindSpore;
    std::filesystem::path pyTorch;
    std::filesystem::path hyperParallel;

    friend bool operator==(const CheckoutPaths&, const CheckoutPaths&) = default;
};

/// Those that the user chose to keep, for the window and the commands alike.
[[nodiscard]] Result<CheckoutPaths> rememberedCheckouts();
[[nodiscard]] Result<> rememberCheckouts(const CheckoutPaths& paths);

struct Checkouts {
    std::optional<MindSporeIndex> mindSpore;
    std::optional<PyTorchIndex> pyTorch;
    std::optional<Registry> hyperParallel;

    /// Where a plan goes by default: into the HyperParallel checkout, which git ignores there, or the current folder.
    [[nodiscard]] std::filesystem::path plansFolder() const;
    /// For searching: those of the checkouts, and those that the catalogue knows. Sorted.
    [[nodiscard]] std::vector<std::string> interfaceNames() const;
};

[[nodiscard]] Result<Checkouts> indexCheckouts(const CheckoutPaths& paths);

struct Survey {
    Scope scope;
    std::vector<Signature> signatures;    ///< one for each interface
    std::vector<Registration> registered; ///< what HyperParallel has under their names
    std::vector<Diagnostic> warnings;

    /// The names under which the interfaces of a platform are registered, as far as they are known.
    [[nodiscard]] std::vector<std::string> registrationNames(Platform platform) const;
    [[nodiscard]] std::vector<std::string> keywordOnlyNames(Platform platform) const;
    /// Those of the signatures, and the question of scope.
    [[nodiscard]] std::vector<OpenItem> openItems() const;
};

[[nodiscard]] Result<Survey> survey(std::span<const Interface> interfaces, const Checkouts& checkouts);

} // namespace assay::plan

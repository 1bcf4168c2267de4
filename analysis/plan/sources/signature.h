// The interfaces that a user names, and what the platforms' own files say of them.
#pragma once

#include "analysis/core/diagnostic.h"

#include <array>

namespace assay::plan {

enum class Platform : std::uint8_t { MindSpore, PyTorch };
inline constexpr std::array kPlatforms = {Platform::MindSpore, Platform::PyTorch};

[[nodiscard]] std::string_view nameOf(Platform platform);

struct Interface {
    enum class Kind : std::uint8_t { Torch, Mint, Primitive };

    Kind kind = Kind::Torch;
    std::string name; ///< a mint name starts with "mint."

    [[nodiscard]] Platform platform() const { return kind == Kind::Torch ? Platform::PyTorch : Platform::MindSpore; }
    [[nodiscard]] std::string lastPart() const { return name.substr(name.rfind('.') + 1); }
    /// All before the last part: "torch.nn.functional".
    [[nodiscard]] std::string module() const { return name.substr(0, name.rfind('.')); }

    friend bool operator==(const Interface&, const Interface&) = default;
};

/// Without repeats. A name may hold several, between commas or spaces. Fails with `unknown_interface`.
[[nodiscard]] Result<std::vector<Interface>> parseInterfaces(std::span<const std::string> names);
/// Whether it may be the name of a Primitive or of a plan.
[[nodiscard]] bool isPascalCase(std::string_view name);
/// "bmm_ext" gives "BmmExt".
[[nodiscard]] std::string pascalCase(std::string_view snakeCase);
/// "RMSNormExt" gives "rms_norm_ext".
[[nodiscard]] std::string snakeCase(std::string_view pascalCase);

struct Scope {
    bool hasMindSpore = false;
    bool hasPyTorch = false;

    [[nodiscard]] bool has(Platform platform) const
    {
        return platform == Platform::PyTorch ? hasPyTorch : hasMindSpore;
    }
    [[nodiscard]] bool isBoth() const { return hasMindSpore && hasPyTorch; }
    /// "MindSpore", "PyTorch" or "Both".
    [[nodiscard]] std::string_view name() const;
};

[[nodiscard]] Scope scopeOf(std::span<const Interface> interfaces);

/// Why something is left to a person.
enum class OpenCode : std::uint8_t {
    NoCheckout,
    NotFound,
    Ambiguous,
    Conflict,
    PythonWrapper,
    NoDoc,
    NoRule,
    NotSimulated,
    Scope,
};

[[nodiscard]] std::string_view nameOf(OpenCode code);

struct OpenItem {
    OpenCode code = OpenCode::NotFound;
    std::string subject;
    std::vector<std::string> others; ///< the names that it may be, or that it conflicts with

    /// Asks whether the other platform is left out.
    [[nodiscard]] static OpenItem ofScope(Scope scope);
};

struct Argument {
    std::string name;
    std::string type;
    std::optional<std::string> defaultText;
    bool isKeywordOnly = false;
    std::string otherTypes;       ///< MindSpore's `type_cast`
    bool isOfConstructor = false; ///< MindSpore's `prim_init`
};

/// A Primitive, or an entry of native_functions.yaml.
struct Overload {
    std::string name;
    std::vector<Argument> arguments;
    std::vector<std::string> returns;

    // Only a Primitive has these.
    std::string file;
    std::optional<std::vector<std::string>> hardware;
    std::vector<std::string> lacksKernelOn;
    std::vector<std::string> quotations; ///< from its doc, verbatim
};

struct Signature {
    Interface interface;
    std::vector<Overload> overloads;
    std::vector<OpenItem> open;

    /// Of all overloads, sorted.
    [[nodiscard]] std::vector<std::string> keywordOnlyNames() const;
    [[nodiscard]] std::vector<std::string> overloadNames() const;
};

/// "sort(Tensor input, *, bool? stable) -> (Tensor values, Tensor indices)".
[[nodiscard]] std::string overloadText(const Overload& overload);

} // namespace assay::plan

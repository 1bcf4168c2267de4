// What the top level of a Python file binds its names to, read as text. Nothing is run.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace assay::plan {

/// A name to be looked up in a module.
struct Reference {
    std::string module; ///< dotted and absolute
    std::string name;

    friend auto operator<=>(const Reference&, const Reference&) = default;
};

struct PythonModule {
    /// Where the last binding of each name leads: to what is imported, constructed, or called by the function.
    std::map<std::string, std::vector<Reference>> bindings;
    std::vector<std::string> starImports;
};

/// `package` is the module that a single leading dot stands for.
[[nodiscard]] PythonModule parsePython(std::string_view text, const std::string& module, const std::string& package);

} // namespace assay::plan

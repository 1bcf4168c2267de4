// Follows a name through MindSpore's Python files to the Primitives that it calls.
#pragma once

#include "analysis/plan/sources/mindspore.h"
#include "analysis/plan/sources/python_module.h"

#include <set>

namespace assay::plan {

class Tracer {
public:
    using Names = std::set<std::string>;

    explicit Tracer(const MindSporeIndex& index)
        : m_index(index)
    {
    }

    /// The names of the Primitives. Cast is among them only if it is alone, and is what was asked for.
    [[nodiscard]] Names trace(const Reference& start);
    /// Empty if the checkout has no such file.
    [[nodiscard]] const PythonModule& moduleNamed(const std::string& name);

private:
    [[nodiscard]] Names follow(const Reference& reference, int depth);
    [[nodiscard]] Names followInFile(const Reference& reference, int depth);

    const MindSporeIndex& m_index;
    std::map<std::string, PythonModule> m_modules;
    /// With the depth in the key, a cycle ends at the limit, and no path is walked twice.
    std::map<std::pair<Reference, int>, Names> m_known;
};

} // namespace assay::plan

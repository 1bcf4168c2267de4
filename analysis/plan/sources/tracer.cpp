#include "analysis/plan/sources/tracer.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"

#include <algorithm>
#include <ranges>

namespace assay::plan {

namespace {

constexpr int kDeepest = 8;

void addName(Tracer::Names& names, const Primitive* primitive)
{
    if (primitive != nullptr) {
        names.insert(primitive->overload.name);
    }
}

} // namespace

Tracer::Names Tracer::trace(const Reference& start)
{
    Names names = follow(start, 0);
    // A function that seems only to cast, such as float_power, calls its Primitive in a way that text does not show.
    if (names.size() > 1 || start.name != "cast") {
        names.erase("Cast");
    }
    return names;
}

const PythonModule& Tracer::moduleNamed(const std::string& name)
{
    const auto [entry, isNew] = m_modules.try_emplace(name);
    if (isNew && name.starts_with("mindspore")) {
        std::string relative = name;
        std::ranges::replace(relative, '.', '/');
        const std::filesystem::path file = m_index.root / "python" / (relative + ".py");
        const std::filesystem::path package = m_index.root / "python" / relative / "__init__.py";
        if (isRegularFile(package)) {
            entry->second = parsePython(orReject(readTextFile(package)), name, name);
        } else if (isRegularFile(file)) {
            entry->second = parsePython(orReject(readTextFile(file)), name, name.substr(0, name.rfind('.')));
        }
    }
    return entry->second;
}

Tracer::Names Tracer::follow(const Reference& reference, int depth)
{
    Names names;
    if (depth > kDeepest) {
        return names;
    }
    if (isPascalCase(reference.name) && m_index.named(reference.name) != nullptr) {
        return {reference.name};
    }
    // These modules are generated when MindSpore is built, so a checkout lacks them.
    if (contains(reference.module, "auto_generate")) {
        addName(names, m_index.generatedAs(reference.name));
    } else if (reference.module.ends_with("functional_overload")) {
        for (const ApiOverload& overload : m_index.apiOverloads(reference.name)) {
            addName(names, m_index.definedIn(overload.file));
        }
    } else if (const auto known = m_known.find({reference, depth}); known != m_known.end()) {
        names = known->second;
    } else {
        names = followInFile(reference, depth);
        m_known[{reference, depth}] = names;
    }
    return names;
}

Tracer::Names Tracer::followInFile(const Reference& reference, int depth)
{
    const PythonModule& module = moduleNamed(reference.module);
    Names names;
    if (const auto binding = module.bindings.find(reference.name); binding != module.bindings.end()) {
        for (const Reference& next : binding->second) {
            names.merge(follow(next, depth + 1));
        }
        return names;
    }
    for (const std::string& source : module.starImports | std::views::reverse) {
        if (names.empty()) {
            names = follow({source, reference.name}, depth + 1);
        }
    }
    return names;
}

} // namespace assay::plan

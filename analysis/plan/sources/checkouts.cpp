#include "analysis/plan/sources/checkouts.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/core/io/files.h"
#include "analysis/plan/ops/catalogue.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <tbb/parallel_invoke.h>

#include <set>

namespace assay::plan {

namespace fs = std::filesystem;

namespace {

constexpr int kFormat = 1;
constexpr std::array kPathKeys = {std::pair{"mindspore", &CheckoutPaths::mindSpore},
                                  std::pair{"pytorch", &CheckoutPaths::pyTorch},
                                  std::pair{"hyper_parallel", &CheckoutPaths::hyperParallel}};

fs::path rememberedFile()
{
    return configFolder() / "plan_checkouts.json";
}

template <typename Index>
Result<std::optional<Index>> indexIfGiven(const fs::path& path, Result<Index> (*index)(const fs::path&))
{
    if (path.empty()) {
        return std::nullopt;
    }
    return index(path).map([](Index&& made) { return std::optional(std::move(made)); });
}

Signature signatureOf(const Interface& interface, const Checkouts& checkouts)
{
    if (interface.platform() == Platform::PyTorch && checkouts.pyTorch) {
        return checkouts.pyTorch->signatureOf(interface);
    }
    if (interface.platform() == Platform::MindSpore && checkouts.mindSpore) {
        return orReject(checkouts.mindSpore->signatureOf(interface));
    }
    return {interface, {}, {{OpenCode::NoCheckout, interface.name, {std::string(nameOf(interface.platform()))}}}};
}

void addNew(std::vector<std::string>& names, const std::vector<std::string>& more)
{
    for (const std::string& name : more) {
        if (std::ranges::count(names, name) == 0) {
            names.push_back(name);
        }
    }
}

/// A Primitive that is given beside mint names must be one that they reach.
void addConflicts(std::vector<Signature>& signatures)
{
    std::vector<std::string> reached;
    for (const Signature& signature : signatures) {
        if (signature.interface.kind == Interface::Kind::Mint) {
            addNew(reached, signature.overloadNames());
        }
    }
    for (Signature& signature : signatures) {
        if (signature.interface.kind == Interface::Kind::Primitive && !reached.empty() &&
            std::ranges::count(reached, signature.interface.name) == 0) {
            signature.open.push_back({OpenCode::Conflict, signature.interface.name, reached});
        }
    }
}

void addRegistered(Survey& made, const Registry& registry)
{
    std::vector<std::string> names = made.registrationNames(Platform::MindSpore);
    addNew(names, made.registrationNames(Platform::PyTorch));
    for (const Registration& entry : registry.entries) {
        if (std::ranges::count(names, entry.name) > 0) {
            made.registered.push_back(entry);
            made.warnings.push_back({"already_registered",
                                     Severity::Warning,
                                     fmt::format("{} is registered already, with {}.", entry.name, entry.className),
                                     registry.root / kOpsFolder / "yaml" / entry.yamlFile,
                                     {entry.line}});
        }
    }
}

} // namespace

Result<CheckoutPaths> rememberedCheckouts()
{
    const auto read = [](const Field& root) {
        CheckoutPaths paths;
        for (const auto& [key, member] : kPathKeys) {
            paths.*member = stringIfAny(root[key]);
        }
        return paths;
    };
    return isRegularFile(rememberedFile()) ? readStoredFile(rememberedFile(), kFormat, read) : CheckoutPaths();
}

Result<> rememberCheckouts(const CheckoutPaths& paths)
{
    Json json{{"format", kFormat}};
    for (const auto& [key, member] : kPathKeys) {
        json[key] = (paths.*member).empty() ? "" : normalPath(paths.*member).string();
    }
    return makeFolder(configFolder()).and_then([&] {
        return saveFile(rememberedFile(), json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
    });
}

fs::path Checkouts::plansFolder() const
{
    return hyperParallel ? hyperParallel->root / ".agent/skills/dist-op-analysis/plans" : ".";
}

std::vector<std::string> Checkouts::interfaceNames() const
{
    std::set<std::string> names;
    for (const OperatorPtr& op : catalogue()) {
        names.insert(op->primitives.begin(), op->primitives.end());
        for (const std::string& name : pyTorch ? std::vector<std::string>() : op->torchNames) {
            names.insert("torch." + name);
        }
    }
    for (const auto& more : {mindSpore ? mindSpore->interfaceNames() : std::vector<std::string>(),
                             pyTorch ? pyTorch->interfaceNames() : std::vector<std::string>()}) {
        names.insert(more.begin(), more.end());
    }
    return {names.begin(), names.end()};
}

Result<Checkouts> indexCheckouts(const CheckoutPaths& paths)
{
    Result<std::optional<MindSporeIndex>> mindSpore;
    Result<std::optional<PyTorchIndex>> pyTorch;
    tbb::parallel_invoke([&] { pyTorch = indexIfGiven(paths.pyTorch, indexPyTorch); },
                         [&] { mindSpore = indexIfGiven(paths.mindSpore, indexMindSpore); });
    return orRejection([&] {
        return Checkouts{orReject(std::move(mindSpore)), orReject(std::move(pyTorch)),
                         orReject(indexIfGiven(paths.hyperParallel, readRegistry))};
    });
}

std::vector<std::string> Survey::registrationNames(Platform platform) const
{
    std::vector<std::string> names;
    for (const Signature& signature : signatures) {
        const Interface& interface = signature.interface;
        if (interface.platform() == platform) {
            addNew(names, interface.kind == Interface::Kind::Mint ? signature.overloadNames()
                                                                  : std::vector{interface.lastPart()});
        }
    }
    return names;
}

std::vector<std::string> Survey::keywordOnlyNames(Platform platform) const
{
    std::vector<std::string> names;
    for (const Signature& signature : signatures) {
        if (signature.interface.platform() == platform) {
            addNew(names, signature.keywordOnlyNames());
        }
    }
    std::ranges::sort(names);
    return names;
}

std::vector<OpenItem> Survey::openItems() const
{
    std::vector<OpenItem> items;
    if (!scope.isBoth()) {
        items.push_back(OpenItem::ofScope(scope));
    }
    for (const Signature& signature : signatures) {
        items.insert(items.end(), signature.open.begin(), signature.open.end());
    }
    return items;
}

Result<Survey> survey(std::span<const Interface> interfaces, const Checkouts& checkouts)
{
    return orRejection([&] {
        Survey made{scopeOf(interfaces)};
        for (const Interface& interface : interfaces) {
            made.signatures.push_back(signatureOf(interface, checkouts));
        }
        addConflicts(made.signatures);
        if (checkouts.mindSpore && made.scope.hasMindSpore) {
            made.warnings = checkouts.mindSpore->unreadable;
            std::ranges::for_each(made.warnings, [](Diagnostic& each) { each.severity = Severity::Warning; });
        }
        if (checkouts.hyperParallel) {
            addRegistered(made, *checkouts.hyperParallel);
        }
        return made;
    });
}

} // namespace assay::plan

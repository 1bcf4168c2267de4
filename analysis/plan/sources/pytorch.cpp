#include "analysis/plan/sources/pytorch.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/plan/sources/locate.h"

namespace assay::plan {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// The first `wanted` outside brackets and quotes.
std::size_t findOutside(std::string_view text, char wanted)
{
    int depth = 0;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '\\') {
            ++at;
        } else if (quote != 0) {
            quote = c == quote ? '\0' : quote;
        } else if (c == wanted && depth == 0) {
            return at;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else {
            depth += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
        }
    }
    return kNowhere;
}

std::vector<std::string_view> itemsOf(std::string_view list)
{
    std::vector<std::string_view> items;
    while (!trimmed(list).empty()) {
        const std::size_t comma = findOutside(list, ',');
        items.push_back(trimmed(list.substr(0, comma)));
        list.remove_prefix(comma == kNowhere ? list.size() : comma + 1);
    }
    return items;
}

std::string withoutAliasMarks(std::string_view text)
{
    std::string plain;
    bool isInMark = false;
    for (const char c : text) {
        if (!isInMark && c != '(') {
            plain += c;
        }
        isInMark = c == '(' || (isInMark && c != ')');
    }
    return plain;
}

bool addArguments(NativeFunction& function, std::string_view list)
{
    bool isKeywordOnly = false;
    for (const std::string_view item : itemsOf(list)) {
        if (item == "*") {
            isKeywordOnly = true;
            continue;
        }
        const std::size_t equals = findOutside(item, '=');
        const std::string_view declaration = trimmed(item.substr(0, equals));
        const std::size_t space = declaration.rfind(' ');
        if (space == kNowhere) {
            return false;
        }
        const std::string_view name = declaration.substr(space + 1);
        function.isOutForm = function.isOutForm || (isKeywordOnly && contains(declaration, "!"));
        function.overload.arguments.push_back(
            {std::string(name == "self" ? "input" : name), withoutAliasMarks(trimmed(declaration.substr(0, space))),
             equals == kNowhere ? std::nullopt : std::optional<std::string>(trimmed(item.substr(equals + 1))),
             isKeywordOnly});
    }
    return true;
}

NativeFunction functionIn(const Field& entry)
{
    std::optional<NativeFunction> function = parseSchema(entry["func"].text());
    if (!function) {
        entry["func"].reject("is not of the form name(Type parameter, …) -> returns");
    }
    if (const Field variants = entry["variants"]) {
        function->isFunction = contains(variants.string(), "function");
        function->isMethod = contains(variants.string(), "method");
    }
    if (const Field module = entry["python_module"]) {
        function->pythonModule = module.string();
    }
    return std::move(*function);
}

bool isOwnModule(std::string_view module)
{
    return module == "linalg" || module == "special" || module == "fft";
}

bool answersTo(const NativeFunction& function, std::string_view module, const std::string& name)
{
    if (removePrefix(module, "torch.") && isOwnModule(module)) {
        return function.name == std::string(module) + "_" + name;
    }
    return function.name == name && ((module == "torch" && function.isFunction && function.pythonModule.empty()) ||
                                     (module == "Tensor" && function.isMethod) || module == "nn.functional");
}

} // namespace

std::optional<NativeFunction> parseSchema(std::string_view schema)
{
    const std::size_t opening = schema.find('(');
    const std::string_view rest = opening == kNowhere ? "" : schema.substr(opening + 1);
    const std::size_t closing = findOutside(rest, ')');
    std::string_view returns = closing == kNowhere ? "" : trimmed(rest.substr(closing + 1));
    const std::string_view name = trimmed(schema.substr(0, opening));
    NativeFunction function{std::string(name.substr(0, name.find('.'))), {std::string(name)}};
    if (name.empty() || !removePrefix(returns, "->") || !addArguments(function, rest.substr(0, closing))) {
        return std::nullopt;
    }
    if (returns = trimmed(returns); returns.starts_with('(') && returns.ends_with(')')) {
        returns = returns.substr(1, returns.size() - 2);
    }
    for (const std::string_view item : itemsOf(returns)) {
        function.overload.returns.push_back(withoutAliasMarks(item));
    }
    return function;
}

Signature PyTorchIndex::signatureOf(const Interface& interface) const
{
    const std::string module = interface.module();
    const std::string name = interface.lastPart();
    Signature signature{interface};
    bool isWrapped = false;
    for (const NativeFunction& function : functions) {
        if (!function.isOutForm && answersTo(function, module, name)) {
            signature.overloads.push_back(function.overload);
            isWrapped = isWrapped || (module == "torch.nn.functional" && function.pythonModule != "nn");
        }
    }
    if (isWrapped || signature.overloads.empty()) {
        signature.open.push_back({isWrapped ? OpenCode::PythonWrapper : OpenCode::NotFound, interface.name});
    }
    return signature;
}

std::vector<std::string> PyTorchIndex::interfaceNames() const
{
    std::vector<std::string> names;
    for (const NativeFunction& function : functions) {
        const std::string& module = function.pythonModule;
        if (function.isOutForm || function.name.starts_with('_')) {
            continue;
        }
        if (function.isMethod) {
            names.push_back("torch.Tensor." + function.name);
        }
        if (isOwnModule(module) && function.name.starts_with(module + "_")) {
            names.push_back("torch." + module + "." + function.name.substr(module.size() + 1));
        } else if (function.isFunction && (module.empty() || module == "nn")) {
            names.push_back((module.empty() ? "torch." : "torch.nn.functional.") + function.name);
        }
    }
    return names;
}

Result<PyTorchIndex> indexPyTorch(const fs::path& path)
{
    return orRejection([&] {
        PyTorchIndex index{isRegularFile(path)
                               ? path
                               : orReject(locate(path, "PyTorch",
                                                 {"aten/src/ATen/native/native_functions.yaml",
                                                  "torchgen/packaged/ATen/native/native_functions.yaml"}))};
        const Tree tree =
            orReject(parseYamlTexts(orReject(readTextFile(index.file)), index.file, RepeatedKeys::LastWins));
        for (const Field& entry : tree.root("bad_definition").items()) {
            index.functions.push_back(functionIn(entry));
        }
        return index;
    });
}

} // namespace assay::plan

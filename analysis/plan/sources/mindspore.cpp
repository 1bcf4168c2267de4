#include "analysis/plan/sources/mindspore.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/plan/sources/locate.h"
#include "analysis/plan/sources/tracer.h"

#include <nlohmann/json.hpp>
#include <tbb/parallel_for.h>

namespace assay::plan {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kOpSuffix = "_op.yaml";
constexpr int kMostAliases = 8;

/// A file with one top-level key.
class Definition {
public:
    Definition(const fs::path& file, std::string_view text)
        : m_tree(orReject(parseYamlTexts(text, file, RepeatedKeys::LastWins)))
    {
        const Field root = m_tree.root("bad_definition");
        root.require(!root.members().empty(), "must have one key");
    }
    explicit Definition(const fs::path& file)
        : Definition(file, orReject(readTextFile(file)))
    {
    }

    [[nodiscard]] std::string_view key() const { return m_tree.root().members().front().first; }
    [[nodiscard]] Field body() const { return m_tree.root("bad_definition").members().front().second; }

private:
    Tree m_tree;
};

std::vector<std::pair<std::string_view, Field>> membersIfAny(const Field& field)
{
    return field ? field.members() : decltype(field.members())();
}

/// A scalar as it was written, and a list as Python would write it.
std::string writtenText(const Field& field)
{
    if (!field || !field.json().is_array()) {
        return field ? field.string() : "";
    }
    std::string items;
    for (const Field& item : field.items()) {
        items += (items.empty() ? "" : ", ") + writtenText(item);
    }
    return "[" + items + "]";
}

std::vector<std::string> commaList(const Field& field)
{
    std::vector<std::string> items;
    for (const Field& part : field && !field.json().is_array() ? std::vector{field} : field.itemsIfAny()) {
        for (const std::string_view item : split(part.string(), ',')) {
            items.emplace_back(trimmed(item));
        }
    }
    std::erase(items, "");
    return items;
}

Primitive readPrimitive(const fs::path& file)
{
    const Definition definition(file);
    const Field body = definition.body();
    const std::string key(definition.key());
    const auto nameIn = [&](std::string_view part, const std::string& otherwise) {
        return body[part]["name"] ? body[part]["name"].text() : otherwise;
    };
    Overload overload{.name = nameIn("class", pascalCase(lowerCased(key))), .file = file.filename()};
    for (const auto& [name, field] : membersIfAny(body["args"])) {
        overload.arguments.push_back(
            {std::string(name), writtenText(field["dtype"]),
             field["default"].exists() ? std::optional(writtenText(field["default"])) : std::nullopt, false,
             writtenText(field["type_cast"]), lowerCased(writtenText(field["prim_init"])) == "true"});
    }
    for (const auto& [name, field] : membersIfAny(body["returns"])) {
        overload.returns.emplace_back(name);
    }
    for (const auto& [device, kernel] : membersIfAny(body["dispatch"])) {
        if (kernel.json() == "None") {
            overload.lacksKernelOn.emplace_back(device);
        }
    }
    return {key, nameIn("function", key), std::move(overload)};
}

std::vector<ApiOverload> functionOverloads(const Field& body)
{
    std::vector<ApiOverload> overloads;
    for (const Field& item : body.json().is_array() ? body.items() : std::vector{body}) {
        if (std::ranges::count(commaList(item["interface"]), "function") > 0) {
            overloads.push_back({item["op_yaml"].text(), commaList(item["kwonlyargs"])});
        }
    }
    return overloads;
}

const Primitive* findIn(const std::vector<Primitive>& primitives, const auto& isIt)
{
    const auto found = std::ranges::find_if(primitives, isIt);
    return found == primitives.end() ? nullptr : &*found;
}

class SignatureReader {
public:
    SignatureReader(const MindSporeIndex& index, const Interface& interface)
        : m_index(index)
        , m_signature{interface}
    {
    }

    Signature read()
    {
        const Interface& interface = m_signature.interface;
        if (interface.kind == Interface::Kind::Mint) {
            readMint();
        } else if (const Primitive* primitive = m_index.named(interface.name)) {
            add(*primitive, keywordsOfFirstUser(primitive->overload.file));
        }
        if (m_signature.overloads.empty() && m_signature.open.empty()) {
            m_signature.open.push_back({OpenCode::NotFound, interface.name});
        }
        return std::move(m_signature);
    }

private:
    void readMint()
    {
        const Interface& interface = m_signature.interface;
        const Tracer::Names traced = Tracer(m_index).trace({"mindspore." + interface.module(), interface.lastPart()});
        const std::vector<ApiOverload> declared = m_index.apiOverloads(interface.lastPart());
        for (const ApiOverload& overload : declared) {
            if (const Primitive* primitive = m_index.definedIn(overload.file)) {
                add(*primitive, overload.keywordOnly);
            } else {
                m_signature.open.push_back({OpenCode::NotFound, overload.file});
            }
        }
        for (const std::string& name : declared.empty() ? traced : Tracer::Names()) {
            add(*m_index.named(name), {});
        }
        const std::vector<std::string> names = m_signature.overloadNames();
        Tracer::Names distinct(names.begin(), names.end());
        if (distinct.size() > 1) {
            distinct.erase("Cast");
        }
        if (declared.empty() ? traced.size() > 1 : !traced.empty() && traced != distinct) {
            m_signature.open.push_back({declared.empty() ? OpenCode::Ambiguous : OpenCode::Conflict, interface.name,
                                        std::vector(traced.begin(), traced.end())});
        }
    }

    [[nodiscard]] std::vector<std::string> keywordsOfFirstUser(const std::string& opFile) const
    {
        for (const fs::path& file : filesIn(m_index.root / "ops/api_def", ".yaml")) {
            const std::string text = orReject(readTextFile(file));
            if (!contains(text, opFile)) {
                continue;
            }
            for (const ApiOverload& overload : functionOverloads(Definition(file, text).body())) {
                if (overload.file == opFile) {
                    return overload.keywordOnly;
                }
            }
        }
        return {};
    }

    void add(const Primitive& primitive, const std::vector<std::string>& keywordOnly)
    {
        Overload& overload = m_signature.overloads.emplace_back(primitive.overload);
        for (Argument& argument : overload.arguments) {
            argument.isKeywordOnly = std::ranges::count(keywordOnly, argument.name) > 0;
        }
        const std::string stem = overload.file.substr(0, overload.file.size() - kOpSuffix.size());
        if (const fs::path doc = m_index.root / "ops/op_def/yaml/doc" / (stem + "_doc.yaml"); isRegularFile(doc)) {
            addDoc(overload, writtenText(Definition(doc).body()["description"]));
        }
        if (!overload.hardware) {
            m_signature.open.push_back({OpenCode::NoDoc, overload.name});
        }
    }

    const MindSporeIndex& m_index;
    Signature m_signature;
};

} // namespace

const Primitive* MindSporeIndex::named(std::string_view name) const
{
    return findIn(primitives, [&](const Primitive& each) { return each.overload.name == name; });
}

const Primitive* MindSporeIndex::definedIn(std::string_view file) const
{
    return findIn(primitives, [&](const Primitive& each) { return each.overload.file == file; });
}

const Primitive* MindSporeIndex::generatedAs(std::string_view name) const
{
    const Primitive* function = findIn(primitives, [&](const Primitive& each) { return each.functionName == name; });
    if (function != nullptr || (!name.ends_with("_op") && !name.ends_with("_impl"))) {
        return function;
    }
    return findIn(primitives,
                  [key = name.substr(0, name.rfind('_'))](const Primitive& each) { return each.key == key; });
}

std::vector<ApiOverload> MindSporeIndex::apiOverloads(std::string name) const
{
    for (int aliases = 0; aliases <= kMostAliases; ++aliases) {
        const fs::path file = root / "ops/api_def" / fs::path(name + ".yaml").filename();
        if (!isRegularFile(file)) {
            break;
        }
        const Definition definition(file);
        const Field body = definition.body();
        if (body.json().is_array() || !body["alias"]) {
            return functionOverloads(body);
        }
        name = body["alias"].text();
    }
    return {};
}

Result<Signature> MindSporeIndex::signatureOf(const Interface& interface) const
{
    return orRejection([&] {
        Signature signature = SignatureReader(*this, interface).read();
        if (!unreadable.empty() && std::ranges::count(signature.open, OpenCode::NotFound, &OpenItem::code) > 0) {
            throw Rejection{unreadable.front()};
        }
        return signature;
    });
}

std::vector<std::string> MindSporeIndex::interfaceNames() const
{
    std::vector<std::string> names;
    names.reserve(primitives.size());
    for (const Primitive& primitive : primitives) {
        names.push_back(primitive.overload.name);
    }
    // These are only suggestions. A file that cannot be read is reported once a name leads to it.
    std::ignore = orRejection([&] {
        Tracer tracer(*this);
        for (const std::string module : {"mint", "mint.nn.functional", "mint.linalg", "mint.special"}) {
            for (const auto& [name, binding] : tracer.moduleNamed("mindspore." + module).bindings) {
                if (name[0] >= 'a' && name[0] <= 'z') {
                    names.emplace_back(module).append(".").append(name);
                }
            }
        }
    });
    return names;
}

Result<MindSporeIndex> indexMindSpore(const fs::path& checkout)
{
    return locate(checkout, "MindSpore", {"mindspore/ops/op_def/yaml"}).map([](const fs::path& folder) {
        std::vector<fs::path> files = filesIn(folder, ".yaml");
        std::erase_if(files, [](const fs::path& file) { return !file.native().ends_with(kOpSuffix); });
        std::vector<Result<Primitive>> read(files.size());
        tbb::parallel_for(std::size_t{0}, files.size(),
                          [&](std::size_t at) { read[at] = orRejection([&] { return readPrimitive(files[at]); }); });
        MindSporeIndex index{folder.parent_path().parent_path().parent_path()};
        for (Result<Primitive>& primitive : read) {
            if (primitive) {
                index.primitives.push_back(std::move(*primitive));
            } else {
                index.unreadable.push_back(primitive.error());
            }
        }
        return index;
    });
}

} // namespace assay::plan

#include "analysis/llk/facts/fact_base.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

#include <map>
#include <numeric>

namespace assay::llk {

namespace {

auto keyOf(const Fact& fact)
{
    const bool isAccess = fact.family == Family::PointerWrite || fact.family == Family::PointerRead;
    return std::tuple(fact.offset, fact.family, fact.name, isAccess ? fact.argument : fact.text);
}

void listFunctions(FileFacts& file)
{
    for (const Fact& fact : file.facts) {
        if (fact.family == Family::Function && (file.scopes.empty() || file.scopes.back().offset != fact.offset)) {
            file.scopes.push_back({fact.name, true, fact.offset, fact.endOffset});
        }
    }
    for (std::size_t at = 0; at < file.scopes.size(); ++at) {
        if (Scope& function = file.scopes[at]; function.endOffset <= function.offset) {
            function.endOffset = at + 1 < file.scopes.size() ? file.scopes[at + 1].offset - 1 : kEndOfFile;
            file.wasRepaired = true;
        }
    }
}

} // namespace

std::uint64_t FactBase::factCount() const
{
    return std::transform_reduce(files.begin(), files.end(), std::uint64_t{0}, std::plus(),
                                 [](const FileFacts& file) { return file.facts.size(); });
}

const FileFacts* FactBase::find(std::string_view path) const
{
    const auto file = std::ranges::lower_bound(files, path, std::less(), &FileFacts::path);
    return file != files.end() && file->path == path ? &*file : nullptr;
}

std::string normalisedPath(std::string_view path, std::string_view root)
{
    const std::string normal = std::filesystem::path(path).lexically_normal().string();
    if (const std::size_t tree = ('/' + normal).find("/tt_llk_"); tree != std::string::npos) {
        return normal.substr(tree);
    }
    const std::string prefix = root.empty() ? "" : (std::filesystem::path(root) / "").lexically_normal().string();
    return normal.substr(normal.starts_with(prefix) ? prefix.size() : 0);
}

bool isKernelPath(std::string_view path)
{
    const std::string rooted = '/' + std::string(path);
    return (contains(rooted, "/kernels/") || contains(rooted, "_kernels/")) && !contains(rooted, "/ckernels/");
}

void arrangeFacts(FileFacts& file)
{
    std::vector<Fact>& facts = file.facts;
    const auto isBefore = [](const Fact& a, const Fact& b) {
        return a.offset != b.offset ? a.offset < b.offset : keyOf(a) < keyOf(b);
    };
    if (!std::ranges::is_sorted(facts, isBefore)) {
        std::ranges::stable_sort(facts, isBefore);
    }
    facts.erase(std::ranges::unique(facts, std::not_fn(isBefore)).begin(), facts.end());
    listFunctions(file);

    const std::size_t functions = file.scopes.size();
    std::map<std::string_view, std::uint32_t> looseScopes;
    std::vector<std::uint32_t> open;
    std::uint32_t next = 0;
    for (Fact& fact : facts) {
        for (; next < functions && file.scopes[next].offset <= fact.offset; ++next) {
            open.push_back(next);
        }
        while (!open.empty() && file.scopes[open.back()].endOffset < fact.offset) {
            open.pop_back();
        }
        fact.scope =
            open.empty() ? looseScopes.try_emplace(fact.function, file.scopes.size()).first->second : open.back();
        if (fact.scope == file.scopes.size()) {
            file.scopes.push_back({fact.function});
        }
        fact.function = file.scopes[fact.scope].name;
    }
}

std::string describe(const Fact& fact)
{
    switch (fact.family) {
    case Family::Function:
        return fmt::format("function {}", fact.name);
    case Family::Call:
        return fmt::format("{}({}{})", fact.text.empty() ? fact.name : fact.text, fact.argument,
                           fact.argumentCount > 1 ? ", …" : "");
    case Family::PointerWrite:
        return fmt::format("{}[{}] {} …", fact.name, fact.argument, fact.text);
    case Family::PointerRead:
        return fmt::format("{}[{}]", fact.name, fact.argument);
    default:
        return std::string(fact.text.empty() ? fact.name : fact.text);
    }
}

} // namespace assay::llk

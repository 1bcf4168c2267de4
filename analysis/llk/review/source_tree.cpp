#include "analysis/llk/review/source_tree.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/llk/facts/tokens.h"

#include <fmt/format.h>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

/// Finds functions by their braces. It reads the text as it is now, so it needs no facts and cannot lag behind an edit.
class FunctionScanner {
public:
    explicit FunctionScanner(std::string_view text)
        : m_rest(text)
    {
    }

    std::vector<LineRange> run()
    {
        for (std::string_view token = next(); !token.empty(); token = next()) {
            m_bodyDepth > 0 ? takeInBody(token) : takeOutside(token);
        }
        return m_functions;
    }

private:
    void skip(std::size_t count)
    {
        m_line += static_cast<std::uint32_t>(std::ranges::count(m_rest.substr(0, count), '\n'));
        m_rest.remove_prefix(std::min(count, m_rest.size()));
    }

    /// Past the next `end` or line break that no backslash escapes.
    void skipThrough(char end)
    {
        std::size_t at = 1;
        while (at < m_rest.size() && m_rest[at] != end && m_rest[at] != '\n') {
            at += m_rest[at] == '\\' ? 2U : 1U;
        }
        skip(at + 1);
    }

    /// Comments, directives and literals are no tokens.
    std::string_view next()
    {
        while (!m_rest.empty()) {
            const char c = m_rest.front();
            if (m_rest.starts_with("/*")) {
                skip(std::min(m_rest.find("*/", 2), m_rest.size()) + 2);
            } else if (m_rest.starts_with("//") || c == '#') {
                skipThrough('\n');
            } else if (c == '"' || (c == '\'' && !std::exchange(m_followsNumber, false))) {
                skipThrough(c);
            } else if (static_cast<unsigned char>(c) <= ' ') {
                m_followsNumber = false;
                skip(1);
            } else {
                m_followsNumber = c >= '0' && c <= '9';
                return takeToken(m_rest);
            }
        }
        return {};
    }

    void takeInBody(std::string_view token)
    {
        m_bodyDepth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
        if (m_bodyDepth > 0) {
            return;
        }
        // A constructor's `member{value}` is followed by more of the same function.
        if (const std::string_view rest = trimmed(m_rest.substr(0, 200));
            !rest.starts_with(',') && !rest.starts_with('{')) {
            m_functions.push_back({std::exchange(m_start, 0), m_line});
            m_hasParameters = false;
        }
    }

    void takeOutside(std::string_view token)
    {
        m_start = m_start == 0 ? m_line : m_start;
        m_parentheses += static_cast<int>(token == "(") - static_cast<int>(token == ")");
        if (m_parentheses > 0) {
            return;
        }
        m_hasParameters = token == ")" || (m_hasParameters && !isIn(token, wordList("struct", "class", "namespace")));
        if (token == "{" && m_hasParameters) {
            m_bodyDepth = 1;
        } else if (token == "{" || token == "}" || token == ";") {
            m_start = 0;
            m_hasParameters = false;
        }
    }

    std::string_view m_rest;
    std::uint32_t m_line = 1;
    std::uint32_t m_start = 0; ///< of the declaration that is being read
    int m_parentheses = 0;
    int m_bodyDepth = 0;
    bool m_hasParameters = false;
    bool m_followsNumber = false; ///< so an apostrophe separates digits
    std::vector<LineRange> m_functions;
};

Whereabouts search(const SourceFile& file, const Citation& citation)
{
    const std::uint32_t span = citation.lines.to - citation.lines.from;
    const auto matchesAt = [&](std::uint32_t from) {
        return sha256Of(file.text({from, from + span})) == citation.sha256;
    };
    if (citation.lines.to <= file.lineCount() && matchesAt(citation.lines.from)) {
        return {Freshness::Fresh, citation.lines};
    }
    std::vector<LineRange> found;
    for (std::uint32_t from = 1; span < file.lineCount() && from <= file.lineCount() - span && found.size() < 2;
         ++from) {
        if (matchesAt(from)) {
            found.push_back({from, from + span});
        }
    }
    return found.size() == 1 ? Whereabouts{Freshness::Moved, found.front()}
                             : Whereabouts{Freshness::Stale, citation.lines};
}

} // namespace

SourceFile::SourceFile(std::string bytes)
    : m_bytes(std::move(bytes))
    , m_starts{0}
{
    for (const std::string_view line : split(m_bytes, '\n')) {
        m_trimmed.append(line.substr(0, line.find_last_not_of(" \t\r\f\v") + 1)) += '\n';
        m_starts.push_back(m_trimmed.size());
    }
    m_functions = FunctionScanner(m_trimmed).run();
}

std::string_view SourceFile::text(LineRange lines) const
{
    const std::size_t end = m_starts[std::min(lines.to, lineCount())];
    const std::size_t begin = std::min(end, m_starts[std::min(std::max(lines.from, 1U) - 1, lineCount())]);
    return std::string_view(m_trimmed).substr(begin, end - begin);
}

std::uint32_t SourceFile::lineAt(std::size_t offset) const
{
    return static_cast<std::uint32_t>(std::ranges::count(std::string_view(m_bytes).substr(0, offset), '\n') + 1);
}

LineRange SourceFile::functionAround(std::uint32_t line) const
{
    const auto function = std::ranges::lower_bound(m_functions, line, {}, &LineRange::to);
    return function != m_functions.end() && function->holds(line) ? *function : LineRange{line, line};
}

SourceTree::SourceTree(const fs::path& root)
    : m_root(llkFolderIn((normalPath(root) / "").lexically_normal().parent_path()))
{
    if (m_root.filename().string().starts_with("tt_llk_") && isFolder(m_root / "llk_lib")) {
        m_root = m_root.parent_path();
    }
}

const SourceFile* SourceTree::file(const std::string& name) const
{
    const std::scoped_lock lock(m_mutex);
    const auto [known, isNew] = m_files.try_emplace(name);
    if (isNew) {
        // Kernels lie elsewhere in tt-metal than the LLK trees do.
        const bool isInMetal = m_root.parent_path().filename() == "tt_metal" && !name.starts_with("tt_llk_");
        const fs::path top = isInMetal ? m_root.parent_path().parent_path() : m_root;
        const fs::path path = (top / name).lexically_normal();
        if (Result<std::string> bytes = isRegularFile(path) && path.string().starts_with((top / "").string())
                                            ? readBytes(path)
                                            : failure("", path, "")) {
            known->second = std::make_unique<const SourceFile>(std::move(*bytes));
        }
    }
    return known->second.get();
}

std::vector<fs::path> SourceTree::filesRead() const
{
    const std::scoped_lock lock(m_mutex);
    std::vector<fs::path> paths;
    for (const auto& [name, file] : m_files) {
        if (file) {
            paths.push_back(m_root / name);
        }
    }
    return paths;
}

Result<Citation> SourceTree::cite(const std::string& name, LineRange lines) const
{
    const SourceFile* source = file(name);
    if (source == nullptr) {
        return failure("bad_citation", m_root / name, "The source tree has no such file.");
    }
    if (lines.from < 1 || lines.from > lines.to || lines.to > source->lineCount()) {
        return failure("bad_citation", m_root / name,
                       fmt::format("Lines {} to {} cannot be cited: the file has {}.", lines.from, lines.to,
                                   countOf(source->lineCount(), "line")));
    }
    return Citation{name, lines, sha256Of(source->text(lines)), std::string(source->text(lines))};
}

std::optional<Citation> SourceTree::citeFunction(const std::string& name, std::uint32_t line) const
{
    const SourceFile* source = file(name);
    if (source == nullptr || line < 1 || line > source->lineCount()) {
        return {};
    }
    const LineRange lines = source->functionAround(line);
    return Citation{name, lines, sha256Of(source->text(lines)), {}, true};
}

Whereabouts SourceTree::locate(const Citation& citation) const
{
    const SourceFile* source = file(citation.file);
    const std::scoped_lock lock(m_mutex);
    const auto [known, isNew] =
        m_located.try_emplace({citation.file, citation.lines.from, citation.lines.to, citation.sha256});
    if (isNew) {
        known->second = source != nullptr ? search(*source, citation) : Whereabouts{Freshness::Stale, citation.lines};
    }
    return known->second;
}

Whereabouts locate(const Citation& citation, const SourceTree* tree)
{
    return tree != nullptr ? tree->locate(citation) : Whereabouts{Freshness::Unchecked, citation.lines};
}

bool isAnyStale(std::span<const Citation> citations, const SourceTree* tree)
{
    return std::ranges::any_of(citations,
                               [&](const Citation& each) { return locate(each, tree).freshness == Freshness::Stale; });
}

std::string describe(const Citation& citation)
{
    const auto [from, to] = citation.lines;
    return from == to ? fmt::format("{}:{}", citation.file, from) : fmt::format("{}:{}-{}", citation.file, from, to);
}

fs::path llkFolderIn(const fs::path& folder)
{
    for (const std::string_view inside : {"tt_metal/tt-llk", "tt_metal/third_party/tt_llk"}) {
        if (isFolder(folder / inside)) {
            return folder / inside;
        }
    }
    return folder;
}

Texts sourcesBelow(const fs::path& root, const Texts& folders)
{
    Texts names;
    for (const std::string& folder : folders) {
        const fs::path start = (root / folder).lexically_normal();
        std::error_code error;
        for (fs::recursive_directory_iterator each(start, fs::directory_options::skip_permission_denied, error), end;
             !error && each != end; each.increment(error)) {
            if (const fs::path& path = each->path();
                (path.extension() == ".h" || path.extension() == ".cpp") && isRegularFile(path)) {
                names.push_back((folder / path.lexically_relative(start)).lexically_normal().string());
            }
        }
    }
    sortDistinct(names);
    return names;
}

} // namespace assay::llk

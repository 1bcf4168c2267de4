// The sources under review, and citations of their lines.
#pragma once

#include "analysis/core/diagnostic.h"
#include "analysis/llk/words.h"

#include <map>
#include <memory>
#include <mutex>

namespace assay::llk {

/// From 1, with both ends.
struct LineRange {
    std::uint32_t from = 1;
    std::uint32_t to = 1;

    [[nodiscard]] bool holds(std::uint32_t line) const { return from <= line && line <= to; }
    bool operator==(const LineRange&) const = default;
};

struct Citation {
    std::string file;
    LineRange lines;
    std::string sha256; ///< of the lines, each without trailing white space and ended by \n
    std::string text;   ///< those lines, if a person chose them; it shows what changed once they are stale
    bool isAutomatic = false;

    bool operator==(const Citation&) const = default;
};

enum class Freshness : std::uint8_t { Fresh, Moved, Stale, Unchecked };
constexpr auto wordsOf(Freshness /*tag*/)
{
    return wordList("fresh", "moved", "stale", "unchecked");
}

struct Whereabouts {
    Freshness freshness = Freshness::Unchecked;
    LineRange lines; ///< where they are now; where they were, unless they moved

    [[nodiscard]] bool holds() const { return freshness == Freshness::Fresh || freshness == Freshness::Moved; }
};

class SourceFile {
public:
    explicit SourceFile(std::string bytes);

    [[nodiscard]] const std::string& bytes() const { return m_bytes; }
    [[nodiscard]] std::uint32_t lineCount() const { return static_cast<std::uint32_t>(m_starts.size() - 1); }
    /// As a citation hashes them. Those past the end are left out.
    [[nodiscard]] std::string_view text(LineRange lines) const;
    [[nodiscard]] std::uint32_t lineAt(std::size_t offset) const;
    /// The outermost function that holds the line, from its template header on; else the line alone.
    [[nodiscard]] LineRange functionAround(std::uint32_t line) const;

private:
    std::string m_bytes;
    std::string m_trimmed;
    std::vector<std::size_t> m_starts; ///< of each line in m_trimmed, and its end
    std::vector<LineRange> m_functions;
};

/// A snapshot: it reads each file once, when that is first asked for. Any thread may use it.
class SourceTree {
public:
    explicit SourceTree(const std::filesystem::path& root);

    [[nodiscard]] const std::filesystem::path& root() const { return m_root; }
    /// Null if it is not there, or lies outside the tree.
    [[nodiscard]] const SourceFile* file(const std::string& name) const;
    /// Those that have been asked for.
    [[nodiscard]] std::vector<std::filesystem::path> filesRead() const;

    [[nodiscard]] Result<Citation> cite(const std::string& name, LineRange lines) const;
    /// An automatic one. Nothing if the tree lacks that line.
    [[nodiscard]] std::optional<Citation> citeFunction(const std::string& name, std::uint32_t line) const;
    [[nodiscard]] Whereabouts locate(const Citation& citation) const;

private:
    std::filesystem::path m_root;
    mutable std::mutex m_mutex;
    mutable std::map<std::string, std::unique_ptr<const SourceFile>> m_files;
    mutable std::map<std::tuple<std::string, std::uint32_t, std::uint32_t, std::string>, Whereabouts> m_located;
};

/// Unchecked if `tree` is null.
[[nodiscard]] Whereabouts locate(const Citation& citation, const SourceTree* tree);
[[nodiscard]] bool isAnyStale(std::span<const Citation> citations, const SourceTree* tree);
/// "file:3-9".
[[nodiscard]] std::string describe(const Citation& citation);

/// The folder in a tt-metal checkout that holds the tt_llk_ trees; any other folder as it is.
[[nodiscard]] std::filesystem::path llkFolderIn(const std::filesystem::path& folder);
/// Every .h and .cpp in these folders of `root` and below, relative to it, in byte order.
[[nodiscard]] Texts sourcesBelow(const std::filesystem::path& root, const Texts& folders);

} // namespace assay::llk

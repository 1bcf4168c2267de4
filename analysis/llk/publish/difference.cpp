#include "analysis/llk/publish/difference.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

#include <ranges>

namespace assay::llk {

namespace {

constexpr std::size_t kMostComparedLines = 1000;

/// The percentage of the first that both share at their start and end, if that is most of it.
std::ptrdiff_t likeness(std::string_view a, std::string_view b)
{
    const std::ptrdiff_t shared =
        (std::ranges::mismatch(a, b).in1 - a.begin()) +
        (std::ranges::mismatch(std::views::reverse(a), std::views::reverse(b)).in1 - a.rbegin());
    if (a == b) {
        return 100;
    }
    return 2 * shared > std::ssize(a) ? 99 * std::min(shared, std::ssize(a)) / std::ssize(a) : 0;
}

/// As many lines as were cited. Of equally good ones, the nearest.
std::string_view likeliestLines(const Citation& citation, const SourceFile& file)
{
    const std::vector<std::string_view> cited = split(citation.text, '\n');
    const std::uint32_t span = citation.lines.to - citation.lines.from;
    std::uint32_t best = citation.lines.from;
    std::pair<std::ptrdiff_t, std::int64_t> most;
    for (std::uint32_t from = 1; from <= file.lineCount(); ++from) {
        std::pair<std::ptrdiff_t, std::int64_t> score(0, -std::abs(std::int64_t{from} - citation.lines.from));
        for (std::uint32_t at = 0; at < std::min(cited.size(), kMostComparedLines); ++at) {
            score.first += likeness(trimmed(cited[at]), trimmed(file.text({from + at, from + at})));
        }
        best = score > most ? from : best;
        most = std::max(most, score);
    }
    return file.text({best, best + span});
}

} // namespace

std::string lineDifference(std::string_view before, std::string_view after)
{
    const std::vector<std::string_view> old = split(before, '\n');
    const std::vector<std::string_view> now = split(after, '\n');
    // common[i][j] is the length of the longest common subsequence of the lines from i and from j on.
    const std::size_t rows = std::min(old.size(), kMostComparedLines);
    const std::size_t columns = std::min(now.size(), kMostComparedLines);
    std::vector common(rows + 1, std::vector<int>(columns + 1));
    for (std::size_t i = rows; i-- > 0;) {
        for (std::size_t j = columns; j-- > 0;) {
            common[i][j] = old[i] == now[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
        }
    }
    std::string text;
    for (std::size_t i = 0, j = 0; i < old.size() || j < now.size();) {
        if (i < old.size() && j < now.size() && old[i] == now[j]) {
            text += fmt::format("  {}\n", old[i++]);
            ++j;
        } else if (i < old.size() && (i >= rows || j >= columns || common[i + 1][j] >= common[i][j + 1])) {
            text += fmt::format("- {}\n", old[i++]);
        } else {
            text += fmt::format("+ {}\n", now[j++]);
        }
    }
    return text;
}

std::string changesTo(std::span<const Citation> cites, const SourceTree& source)
{
    std::string text;
    for (const Citation& citation : cites) {
        if (source.locate(citation).freshness == Freshness::Stale) {
            const SourceFile* file = source.file(citation.file);
            text += fmt::format("{}, {}\n",
                                describe(Citation{std::filesystem::path(citation.file).filename(), citation.lines}),
                                citation.text.empty() ? "as it is now; the review holds only the hash of what was cited"
                                                      : "as it was cited and as it is now");
            text += lineDifference(citation.text, file != nullptr ? likeliestLines(citation, *file) : "");
        }
    }
    return text;
}

} // namespace assay::llk

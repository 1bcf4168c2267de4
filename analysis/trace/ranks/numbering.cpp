#include "analysis/core/text.h"
#include "analysis/trace/ranks/merge_steps.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

namespace assay::trace::ranks {

namespace {

constexpr std::int64_t kMostRanks = 1 << 22;

void warn(Cluster& cluster, std::string rule, const std::filesystem::path& file, std::string message,
          Severity severity = Severity::Warning)
{
    cluster.problems.push_back({std::move(rule), severity, std::move(message), file.string()});
}

std::optional<std::int64_t> statedRankOf(const Numbered& entry)
{
    const std::optional<std::int64_t> rank = entry.summary->facts.rank;
    return rank >= 0 && rank < kMostRanks ? rank : std::nullopt;
}

/// A file that cannot be read keeps its position, so that the others keep theirs.
std::vector<Numbered> numberByPosition(std::span<FileSummary> summaries, bool isFolder, Cluster& cluster)
{
    std::set<std::filesystem::path> extensions;
    for (const FileSummary& file : summaries) {
        if (!file.ranks.empty()) {
            extensions.insert(file.file.extension());
        }
    }
    std::vector<Numbered> entries;
    std::int64_t position = 0;
    for (FileSummary& file : summaries) {
        for (RankSummary& summary : file.ranks) {
            entries.push_back({position++, &file, &summary});
        }
        if (!file.ranks.empty()) {
            continue;
        }
        const Diagnostic& refusal = file.problems.front();
        if (isFolder && (refusal.rule == "not_a_trace" || refusal.rule == "empty") &&
            !extensions.contains(file.file.extension())) {
            warn(cluster, "not_a_rank", file.file, "Passed over, as it is no trace.", Severity::Note);
        } else {
            warn(cluster, "unreadable_rank", file.file,
                 fmt::format("Left out ({}). {}", refusal.rule, refusal.message));
            ++position;
        }
    }
    return entries;
}

bool areCopies(const Numbered& a, const Numbered& b)
{
    const auto spanOf = [](const RecordedCall& call) { return call.span; };
    return a.summary->facts.window == b.summary->facts.window &&
           std::ranges::equal(a.summary->calls, b.summary->calls, {}, spanOf, spanOf);
}

std::int64_t worldSizeOf(std::span<const Numbered> entries)
{
    std::int64_t size = 0;
    for (const Numbered& entry : entries) {
        size = std::max(size, entry.summary->facts.worldSize.value_or(0));
    }
    return std::min(size, kMostRanks);
}

using Claims = std::map<std::int64_t, std::vector<Numbered>>;

/// Whether files that share a rank are spares, as opposed to ranks that are labelled wrongly.
bool areSpares(const Claims& claims, std::span<const Numbered> entries)
{
    const bool areAllCopies = std::ranges::all_of(std::views::values(claims), [](const std::vector<Numbered>& same) {
        return std::ranges::all_of(same, [&](const Numbered& each) {
            return areCopies(same[0], each) || each.summary->facts.damage != Damage::None;
        });
    });
    return claims.size() > 1 &&
           (areAllCopies
                ? entries.size() <= 2 * claims.size()
                : std::ssize(entries) > std::max<std::int64_t>(worldSizeOf(entries), claims.rbegin()->first + 1));
}

/// False, with a notice, if the ranks that the files state cannot be used.
bool takeStatedRanks(std::vector<Numbered>& entries, Cluster& cluster)
{
    const auto isUnplaced = [](const Numbered& entry) { return !statedRankOf(entry); };
    const auto isDamaged = [](const Numbered& entry) { return entry.summary->facts.damage != Damage::None; };
    const auto lacking =
        std::ranges::find_if(entries, [&](const Numbered& entry) { return isUnplaced(entry) && !isDamaged(entry); });
    if (lacking != entries.end() || std::ranges::all_of(entries, isUnplaced)) {
        warn(cluster, "rank_from_position", (lacking != entries.end() ? *lacking : entries.front()).file->file,
             "The file states no rank, so all ranks are numbered by their position among the files.", Severity::Note);
        return false;
    }
    Claims claims;
    for (const Numbered& entry : entries) {
        if (const std::optional<std::int64_t> rank = statedRankOf(entry)) {
            claims[*rank].push_back({*rank, entry.file, entry.summary});
        }
    }
    for (auto& [rank, same] : claims) {
        std::ranges::stable_sort(same, {}, isDamaged);
    }
    const auto shared = std::ranges::find_if(claims, [](const auto& claim) { return claim.second.size() > 1; });
    if (shared != claims.end() && !areSpares(claims, entries)) {
        warn(cluster, "duplicate_rank", shared->second[1].file->file,
             fmt::format(
                 "It says that it is rank {}, and so does {}. All ranks are therefore numbered by their position "
                 "among the files.",
                 shared->first, shared->second[0].file->file.filename().string()));
        return false;
    }
    for (const Numbered& entry : entries | std::views::filter(isUnplaced)) {
        warn(cluster, "unreadable_rank", entry.file->file, "Left out: it is damaged, and its rank is lost.");
    }
    entries.clear();
    for (const auto& [rank, same] : claims) {
        entries.push_back(same[0]);
        for (const Numbered& spare : std::span(same).subspan(1)) {
            warn(cluster, "duplicate_rank", spare.file->file,
                 fmt::format("Left out: rank {} is taken from {}.", rank, same[0].file->file.filename().string()));
        }
    }
    return true;
}

void noteMissing(std::span<const Numbered> entries, bool areStated, Cluster& cluster)
{
    const std::int64_t size = std::max(areStated ? worldSizeOf(entries) : 0, entries.back().number + 1);
    std::vector<std::int64_t> missing;
    auto present = entries.begin();
    for (std::int64_t rank = 0; rank < size; ++rank) {
        if (present != entries.end() && present->number == rank) {
            ++present;
        } else {
            missing.push_back(rank);
        }
    }
    cluster.missingCount = std::ssize(missing);
    if (!missing.empty()) {
        const bool isOne = missing.size() == 1;
        warn(cluster, "missing_rank", {},
             fmt::format("{} {} of {} {} missing. The figures are those of the others, and the straggler may be {}.",
                         isOne ? "Rank" : "Ranks", describeNumbers(missing),
                         formatCount(static_cast<std::uint64_t>(size)), isOne ? "is" : "are",
                         isOne ? "that one" : "among them"));
    }
}

} // namespace

std::vector<Numbered> numberRanks(std::span<FileSummary> summaries, bool isFolder, Cluster& cluster)
{
    std::vector<Numbered> entries = numberByPosition(summaries, isFolder, cluster);
    if (entries.empty()) {
        return entries;
    }
    const bool areStated = takeStatedRanks(entries, cluster);
    noteMissing(entries, areStated, cluster);
    for (const Numbered& entry : entries) {
        for (Diagnostic repair : std::exchange(entry.file->problems, {})) {
            repair.message = fmt::format("Rank {}: {}", entry.number, repair.message);
            repair.place.event = SliceId::None;
            cluster.problems.push_back(std::move(repair));
        }
    }
    return entries;
}

std::string describeNumbers(std::span<const std::int64_t> numbers)
{
    constexpr std::size_t kMostParts = 12;
    std::vector<std::string> parts;
    std::size_t at = 0;
    for (; at < numbers.size() && parts.size() < kMostParts; ++at) {
        const std::size_t first = at;
        while (at + 1 < numbers.size() && numbers[at + 1] == numbers[at] + 1) {
            ++at;
        }
        const char* link = at == first + 1 ? ", " : " to ";
        parts.push_back(at == first ? fmt::to_string(numbers[at])
                                    : fmt::format("{}{}{}", numbers[first], link, numbers[at]));
    }
    return fmt::format("{}{}", fmt::join(parts, ", "), at < numbers.size() ? ", …" : "");
}

} // namespace assay::trace::ranks

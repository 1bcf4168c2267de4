#include "analysis/spill/present/excerpt.h"

#include "analysis/core/io/files.h"
#include "analysis/spill/present/kernel_sheets.h"
#include "analysis/spill/read/lines.h"

#include <fmt/format.h>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kWholeBytes = std::size_t{8} << 20;
constexpr std::size_t kExcerptBytes = std::size_t{256} << 10;

/// A large file is shown from the record on.
EvidenceText recordIn(std::string text, const Origin& origin, std::span<const std::uint64_t> accessLines)
{
    EvidenceText excerpt{.caption = fmt::format("{}, line {}", origin.file.filename().string(), origin.line)};
    std::uint64_t skipped = 0;
    if (text.size() > kWholeBytes) {
        Lines lines(text);
        std::optional<std::string_view> line;
        while ((line = lines.next()) && lines.number() < origin.line) {
        }
        skipped = origin.line - 1;
        text = line ? text.substr(static_cast<std::size_t>(line->data() - text.data()), kExcerptBytes) : "";
        excerpt.caption += ", shown here as line 1";
    }
    excerpt.text = std::move(text);
    for (const std::uint64_t line : accessLines) {
        excerpt.marks.push_back({.line = line - skipped, .isLocalAccess = true});
    }
    excerpt.marks.push_back({.line = origin.line - skipped});
    return excerpt;
}

/// The path is that of the machine that compiled it, so the folders around the listing are tried too.
Result<EvidenceText> sourceOf(const fs::path& file, const fs::path& listing, std::vector<MarkedLine> marks)
{
    const fs::path folder = normalPath(listing).parent_path();
    for (const fs::path& place :
         {folder / file, folder / file.filename(), folder.parent_path().parent_path() / file.filename()}) {
        if (isRegularFile(place)) {
            return readTextFile(place).map(
                [&](std::string text) { return EvidenceText{std::move(text), place, true, std::move(marks)}; });
        }
    }
    return failure(
        "io", file,
        fmt::format("The source {} is not here. Put a copy beside {}.", file.string(), listing.filename().string()));
}

} // namespace

std::vector<ExcerptChoice> excerptsOf(const Evidence& evidence)
{
    constexpr auto kTitles = wordList("Profile", "ptxas log", "Resource dump", "SASS", "Cache");
    const SassFunction sass = evidence.sass.value_or(SassFunction());
    std::map<std::string, std::vector<MarkedLine>> marksOf;
    for (const auto& [place, accesses] : sass.bySource) {
        marksOf[place.file].push_back({place.line, describe(accesses), true});
    }
    std::vector<ExcerptChoice> choices;
    choices.reserve(marksOf.size() + evidence.origins.size());
    // The kernel's own file usually has more such lines than the headers that it inlines.
    std::vector<std::pair<std::string, std::vector<MarkedLine>>> sources(marksOf.begin(), marksOf.end());
    std::ranges::stable_sort(sources, std::greater(), [](const auto& source) { return source.second.size(); });
    for (const auto& entry : sources) {
        choices.push_back(
            {fs::path(entry.first).filename(), [entry, listing = evidence.origin(Role::Sass)->file](const Progress&) {
                 return sourceOf(entry.first, listing, entry.second);
             }});
    }
    for (const Origin& origin : evidence.origins) {
        const auto accesses = origin.role == Role::Sass ? sass.accessLines : std::vector<std::uint64_t>();
        choices.push_back({std::string(kTitles.at(static_cast<std::size_t>(origin.role))),
                           [origin, accesses](const Progress& progress) {
                               return textOf(origin.role, origin.file, progress).map([&](std::string text) {
                                   return recordIn(std::move(text), origin, accesses);
                               });
                           }});
    }
    return choices;
}

} // namespace assay::spill

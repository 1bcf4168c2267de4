#include "analysis/plan/layout/notation.h"

#include "analysis/core/markdown_text.h"
#include "analysis/core/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace assay::plan {

namespace {

std::string entryText(const Axes& axes, const Mesh& mesh)
{
    std::vector<std::string> numbers;
    for (const Axis axis : axes) {
        numbers.push_back(std::to_string(mesh.axisCount() - 1 - axis));
    }
    if (numbers.size() > 1) {
        return tupleText(numbers);
    }
    return numbers.empty() ? "-1" : numbers.front();
}

std::string longText(const Placement& placement)
{
    switch (placement.kind) {
    case Placement::Kind::Shard:
        return fmt::format("Shard({})", placement.dimension);
    case Placement::Kind::Partial:
        return fmt::format("Partial({})", nameOf(placement.reduction));
    case Placement::Kind::Replicate:
        break;
    }
    return "Replicate()";
}

std::optional<Axes> parseEntry(std::string_view text, const Mesh& mesh)
{
    const auto numbers = parseList(text);
    if (!numbers) {
        return std::nullopt;
    }
    const auto count = static_cast<std::int64_t>(mesh.axisCount());
    Axes axes;
    for (const std::int64_t number : *numbers) {
        if (number != -1) {
            axes.push_back(static_cast<Axis>(number >= 0 && number < count ? count - 1 - number : count));
        }
    }
    return axes;
}

bool parsePartial(re2::StringPiece text, const Mesh& mesh, Layout& layout)
{
    static const RE2 kItem(R"(\s*(\w+)\s*:\s*(\w+)\s*(?:,|$))");
    for (std::string axis, reduction; RE2::Consume(&text, kItem, &axis, &reduction);) {
        if (!layout.partial.emplace(mesh.axisNamed(axis), reductionNamed(reduction)).second) {
            return false;
        }
    }
    return text.empty();
}

/// Takes the placements at the start of `text`.
std::vector<Placement> takePlacements(re2::StringPiece& text)
{
    static const RE2 kReplicate(R"((?i)\s*(?:Replicate|R)\b(?:\(\s*\))?\s*,?)");
    static const RE2 kShard(R"((?i)\s*(?:Shard|S)(?:\(\s*(?:dim\s*=\s*)?(\d\d?)\s*\)|(\d\d?)\b)\s*,?)");
    static const RE2 kPartial(R"((?i)\s*(?:Partial|P)\b(?:\(\s*["']?(\w*)["']?\s*\))?\s*,?)");
    std::vector<Placement> placements;
    for (std::string word, other;;) {
        if (RE2::Consume(&text, kReplicate)) {
            placements.emplace_back();
        } else if (RE2::Consume(&text, kShard, &word, &other)) {
            placements.push_back({Placement::Kind::Shard, std::stoul(word + other)});
        } else if (RE2::Consume(&text, kPartial, &word)) {
            placements.push_back({.kind = Placement::Kind::Partial,
                                  .reduction = word.empty() ? Reduction::Sum : reductionNamed(lowerCased(word))});
        } else {
            return placements;
        }
    }
}

} // namespace

std::string tensorMapText(const Layout& layout, const Mesh& mesh)
{
    std::vector<std::string> entries;
    entries.reserve(layout.map.size());
    for (const Axes& axes : layout.map) {
        entries.push_back(entryText(axes, mesh));
    }
    std::vector<std::string> partials;
    partials.reserve(layout.partial.size());
    for (const auto& [axis, reduction] : layout.partial) {
        partials.push_back(fmt::format("{}:{}", mesh.names[axis], nameOf(reduction)));
    }
    return tupleText(entries) + (partials.empty() ? "" : fmt::format(" Partial({})", fmt::join(partials, ",")));
}

std::string tensorMapsText(std::span<const Layout> layouts, const Mesh& mesh)
{
    std::string text;
    for (const Layout& layout : layouts) {
        text += (text.empty() ? "" : "; ") + tensorMapText(layout, mesh);
    }
    return text.empty() ? std::string(kDash) : text;
}

std::string placementsText(const Layout& layout, const Mesh& mesh)
{
    std::vector<std::string> items;
    for (const Placement& placement : placementsOf(layout, mesh)) {
        items.push_back(longText(placement));
    }
    return tupleText(items, ", ");
}

std::string briefText(const Placement& placement)
{
    const std::string text = longText(placement);
    return placement.kind == Placement::Kind::Replicate ? "R" : text.front() + text.substr(text.find('('));
}

std::string briefText(const Layout& layout, const Mesh& mesh)
{
    if (!isInMeshOrder(layout)) {
        return tensorMapText(layout, mesh);
    }
    std::string text;
    for (const Placement& placement : placementsOf(layout, mesh)) {
        text += (text.empty() ? "" : " ") + briefText(placement);
    }
    return text;
}

std::string axesText(const Axes& axes, const Mesh& mesh)
{
    std::string text;
    for (const Axis axis : axes) {
        text += (text.empty() ? "" : " then ") + mesh.names[axis];
    }
    return text.empty() ? "none" : text;
}

std::optional<Layout> parseTensorMap(std::string_view text, const Mesh& mesh)
{
    static const RE2 kForm(R"(\s*\(((?:[-\d\s,]|\([-\d\s,]*\))*)\)\s*(?:Partial\s*\(([^()]*)\))?\s*)");
    static const RE2 kEntry(R"(\s*(-?\d+|\([^()]*\))\s*(?:,\s*|$))");
    re2::StringPiece entries;
    re2::StringPiece partials;
    Layout layout;
    if (!RE2::FullMatch(text, kForm, &entries, &partials) || !parsePartial(partials, mesh, layout)) {
        return std::nullopt;
    }
    for (std::string entry; RE2::Consume(&entries, kEntry, &entry);) {
        const std::optional<Axes> axes = parseEntry(entry, mesh);
        if (!axes) {
            return std::nullopt;
        }
        layout.map.push_back(*axes);
    }
    return entries.empty() ? std::optional(layout) : std::nullopt;
}

std::optional<std::vector<Layout>> parseTensorMaps(std::string_view text, const Mesh& mesh)
{
    std::vector<Layout> layouts;
    if (text = trimmed(text); text == kDash || text == "-") {
        return layouts;
    }
    for (const std::string_view item : split(text, ';')) {
        const std::optional<Layout> layout = parseTensorMap(item, mesh);
        if (!layout) {
            return std::nullopt;
        }
        layouts.push_back(*layout);
    }
    return layouts;
}

std::optional<std::vector<Placement>> parsePlacements(std::string_view text)
{
    static const RE2 kOpening(R"(\s*[(\[]?)");
    static const RE2 kClosing(R"(\s*[)\]]?\s*)");
    re2::StringPiece rest(text);
    RE2::Consume(&rest, kOpening);
    const std::vector<Placement> placements = takePlacements(rest);
    return !placements.empty() && RE2::FullMatch(rest, kClosing) ? std::optional(placements) : std::nullopt;
}

std::optional<std::vector<std::vector<Placement>>> parsePlacementLists(std::string_view text)
{
    static const RE2 kList(R"(\s*\[(.*?)\s*\]\s*)");
    static const RE2 kOpening(R"(\s*\()");
    static const RE2 kClosing(R"(\s*\)\s*,?)");
    re2::StringPiece rest;
    if (!RE2::FullMatch(text, kList, &rest)) {
        return std::nullopt;
    }
    std::vector<std::vector<Placement>> lists;
    while (RE2::Consume(&rest, kOpening)) {
        lists.push_back(takePlacements(rest));
        if (!RE2::Consume(&rest, kClosing)) {
            return std::nullopt;
        }
    }
    return rest.empty() ? std::optional(lists) : std::nullopt;
}

Result<Layout> parseLayout(std::string_view text, const Mesh& mesh, std::size_t dimensionCount)
{
    const auto bad = [&](const std::string& cause) {
        return failure("bad_layout", {}, fmt::format("\"{}\" {}", printable(text), cause));
    };
    if (std::optional<Layout> layout = parseTensorMap(text, mesh)) {
        return std::move(*layout);
    }
    const auto placements = parsePlacements(text);
    if (!placements) {
        return bad("is not a layout. Write placements, as in S(0),R, or a tensor map, as in (1,-1) Partial(tp:sum).");
    }
    if (placements->size() != mesh.axisCount()) {
        return bad(fmt::format("needs one placement for each axis of the mesh {}.", meshText(mesh)));
    }
    return layoutOf(*placements, dimensionCount);
}

} // namespace assay::plan

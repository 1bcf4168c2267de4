#include "analysis/plan/text/outline.h"

#include "analysis/core/text.h"
#include "analysis/plan/case_json.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace assay::plan {

namespace {

constexpr auto kHeadings = std::to_array<std::string_view>(
    {"1. Interfaces", "Platforms", "MindSpore interface", "PyTorch interface", "2. Layout rules", "Dimensions",
     "cache_values", "Constraints", "Allowed scenarios", "3. Files", "File 1", "File 2", "File 3", "File 4", "File 5"});

std::string_view viewOf(re2::StringPiece piece)
{
    return {piece.data(), piece.size()};
}

/// For comparing names: people leave spaces out beside Chinese, or type them in other widths.
std::string withoutSpaces(std::string_view text)
{
    static const RE2 kSpace(R"([\s\p{Zs}]+)");
    std::string tight(text);
    RE2::GlobalReplace(&tight, kSpace, "");
    return tight;
}

/// Splits at the first colon of either kind.
std::optional<std::pair<std::string_view, std::string_view>> atColon(std::string_view text)
{
    constexpr std::string_view kWide = "：";
    const std::size_t at = std::min(text.find(':'), text.find(kWide));
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    return std::pair(trimmed(text.substr(0, at)), trimmed(text.substr(at + (text[at] == ':' ? 1 : kWide.size()))));
}

/// What follows the bullet, if the line is an item of a list.
std::optional<std::string_view> itemOf(const Line& line)
{
    std::string_view text = trimmed(line.text);
    return !line.isFenced && (removePrefix(text, "- ") || removePrefix(text, "* ")) ? std::optional(trimmed(text))
                                                                                    : std::nullopt;
}

Part partOf(std::string_view marks, std::string_view title, const Wording& wording)
{
    if (const std::string note = wording.token("(if applicable)"); title.ends_with(note)) {
        title = trimmed(title.substr(0, title.size() - note.size()));
    }
    const auto [name, subject] = atColon(title).value_or(std::pair(title, ""));
    for (const Platform platform : kPlatforms) {
        if (marks == "###" && withoutSpaces(subject).starts_with(fmt::format("{}ST", nameOf(platform)))) {
            return testPart(platform);
        }
    }
    const std::string heading = std::string(marks) + withoutSpaces(name);
    for (auto part = Part::Interfaces; part <= Part::UnitTests; part = static_cast<Part>(static_cast<int>(part) + 1)) {
        if (heading == withoutSpaces(headingOf(part, wording))) {
            return part;
        }
    }
    return Part::Other;
}

std::vector<Value> cellsOf(const Line& line)
{
    std::vector<Value> cells;
    const std::string_view text = trimmed(line.text);
    std::size_t begin = 1;
    for (std::size_t at = 1; at <= text.size(); ++at) {
        if (at == text.size() ? begin < at : text[at] == '|' && text[at - 1] != '\\') {
            cells.push_back({trimmed(text.substr(begin, at - begin)), line.number});
            begin = at + 1;
        }
    }
    return cells;
}

} // namespace

Part interfacePart(Platform platform)
{
    return platform == Platform::PyTorch ? Part::PyTorchInterface : Part::MindSporeInterface;
}

Part testPart(Platform platform)
{
    return platform == Platform::PyTorch ? Part::PyTorchTests : Part::MindSporeTests;
}

std::string headingOf(Part part, const Wording& wording)
{
    const bool isChapter = part == Part::Interfaces || part == Part::LayoutRules || part == Part::Files;
    return (isChapter ? "## " : "### ") + wording.token(kHeadings.at(static_cast<std::size_t>(part)));
}

bool Value::isOpen() const
{
    return contains(text, kOpenMark);
}

std::string Value::plain() const
{
    std::string bare(text);
    std::erase(bare, '`');
    return std::string(trimmed(bare));
}

std::vector<std::string> Value::backquoted() const
{
    static const RE2 kSpan("`([^`]+)`");
    std::vector<std::string> names;
    re2::StringPiece rest(text);
    for (std::string name; RE2::FindAndConsume(&rest, kSpan, &name);) {
        names.push_back(name);
    }
    return names;
}

std::vector<Value> PlanTable::column(std::string_view name) const
{
    const auto at = static_cast<std::size_t>(std::ranges::find(header, name, &Value::plain) - header.begin());
    std::vector<Value> cells(at < header.size() ? rows.size() : 0);
    for (std::size_t row = 0; row < cells.size(); ++row) {
        cells[row] = rows[row][at];
    }
    return cells;
}

std::vector<Value> Section::fields(std::string_view name) const
{
    const std::string token = withoutSpaces(wording.token(name));
    std::vector<Value> values;
    for (const Line& each : lines) {
        const auto halves = atColon(itemOf(each).value_or(""));
        if (halves && withoutSpaces(halves->first) == token) {
            values.push_back({halves->second, each.number});
        }
    }
    return values;
}

std::optional<Value> Section::field(std::string_view name) const
{
    const std::vector<Value> values = fields(name);
    return values.empty() ? std::nullopt : std::optional(values.front());
}

std::vector<PlanTable> Section::tables() const
{
    static const RE2 kRule(R"([\s|:]*-[-\s|:]*)");
    constexpr std::size_t kMostColumns = 64;
    std::vector<PlanTable> found;
    for (const Line& each : lines) {
        if (each.isFenced || !trimmed(each.text).starts_with('|')) {
            continue;
        }
        std::vector<Value> cells = cellsOf(each);
        if (found.empty() || found.back().lastLine + 1 != each.number) {
            cells.resize(std::min(cells.size(), kMostColumns));
            found.push_back({std::move(cells)});
        } else if (!RE2::FullMatch(each.text, kRule)) {
            cells.resize(std::max({cells.size(), found.back().header.size(), std::size_t{1}}), {{}, each.number});
            found.back().rows.push_back(std::move(cells));
        }
        found.back().lastLine = each.number;
    }
    return found;
}

std::vector<std::vector<Value>> Section::rows() const
{
    std::vector<std::vector<Value>> all;
    for (PlanTable& table : tables()) {
        std::ranges::move(table.rows, std::back_inserter(all));
    }
    return all;
}

std::vector<TestItem> Section::tests() const
{
    static const RE2 kItem(R"(`(test_[^`]*)`[\s—–:：-]*(.*))");
    std::vector<TestItem> items;
    for (const Line& each : lines) {
        if (re2::StringPiece name, rest; RE2::FullMatch(itemOf(each).value_or(""), kItem, &name, &rest)) {
            items.push_back({viewOf(name), {viewOf(rest), each.number}});
        }
    }
    return items;
}

bool Section::mentions(std::string_view text) const
{
    return std::ranges::any_of(lines, [&](const Line& each) { return contains(each.text, text); });
}

Outline::Outline(std::string_view document)
    : text(document)
{
    readLines();
    readTitle();
    readSections();
}

void Outline::readLines()
{
    std::string_view rest = text;
    removePrefix(rest, "\xEF\xBB\xBF");
    std::string_view fence;
    for (std::string_view line : split(rest, '\n')) {
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        const std::string_view bare = trimmed(line);
        const bool isFence =
            fence.empty() ? bare.starts_with("```") || bare.starts_with("~~~") : bare.starts_with(fence);
        lines.push_back({line, lines.size() + 1, isFence || !fence.empty()});
        if (isFence) {
            fence = fence.empty() ? bare.substr(0, bare.find_first_not_of(bare[0])) : "";
        }
    }
}

void Outline::readTitle()
{
    static const RE2 kTitle(R"(#\s+(\S+?)\s*(分布式算子实现计划|\sdistributed operator plan)\s*)");
    static const RE2 kCall(R"(\s*<!--\s*assay-op\b(.*?)(?:-->)?\s*)");
    for (const Line& line : lines) {
        re2::StringPiece first;
        re2::StringPiece second;
        if (line.isFenced) {
            continue;
        }
        if (line.text.starts_with('#') && RE2::FullMatch(line.text, kTitle, &first, &second)) {
            if (titleLines.empty()) {
                opName = viewOf(first);
                wording =
                    Wording(viewOf(second).ends_with("plan") ? Wording::Tongue::English : Wording::Tongue::Chinese);
            }
            titleLines.push_back(line.number);
        } else if (!callLine && contains(line.text, "assay-op") && RE2::FullMatch(line.text, kCall, &first)) {
            callLine = {viewOf(first), line.number};
        }
    }
}

void Outline::readSections()
{
    static const RE2 kHeading(R"((#{1,3})\s+(.*?)\s*)");
    for (const Line& line : lines) {
        re2::StringPiece marks;
        re2::StringPiece title;
        if (!line.isFenced && line.text.starts_with('#') && RE2::FullMatch(line.text, kHeading, &marks, &title)) {
            if (!sections.empty()) {
                sections.back().lines = sections.back().lines.first(line.number - sections.back().line - 1);
            }
            sections.push_back({partOf(viewOf(marks), viewOf(title), wording), line.number,
                                std::span(lines).subspan(line.number), wording});
        }
    }
}

const Section* Outline::section(Part part) const
{
    const auto found = std::ranges::find(sections, part, &Section::part);
    return found == sections.end() ? nullptr : &*found;
}

std::optional<Value> Outline::field(Part part, std::string_view name) const
{
    const Section* holder = section(part);
    return holder != nullptr ? holder->field(name) : std::nullopt;
}

std::optional<Scope> Outline::scope() const
{
    static const RE2 kRemark(R"(\s*(?:[。.]|[（(].*)$)");
    std::string name = field(Part::Platforms, "Scope").value_or(Value()).plain();
    RE2::Replace(&name, kRemark, "");
    for (const Scope scope : {Scope{true, false}, Scope{false, true}, Scope{true, true}}) {
        if (name == wording.token(scope.name())) {
            return scope;
        }
    }
    return std::nullopt;
}

Result<Call> Outline::call() const
{
    if (!callLine) {
        return failure("W02", {}, "The plan has no assay-op line.");
    }
    return parseJsonTree(callLine->text, {}).and_then(caseIn).map([](const CaseFile& file) { return file.call; });
}

TextEdit Outline::replacing(std::string_view part, std::string replacement) const
{
    const auto begin = static_cast<std::size_t>(part.data() - text.data());
    return {begin, begin + part.size(), std::move(replacement)};
}

TextEdit Outline::insertingAfter(std::uint64_t line, std::string_view newLine) const
{
    const std::string_view before = lines[line - 1].text;
    return replacing(before.substr(before.size()), (contains(text, "\r\n") ? "\r\n" : "\n") + std::string(newLine));
}

} // namespace assay::plan

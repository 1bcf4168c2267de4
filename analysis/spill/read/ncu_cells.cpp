#include "analysis/spill/read/ncu_cells.h"

#include "analysis/core/text.h"
#include "analysis/spill/read/lines.h"

#include <cmath>

namespace assay::spill {

namespace {

constexpr std::size_t kGroupDigits = 3;

/// For a line as ncu writes it, in which every cell is quoted and holds no quote; false for any other. The quotes are
/// gathered without a branch, since the lengths of cells cannot be predicted.
bool splitQuotedCells(std::string_view line, char separator, std::vector<std::string_view>& cells)
{
    constexpr std::size_t kChunkBytes = 512;
    std::array<std::size_t, kChunkBytes + 2> quotes;
    std::size_t count = 0;
    std::size_t nextCell = 0;
    for (std::size_t from = 0; from < line.size(); from += kChunkBytes) {
        for (std::size_t at = from, end = std::min(from + kChunkBytes, line.size()); at < end; ++at) {
            quotes[count] = at;
            count += static_cast<std::size_t>(line[at] == '"');
        }
        for (std::size_t pair = 0; pair + 1 < count; pair += 2) {
            const std::size_t close = quotes[pair + 1];
            if (quotes[pair] != nextCell || (close + 1 < line.size() && line[close + 1] != separator)) {
                return false;
            }
            cells.emplace_back(line.data() + nextCell + 1, close - nextCell - 1);
            nextCell = close + 2;
        }
        quotes[0] = count % 2 == 1 ? quotes[count - 1] : 0;
        count %= 2;
    }
    if (nextCell == line.size()) {
        cells.emplace_back();
    }
    return count == 0 && nextCell >= line.size();
}

/// Spaces of any width group digits, and so does the Swiss apostrophe.
std::string withoutSpaces(std::string_view value)
{
    std::string kept;
    while (!value.empty()) {
        if (isDigit(value.front()) ||
            !std::ranges::any_of(wordList(" ", "\u00A0", "\u202F", "'", "\u2019"),
                                 [&](std::string_view space) { return removePrefix(value, space); })) {
            kept += value.front();
            value.remove_prefix(1);
        }
    }
    return kept;
}

bool isDigits(std::string_view text)
{
    return !text.empty() && std::ranges::all_of(text, isDigit);
}

/// How many points group the digits of `whole` in threes; 0 if they do not.
std::size_t pointGroupsIn(std::string_view whole)
{
    const std::vector<std::string_view> parts = split(whole, '.');
    const auto isGroup = [](std::string_view part) { return part.size() == kGroupDigits; };
    const bool isGrouped = !parts.empty() && !whole.ends_with('.') && std::ranges::all_of(parts, isDigits) &&
                           parts.front().size() <= kGroupDigits && std::all_of(parts.begin() + 1, parts.end(), isGroup);
    return isGrouped ? parts.size() - 1 : 0;
}

/// For digits with groupers and a point, the common case. Up to 15 digits and their power of ten are exact, so the
/// quotient is correctly rounded.
Value toPlainNumber(std::string_view value, char point, char grouper)
{
    constexpr std::size_t kExactDigits = 15;
    std::int64_t digits = 0;
    double divisor = 1;
    std::size_t end = value.size(); // of the whole part
    std::size_t lastGroup = 0;
    for (std::size_t at = 0; at < value.size(); ++at) {
        if (isDigit(value[at]) && at < kExactDigits) {
            digits = (10 * digits) + (value[at] - '0');
            divisor *= at > end ? 10 : 1;
        } else if (value[at] == grouper && at > 0 && at < end) {
            lastGroup = at + 1;
        } else if (value[at] == point && at > 0 && at < end) {
            end = at;
        } else {
            return std::nullopt;
        }
    }
    const bool isWellGrouped = lastGroup == 0 || lastGroup + kGroupDigits == end;
    return !value.empty() && isWellGrouped ? Value(static_cast<double>(digits) / divisor) : Value();
}

bool hasCommaNotation(std::string_view value)
{
    const std::string_view whole = upTo(value, ",");
    const std::optional<std::string_view> fraction = after(value, ",");
    if (fraction && !isDigits(*fraction)) {
        return false;
    }
    const bool isPlain = !whole.empty() && whole.find_first_not_of("0123456789.") == std::string_view::npos;
    return (fraction && fraction->size() != kGroupDigits && isPlain) || pointGroupsIn(whole) >= 2;
}

} // namespace

bool splitCells(std::string_view line, char separator, std::vector<std::string_view>& cells)
{
    cells.clear();
    if (line.starts_with('"') && splitQuotedCells(line, separator, cells)) {
        return true;
    }
    cells.clear();
    const char* const end = line.data() + line.size();
    for (const char* at = line.data();; ++at) {
        at = std::find_if(at, end, [](char c) { return c != ' '; });
        if (at != end && *at == '"') {
            const char* close = std::find(at + 1, end, '"');
            while (end - close > 1 && close[1] == '"') {
                close = std::find(close + 2, end, '"');
            }
            if (close == end) {
                return false;
            }
            cells.emplace_back(at + 1, close);
            at = std::find(close + 1, end, separator);
        } else {
            const char* const from = std::exchange(at, std::find(at, end, separator));
            cells.emplace_back(from, at);
        }
        if (at == end) {
            return true;
        }
    }
}

std::string unquoted(std::string_view cell)
{
    std::string text;
    text.reserve(cell.size());
    for (std::size_t at = 0; at < cell.size(); at += cell.substr(at, 2) == "\"\"" ? 2U : 1U) {
        text += cell[at];
    }
    return text;
}

std::string_view valueIn(std::string_view cell)
{
    if (!cell.empty() && isDigit(cell.front()) && isDigit(cell.back())) {
        return cell;
    }
    cell = trimmed(cell);
    const std::string_view value = cell.ends_with(')') ? trimmed(upTo(cell, "(")) : cell;
    if (value.empty() || isDigit(value.front())) {
        return value;
    }
    const std::string word = lowerCased(value);
    return word == "n/a" || word == "no data" || word == "nan" || word == "-nan" || word == "#n/a" ? "" : value;
}

bool mayProveDecimalComma(std::string_view line)
{
    constexpr std::size_t kReach = kGroupDigits + 1;
    // Bitwise and on bytes, so that the compiler can look at many places at once.
    const auto marks = [](const char* at) {
        const auto digit = [at](std::size_t ahead) {
            return static_cast<std::uint8_t>(static_cast<std::uint8_t>(at[ahead] - '0') < 10);
        };
        const auto is = [at](std::size_t ahead, char c) { return static_cast<std::uint8_t>(at[ahead] == c); };
        const int group = digit(1) & digit(2) & digit(3);
        const int fraction = is(0, ',') & digit(1) & ((group ^ 1) | digit(4));
        return static_cast<std::uint8_t>(fraction | (is(0, '.') & group & (is(4, '.') | is(4, ','))));
    };
    const std::size_t bulk = line.size() - std::min(line.size(), kReach);
    std::array<char, 2 * kReach> tail{};
    line.substr(bulk).copy(tail.data(), kReach);
    std::uint8_t found = 0;
    for (std::size_t at = 0; at < bulk; ++at) {
        found |= marks(line.data() + at);
    }
    for (std::size_t at = 0; at < kReach; ++at) {
        found |= marks(tail.data() + at);
    }
    return found != 0;
}

bool provesDecimalComma(std::string_view cell)
{
    if (cell.size() < kGroupDigits || !isDigit(cell.front())) {
        return false;
    }
    const std::string_view value = cell.back() == ')' ? valueIn(cell) : cell;
    std::size_t mark = value.size();
    while (mark > 0 && isDigit(value[mark - 1])) {
        --mark;
    }
    // Either notation ends in digits after a comma, or else in a group that has a further point before it.
    const bool endsInGroup = value.size() - mark == kGroupDigits;
    const bool isCandidate =
        mark > 1 &&
        (endsInGroup ? std::find(value.begin(), &value[mark - 1], '.') != &value[mark - 1] : value[mark - 1] == ',');
    return isCandidate && hasCommaNotation(withoutSpaces(value));
}

bool isThousandsWithPoint(std::string_view value)
{
    return value.size() > kGroupDigits + 1 && value[value.size() - kGroupDigits - 1] == '.' &&
           pointGroupsIn(value) == 1;
}

Value toNumber(std::string_view value, Decimal decimal)
{
    const auto [point, grouper] = decimal == Decimal::Comma ? std::pair(',', '.') : std::pair('.', ',');
    if (const Value plain = toPlainNumber(value, point, grouper)) {
        return plain;
    }
    std::string digits = withoutSpaces(value);
    if (const std::size_t last = digits.rfind(grouper); last != std::string::npos) {
        if (std::min(digits.find(point), digits.size()) != last + 1 + kGroupDigits) {
            return std::nullopt;
        }
        std::erase(digits, grouper);
    }
    std::ranges::replace(digits, point, '.');
    const Value number = toDouble(digits);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

Value scaleOfUnit(std::string_view unit, Quantity quantity)
{
    unit = trimmed(unit);
    if (unit.empty()) {
        return 1;
    }
    const auto thousandsBy = [](std::string_view name, const auto& names) {
        const auto found = std::ranges::find(names, name);
        return found != names.end() ? Value(std::pow(1000.0, found - names.begin())) : Value();
    };
    if (quantity == Quantity::Time) {
        return firstOf({thousandsBy(unit, wordList("ns", "us", "ms", "s")),
                        thousandsBy(unit, wordList("nsecond", "usecond", "msecond", "second"))});
    }
    const Value scale = thousandsBy(upTo(unit, "/"), wordList("byte", "Kbyte", "Mbyte", "Gbyte", "Tbyte"));
    return quantity == Quantity::Bytes ? scale : scale.value_or(1);
}

} // namespace assay::spill

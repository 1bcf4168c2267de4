#include "tests/fuzz/mutation.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace assay::fuzz {

namespace {

constexpr auto kNumbers = std::to_array<std::string_view>({"0",
                                                           "1",
                                                           "-1",
                                                           "2",
                                                           "0.5",
                                                           "255",
                                                           "65536",
                                                           "2147483647",
                                                           "2147483648",
                                                           "4294967295",
                                                           "4294967296",
                                                           "9007199254740993",
                                                           "9223372036854775",
                                                           "-9223372036854775",
                                                           "4611686018427387904",
                                                           "9223372036854775807",
                                                           "-9223372036854775808",
                                                           "18446744073709551615",
                                                           "1e308",
                                                           "-1e308",
                                                           "1e-320",
                                                           "1e999",
                                                           "nan",
                                                           "inf"});
constexpr auto kValues = std::to_array<std::string_view>(
    {"null", "true", "[]", "{}", "[[]]", R"("")", R"(" ")", R"("..")", R"("<b>|`")", R"("=1")", R"("\u0000")", "7"});

struct Span {
    std::size_t begin = 0;
    std::size_t length = 0;
};

std::vector<Span> numbersIn(std::string_view text)
{
    constexpr std::string_view kDigits = "0123456789";
    std::vector<Span> spans;
    for (std::size_t at = text.find_first_of(kDigits); at != std::string_view::npos;) {
        const std::size_t end = std::min(text.find_first_not_of("0123456789.", at), text.size());
        spans.push_back({at, end - at});
        at = text.find_first_of(kDigits, end);
    }
    return spans;
}

/// With their quotes.
std::vector<Span> stringsIn(std::string_view text)
{
    std::vector<Span> spans;
    for (std::size_t at = text.find('"'), end = 0;
         at != std::string_view::npos && (end = text.find('"', at + 1)) != std::string_view::npos;
         at = text.find('"', end + 1)) {
        spans.push_back({at, end + 1 - at});
    }
    return spans;
}

std::vector<Span> linesIn(std::string_view text)
{
    std::vector<Span> spans;
    for (std::size_t at = 0; at < text.size(); at += spans.back().length) {
        spans.push_back({at, std::min(text.find('\n', at), text.size() - 1) + 1 - at});
    }
    return spans;
}

} // namespace

std::string mutated(test::Random& random, std::string text)
{
    enum class Part : std::uint8_t { Number, String, Line, Byte };
    const auto part = random.among({Part::Number, Part::Number, Part::String, Part::String, Part::Line, Part::Byte});
    const std::vector<Span> spans =
        part == Part::Number ? numbersIn(text) : (part == Part::String ? stringsIn : linesIn)(text);
    if (spans.empty()) {
        return text + random.among({'0', '"', '\n'});
    }
    const Span span = spans[random.below(spans.size())];
    const Span other = spans[random.below(spans.size())];
    const std::string sibling = text.substr(other.begin, other.length);
    switch (part) {
    case Part::Number:
        return text.replace(span.begin, span.length,
                            random.oneIn(4) ? sibling : kNumbers[random.below(kNumbers.size())]);
    case Part::String:
        return text.replace(span.begin, span.length, random.oneIn(2) ? sibling : kValues[random.below(kValues.size())]);
    case Part::Line:
        return text.replace(span.begin, random.oneIn(2) ? span.length : 0, random.oneIn(3) ? "" : sibling);
    case Part::Byte:
        text[random.below(text.size())] =
            static_cast<char>(random.among<std::size_t>({0, 0x7F, 0xFF, random.below(256)}));
    }
    return text;
}

} // namespace assay::fuzz

// The block-parallel reader against plain versions: a DOM parser, the generator's own numbers, and itself on one block.
#include "analysis/trace/json/json_repairer.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/json/plain_numbers.h"
#include "tests/support/random.h"
#include "tests/support/traces.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::test {

using namespace trace;
using Json = nlohmann::ordered_json;

namespace {

/// With pieces that look like the end of an event, or of a string.
std::string randomText(Random& random)
{
    std::string text;
    for (std::size_t pieces = random.below(random.oneIn(8) ? 14 : 4); pieces > 0; --pieces) {
        text += random.among<std::string_view>(
            {"aten::mm", "},{", "\"", "\\", "]}", "\n", "é", "🚀", "\"ph\":", " ", "1", "nan"});
    }
    return text;
}

Json randomValue(Random& random, int depth)
{
    switch (random.below(depth > 0 ? 8 : 6)) {
    case 0:
        return random.between(-9, 9);
    case 1:
        return random.among<Json>(
            {kLatest, kEarliest, 999'999'999'999'999'999, -999'999'999'999'999'999, 18'446'744'073'709'551'557U});
    case 2:
        return random.among<Json>({true, false, nullptr, 0.25, -1e-7, 1e300});
    case 3:
        return random.between(0, 5'000'000);
    case 4:
    case 5:
        return randomText(random);
    case 6: // an array of objects can look like events
        return Json::array({{{"ph", randomValue(random, depth - 1)}}, {{"k", randomValue(random, depth - 1)}}});
    default:
        return {{randomText(random), Json::array({randomValue(random, depth - 1), Json::array()})}};
    }
}

struct Generated {
    std::string text;
    std::vector<Json> events;
    std::vector<std::size_t> ends; ///< of each event in the text
};

Generated randomTrace(Random& random, std::size_t count)
{
    const int indent = random.among({-1, 0, 2});
    const bool escapes = random.oneIn(2);
    Generated trace{.text = R"({"schemaVersion": 1, "deviceProperties": [{"id": 0},{"id": 1}], "traceEvents": [)"};
    while (trace.events.size() < count) {
        std::vector<std::pair<std::string, Json>> members{{"ph", "X"},
                                                          {"cat", random.among({"kernel", "cpu_op", "other"})},
                                                          {"name", randomText(random)},
                                                          {"pid", random.among<Json>({0, "0", "host"})},
                                                          {"ts", static_cast<double>(random.between(8, 80'000)) / 8},
                                                          {"dur", random.between(0, 50)},
                                                          {"extra", randomValue(random, 2)},
                                                          {"args", Json::object()}};
        for (std::size_t left = random.below(5); left > 0; --left) {
            members.back().second[randomText(random)] = randomValue(random, 2);
        }
        std::swap(members[random.below(members.size())], members[random.below(members.size())]);
        Json& event = trace.events.emplace_back();
        for (const auto& [key, value] : members) {
            event[key] = value;
        }
        trace.text += trace.ends.empty() ? "" : random.among({",", ", ", "\r\n,\t"});
        trace.text += event.dump(indent, ' ', escapes);
        trace.ends.push_back(trace.text.size());
    }
    trace.text += R"(], "traceName": "x"})";
    return trace;
}

std::string damaged(Random& random, std::string text, std::size_t faults)
{
    for (; faults > 0; --faults) {
        const auto piece = random.among<std::string_view>({"", "\"", "\\", ",", "{", "}", "[", "]", ":", "\xff",
                                                           "\xe2\x82", "\x01", "nan", "0", "e", "\\ud800", "\f"});
        text.replace(random.below(text.size() + 1), random.below(3), piece);
    }
    return text;
}

/// Everything that was read, or the refusal.
std::string describeAll(const Result<Trace>& trace)
{
    if (!trace) {
        return describe(trace.error());
    }
    std::string text;
    for (std::size_t row = 0; row < trace->events.size(); ++row) {
        const auto event = idAt<EventId>(row);
        text += fmt::format("{} {} {} {} {}", static_cast<int>(trace->kind[event]), trace->events.nameOf(event),
                            indexOf(trace->events.track[event]), trace->events.startNs[event],
                            trace->events.durationNs[event]);
        for (const Argument& argument : trace->argumentsOf(event)) {
            text += fmt::format(" {}={}", argument.key, argument.json);
        }
        text += '\n';
    }
    for (const Diagnostic& notice : trace->notices.diagnostics("")) {
        text += describe(notice) + '\n';
    }
    return text + std::to_string(trace->properties.size());
}

std::size_t randomBlockBytes(Random& random)
{
    return 1 + random.below(random.among<std::size_t>({8, 300, 6000}));
}

} // namespace

TEST_CASE("Valid traces read as a DOM parser reads them, in blocks of any size", "[trace]")
{
    forSeeds(120, [](Random& random) {
        const Generated generated = randomTrace(random, random.below(60));
        const Trace trace = readText(generated.text, randomBlockBytes(random)).value();
        REQUIRE(rulesOf(trace.notices.diagnostics("")).empty());
        REQUIRE(trace.events.size() == generated.events.size());
        for (std::size_t row = 0; row < trace.events.size(); ++row) {
            const auto event = idAt<EventId>(row);
            const Json& expected = generated.events[row];
            Json arguments = Json::object();
            for (const Argument& argument : trace.argumentsOf(event)) {
                arguments[argument.key] = Json::parse(argument.json);
            }
            REQUIRE(trace.events.nameOf(event) == expected["name"].get<std::string>());
            REQUIRE(trace.events.startNs[event] == std::llround(expected["ts"].get<double>() * 1000));
            REQUIRE(trace.events.durationNs[event] == expected["dur"].get<Nanoseconds>() * 1000);
            REQUIRE(arguments.dump() == expected["args"].dump());
        }
    });
}

TEST_CASE("Damaged traces read the same in blocks of any size as in one", "[trace]")
{
    forSeeds(600, [](Random& random) {
        std::string text = damaged(random, randomTrace(random, 1 + random.below(30)).text, 1 + random.below(6));
        text.resize(random.oneIn(4) ? random.below(text.size()) : text.size());
        CAPTURE(text);
        REQUIRE(describeAll(readText(text, randomBlockBytes(random))) == describeAll(readText(text)));
    });
}

TEST_CASE("A trace cut at any byte keeps exactly its complete events", "[trace]")
{
    forSeeds(3, [](Random& random) {
        const Generated generated = randomTrace(random, 4);
        for (std::size_t size = 1; size < generated.text.size(); ++size) {
            CAPTURE(generated.text.substr(0, size));
            const Result<Trace> trace = readText(generated.text.substr(0, size), 100);
            const auto complete = std::ranges::upper_bound(generated.ends, size) - generated.ends.begin();
            REQUIRE((trace ? std::ssize(trace->kind) : 0) == complete);
            REQUIRE((trace ? rulesOf(trace->notices.diagnostics("")) : trace.error().rule) == "truncated");
        }
    });
}

TEST_CASE("No invalid event passes without a notice, and every repair gives valid JSON", "[trace]")
{
    forSeeds(2500, [](Random& random) {
        const std::string event = damaged(random, randomTrace(random, 1).events.front().dump(), 1);
        CAPTURE(event);
        JsonRepairer repairer;
        const std::string text = event + ' ';
        const bool isComplete = repairer.readValue(text) == JsonRepairer::Status::Complete;
        // A DOM also refuses numbers that are valid but beyond a double.
        const auto isValid = [](std::string_view json) {
            try {
                return !Json::parse(json).is_discarded();
            } catch (const Json::out_of_range&) {
                return JsonRepairer().readValue(std::string(json) + ' ') == JsonRepairer::Status::Complete;
            } catch (const Json::parse_error&) {
                return false;
            }
        };
        REQUIRE((!isComplete || isValid(repairer.json())));

        const std::string document = R"({"traceEvents":[{"ph":"M"},)" + event + "]}";
        const Trace trace = readText(document).value();
        bool hasSyntaxRepair = false;
        for (auto notice = static_cast<int>(Notice::InvalidUtf8); notice <= static_cast<int>(Notice::TrailingData);
             ++notice) {
            hasSyntaxRepair = hasSyntaxRepair || trace.notices.count(static_cast<Notice>(notice)) > 0;
        }
        REQUIRE(hasSyntaxRepair != (isValid(document) && event.starts_with('{')));
    });
}

TEST_CASE("Times convert from their decimal text exactly, rounding half away from zero", "[trace]")
{
    forSeeds(2000, [](Random& random) {
        const Nanoseconds ns = random.between(0, random.among<Nanoseconds>({2000, 1'000'000'000'000, kLatest - 1}));
        const std::string plain = fmt::format("{}.{:03}", ns / 1000, ns % 1000);
        const std::int64_t tenths = random.between(0, 9);
        const Nanoseconds rounded = ns + (tenths >= 5 ? 1 : 0);
        REQUIRE(plainMicrosecondsToNs(plain) == ns);
        REQUIRE(microsecondsToNs(plain) == ns);
        REQUIRE(microsecondsToNs(fmt::format("-{}{}99", plain, tenths)) == -rounded);
        REQUIRE(microsecondsToNs(fmt::format("{}.{}E-3", ns, tenths)) == rounded);
    });
    CHECK(microsecondsToNs("0.0000015e+6") == 1500);
    CHECK(microsecondsToNs("0e999999999999999999999") == 0);
    CHECK(microsecondsToNs("7e-999999999999999999999") == 0);
    for (const std::string_view bad : {"9223372036854775.808", "1e30", "", "1.", ".5", "01", "1e", "0x10"}) {
        CAPTURE(bad);
        CHECK(!microsecondsToNs(bad));
        CHECK(!plainMicrosecondsToNs(bad));
    }
}

} // namespace assay::test

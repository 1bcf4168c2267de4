#include "analysis/trace/json/json_document.h"
#include "tests/support/catch.h"
#include "tests/support/traces.h"

#include <fmt/format.h>

namespace assay::test {

using namespace trace;

namespace {

/// `@` stands for a whole kernel of 2 µs.
std::string withKernels(std::string text)
{
    for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@')) {
        text.replace(at, 1, R"({"ph":"X","cat":"kernel","name":"k","pid":0,"ts":100000000,"dur":2})");
    }
    return text;
}

std::string named(std::string_view rawName)
{
    return fmt::format(R"([{{"ph":"X","name":"{}", "pid":0,"ts":1,"dur":2}}])", rawName);
}

std::string repairsOf(const Trace& trace)
{
    return rulesOf(trace.notices.diagnostics(""));
}

} // namespace

TEST_CASE("Each fault is repaired and named, and costs no whole kernel", "[trace]")
{
    const auto [text, kernels, repairs] = GENERATE(table<std::string, std::size_t, std::string>({
        {"[@,@,]", 2, ""},
        {"[@,@, ", 2, ""},
        {R"({"traceEvents":[{},@],"x":{"traceEvents":[@]}})", 1, ""},
        {R"({"traceEvents":[,@,,@,]})", 2, "stray_comma"},
        {R"({,"a":1,,"traceEvents":[@ @],})", 2, "stray_comma"},
        {R"({"a": ,"b":-INF,"traceEvents":[@],"traceName":"C:\out"})", 1, "bad_escape,missing_value,nonfinite"},
        {R"({"broken":{"a" 1},"traceEvents":[@]})", 1, "bad_event"},
        {R"({"traceEvents":[@],"traceName":"a"b"})", 1, "bad_event"},
        {R"({"traceEvents":[@,7,null,@]})", 2, "bad_event"},
        {R"({"traceEvents":[@,{"ph":"X","a":nan,oops}]})", 1, "bad_event"},
        {R"({"traceEvents":[{"ph":"X","args":{"grid":[1,2,@,@]})", 2, "bad_event"},
        {R"({"traceEvents":[{"name":"cut,@,@]})", 2, "bad_event"},
        {R"({"traceEvents":[@,)" + std::string(5000, '\0'), 1, "bad_event,truncated"},
        {R"({"traceEvents":[@])", 1, "truncated"},
        {R"([@,{"ph":"X")", 1, "truncated"},
        {R"({"traceEvents":[@]}{"traceEvents":[@]})", 1, "trailing_data"},
        {R"([@,{"ph":"X","cat":"kernel","ts":"soon","dur":1},{"ph":"X","cat":"kernel","ts":1}])", 1, "bad_time"},
        {R"([@,{"ph":"X","cat":"kernel","ts":9223372036854775,"dur":1}])", 1, "bad_time"},
        {R"([@,{"ph":"X","cat":"kernel","ts":1,"dur":NaN}])", 1, "bad_time,nonfinite"},
        {R"([@,{"ph":"X","cat":"kernel","ts":1,"dur":-0.001}])", 1, "negative_duration"},
        {R"([@,{"ph":"X","cat":"kernel","ts":0,"dur":39999999.999}])", 1, "zero_timestamp"},
        {R"([@,{"ph":"X","cat":"kernel","ts":0,"dur":40000000}])", 2, ""},
        {R"([@,{"ph":"B","cat":"kernel","ts":5},{"ph":"E","tid":2,"ts":6}])", 1, "unmatched"},
    }));
    CAPTURE(text);
    const Trace trace = readText(withKernels(text)).value();
    CHECK(trace.gpuEvents.size() == kernels);
    CHECK(repairsOf(trace) == repairs);
}

TEST_CASE("Faulty names are read as they were meant", "[trace]")
{
    const auto [raw, name, repairs] = GENERATE(table<std::string, std::string, std::string>({
        {R"(a\\\u00e9\ud83d\ude80\/\\)", "a\\é🚀/\\", ""},
        {"a\xf0\x9f\x9a-\xc0\xaf-\xed\xa0\x80-\xe2", "a�-��-���-�", "invalid_utf8"},
        {R"(\udc00\ud800x)", "��x", "invalid_utf8"},
        {std::string("a\0\tb", 4), std::string("a\0\tb", 4), "control_char"},
        {R"(lib\nn\mod\)", R"(lib\nn\mod\)", "bad_escape"},
        {R"(D:\users)", R"(D:\users)", "bad_escape"},
        {R"(f<"a", "b">)", R"(f<"a", "b">)", "unescaped_quote"},
        {R"(one")", R"(one")", "unescaped_quote"},
    }));
    const Trace trace = readText(named(raw)).value();
    REQUIRE(trace.events.size() == 1);
    CHECK(trace.events.nameOf(EventId{}) == name);
    CHECK(repairsOf(trace) == repairs);
}

TEST_CASE("A notice has a count, a first place and its events", "[trace]")
{
    const std::string text =
        withKernels(R"([@,{"ph":"i","ts":1,"args":{"a":nan,"b":N/A}},{"ph":"i","ts":1,"x":inf}] tail)");
    const std::vector<Diagnostic> notices = readText(text)->notices.diagnostics("t.json");
    REQUIRE(notices.size() == 2);
    CHECK(notices[0].count == 3);
    CHECK(notices[0].place.byteOffset == text.find("nan"));
    CHECK(notices[0].events == std::vector{idAt<EventId>(1), idAt<EventId>(2)});
    CHECK(describe(notices[1]) == fmt::format("t.json: warning: Left 4 bytes unread after the end of the trace. "
                                              "(first at byte {}) [trailing_data]",
                                              text.find("tail")));
}

TEST_CASE("An event may nest 256 deep, and no deeper", "[trace]")
{
    const auto nested = [](std::size_t depth) {
        return withKernels(R"([@,{"ph":"i","ts":1,"args":{"a":)" + std::string(depth - 2, '[') +
                           std::string(depth - 2, ']') + "}},@]");
    };
    CHECK(readText(nested(256))->events.size() == 3);
    for (const std::size_t depth : {257U, 1'000'000U}) {
        const Trace trace = readText(nested(depth)).value();
        CHECK(trace.events.size() == 2);
        CHECK(repairsOf(trace) == "bad_event");
    }
}

TEST_CASE("What is no trace is refused, with what it seems to be", "[trace]")
{
    const auto [text, rule, cause] = GENERATE(table<std::string, std::string, std::string>({
        {"", "empty", "is empty"},
        {"\xef\xbb\xbf \n", "empty", "is empty"},
        {"[", "truncated", "first complete event"},
        {R"({"traceEvents":[{"ph")", "truncated", "first complete event"},
        {R"({"traceEvents":null})", "not_a_trace", "no traceEvents array"},
        {R"([{"a":1}])", "not_a_trace", "no array of events"},
        {"[INFO] started", "not_a_trace", "no array of events"},
        {R"({"schema":"1","nodes":[{"id")", "not_a_trace", "execution trace"},
        {"version https://git-lfs.github.com/spec/v1\n", "not_a_trace", "git lfs pull"},
        {"\n<!DOCTYPE html>", "not_a_trace", "HTML"},
        {"PK\x03\x04", "not_a_trace", "zip"},
        {R"([{"ph":"X","cat":"kernel","ts":1,"dur":9e15},{"ph":"X","cat":"kernel","ts":1,"dur":9e15}])", "too_large",
         "292 years"},
    }));
    CAPTURE(text);
    const Result<Trace> trace = readText(text);
    REQUIRE(!trace);
    CHECK(trace.error().rule == rule);
    CHECK(trace.error().message.find(cause) != std::string::npos);
    CHECK(trace.error().file == "test.json");
}

TEST_CASE("An event over the size limit is refused at its start", "[trace]")
{
    const Result<Trace> trace =
        readText(named(std::string(JsonDocument::kMostEventBytes + (2 * kJsonBlockBytes), 'x')));
    REQUIRE(!trace);
    CHECK(trace.error().rule == "too_large");
    CHECK(trace.error().place.byteOffset == 1);
}

} // namespace assay::test

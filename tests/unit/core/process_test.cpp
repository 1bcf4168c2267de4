#include "analysis/core/io/process.h"
#include "tests/support/catch.h"

namespace assay::test {

TEST_CASE("a program gets its arguments as they are, and its input", "[process]")
{
    CHECK(runProcess({{"echo", "$HOME; *"}}).value().out == "$HOME; *\n");
    CHECK(runProcess({.argv = {"cat"}, .input = "text"}).value().out == "text");
    CHECK(runProcess({{"false"}}).value().ending() == "exited with status 1");
    CHECK(runProcess({{"no-such-program"}}).error().rule == "cannot_start");
}

TEST_CASE("a program is ended by a timeout, by cancelling and by too much output", "[process]")
{
    CHECK(runProcess({.argv = {"sleep", "100"}, .timeout = std::chrono::milliseconds(30)}).value().ending() ==
          "timed out");
    CHECK(runProcess({.argv = {"yes"}, .outputLimitBytes = 1000}).error().rule == "too_large");
    std::stop_source stop;
    CHECK(runProcess({.argv = {"yes"}, .onOutput = [&](std::string_view) { stop.request_stop(); }},
                     Progress(stop.get_token()))
              .error()
              .rule == kCancelled);
}

} // namespace assay::test

#include "analysis/core/documents/field.h"
#include "tests/support/random.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::test {

namespace {

Diagnostic complaintOf(const Tree& tree, const auto& read)
{
    const Result<> outcome = orRejection([&] { std::ignore = read(tree.root("R1")); });
    REQUIRE(!outcome);
    return outcome.error();
}

Json randomValue(Random& random, int depth)
{
    if (depth == 0 || random.oneIn(3)) {
        return random.among<Json>({nullptr, true, -3, 2.5, "no", "1", "a: b\n", 1e-7});
    }
    Json container = random.oneIn(2) ? Json::array() : Json::object();
    for (std::size_t part = random.below(depth == 1 ? 50 : 4); part > 0; --part) {
        (container.is_array() ? container.emplace_back() : container[fmt::format("k{}", part)]) =
            randomValue(random, depth - 1);
    }
    return container;
}

} // namespace

TEST_CASE("a complaint about a field names its rule, place and line", "[field]")
{
    const auto [name, text] = GENERATE(
        table<const char*, const char*>({{"a.json", "{\"owners\": [\n{\"block\": 1\n},\n{\"block\": true}]}"},
                                         {"a.yaml", "owners:\n  - block: 1\n  # the second\n  - block: true\n"}}));
    const Tree tree = parseTree(text, name).value();
    CHECK(tree.root()["owners"].items()[0]["block"].line() == 2);
    CHECK(describe(complaintOf(tree, [](const Field& root) { return root["owners"].items()[1]["block"].integer(); })) ==
          fmt::format("{}:4: error: \"owners[1].block\" must be an integer. [R1]", name));
    CHECK(complaintOf(tree, [](const Field& root) { return root["timer"]["unit"].text(); }).message ==
          "\"timer.unit\" is missing.");
}

TEST_CASE("JSON text gives the same values to both parsers", "[field]")
{
    forSeeds(50, [](Random& random) {
        const Json value = randomValue(random, 3);
        CHECK(parseJsonTree(value.dump(1), "a").value().json() == value);
        CHECK(parseYamlTree(value.dump(1), "a").value().json() == value);
    });
}

TEST_CASE("documents past a limit are refused", "[field]")
{
    const std::string deep = std::string(300, '[') + std::string(300, ']');
    CHECK(parseJsonTree(deep, "a").error().rule == "too_large");
    CHECK(parseYamlTree(deep, "a").error().rule == "too_large");
    CHECK(parseJsonTree(R"({"a": 1, "a": 2})", "a").error().rule == "repeated_key");
    CHECK(parseYamlTree("a: 1\na: 2", "a", RepeatedKeys::LastWins).value().root()["a"].integer() == 2);
    CHECK(parseYamlTree("a: &a [*a]", "a").error().rule == "bad_yaml");

    std::string bomb = fmt::format("a0: &a0 {}\n", std::string(100'000, 'x'));
    for (int level = 1; level < 30; ++level) {
        bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", level, level - 1);
    }
    CHECK(parseYamlTree(bomb, "a").error().rule == "too_large");
}

} // namespace assay::test

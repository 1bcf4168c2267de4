#include "analysis/core/figure.h"
#include "analysis/core/table_query.h"
#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "tests/support/catch.h"

namespace assay::test {

namespace {

using Rows = std::vector<std::uint32_t>;

Table tableOf(std::vector<std::pair<std::string_view, Cell>> rows)
{
    using Row = std::pair<std::string_view, Cell>;
    TableBuilder table(std::move(rows));
    table.add({.name = "Name"}, &Row::first);
    table.add({.name = "Time (µs)", .unit = Unit::Microseconds, .isCost = true}, &Row::second);
    return table.finish();
}

} // namespace

TEST_CASE("Tables sort by value, with blanks last either way", "[core]")
{
    const Table table = tableOf({{"b", 9000}, {"10", Cell()}, {"A", 100'000}, {"9", 2.5}});
    CHECK(queryTable(table, {.sortColumn = 1})->rows == Rows{3, 0, 2, 1});
    CHECK(queryTable(table, {.sortColumn = 1, .descending = true})->rows == Rows{2, 0, 3, 1});
    CHECK(queryTable(table, {.sortColumn = 0})->rows == Rows{3, 1, 2, 0});
}

TEST_CASE("A filter wants every word, in any case, and leaves the bars' scale alone", "[core]")
{
    const Table table = tableOf({{"Flash_fwd", 1}, {"flash_bwd", 2}, {"gemm_fwd", 8}});
    const TableRows found = queryTable(table, {.filter = " FWD  flash"}).value();
    CHECK(found.rows == Rows{0});
    CHECK(found.fullBar == std::vector<double>{0, 8});
}

TEST_CASE("CSV is exact, quoted where it must be, and safe to open in a spreadsheet", "[core]")
{
    const Table table =
        tableOf({{"f<1, \"x\">\n", 9'007'199'254'740'993}, {"=cmd|' /C calc'!A0", -1500}, {"-1", Cell()}});
    CHECK(toCsv(table) == "Name,Time (µs)\n"
                          "\"f<1, \"\"x\"\">\n\",9007199254740.993\n"
                          "'=cmd|' /C calc'!A0,-1.5\n"
                          "-1,\n");
}

TEST_CASE("Numbers and names read well", "[core]")
{
    CHECK(formatDuration(999) == "999 ns");
    CHECK(formatDuration(12'346'000) == "12.35 ms");
    CHECK(formatDuration(4000 * kSecond) == "4000 s");
    CHECK(formatExact(1'000'050) == "1.00005 ms");
    CHECK(formatExact(kEarliest, kSecond) == "-9223372036.854775808");
    CHECK(displayText(Cell(-1'234'567'890), Unit::Microseconds) == "-1,234,567.890");
    CHECK(displayText(Cell(), Unit::Count) == "–");
    CHECK(printable("a\n\x1b[0m") == "a\\n\\x1b[0m");
}

TEST_CASE("A histogram counts every duration once", "[core]")
{
    Slices slices;
    slices.durationNs.append(std::array<Nanoseconds, 4>{1000, 1001, 1002, 1079});
    const std::array members{idAt<SliceId>(0), idAt<SliceId>(1), idAt<SliceId>(2), idAt<SliceId>(3)};
    const Figure figure = durationHistogram(slices, members, Series::Compute);
    CHECK(figure.slices[1] == members[2]);
    std::vector<double> expected(40);
    expected[0] = 2;
    expected[1] = 1;
    expected[39] = 1;
    CHECK(figure.series.front().values == expected);
    CHECK(figure.binRange == std::pair(1.0, 1.08));
}

} // namespace assay::test

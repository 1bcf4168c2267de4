#include "models/table_model.h"
#include "tests/support/catch.h"
#include "tests/support/workbench.h"

#include <QAbstractItemModelTester>

#include <latch>
#include <numeric>

namespace assay::test {

TEST_CASE("The table model keeps Qt's rules, whether it sorts at once or in the background", "[ui]")
{
    const Offscreen application;
    JobRunner jobs;
    TableModel model(jobs);
    const QAbstractItemModelTester tester(&model, QAbstractItemModelTester::FailureReportingMode::Fatal);

    std::vector<std::int64_t> numbers(GENERATE(3U, 6000U));
    std::iota(numbers.begin(), numbers.end(), 0);
    TableBuilder table(numbers);
    table.add({.name = "Parity"},
              [](std::int64_t number) { return std::string_view(number % 2 == 0 ? "even" : "odd"); });
    table.add({.name = "Number", .unit = Unit::Count, .isCost = true}, std::identity());
    model.setTable(table.finish());
    model.sort(1, Qt::DescendingOrder);
    model.setFilter("odd");
    jobs.waitUntilIdle();

    CHECK(model.rowCount() == std::ssize(numbers) / 2);
    CHECK(model.index(0, 1).data().toString() == (numbers.size() == 3 ? "1" : "5,999"));
}

TEST_CASE("Only the newest job of a slot delivers, and none after the slot is gone", "[ui]")
{
    const Offscreen application;
    JobRunner jobs;
    std::latch started(1);
    std::vector<int> delivered;
    const auto run = [&](JobSlot& slot, int number) {
        const auto work = [&started, number](const Progress&) {
            started.wait();
            return Result<int>(number);
        };
        jobs.run(slot, "Test", work, [&](const Result<int>& result) { delivered.push_back(result.value()); });
    };
    JobSlot slot;
    run(slot, 1);
    run(slot, 2);
    run(*std::make_unique<JobSlot>(), 3);
    started.count_down();
    jobs.waitUntilIdle();
    CHECK(delivered == std::vector{2});
}

TEST_CASE("A job that runs out of memory fails with a message", "[ui]")
{
    const Offscreen application;
    JobRunner jobs;
    JobSlot slot;
    std::string rule;
    jobs.run(
        slot, "Test", [](const Progress&) -> Result<int> { throw std::bad_alloc(); },
        [&](const Result<int>& result) { rule = result.error().rule; });
    jobs.waitUntilIdle();
    CHECK(rule == "too_large");
}

} // namespace assay::test

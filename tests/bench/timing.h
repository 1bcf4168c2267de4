#pragma once

#include <QElapsedTimer>

#include <fmt/format.h>

#include <functional>

namespace assay::test {

inline constexpr double kFrameBudgetMs = 16;
inline constexpr double kAnswerBudgetMs = 200;

inline double millisecondsOf(const std::function<void()>& action)
{
    QElapsedTimer timer;
    timer.start();
    action();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

inline void report(std::string_view what, double milliseconds, double budgetMs)
{
    fmt::print("{:<46}{:>8.1f} ms  {:>5.2f} of {:.0f} ms\n", what, milliseconds, milliseconds / budgetMs, budgetMs);
}

} // namespace assay::test

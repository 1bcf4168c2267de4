// A value that changes in steps over time, indexed for drawing at any zoom.
#pragma once

#include "analysis/core/interval.h"
#include "analysis/core/tracks/peak_index.h"

#include <optional>
#include <span>

namespace assay {

struct CounterSample {
    Nanoseconds timeNs = 0;
    double value = 0;
};

/// The samples of one bucket. `last` holds until the next step.
struct CounterStep {
    Nanoseconds timeNs = 0;
    double least = 0;
    double greatest = 0;
    double last = 0;

    friend bool operator==(const CounterStep&, const CounterStep&) = default;
};

class Counter {
public:
    /// At least one sample, in any order; of those at one time the last holds.
    explicit Counter(std::vector<CounterSample> samples);

    [[nodiscard]] std::span<const CounterSample> samples() const { return m_samples; }
    [[nodiscard]] double least() const { return stepOf(0, m_samples.size()).least; }
    [[nodiscard]] double greatest() const { return stepOf(0, m_samples.size()).greatest; }
    [[nodiscard]] std::optional<double> valueAt(Nanoseconds timeNs) const;
    /// A step per bucket that has samples, led by the sample that holds where the view starts.
    [[nodiscard]] std::vector<CounterStep> steps(Interval view, Nanoseconds bucketNs) const;

private:
    [[nodiscard]] std::size_t lowerBound(Nanoseconds timeNs, std::size_t from) const;
    [[nodiscard]] CounterStep stepOf(std::size_t first, std::size_t last) const;

    std::vector<CounterSample> m_samples;
    PeakIndex<double> m_greatest;
    PeakIndex<double> m_negatedLeast;
};

} // namespace assay

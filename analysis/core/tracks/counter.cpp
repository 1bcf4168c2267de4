#include "analysis/core/tracks/counter.h"

#include "analysis/core/sort_runs.h"
#include "analysis/core/tracks/buckets.h"

namespace assay {

namespace {

auto valuesOf(const std::vector<CounterSample>& samples, double sign)
{
    return [&samples, sign](std::size_t at) { return sign * samples[at].value; };
}

} // namespace

Counter::Counter(std::vector<CounterSample> samples)
    : m_samples(std::move(samples))
{
    sortRunsBy(m_samples, &CounterSample::timeNs);
    m_greatest = {m_samples.size(), valuesOf(m_samples, 1)};
    m_negatedLeast = {m_samples.size(), valuesOf(m_samples, -1)};
}

std::optional<double> Counter::valueAt(Nanoseconds timeNs) const
{
    const std::size_t after = lowerBound(saturatingAdd(timeNs, 1), 0);
    return after == 0 ? std::nullopt : std::optional(m_samples[after - 1].value);
}

std::vector<CounterStep> Counter::steps(Interval view, Nanoseconds bucketNs) const
{
    std::vector<CounterStep> steps;
    std::size_t first = lowerBound(view.startNs, 0);
    if (first > 0) {
        steps.push_back(stepOf(first - 1, first));
    }
    while (first < m_samples.size() && m_samples[first].timeNs <= view.endNs) {
        const std::size_t next = lowerBound(bucketEnd(m_samples[first].timeNs, bucketNs), first + 1);
        steps.push_back(stepOf(first, next));
        first = next;
    }
    return steps;
}

std::size_t Counter::lowerBound(Nanoseconds timeNs, std::size_t from) const
{
    return gallop(from, m_samples.size(), [&](std::size_t at) { return m_samples[at].timeNs < timeNs; });
}

CounterStep Counter::stepOf(std::size_t first, std::size_t last) const
{
    return {.timeNs = m_samples[first].timeNs,
            .least = -m_negatedLeast.peak(first, last, valuesOf(m_samples, -1)).value,
            .greatest = m_greatest.peak(first, last, valuesOf(m_samples, 1)).value,
            .last = m_samples[last - 1].value};
}

} // namespace assay

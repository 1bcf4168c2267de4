// Finds the greatest value in any stretch of an array in O(log n), for under 1.1 bytes a value.
//
// Each node holds the peak of 16 nodes of the level below. The array itself is not stored: it is read through
// `valueAt(position)`, and only where a stretch ends inside a node whose peak could matter.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

namespace assay {

template <typename Value>
class PeakIndex {
public:
    struct Peak {
        Value value = std::numeric_limits<Value>::lowest();
        std::size_t position = std::numeric_limits<std::size_t>::max();

        /// The earliest wins a tie.
        [[nodiscard]] bool beats(const Peak& other) const
        {
            return value != other.value ? value > other.value : position < other.position;
        }
    };

    static constexpr std::size_t kFanOut = 16;

    PeakIndex() = default;
    PeakIndex(std::size_t size, const auto& valueAt)
    {
        while (size >= kFanOut) {
            std::vector<Peak> level(size / kFanOut);
            for (std::size_t node = 0; node < level.size(); ++node) {
                scan(m_levels.size(), node * kFanOut, (node + 1) * kFanOut, valueAt, level[node]);
            }
            size = level.size();
            m_levels.push_back(std::move(level));
        }
    }

    /// Of the positions [first, last), which must not be empty.
    [[nodiscard]] Peak peak(std::size_t first, std::size_t last, const auto& valueAt) const
    {
        Peak best;
        search(0, first, last, valueAt, best);
        return best;
    }

private:
    /// Depth 0 is the array and depth n is m_levels[n - 1].
    void scan(std::size_t depth, std::size_t first, std::size_t last, const auto& valueAt, Peak& best) const
    {
        for (std::size_t at = first; at < last; ++at) {
            const Peak candidate = depth == 0 ? Peak{valueAt(at), at} : m_levels[depth - 1][at];
            if (candidate.beats(best)) {
                best = candidate;
            }
        }
    }

    void search(std::size_t depth, std::size_t first, std::size_t last, const auto& valueAt, Peak& best) const
    {
        const std::size_t firstParent = (first + kFanOut - 1) / kFanOut;
        const std::size_t lastParent = last / kFanOut;
        if (firstParent >= lastParent) {
            scan(depth, first, last, valueAt, best);
            return;
        }
        search(depth + 1, firstParent, lastParent, valueAt, best);
        const std::vector<Peak>& parents = m_levels[depth];
        if (first % kFanOut != 0 && parents[firstParent - 1].beats(best)) {
            scan(depth, first, firstParent * kFanOut, valueAt, best);
        }
        if (lastParent == parents.size() || parents[lastParent].beats(best)) {
            scan(depth, lastParent * kFanOut, last, valueAt, best);
        }
    }

    std::vector<std::vector<Peak>> m_levels;
};

} // namespace assay

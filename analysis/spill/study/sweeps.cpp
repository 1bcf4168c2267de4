#include "analysis/spill/study/sweeps.h"

#include "analysis/core/text.h"

#include <tbb/parallel_for.h>

namespace assay::spill {

namespace {

constexpr std::size_t kFewestPoints = 3;
constexpr std::size_t kFewestToFit = 6;
constexpr double kCliffRatio = 1.10;

class SweepAnalyser {
public:
    SweepAnalyser(const Study& study, std::span<const VariantResult> results, const Sweep& sweep)
        : m_study(study)
        , m_results(results)
        , m_sweep(sweep)
    {
    }

    SweepResult analyse()
    {
        findPoints();
        m_out.verdict = verdict();
        if (m_out.verdict >= SweepVerdict::NoSpill) {
            m_out.shape =
                std::ranges::is_sorted(m_points, {}, &SweepPoint::spills) ? Shape::Monotone : Shape::NonMonotone;
            findCliffs();
            findBest();
            findBestStatic();
            fit();
        }
        return std::move(m_out);
    }

private:
    [[nodiscard]] const Samples* samplesAt(std::size_t point) const
    {
        return m_results[m_points[point].variant].goodSamples();
    }
    [[nodiscard]] Value occupancyAt(std::size_t point) const
    {
        return m_results[m_points[point].variant].measures.occupancyPercent;
    }

    void findPoints()
    {
        for (const VariantId id : m_sweep.variants) {
            if (m_results[id].isAdmitted()) {
                m_points.push_back({id, toDouble(m_study.variants[id].knob(m_sweep.knob)).value_or(0)});
            }
        }
        m_out.isDescending = m_sweep.knob == "maxrregcount" || m_sweep.knob == "maxnreg";
        std::ranges::stable_sort(
            m_points, {}, [this](const SweepPoint& point) { return m_out.isDescending ? -point.knob : point.knob; });
        std::vector<const Variant*> variants;
        std::vector<const Measures*> measures;
        for (const SweepPoint& point : m_points) {
            variants.push_back(&m_study.variants[point.variant]);
            measures.push_back(&m_results[point.variant].measures);
        }
        m_out.confounders =
            m_points.size() >= kFewestPoints ? confoundersOf(variants, m_sweep.knob) : m_out.confounders;
        if (const std::optional<SpillAmounts> spills = spillAmountsOf(measures); spills && !m_points.empty()) {
            m_out.spillSource = spills->source;
            for (std::size_t at = 0; at < m_points.size(); ++at) {
                m_points[at].spills = spills->amounts[at];
            }
        }
    }

    SweepVerdict verdict()
    {
        const auto signature = [this](const SweepPoint& point) {
            const Measures& measures = m_results[point.variant].measures;
            return std::tie(measures.regs, point.spills, measures.threads, measures.smem,
                            m_study.variants[point.variant].binarySha256);
        };
        if (m_points.size() < kFewestPoints) {
            return SweepVerdict::TooFew;
        }
        if (!m_out.confounders.empty()) {
            return SweepVerdict::Confounded;
        }
        if (!m_out.spillSource) {
            return SweepVerdict::NoSpillData;
        }
        if (std::ranges::adjacent_find(m_points, std::not_equal_to(), signature) == m_points.end()) {
            return SweepVerdict::NoEffect;
        }
        const auto first = std::ranges::find_if(m_points, isPositive, &SweepPoint::spills);
        if (first == m_points.end()) {
            return SweepVerdict::NoSpill;
        }
        m_out.onset = first - m_points.begin();
        return first == m_points.begin() ? SweepVerdict::AlwaysSpills : SweepVerdict::Onset;
    }

    [[nodiscard]] std::optional<Cliff> cliffAt(std::size_t point) const
    {
        const Samples* before = samplesAt(point - 1);
        const Samples* here = samplesAt(point);
        if (before == nullptr || here == nullptr || lowestRatioOf(*before, *here, kSweepZ) < kCliffRatio) {
            return std::nullopt;
        }
        const int spillsRose = m_points[point].spills > m_points[point - 1].spills ? 1 : 0;
        const int occupancyFell = isPositive(minus(occupancyAt(point - 1), occupancyAt(point))) ? 2 : 0;
        return Cliff{point, static_cast<CliffCause>(spillsRose + occupancyFell), ratioOf(*before, *here, kSweepZ)};
    }

    void findCliffs()
    {
        std::vector<std::optional<Cliff>> found(m_points.size());
        tbb::parallel_for(std::size_t{1}, m_points.size(), [&](std::size_t point) { found[point] = cliffAt(point); });
        for (const std::optional<Cliff>& cliff : found) {
            if (cliff) {
                m_out.cliffs.push_back(*cliff);
            }
        }
    }

    void findBest()
    {
        std::vector<std::size_t> eligible;
        for (std::size_t point = 0; point < m_points.size(); ++point) {
            if (samplesAt(point) != nullptr && (!m_sweep.maxSpill || m_points[point].spills <= m_sweep.maxSpill)) {
                eligible.push_back(point);
            }
        }
        if (eligible.empty()) {
            return;
        }
        const std::size_t best =
            std::ranges::min(eligible, {}, [this](std::size_t point) { return samplesAt(point)->median; });
        m_out.best = best;
        tbb::parallel_for(std::size_t{0}, m_points.size(), [&](std::size_t point) {
            m_points[point].isSlowerThanBest =
                samplesAt(point) != nullptr &&
                lowestRatioOf(*samplesAt(best), *samplesAt(point), kSweepZ) > kSameWithin;
        });
        std::ranges::copy_if(eligible, std::back_inserter(m_out.ties),
                             [&](std::size_t point) { return point != best && !m_points[point].isSlowerThanBest; });
    }

    void findBestStatic()
    {
        Value highest;
        for (std::size_t point = 0; point < m_points.size(); ++point) {
            if (m_points[point].spills == 0 && occupancyAt(point) > highest) {
                highest = occupancyAt(point);
                m_out.bestStatic = point;
            }
        }
    }

    void fit()
    {
        std::vector<std::array<double, 3>> rows;
        for (std::size_t point = 0; point < m_points.size(); ++point) {
            if (const Value occupancy = occupancyAt(point); occupancy && samplesAt(point) != nullptr) {
                rows.push_back({m_points[point].spills.value_or(0), *occupancy, samplesAt(point)->median});
            }
        }
        m_out.fit = rows.size() >= kFewestToFit ? fitPlane(rows) : std::nullopt;
    }

    const Study& m_study;
    std::span<const VariantResult> m_results;
    const Sweep& m_sweep;
    SweepResult m_out;
    std::vector<SweepPoint>& m_points = m_out.points;
};

} // namespace

SweepResult analyseSweep(const Study& study, std::span<const VariantResult> results, const Sweep& sweep)
{
    return SweepAnalyser(study, results, sweep).analyse();
}

} // namespace assay::spill

// A chart as plain data. One view draws it, on screen and into exports.
#pragma once

#include "analysis/core/series.h"
#include "analysis/core/table.h"
#include "analysis/core/tracks/slices.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace assay {

struct Graph;

struct FigureSeries {
    std::string name;
    Series colour = Series::Other;
    std::vector<double> values; ///< one for each category; NaN where it is unknown
};

/// Values are drawn as they are, so the title names their unit.
struct FigureAxis {
    std::string title;
    bool isLog = false; ///< values of 0 or less are then left out
    bool isReversed = false;
    bool isWhole = false; ///< it counts, so only whole numbers label it
    /// It reaches at least this far, and further if the data do.
    std::optional<double> from;
    std::optional<double> to;
    std::vector<double> ticks; ///< round numbers are chosen if this is empty
};

struct FigurePoint {
    double x = 0;
    std::optional<double> y;                           ///< without one, the curve has a gap here
    std::optional<double> until;                       ///< where a step ends, if not at the next point
    std::optional<std::pair<double, double>> interval; ///< of y; in a forest, of x
    std::size_t id = 0;                                ///< what a click reports
    std::string label;                                 ///< for its tooltip and its row in the table
    bool isRinged = false;
};

struct Curve {
    enum class Style : std::uint8_t {
        Line,   ///< joined points, by rising or by falling x
        Steps,  ///< each y holds from its x on, by rising x
        Points, ///< in any order
    };

    std::string name;
    Series colour = Series::Compute;
    Style style = Style::Line;
    std::vector<FigurePoint> points;
};

/// A labelled line across the plot.
struct FigureMarker {
    double at = 0;
    std::string label;
    bool isLevel = false; ///< `at` is a y, rather than an x
};

/// A stretch of x. Those with the same label share an entry in the legend.
struct FigureSpan {
    double from = 0;
    double to = 0;
    std::string label;
    bool isUnknown = true; ///< hatched; otherwise shaded
};

struct Figure {
    enum class Kind : std::uint8_t {
        Ranking,   ///< a horizontal bar per category, the first on top
        Histogram, ///< touching vertical bars over `binRange`
        Grouped,   ///< a ranking whose series lie side by side, rather than stacked
        Curves,    ///< curves over `x` and `y`
        Forest,    ///< points over `x`, in a row per category; a point's y is the index of its category
    };

    Kind kind = Kind::Ranking;
    std::string title;

    // For bars.
    std::string categoryAxis;
    std::string valueAxis;
    Unit valueUnit = Unit::Percent;
    std::optional<double> valueLimit; ///< the end of the value axis, where it has a natural one
    std::vector<std::string> categories;
    std::vector<SliceId> slices; ///< what each category or point id leads to, or None; empty if none does
    std::vector<FigureSeries> series;
    std::pair<double, double> binRange;
    bool hasWholeBins = false; ///< the bins are counted, so only whole numbers label them

    // For curves and forests.
    FigureAxis x;
    FigureAxis y;
    std::vector<Curve> curves;
    std::vector<FigureMarker> markers;
    std::vector<FigureSpan> spans;

    /// For reports: if it is given, it is drawn instead. On screen a graph has a view of its own.
    std::shared_ptr<const Graph> graph;

    [[nodiscard]] bool hasBars() const { return kind != Kind::Curves && kind != Kind::Forest; }
};

enum class PictureFormat : std::uint8_t { Png, Svg };

/// The same numbers, for those who cannot see or do not trust a picture: a row for each category of bars, or for each
/// point.
[[nodiscard]] Table tableOf(const Figure& figure);
[[nodiscard]] Table tableOf(const std::shared_ptr<const Figure>& figure);
/// What a row of that table stands for: its category, or its point's id.
[[nodiscard]] std::size_t idOfRow(const Figure& figure, std::size_t row);

/// Up to 40 equal bins that span the durations of `members`. A bin leads to its first slice.
[[nodiscard]] Figure durationHistogram(const Slices& slices, std::span<const SliceId> members, Series colour);

} // namespace assay

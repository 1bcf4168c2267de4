#include "views/figure_chart.h"

#include "models/qt_text.h"
#include "views/axis_steps.h"

#include <QBarCategoryAxis>
#include <QBarSet>
#include <QChart>
#include <QFontMetrics>
#include <QGraphicsLayout>
#include <QHorizontalBarSeries>
#include <QHorizontalStackedBarSeries>
#include <QStackedBarSeries>
#include <QValueAxis>

namespace assay {

namespace {

/// Qt Charts gives an axis at most 40 % of the width, and cuts off what does not fit.
constexpr double kLabelShare = 0.37;

/// Qt Charts takes every text for HTML.
QString escaped(std::string_view text)
{
    return toShown(text).toHtmlEscaped();
}

template <typename Axis>
Axis* makeAxis(const Colours& colours, std::string_view title)
{
    auto* axis = new Axis;
    axis->setTitleText(escaped(title));
    axis->setTitleFont(Theme::captionFont());
    axis->setTitleBrush(colours.colour(Token::Muted));
    axis->setLabelsFont(Theme::captionFont());
    axis->setLabelsColor(colours.colour(Token::Muted));
    axis->setLinePenColor(colours.colour(Token::Line));
    axis->setGridLineVisible(false);
    axis->setTruncateLabels(false);
    return axis;
}

QValueAxis* makeValueAxis(const Colours& colours, std::string_view title, std::pair<double, double> range, int ticks,
                          double leastStep)
{
    auto* axis = makeAxis<QValueAxis>(colours, title);
    axis->setRange(range.first, range.second);
    axis->setTickType(QValueAxis::TicksDynamic);
    axis->setTickInterval(roundStep(std::max((range.second - range.first) / ticks, leastStep)));
    axis->setTickAnchor(std::ceil(range.first / axis->tickInterval()) * axis->tickInterval());
    axis->setLabelFormat("%.9g");
    return axis;
}

/// A bar that is missing would look like 0.
QString labelOf(const Figure& figure, std::size_t category)
{
    const auto unknown = std::ranges::count_if(
        figure.series, [&](const FigureSeries& series) { return std::isnan(series.values[category]); });
    const char* const remark = unknown == std::ssize(figure.series) ? " (unknown)" : " (partly unknown)";
    return toShown(figure.categories[category]) + (unknown > 0 ? remark : "");
}

QAbstractAxis* makeCategoryAxis(const Colours& colours, const Figure& figure, int width)
{
    auto* axis = makeAxis<QBarCategoryAxis>(colours, "");
    const QFontMetrics metrics(Theme::captionFont());
    for (std::size_t position = 0; position < figure.categories.size(); ++position) {
        QString label =
            metrics
                .elidedText(labelOf(figure, categoryAt(figure, position)), Qt::ElideMiddle, qRound(width * kLabelShare))
                .toHtmlEscaped();
        while (axis->categories().contains(label)) { // equal labels would be merged
            label += "<b></b>";
        }
        axis->append(label);
    }
    axis->setLabelsColor(colours.colour(Token::Text));
    axis->setLineVisible(false);
    return axis;
}

double lengthOf(double value)
{
    return std::isnan(value) ? 0 : value;
}

QAbstractBarSeries* makeEmptyBars(Figure::Kind kind)
{
    switch (kind) {
    case Figure::Kind::Histogram:
        return new QStackedBarSeries;
    case Figure::Kind::Grouped:
        return new QHorizontalBarSeries;
    default:
        return new QHorizontalStackedBarSeries;
    }
}

QAbstractBarSeries* makeBars(const Colours& colours, const Figure& figure)
{
    QAbstractBarSeries* bars = makeEmptyBars(figure.kind);
    bars->setBarWidth(figure.kind == Figure::Kind::Histogram ? 0.9 : 0.68);
    for (const FigureSeries& series : figure.series) {
        auto* set = new QBarSet(escaped(series.name));
        for (std::size_t position = 0; position < series.values.size(); ++position) {
            set->append(lengthOf(series.values[categoryAt(figure, position)]));
        }
        set->setBrush(colours.colour(series.colour));
        set->setPen(Qt::NoPen);
        // Qt Charts draws a group from the bottom too.
        bars->insert(figure.kind == Figure::Kind::Grouped ? 0 : bars->count(), set);
    }
    return bars;
}

double longestBar(const Figure& figure)
{
    double longest = 0;
    for (std::size_t category = 0; category < figure.categories.size(); ++category) {
        double length = 0;
        for (const FigureSeries& series : figure.series) {
            const double own = lengthOf(series.values[category]);
            length = figure.kind == Figure::Kind::Grouped ? std::max(length, own) : length + own;
        }
        longest = std::max(longest, length);
    }
    return longest > 0 ? longest : 1;
}

} // namespace

std::size_t categoryAt(const Figure& figure, std::size_t position)
{
    return figure.kind == Figure::Kind::Histogram ? position : figure.categories.size() - 1 - position;
}

QChart* makeChart(const Colours& colours, const Figure& figure, int width)
{
    QAbstractBarSeries* bars = makeBars(colours, figure);
    auto* chart = new QChart;
    chart->setBackgroundVisible(false);
    chart->setMargins({0, 0, 12, 0});
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    chart->legend()->setVisible(figure.series.size() > 1);
    chart->legend()->setLabelColor(colours.colour(Token::Text));
    chart->legend()->setFont(Theme::captionFont());
    chart->legend()->layout()->setContentsMargins(0, 0, 0, 0);
    chart->legend()->setReverseMarkers(figure.kind == Figure::Kind::Grouped);
    chart->addSeries(bars);

    const bool isRanking = figure.kind != Figure::Kind::Histogram;
    QValueAxis* values =
        makeValueAxis(colours, figure.valueAxis, {0, figure.valueLimit.value_or(longestBar(figure) * 1.05)},
                      isRanking ? 6 : 4, figure.valueUnit == Unit::Count ? 1 : 0);
    chart->addAxis(values, isRanking ? Qt::AlignBottom : Qt::AlignLeft);
    const double limit = values->max();
    bars->attachAxis(values);
    values->setRange(0, limit);
    if (isRanking) {
        QAbstractAxis* categories = makeCategoryAxis(colours, figure, width);
        chart->addAxis(categories, Qt::AlignLeft);
        bars->attachAxis(categories);
    } else if (!figure.categories.empty()) {
        // Unattached, so that the bars fill the plot and the axis names the edges of their bins.
        chart->addAxis(makeValueAxis(colours, figure.categoryAxis, figure.binRange, 6, figure.hasWholeBins ? 1 : 0),
                       Qt::AlignBottom);
    }
    return chart;
}

int heightOf(const Figure& figure)
{
    constexpr int kAxisHeight = 76;
    constexpr int kLegendHeight = 28;
    constexpr int kBarHeight = 26;
    constexpr int kGroupedBarHeight = 16;
    constexpr int kCurvesHeight = 260;
    if (figure.kind == Figure::Kind::Curves) {
        return kCurvesHeight;
    }
    const int rowHeight = figure.kind == Figure::Kind::Grouped
                              ? std::max(kBarHeight, kGroupedBarHeight * static_cast<int>(figure.series.size()))
                              : kBarHeight;
    return kAxisHeight + (figure.series.size() > 1 ? kLegendHeight : 0) +
           (rowHeight * std::max(2, static_cast<int>(figure.categories.size())));
}

} // namespace assay

#include "analysis/trace/ranks/overview.h"

#include "analysis/core/stats.h"
#include "analysis/core/text.h"

#include <fmt/format.h>

namespace assay::trace::ranks {

namespace {

/// How much less than the median rank the straggler must have waited to be called one.
constexpr double kNotableShareOfWait = 0.75;

std::string durationOf(double timeNs)
{
    return formatDuration(static_cast<Nanoseconds>(std::min(timeNs, static_cast<double>(Cluster::bounded(kLatest)))));
}

/// Over the ranks that share a collective, without `leftOut`.
double medianOf(const Cluster& cluster, const std::function<double(const Rank&)>& valueOf,
                const Rank* leftOut = nullptr)
{
    std::vector<double> values;
    for (const Rank& rank : cluster.ranks) {
        if (rank.offsetNs && &rank != leftOut) {
            values.push_back(valueOf(rank));
        }
    }
    return statsOf(values).median;
}

double medianWaitOf(const Cluster& cluster, const Rank* leftOut = nullptr)
{
    return medianOf(cluster, [&](const Rank& rank) { return cluster.waitsOf(rank).totalNs * rank.waitScale; }, leftOut);
}

std::string describeLateness(const Cluster& cluster, const Lateness& lateness)
{
    if (lateness.occupations.empty()) {
        return "";
    }
    const Rank& rank = cluster.ranks[lateness.rank];
    const Occupation& most = lateness.occupations.front();
    const auto compare = [&](Nanoseconds Breakdown::* part) {
        const auto timeOf = [part](const Rank& each) { return static_cast<double>(each.facts.time.*part); };
        return fmt::format("{} against their {}", durationOf(timeOf(rank)),
                           durationOf(medianOf(cluster, timeOf, &rank)));
    };
    return fmt::format(
        " For {} of the time that it was late, it {}. In all, its GPU computed for {}, and was idle for {}.",
        formatPercent(percentOf(most.timeNs, lateness.totalNs)), describe(most), compare(&Breakdown::computationNs),
        compare(&Breakdown::idleNs));
}

} // namespace

Verdict verdictOf(const Study& study)
{
    const Cluster& cluster = *study.cluster;
    if (!cluster.straggler) {
        return {"No straggler can be named.", cluster.ranks.size() == 1
                                                  ? "There is only one rank."
                                                  : "No synchronising collective could be matched across ranks."};
    }
    const Rank& rank = cluster.ranks[*cluster.straggler];
    const Waits& waits = cluster.waitsOf(rank);
    const double othersNs = medianWaitOf(cluster, &rank);
    const std::string name =
        fmt::format("Rank {}{}", rank.number, cluster.missingCount > 0 ? ", of those present," : "");
    const std::string cost =
        study.lateness ? ": it kept the others waiting for " + formatDuration(study.lateness->totalNs) : "";
    return {waits.totalNs * rank.waitScale < kNotableShareOfWait * othersNs
                ? fmt::format("{} is the straggler{}.", name, cost)
                : fmt::format("No rank stands out. {} waited least.", name),
            fmt::format("{} came last to {} of its {}, and waited {} where the others waited a median of {}.{}",
                        cluster.alignment.clocksDisagree ? "By corrected clocks, it" : "It",
                        formatCount(static_cast<std::uint64_t>(waits.lastCount)),
                        countOf(static_cast<std::uint64_t>(rank.synchronisedCount), "collective"),
                        durationOf(waits.totalNs), durationOf(othersNs),
                        study.lateness ? describeLateness(cluster, *study.lateness) : "")};
}

KeyFigures keyFiguresOf(const Cluster& cluster)
{
    const auto damaged =
        std::ranges::count_if(cluster.ranks, [](const Rank& rank) { return rank.facts.damage != Damage::None; });
    KeyFigures figures{
        {"Ranks", formatCount(cluster.ranks.size()),
         cluster.missingCount + damaged > 0 ? fmt::format("{} missing, {} damaged", cluster.missingCount, damaged)
                                            : "from " + formatBytes(static_cast<double>(cluster.bytes))},
        {"Collectives", formatCount(cluster.matches.size()), "in " + countOf(cluster.groupNames.size(), "group")},
        {"Waiting", "–", "nothing was matched"},
        {"Bus bandwidth", "–", "no sizes were recorded"}};
    if (cluster.straggler) {
        figures.waiting = {"Waiting", durationOf(medianWaitOf(cluster)), "on the median rank"};
    }
    double bytes = 0;
    double timeNs = 0;
    for (const Match& match : cluster.matches) {
        if (const std::optional<double> bus = bandwidthOf(cluster, match).bus) {
            bytes += *bus * static_cast<double>(match.latencyNs);
            timeNs += static_cast<double>(match.latencyNs);
        }
    }
    if (timeNs > 0) {
        figures.bandwidth = {"Bus bandwidth", fmt::format("{:.4g} GB/s", bytes / timeNs), "without the waiting"};
    }
    return figures;
}

std::string describeClocks(const Cluster& cluster)
{
    const Alignment& alignment = cluster.alignment;
    if (alignment.matchCount == 0) {
        return "Times are as each host recorded them. No collective ties the clocks together, so they could not be "
               "checked.";
    }
    const std::string basis = fmt::format("Going by the ends of {}, which ranks leave together,",
                                          countOf(alignment.matchCount, "collective"));
    const std::string islands =
        alignment.islandCount > 1
            ? fmt::format(" The ranks form {} sets that share no collective, and each is aligned only within itself.",
                          alignment.islandCount)
            : "";
    if (!alignment.clocksDisagree) {
        return fmt::format("{} the clocks agree within {}. Times are as recorded.{}", basis,
                           formatDuration(alignment.spreadNs), islands);
    }
    return fmt::format(
        "{} the clocks differ by up to {}, give or take {}. The straggler and the pictures use corrected "
        "times. The sheets keep the recorded ones, and add the corrections.{}",
        basis, formatDuration(alignment.spreadNs), formatDuration(alignment.residualNs), islands);
}

std::string describeClocksBriefly(const Cluster& cluster)
{
    const std::string spread = formatDuration(cluster.alignment.spreadNs);
    if (cluster.alignment.matchCount == 0) {
        return "Clocks as recorded, and not checked";
    }
    return cluster.alignment.clocksDisagree
               ? fmt::format("Clocks aligned by the ends of collectives, and moved by up to {}", spread)
               : fmt::format("Clocks as recorded, which agree within {}", spread);
}

std::string toPlainText(const Study& study)
{
    const Verdict verdict = verdictOf(study);
    std::string text = fmt::format("{}\n{}\n\n", verdict.headline, printable(verdict.explanation));
    const KeyFigures figures = keyFiguresOf(*study.cluster);
    for (const KeyFigure& figure : {figures.ranks, figures.collectives, figures.waiting, figures.bandwidth}) {
        text += fmt::format("{:<16}{:>12}  {}\n", figure.label, figure.value, figure.note);
    }
    return text + fmt::format("\n{}\n", describeClocks(*study.cluster));
}

} // namespace assay::trace::ranks

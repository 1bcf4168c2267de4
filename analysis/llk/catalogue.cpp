#include "analysis/llk/catalogue.h"

#include "analysis/core/resource.h"

namespace assay::llk {

namespace {

constexpr auto kResources = std::to_array<Resource>({
#include "generated/llk_resources.inc"
});

} // namespace

std::string_view builtIn(std::string_view name)
{
    return resourceText(kResources, name);
}

ClassText textOf(HazardClass hazard)
{
    static const auto kRows = tabbedRows(builtIn("classes.tsv"));
    const auto& row = kRows.at(static_cast<std::size_t>(hazard));
    return {row.at(0), row.at(1)};
}

CheckerText textOf(Checker checker)
{
    static const auto kRows = tabbedRows(builtIn("checkers.tsv"));
    const auto& row = kRows.at(static_cast<std::size_t>(checker));
    return {row.at(0), row.at(1)};
}

SeamText textOf(SeamRow row)
{
    static const auto kRows = tabbedRows(builtIn("seams.tsv"));
    const auto& cells = kRows.at(static_cast<std::size_t>(row));
    return {cells.at(0), cells.at(1), cells.at(2), cells.at(3)};
}

HazardClass classOf(Checker checker)
{
    using enum HazardClass;
    static constexpr Per<Checker, HazardClass> kClasses{
        {Mmio, CfgWord, Semaphore, Reconfig, SrcReg, Mailbox, Cb, Noc, Noc, Noc, Noc}};
    return kClasses[checker];
}

HazardClass classOf(SeamRow row)
{
    using enum HazardClass;
    static constexpr Per<SeamRow, HazardClass> kClasses{
        {CfgWord, Semaphore, Reconfig, Semaphore, Mailbox, Cb, Mmio, SrcReg, Noc, Cb, Latency, CfgWord}};
    return kClasses[row];
}

std::vector<Checker> checkersOf(HazardClass hazard)
{
    std::vector<Checker> checkers = listOfEvery<Checker>();
    std::erase_if(checkers, [&](Checker checker) { return classOf(checker) != hazard; });
    return checkers;
}

std::string blindSpotsOf(HazardClass hazard)
{
    std::string spots;
    for (const Checker checker : checkersOf(hazard)) {
        spots.append(spots.empty() ? "" : "; ").append(textOf(checker).blindSpots);
    }
    return spots.empty() ? "everything, as it has no checker; seam S11 lists hand-written SFPU code" : spots;
}

} // namespace assay::llk

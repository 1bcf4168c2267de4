#include "ui/ppu/result_pages.h"

#include "ui/ppu/overlap_plot.h"
#include "ui/ppu/presentation_view.h"
#include "ui/ppu/reuse_card.h"
#include "ui/ppu/sites_body.h"
#include "ui/ppu/timeline_body.h"

namespace assay::ppu {

namespace {

template <Kind... Kinds>
bool isSealed(const Examined& file)
{
    return file.role == Role::Sealed && file.evidence && ((file.evidence->kind() == Kinds) || ...);
}

bool hasTimeline(const Examined& file)
{
    return file.timeline != nullptr;
}

BodyMaker prepareTimeline(const StudyPtr& /*study*/, const Examined& file, bool remembersViews)
{
    return [loaded = loadTimeline(file.timeline, file.file, remembersViews)](const StudyHost& host) {
        return new TimelineBody(host, loaded);
    };
}

BodyMaker prepareSites(const StudyPtr& /*study*/, const Examined& file, bool /*remembersViews*/)
{
    return [loaded = LoadedSites{file.file, file.timeline, tracksOf(*file.timeline), siteTable(file.timeline)}](
               const StudyHost& host) { return new SitesBody(host, loaded); };
}

BodyMaker preparePlain(const StudyPtr& study, const Examined& file, bool /*remembersViews*/)
{
    return [shown = present(*study, file), file](const StudyHost& host) {
        return makePresentationView(host, shown, file);
    };
}

BodyMaker prepareOverlap(const StudyPtr& study, const Examined& file, bool /*remembersViews*/)
{
    Presentation shown = present(*study, file);
    shown.charts.clear(); // they stand in for the plot in reports
    return [shown = std::move(shown), file](const StudyHost& host) {
        return makePresentationView(host, shown, file, makeOverlapCard(host.services.theme, file.sealed<Joint>()));
    };
}

BodyMaker prepareJournal(const StudyPtr& study, const Examined& file, bool /*remembersViews*/)
{
    return [shown = present(*study, file), study, file](const StudyHost& host) {
        SummaryView* view = makePresentationView(host, shown, file);
        view->add(new ReuseCard(host, file.journal, study));
        return view;
    };
}

} // namespace

std::vector<ResultPageKind> resultPageKinds()
{
    return {{"timeline", "Timeline", hasTimeline, prepareTimeline},
            {"sites", "Sites", hasTimeline, prepareSites},
            {"counters", "Counters", [](const Examined& file) { return file.counters || file.launch; }, preparePlain},
            {"compare", "Compare", isSealed<Kind::Comparison>, preparePlain},
            {"headroom", "Headroom", isSealed<Kind::Calibration, Kind::Envelope>, preparePlain},
            {"probes", "Probes", isSealed<Kind::Measurement>, preparePlain},
            {"overlap", "Overlap", isSealed<Kind::Joint>, prepareOverlap},
            {"path", "Critical path", isSealed<Kind::CriticalPath>, preparePlain},
            {"journal", "Journal", [](const Examined& file) { return file.journal != nullptr; }, prepareJournal}};
}

} // namespace assay::ppu

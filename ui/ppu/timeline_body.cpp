#include "ui/ppu/timeline_body.h"

#include "views/controls.h"
#include "views/details_view.h"
#include "views/timeline/timeline_page.h"

namespace assay::ppu {

TimelineBody::TimelineBody(const StudyHost& host, const LoadedTimeline& loaded)
    : m_model(host.services.jobs, loaded)
    , m_page(new TimelinePage(host.services.theme, host.services.jobs, m_model, "sites"))
{
    makeColumn(this)->addWidget(m_page);
    setFocusProxy(m_page);
    const auto showDetails = [this] {
        m_page->details().setDetails(detailsOf(*m_model.timeline, m_model.selection.slice()));
    };
    showDetails();
    connect(&m_model.selection, &Selection::sliceChanged, m_page, showDetails);
    if (m_model.keeper) {
        connect(&*m_model.keeper, &ViewStateKeeper::failed, this, host.warn);
    }
}

TimelineBody::~TimelineBody()
{
    delete m_page; // it refers to the model
}

} // namespace assay::ppu

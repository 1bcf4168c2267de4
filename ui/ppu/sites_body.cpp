#include "ui/ppu/sites_body.h"

#include "models/qt_text.h"

namespace assay::ppu {

namespace {

struct SiteDetail {
    Figure histogram;
    Figure sideBySide;
    Table owners;
};

QSplitter* pairOf(QWidget* left, QWidget* right)
{
    QSplitter* pair = withHairlines(new QSplitter);
    pair->addWidget(left);
    pair->addWidget(right);
    pair->setSizes({1000, 1000});
    return pair;
}

} // namespace

SitesBody::SitesBody(const StudyHost& host, LoadedSites loaded)
    : m_host(host)
    , m_loaded(std::move(loaded))
    , m_selection(new Selection)
    , m_sites(new DataTable(host.services.theme, host.services.jobs, "Sites"))
    , m_histogram(new FigureView(host.services.theme, host.services.jobs, *m_selection, "Histogram"))
    , m_sideBySide(new FigureView(host.services.theme, host.services.jobs, *m_selection, "Owners by duration"))
    , m_owners(new DataTable(host.services.theme, host.services.jobs, "Owners"))
{
    QSplitter* rows = withHairlines(new QSplitter(Qt::Vertical));
    rows->addWidget(m_sites);
    rows->addWidget(pairOf(m_histogram, m_sideBySide));
    rows->addWidget(m_owners);
    rows->setSizes({1100, 1100, 800});
    makeColumn(this)->addWidget(rows);
    m_selection->setParent(this); // after the widgets, so that it outlives them
    setFocusProxy(m_sites);

    m_sites->setTable(m_loaded.sites, "Ranges by site  ·  owner-local  ·  double-click a row to see its longest",
                      "No range was recorded.");
    m_sites->leadTo(*m_selection);
    m_owners->leadTo(*m_selection);
    connect(m_sites, &DataTable::rowChosen, this, &SitesBody::showSite);
    connect(m_selection, &Selection::revealRequested, this,
            [this] { m_host.follow({m_loaded.file, indexOf(m_selection->slice())}); });
    if (m_loaded.sites.rowCount > 0) {
        m_sites->setCurrentRow(0);
        showSite(0);
    }
}

void SitesBody::showSite(std::size_t row)
{
    const Site& site = m_loaded.timeline->siteOf(m_loaded.timeline->events[indexOf(m_loaded.sites.slice(row))]);
    const auto group = [timeline = m_loaded.timeline, tracks = m_loaded.tracks, id = site.id](const Progress&) {
        return Result<SiteDetail>(
            {siteHistogram(*timeline, *tracks, id), ownerChart(*timeline, id), ownerTable(timeline, id)});
    };
    m_host.services.jobs.run(m_grouping, "Grouping by owner", group,
                             [this, name = toShown(site.name)](const Result<SiteDetail>& made) {
                                 const SiteDetail detail = made.value_or(SiteDetail());
                                 m_histogram->setFigure(detail.histogram);
                                 m_sideBySide->setFigure(detail.sideBySide);
                                 m_owners->setTable(detail.owners, name + " by owner  ·  only durations compare",
                                                    made ? QString() : toQt(made.error().message));
                             });
}

} // namespace assay::ppu

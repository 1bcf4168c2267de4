// The page `sites`: the durations of each site and, for the chosen one, their histogram and its owners side by side.
#pragma once

#include "analysis/ppu/present/owners.h"
#include "ui/ppu/study_host.h"
#include "views/figure_view.h"

namespace assay::ppu {

struct LoadedSites {
    std::filesystem::path file;
    TimelinePtr timeline;
    std::shared_ptr<const Tracks> tracks;
    Table sites;
};

class SitesBody : public QWidget {
    Q_OBJECT

public:
    SitesBody(const StudyHost& host, LoadedSites loaded);

private:
    void showSite(std::size_t row);

    const StudyHost& m_host;
    LoadedSites m_loaded;
    Selection* m_selection;
    DataTable* m_sites;
    FigureView* m_histogram;
    FigureView* m_sideBySide;
    DataTable* m_owners;
    JobSlot m_grouping;
};

} // namespace assay::ppu

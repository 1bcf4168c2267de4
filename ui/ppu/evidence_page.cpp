#include "ui/ppu/evidence_page.h"

#include "views/controls.h"
#include "views/details_view.h"
#include "views/graph_view.h"

#include <QCheckBox>

namespace assay::ppu {

EvidencePage::EvidencePage(const StudyHost& host)
    : m_everyFile(new QCheckBox("Show every file"))
    , m_graph(new GraphView(host.services.theme, "Evidence graph"))
    , m_details(new DetailsView(host.services.theme))
{
    m_everyFile->setAccessibleName(m_everyFile->text());
    auto* bar = withRole(new QWidget, "tabRow");
    QHBoxLayout* row = makeRow(bar, {8, {12, 10, 12, 10}});
    row->addWidget(
        makeShrinkingLabel("Each result binds what lies to its left, by hash. Double-click one to open it.", "muted"),
        1);
    row->addWidget(m_everyFile);
    auto* side = withRole(new QWidget, "panel");
    makeColumn(side)->addWidget(m_details);
    QSplitter* columns = withHairlines(new QSplitter);
    columns->addWidget(m_graph);
    columns->addWidget(side);
    columns->setStretchFactor(0, 1);
    columns->setSizes({800, 300});
    QVBoxLayout* layout = makeColumn(this);
    layout->addWidget(bar);
    layout->addWidget(columns, 1);
    setFocusProxy(m_graph);

    connect(m_everyFile, &QCheckBox::toggled, this, &EvidencePage::showGraph);
    connect(m_graph, &GraphView::currentChanged, this, &EvidencePage::showDetails);
    connect(m_graph, &GraphView::activated, this, [this, &host] { host.follow({m_graph->current()->id}); });
}

void EvidencePage::setStudy(StudyPtr study)
{
    m_study = std::move(study);
    m_refresh.request();
}

void EvidencePage::choose(const std::filesystem::path& file)
{
    showGraph();
    m_graph->setCurrent(file.string());
    showDetails();
}

void EvidencePage::showGraph()
{
    m_graph->setGraph(evidenceGraph(*m_study, m_everyFile->isChecked()));
    showDetails();
}

void EvidencePage::showDetails()
{
    const GraphNode* node = m_graph->current();
    m_details->setDetails(
        node != nullptr ? detailsOf(*m_study, node->id)
                        : Details{"Nothing is selected", "Choose a file to see its standing, and what it binds."});
}

} // namespace assay::ppu

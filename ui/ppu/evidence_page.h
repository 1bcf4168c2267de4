// The page `evidence`: what binds what. An altered file is red, and so is all that rests on it.
#pragma once

#include "ui/ppu/study_host.h"
#include "views/when_shown.h"

class QCheckBox;

namespace assay {
class DetailsView;
class GraphView;
} // namespace assay

namespace assay::ppu {

class EvidencePage : public QWidget {
    Q_OBJECT

public:
    explicit EvidencePage(const StudyHost& host);

    void setStudy(StudyPtr study);
    void choose(const std::filesystem::path& file);

private:
    void showGraph();
    void showDetails();

    StudyPtr m_study;
    QCheckBox* m_everyFile;
    GraphView* m_graph;
    DetailsView* m_details;
    WhenShown m_refresh{this, [this] { showGraph(); }};
};

} // namespace assay::ppu

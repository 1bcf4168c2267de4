// The chosen ranks on one timeline, and the list in which they are chosen.
#pragma once

#include "models/trace/ranks_document.h"
#include "views/empty_state.h"
#include "views/timeline/timeline_page.h"
#include "views/when_shown.h"

#include <QListWidget>
#include <QStackedWidget>

namespace assay::trace::ranks {

class RanksTimeline : public QWidget {
    Q_OBJECT

public:
    RanksTimeline(const Theme& theme, RanksDocument& document);

Q_SIGNALS:
    void traceWanted(const QString& path, assay::SliceId event);

private:
    [[nodiscard]] QLayout* makeToolbar();
    void load();
    void showModels();
    void inspectSelection();
    void openSelected();

    const Theme& m_theme;
    RanksDocument& m_document;
    QStackedWidget* m_body;
    EmptyState* m_empty;
    TimelinePage* m_page = nullptr;
    const JointModels* m_shown = nullptr;
    WhenShown m_refresh{this, [this] { load(); }};
    JobSlot m_inspecting;
};

class RankList : public QListWidget {
    Q_OBJECT

public:
    explicit RankList(RanksDocument& document);
};

} // namespace assay::trace::ranks

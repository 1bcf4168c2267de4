// The left pane: the open captures, above whatever the current one has to list.
#pragma once

#include "ui/sources.h"

class QListWidget;

namespace assay {

class SourcesPane : public QWidget {
    Q_OBJECT

public:
    SourcesPane(const Theme& theme, Sources& sources, QAction* close);

private:
    void refresh();

    const Theme& m_theme;
    Sources& m_sources;
    QListWidget* m_list;
    QStackedWidget* m_documentPane;
};

} // namespace assay

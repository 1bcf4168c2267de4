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

/// The heading of a list in a side pane.
[[nodiscard]] QWidget* makePaneHeading(const QString& text, QAction* action = nullptr);

/// Shows `widget` in `stack`, or the stack's first widget if it is null. The widget stays its owner's to delete.
void showIn(QStackedWidget& stack, QWidget* widget);

} // namespace assay

// The window: bars and panes around the pages of the current document. It knows no area.
#pragma once

#include "ui/export_menu.h"
#include "ui/workspace_commands.h"

class QSettings;
class QSplitter;

namespace assay {

class Drawer;
class SourceStatusPage;
class StartPage;

class MainWindow : public QWidget {
    Q_OBJECT

public:
    /// The theme, the layout and the recent files are kept in `settings`.
    MainWindow(const Services& services, QSettings& settings);
    ~MainWindow() override;

    [[nodiscard]] Sources& sources() { return m_sources; }

    [[nodiscard]] static bool prefersDark(const QSettings& settings);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    bool focusNextPrevChild(bool isForward) override;

private:
    struct Commands {
        QAction* open;
        QAction* close;
        QAction* exportFile;
        QAction* theme;
        QAction* keys;
        QAction* sourcesPane;
        QAction* detailsPane;
        QList<QAction*> creations;
    };

    [[nodiscard]] Commands addCommands();
    void layOut();
    void restoreLayout();
    void sizeDrawer();
    void showSource();
    void showPanes();
    void chooseFiles();

    const Services& m_services;
    QSettings& m_settings;
    Sources m_sources;
    ExportMenu m_exports;
    WorkspaceCommands m_workspace;
    Commands m_commands;

    StartPage* m_startPage;
    SourceStatusPage* m_statusPage;
    QStackedWidget* m_centre;
    QWidget* m_sourcesPane;
    QStackedWidget* m_detailsPane;
    Drawer* m_drawer;
    QSplitter* m_columns;
    QSplitter* m_rows;
    // Each when it is shown.
    int m_drawerHeight = 0;
    int m_sourcesWidth = 0;
    int m_detailsWidth = 0;
};

} // namespace assay

#include "ui/main_window.h"

#include "models/qt_text.h"
#include "ui/command_palette.h"
#include "ui/drawer.h"
#include "ui/focus_order.h"
#include "ui/job_views.h"
#include "ui/rail.h"
#include "ui/sources_pane.h"
#include "ui/start_page.h"
#include "ui/status_bar.h"
#include "ui/top_bar.h"
#include "views/file_dialogs.h"

#include <QAction>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QSettings>
#include <QSplitter>

namespace assay {

namespace {

constexpr auto kDarkKey = "theme/dark";
constexpr auto kGeometryKey = "layout/geometry";
constexpr auto kSourcesWidthKey = "layout/sources-width";
constexpr auto kDetailsWidthKey = "layout/details-width";
constexpr auto kDrawerHeightKey = "layout/drawer-height";
constexpr auto kSourcesKey = "layout/sources";
constexpr auto kDetailsKey = "layout/details";
constexpr auto kDrawerKey = "layout/drawer";

QStringList localFilesIn(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(const Services& services, QSettings& settings)
    : m_services(services)
    , m_settings(settings)
    , m_sources(services)
    , m_exports(*this, services.jobs, m_sources)
    , m_workspace(*this, services.jobs, m_sources)
    , m_commands(addCommands())
    , m_startPage(new StartPage(services.theme, settings, m_commands.open, m_commands.creations))
    , m_statusPage(new SourceStatusPage(services, m_sources))
    , m_centre(new QStackedWidget)
    , m_sourcesPane(new SourcesPane(services.theme, m_sources, m_commands.close))
    , m_detailsPane(withRole(new QStackedWidget, "panel"))
    , m_drawer(new Drawer(services, m_sources))
    , m_columns(withHairlines(new QSplitter(Qt::Horizontal)))
    , m_rows(withHairlines(new QSplitter(Qt::Vertical)))
{
    setWindowIcon(services.theme.icon("logo"));
    setAcceptDrops(true);
    layOut();
    restoreLayout();
    connect(m_startPage, &StartPage::chosen, this, [this](const QString& path) { m_sources.open(editablePath(path)); });
    connect(&m_sources, &Sources::opened, m_startPage, &StartPage::remember);
    connect(&m_sources, &Sources::changed, this, &MainWindow::showSource);
    showSource();
    m_startPage->setFocus();
}

MainWindow::~MainWindow()
{
    // The panes refer to the sources, and the documents own widgets inside the panes.
    m_sources.closeAll();
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

bool MainWindow::prefersDark(const QSettings& settings)
{
    return settings.value(kDarkKey, true).toBool();
}

MainWindow::Commands MainWindow::addCommands()
{
    Theme& theme = m_services.theme;
    const auto add = [&](const QString& title, const QList<QKeySequence>& keys, const QString& icon,
                         const QString& label, const std::function<void()>& run) {
        QAction* action = addCommand(this, title, keys, run);
        action->setIcon(theme.icon(icon));
        action->setIconText(label);
        return action;
    };
    Commands commands{
        .open = add("Open a capture, document or workspace…", {Qt::CTRL | Qt::Key_O}, "folder2-open", "Open",
                    [this] { chooseFiles(); }),
        .close = add("Close the current source", {Qt::CTRL | Qt::Key_W}, "x", "Close",
                     [this] {
                         if (m_workspace.mayClose(m_sources.current())) {
                             m_sources.close(m_sources.current());
                         }
                     }),
        .exportFile = add("Export…", {Qt::CTRL | Qt::Key_E}, "box-arrow-up", "Export", [this] { m_exports.popUp(); }),
        .theme =
            add("Switch between the dark and light theme", {Qt::CTRL | Qt::SHIFT | Qt::Key_L}, "circle-half", "Theme",
                [this, &theme] {
                    theme.setDark(!theme.isDark());
                    m_settings.setValue(kDarkKey, theme.isDark());
                }),
        .keys = add("Show the keys", {Qt::Key_Question, Qt::Key_F1}, "question-circle", "Keys",
                    [this] { showKeys(*this); }),
        .sourcesPane = add("Show or hide the sources", {Qt::CTRL | Qt::Key_B}, "layout-sidebar", "Sources",
                           [this] { showPanes(); }),
        .detailsPane = add("Show or hide the details", {Qt::CTRL | Qt::Key_I}, "layout-sidebar-reverse", "Details",
                           [this] { showPanes(); }),
    };
    commands.sourcesPane->setCheckable(true);
    commands.detailsPane->setCheckable(true);
    addCommand(this, "Show all commands", {Qt::CTRL | Qt::SHIFT | Qt::Key_P}, [this] { showCommandPalette(*this); });
    addCommand(this, "Open a folder…", {}, [this] {
        askForFolder(this, "Open a workspace, or a folder of captures",
                     [this](const std::filesystem::path& folder) { m_sources.open(fromPath(folder)); });
    });
    for (const Area& area : areas()) {
        if (area.create) {
            commands.creations << add(area.newTitle, {}, area.icon, area.newTitle, [this, &area] {
                area.create(this, m_services, [this](const QString& path) { m_sources.open(path); });
            });
        }
    }
    addCommand(this, "Open the example workspace", {}, [this] { m_sources.open(editablePath(exampleWorkspace())); });
    addCommand(this, "Read the current source again", {Qt::Key_F5}, [this] { m_sources.reloadCurrent(); });
    addCommand(this, "Quit", {Qt::CTRL | Qt::Key_Q}, [this] { close(); });
    return commands;
}

void MainWindow::layOut()
{
    m_centre->addWidget(m_startPage);
    m_centre->addWidget(m_statusPage);
    m_detailsPane->addWidget(new QWidget);
    m_rows->addWidget(m_centre);
    m_rows->addWidget(m_drawer);
    m_rows->setStretchFactor(0, 1);
    m_columns->addWidget(m_sourcesPane);
    m_columns->addWidget(m_rows);
    m_columns->addWidget(m_detailsPane);
    m_columns->setStretchFactor(1, 1);

    auto* topBar = new TopBar(m_services.theme, m_sources, m_commands.open, m_commands.exportFile,
                              {m_commands.sourcesPane, m_commands.detailsPane});
    auto* statusBar = new StatusBar(m_services, m_sources);
    QHBoxLayout* middle = makeRow(nullptr);
    middle->addWidget(new Rail(m_services.theme, m_sources, {m_commands.keys, m_commands.theme}));
    middle->addWidget(m_columns, 1);
    QVBoxLayout* layout = makeColumn(this);
    layout->addWidget(topBar);
    layout->addLayout(middle, 1);
    layout->addWidget(statusBar);

    connect(m_drawer, &Drawer::foldedChanged, this, &MainWindow::sizeDrawer);
    connect(m_rows, &QSplitter::splitterMoved, this,
            [this] { m_drawerHeight = m_drawer->isFolded() ? m_drawerHeight : m_drawer->height(); });
    connect(m_columns, &QSplitter::splitterMoved, this, [this] {
        m_sourcesWidth = m_sourcesPane->isVisible() ? m_sourcesPane->width() : m_sourcesWidth;
        m_detailsWidth = m_detailsPane->isVisible() ? m_detailsPane->width() : m_detailsWidth;
    });
    connect(topBar, &TopBar::commandsWanted, this, [this] { showCommandPalette(*this); });
    connect(statusBar, &StatusBar::problemsWanted, this, [this] { m_drawer->showPage("problems"); });
    connect(&m_exports, &ExportMenu::saved, statusBar,
            [statusBar](const QString& path) { statusBar->showMessage(Severity::Note, "Saved " + path); });
    connect(&m_exports, &ExportMenu::problemsWanted, statusBar, &StatusBar::problemsWanted);
    const auto showError = [statusBar](const Diagnostic& error) {
        statusBar->showMessage(Severity::Error, toShown(error.file.empty() ? error.message : describe(error)));
    };
    connect(&m_exports, &ExportMenu::failed, statusBar, showError);
    connect(&m_workspace, &WorkspaceCommands::failed, statusBar, showError);
    connect(m_drawer, &Drawer::relinkWanted, &m_workspace, &WorkspaceCommands::relink);
    connect(m_statusPage, &SourceStatusPage::relinkWanted, &m_workspace, &WorkspaceCommands::relink);
}

void MainWindow::restoreLayout()
{
    resize(1440, 900);
    restoreGeometry(m_settings.value(kGeometryKey).toByteArray());
    m_sourcesWidth = m_settings.value(kSourcesWidthKey, 216).toInt();
    m_detailsWidth = m_settings.value(kDetailsWidthKey, 304).toInt();
    m_drawerHeight = m_settings.value(kDrawerHeightKey, 260).toInt();
    m_commands.sourcesPane->setChecked(m_settings.value(kSourcesKey, true).toBool());
    m_commands.detailsPane->setChecked(m_settings.value(kDetailsKey, true).toBool());
    m_drawer->setFolded(!m_settings.value(kDrawerKey, false).toBool());
    sizeDrawer();
}

void MainWindow::sizeDrawer()
{
    const int drawerHeight = std::min(m_drawerHeight, m_drawer->maximumHeight());
    m_rows->setSizes({std::max(1, m_rows->height() - drawerHeight), drawerHeight});
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    event->setAccepted(m_workspace.mayClose(nullptr));
    m_settings.setValue(kGeometryKey, saveGeometry());
    m_settings.setValue(kSourcesWidthKey, m_sourcesWidth);
    m_settings.setValue(kDetailsWidthKey, m_detailsWidth);
    m_settings.setValue(kDrawerHeightKey, m_drawerHeight);
    m_settings.setValue(kSourcesKey, m_commands.sourcesPane->isChecked());
    m_settings.setValue(kDetailsKey, m_commands.detailsPane->isChecked());
    m_settings.setValue(kDrawerKey, !m_drawer->isFolded());
}

bool MainWindow::focusNextPrevChild(bool isForward)
{
    return stepFocus(*this, isForward);
}

void MainWindow::showSource()
{
    const Source* source = m_sources.current();
    DocumentView* view = m_sources.currentView();
    const QWidget* before = m_centre->currentWidget();
    if (view != nullptr) {
        showIn(*m_centre, &view->pages());
    } else {
        showIn(*m_centre, source != nullptr ? m_statusPage : nullptr);
    }
    CaptureView* capture = m_sources.currentCapture();
    showIn(*m_detailsPane, capture != nullptr ? &capture->detailsPane() : nullptr);
    setWindowTitle(source != nullptr ? source->title + " – Assay" : "Assay");
    m_commands.exportFile->setEnabled(view != nullptr);
    m_commands.close->setEnabled(source != nullptr);
    showPanes();
    // Someone who is going through the list of sources by keyboard stays there.
    if (m_centre->currentWidget() != before && (source == nullptr || !m_sourcesPane->isAncestorOf(focusWidget()))) {
        m_centre->currentWidget()->setFocus();
    }
}

void MainWindow::showPanes()
{
    const bool hasSource = m_sources.current() != nullptr;
    m_sourcesPane->setVisible(hasSource && m_commands.sourcesPane->isChecked());
    m_detailsPane->setVisible(m_sources.currentCapture() != nullptr && m_commands.detailsPane->isChecked());
    m_drawer->setVisible(hasSource);
    m_columns->setSizes({m_sourcesWidth, 0, m_detailsWidth}); // or a pane that returns would be squeezed
}

void MainWindow::chooseFiles()
{
    auto* dialog = new QFileDialog(this, "Open a capture, a document, or a workspace's assay.json");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, &m_sources, &Sources::openAll);
    dialog->open();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!localFilesIn(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_sources.openAll(localFilesIn(*event->mimeData()));
    // Accepting a move would let the file manager delete the capture.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace assay

#include "ui/start_page.h"

#include "models/qt_text.h"
#include "views/controls.h"

#include <QAction>
#include <QDir>
#include <QGridLayout>
#include <QListWidget>
#include <QSettings>

namespace assay {

namespace {

constexpr auto kRecentKey = "recent";
constexpr int kMostRecent = 7;
constexpr int kColumnWidth = 840;

} // namespace

StartPage::StartPage(const Theme& theme, QSettings& settings, QAction* open, const QList<QAction*>& creations)
    : m_theme(theme)
    , m_settings(settings)
    , m_recentHeading(makeLabel("Recent", "heading"))
    , m_recent(makeList("Recent files"))
{
    QVBoxLayout* words = makeColumn(nullptr, {2});
    words->addWidget(makeLabel("Assay", "figure"));
    words->addWidget(makeLabel("See what your accelerator did, and why it waited.", "muted"));
    QHBoxLayout* masthead = makeRow(nullptr, {8});
    masthead->addWidget(makeIconLabel(theme.icon("logo"), 56));
    masthead->addLayout(words, 1);

    QListWidget* examples = makeList("Examples");
    for (const Area& area : areas()) {
        if (!area.sampleTitle.isEmpty()) {
            addEntry(*examples, theme.icon(area.icon, Token::Accent), area.sampleTitle,
                     area.sample.isEmpty() ? exampleWorkspace() : exampleWorkspace() + '/' + area.sample);
        }
    }

    auto* column = new QWidget;
    column->setMaximumWidth(kColumnWidth); // a least width would squeeze the panes beside every other page too
    QVBoxLayout* content = makeColumn(column, {4});
    content->addLayout(masthead);
    content->addSpacing(16);
    content->addWidget(makeDropZone(open));
    QHBoxLayout* makers = makeRow(nullptr, {8});
    for (QAction* action : creations) {
        makers->addWidget(makeToolButton(action, Qt::ToolButtonTextBesideIcon));
    }
    makers->addStretch();
    content->addLayout(makers);
    content->addSpacing(8);
    // Side by side, so that both fit a small screen.
    auto* lists = new QGridLayout;
    lists->setColumnStretch(0, 5);
    lists->setColumnStretch(1, 3);
    lists->addWidget(makeLabel("Examples", "heading"), 0, 0);
    lists->addWidget(examples, 1, 0, Qt::AlignTop);
    lists->addWidget(m_recentHeading, 0, 1);
    lists->addWidget(m_recent, 1, 1, Qt::AlignTop);
    content->addLayout(lists);
    QVBoxLayout* layout = makeColumn(this);
    layout->addStretch(2);
    QHBoxLayout* centred = makeRow(nullptr);
    centred->addStretch(1);
    centred->addWidget(column, kColumnWidth);
    centred->addStretch(1);
    layout->addLayout(centred);
    layout->addStretch(3);
    setFocusProxy(findChild<QPushButton*>());
    listRecent();
}

void StartPage::remember(const QString& path)
{
    const QFileInfo file(path);
    if ((!file.isFile() && !file.isDir()) || path.startsWith(exampleWorkspace())) {
        return;
    }
    QStringList recent = m_settings.value(kRecentKey).toStringList();
    recent.removeAll(path);
    recent.prepend(path);
    m_settings.setValue(kRecentKey, recent.mid(0, kMostRecent));
    listRecent();
}

QWidget* StartPage::makeDropZone(QAction* open) const
{
    auto* button = withRole(new QPushButton("Open…"), "accent");
    connect(button, &QPushButton::clicked, open, &QAction::trigger);
    auto* zone = withRole(new QWidget, "dropZone");
    QVBoxLayout* layout = makeColumn(zone, {6, {24, 16, 24, 20}});
    for (QWidget* part : std::initializer_list<QWidget*>{
             makeIconLabel(m_theme.icon("folder2-open"), 48), makeLabel("Drop a capture, a document or a folder here"),
             makeLabel("GPU traces, PPU attempts, LLK fact bases, operator plans, ncu exports and compiler logs",
                       "caption")}) {
        layout->addWidget(part, 0, Qt::AlignHCenter);
    }
    layout->addSpacing(6);
    layout->addWidget(button, 0, Qt::AlignHCenter);
    return zone;
}

void StartPage::listRecent()
{
    m_recent->clear();
    for (const QString& path : m_settings.value(kRecentKey).toStringList()) {
        const QFileInfo file(path);
        addEntry(*m_recent, m_theme.icon("file-earmark"), file.fileName() + "   ·   " + file.path(), path);
    }
    m_recent->setVisible(m_recent->count() > 0);
    m_recentHeading->setVisible(m_recent->count() > 0);
}

void StartPage::addEntry(QListWidget& list, const QIcon& icon, const QString& title, const QString& path)
{
    auto* item = new QListWidgetItem(icon, title, &list);
    item->setData(Qt::UserRole, path);
    item->setToolTip(toToolTip(path));
    list.setFixedHeight((list.count() * kRowHeight) + 4);
}

QListWidget* StartPage::makeList(const QString& name)
{
    auto* list = new QListWidget;
    list->setAccessibleName(name);
    list->setCursor(Qt::PointingHandCursor);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // Queued, because opening rebuilds the list.
    const auto choose = [this](const QListWidgetItem* item) {
        QMetaObject::invokeMethod(
            this, [this, path = item->data(Qt::UserRole).toString()] { Q_EMIT chosen(path); }, Qt::QueuedConnection);
    };
    connect(list, &QListWidget::itemClicked, this, choose);
    connect(list, &QListWidget::itemActivated, this, choose);
    return list;
}

} // namespace assay

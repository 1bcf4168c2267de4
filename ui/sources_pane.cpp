#include "ui/sources_pane.h"

#include "models/qt_text.h"
#include "views/controls.h"

#include <QListWidget>

namespace assay {

SourcesPane::SourcesPane(const Theme& theme, Sources& sources, QAction* close)
    : m_theme(theme)
    , m_sources(sources)
    , m_list(new QListWidget)
    , m_documentPane(new QStackedWidget)
{
    withRole(this, "panel");
    m_list->setAccessibleName("Sources");
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_documentPane->addWidget(new QWidget);
    QVBoxLayout* layout = makeColumn(this);
    layout->addWidget(makePaneHeading("Sources", close));
    layout->addWidget(m_list);
    layout->addWidget(m_documentPane, 1);

    connect(&sources, &Sources::changed, this, &SourcesPane::refresh);
    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0) {
            m_sources.show(m_sources.all()[static_cast<std::size_t>(row)].get());
        }
    });
}

void SourcesPane::refresh()
{
    constexpr int kMostRowsShown = 8;

    const QSignalBlocker blocker(m_list);
    const int count = static_cast<int>(m_sources.all().size());
    while (m_list->count() > count) {
        delete m_list->takeItem(count);
    }
    for (int row = 0; row < count; ++row) {
        const Source& source = *m_sources.all()[static_cast<std::size_t>(row)];
        QListWidgetItem* item = row < m_list->count() ? m_list->item(row) : new QListWidgetItem(m_list);
        item->setText(source.title);
        item->setToolTip(toToolTip(toShown(source.capture.path.string())));
        item->setIcon(source.error ? m_theme.icon(Severity::Error)
                                   : m_theme.icon(source.view ? source.area->icon : "file-earmark"));
        if (&source == m_sources.current()) {
            m_list->setCurrentRow(row);
        }
    }
    m_list->setFixedHeight((std::min(count, kMostRowsShown) * kRowHeight) + 4);
    DocumentView* view = m_sources.currentView();
    showIn(*m_documentPane, view != nullptr ? &view->sidePane() : nullptr);
}

} // namespace assay

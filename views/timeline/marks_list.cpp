#include "views/timeline/marks_list.h"

#include "models/qt_text.h"
#include "views/controls.h"

#include <QAction>

namespace assay {

MarksList::MarksList(const Theme& theme, TimelineState& state)
    : m_theme(theme)
    , m_state(state)
    , m_list(new QListWidget)
    , m_hint(makePaneHint("Shift+M in the timeline keeps a range here, with a note."))
{
    m_list->setAccessibleName("Marks");
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    QVBoxLayout* layout = makeColumn(this);
    layout->addWidget(m_list);
    layout->addWidget(m_hint);

    const auto choose = [this](const QListWidgetItem* item) {
        Q_EMIT markChosen(m_state.stored().marks[static_cast<std::size_t>(m_list->row(item))].time);
    };
    connect(m_list, &QListWidget::itemClicked, this, choose);
    connect(m_list, &QListWidget::itemActivated, this, choose);
    addCommand(m_list, "Remove the selected mark", {QKeySequence::Delete}, [this] {
        if (m_list->currentRow() >= 0) {
            m_state.removeMark(static_cast<std::size_t>(m_list->currentRow()));
        }
    })->setShortcutContext(Qt::WidgetShortcut);
    connect(&state, &TimelineState::marksChanged, this, &MarksList::refresh);
    refresh();
}

void MarksList::refresh()
{
    constexpr int kMostRowsShown = 6;

    m_list->clear();
    for (const Mark& mark : m_state.stored().marks) {
        const QString length = toQt(formatDuration(mark.time.length()));
        auto* item = new QListWidgetItem(m_theme.icon("bookmark", Token::Ok),
                                         mark.note.empty() ? length : toShown(mark.note), m_list);
        item->setToolTip(toToolTip(toShown(mark.note) + '\n' + length));
    }
    m_list->setFixedHeight((std::min(m_list->count(), kMostRowsShown) * kRowHeight) + 8);
    m_list->setVisible(m_list->count() > 0);
    m_hint->setVisible(m_list->count() == 0);
}

} // namespace assay

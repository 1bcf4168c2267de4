#include "ui/llk/work_list.h"

#include "analysis/core/table_writer.h"
#include "analysis/llk/catalogue.h"
#include "analysis/llk/publish/tables.h"
#include "views/empty_state.h"
#include "views/graph_painter.h"
#include "views/segments.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QListView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace assay::llk {

namespace {

class ItemDelegate : public QStyledItemDelegate {
public:
    ItemDelegate(const Theme& theme, const WorkModel& model, QObject* parent)
        : QStyledItemDelegate(parent)
        , m_theme(theme)
        , m_model(model)
    {
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {100, 44};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const WorkItem& item = m_model.item(index.row());
        const GraphState state = graphStateOf(item);
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, m_theme.colour(Token::Selection));
        }
        iconOf(m_theme, state).paint(painter, QRect(option.rect.topLeft() + QPoint(10, 6), QSize(14, 14)));
        const QRect first = option.rect.adjusted(32, 3, -8, -21);
        const auto draw = [&](const QRect& rect, const QFont& font, const QColor& colour, const QString& text,
                              Qt::Alignment side) {
            painter->setFont(font);
            painter->setPen(colour);
            const QString shown = painter->fontMetrics().elidedText(text, Qt::ElideMiddle, rect.width());
            painter->drawText(rect, static_cast<int>(side | Qt::AlignVCenter), shown);
            return painter->fontMetrics().horizontalAdvance(shown);
        };
        const int used = item.state() == "open" ? 0
                                                : draw(first.adjusted(first.width() / 3, 0, 0, 0), Theme::captionFont(),
                                                       colourOf(m_theme, state), toShown(item.state()), Qt::AlignRight);
        draw(first.adjusted(0, 0, -used - 8, 0), option.font, m_theme.colour(Token::Text),
             toShown(shortName(item.site)), Qt::AlignLeft);
        const Finding* finding = item.finding;
        draw(first.translated(0, 18), Theme::captionFont(), m_theme.colour(Token::Muted),
             toShown(finding != nullptr ? finding->hint + " · " + finding->function
                                        : std::string(wordOf(item.hazard)) + " · found by a reviewer"),
             Qt::AlignLeft);
    }

private:
    const Theme& m_theme;
    const WorkModel& m_model;
};

/// Letters are the page's commands, so they do not search.
class ItemView : public QListView {
public:
    void keyboardSearch(const QString& /*search*/) override {}
};

} // namespace

WorkList::WorkList(const PageContext& context)
    : m_context(context)
    , m_view(new ItemView)
    , m_empty(new EmptyState)
    , m_words(makeFilterField(context.theme().icon("funnel"), "sites"))
    , m_classes(makeEnumMenu("All classes", m_filter.hazard, [this] { refresh(); }))
    , m_states(new Segments({"All", "Open", "Flagged"}))
    , m_count(makeLabel({}, "caption"))
{
    setFocusProxy(m_view);
    setMinimumWidth(300);
    m_view->setAccessibleName("Worklist");
    m_view->setModel(&m_model);
    m_view->setItemDelegate(new ItemDelegate(context.theme(), m_model, m_view));
    m_view->setUniformItemSizes(true);
    m_view->setSelectionMode(QAbstractItemView::ExtendedSelection);
    QHBoxLayout* choices = makeRow(nullptr, {4, {8, 4, 8, 0}});
    choices->addWidget(m_classes);
    choices->addStretch();
    choices->addWidget(m_states);
    QHBoxLayout* search = makeRow(nullptr, {8, {8, 4, 8, 4}});
    search->addWidget(m_words, 1);
    search->addStretch();
    search->addWidget(m_count);
    QVBoxLayout* layout = makeColumn(this);
    layout->addLayout(choices);
    layout->addLayout(search);
    layout->addWidget(m_view, 1);
    layout->addWidget(m_empty, 1);

    connect(m_words, &QLineEdit::textChanged, this, &WorkList::refresh);
    connect(m_words, &QLineEdit::returnPressed, m_view, qOverload<>(&QWidget::setFocus));
    connect(m_states, &Segments::chosen, this, &WorkList::refresh);
    connect(m_empty, &EmptyState::remedyChosen, this, &WorkList::clearFilters);
    connect(m_view->selectionModel(), &QItemSelectionModel::currentChanged, this, &WorkList::currentChanged);
    addCommand(m_view, "Copy the selected rows", {QKeySequence::Copy}, [this] {
        copySelection();
    })->setShortcutContext(Qt::WidgetShortcut);
}

void WorkList::refresh()
{
    const std::string key = current() != nullptr ? current()->key : "";
    const int row = m_view->currentIndex().row();
    m_filter.words = typedIn(*m_words);
    m_filter.states = static_cast<StateFilter>(m_states->current());
    m_model.show(m_context.document.state(), m_filter);

    const std::size_t all = m_context.state().items.size();
    setMenuText(*m_classes, m_filter.hazard ? toQt(wordOf(*m_filter.hazard)) : "All classes");
    m_count->setText(QString("%1 of %2").arg(m_model.rowCount()).arg(all));
    m_empty->explain(
        m_context.theme().icon("funnel"),
        all == 0 ? "No known pattern matched, which does not mean clean. Open files from the ledger to add sites."
                 : "No site matches.",
        all == 0 ? "" : "Clear filters");
    m_empty->setVisible(m_model.rowCount() == 0);
    m_view->setVisible(m_model.rowCount() > 0);
    setCurrentRow(m_model.rowOf(key) >= 0 ? m_model.rowOf(key) : std::min(std::max(row, 0), m_model.rowCount() - 1));
    if (m_model.rowCount() == 0) {
        Q_EMIT currentChanged();
    }
}

void WorkList::showClass(std::optional<HazardClass> hazard)
{
    m_filter.hazard = hazard;
    refresh();
    setCurrentRow(0);
}

void WorkList::showItem(std::string_view key)
{
    if (m_model.rowOf(key) < 0) {
        clearFilters();
    }
    setCurrentRow(m_model.rowOf(key));
}

void WorkList::goToNextDue()
{
    for (int step = 1; step <= m_model.rowCount(); ++step) {
        if (const int row = (m_view->currentIndex().row() + step) % m_model.rowCount(); m_model.item(row).isDue()) {
            setCurrentRow(row);
            return;
        }
    }
}

void WorkList::selectLike()
{
    for (int row = 0; current() != nullptr && row < m_model.rowCount(); ++row) {
        if (m_model.item(row).isDue() && m_model.item(row).isLike(*current())) {
            m_view->selectionModel()->select(m_model.index(row), QItemSelectionModel::Select);
        }
    }
}

const WorkItem* WorkList::current() const
{
    return m_view->currentIndex().isValid() ? &m_model.item(m_view->currentIndex().row()) : nullptr;
}

std::vector<const WorkItem*> WorkList::selected() const
{
    std::vector<const WorkItem*> items;
    for (const QModelIndex& index : m_view->selectionModel()->selectedIndexes()) {
        items.push_back(&m_model.item(index.row()));
    }
    return items.empty() && current() != nullptr ? std::vector{current()} : items;
}

std::vector<Export> WorkList::exports()
{
    const auto prepare = [this]() -> Export::Producer {
        return [state = m_model.state(), rows = m_model.placesOf(m_model.items())](const Progress&) {
            return toCsv(workTable(*state), rows);
        };
    };
    return m_model.rowCount() == 0 ? std::vector<Export>() : std::vector<Export>{{"Worklist", "csv", prepare}};
}

void WorkList::copySelection()
{
    const Table table = workTable(*m_model.state());
    std::vector<std::size_t> columns(table.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    QApplication::clipboard()->setText(toQt(toDelimitedText(table, '\t', m_model.placesOf(selected()), columns)));
}

void WorkList::setCurrentRow(int row)
{
    if (row >= 0 && row < m_model.rowCount()) {
        m_view->selectionModel()->setCurrentIndex(m_model.index(row), QItemSelectionModel::ClearAndSelect);
        m_view->scrollTo(m_model.index(row));
    }
}

void WorkList::clearFilters()
{
    m_filter.hazard.reset();
    m_states->setCurrent(0);
    m_words->clear();
    refresh();
}

} // namespace assay::llk

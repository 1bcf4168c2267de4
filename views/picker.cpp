#include "views/picker.h"

#include "views/controls.h"

#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>

namespace assay {

namespace {

constexpr std::size_t kMostShown = 200;
constexpr int kMostRowsInView = 18;
constexpr int kFrameHeight = 58;
constexpr int kWidth = 600;

} // namespace

std::optional<int> fuzzyScore(const QString& query, const QString& text)
{
    constexpr int kWholeMatch = 1000;
    if (text.trimmed().compare(query.trimmed(), Qt::CaseInsensitive) == 0) {
        return kWholeMatch + 2;
    }
    if (text.contains(query.trimmed(), Qt::CaseInsensitive)) {
        return kWholeMatch + (text.startsWith(query.trimmed(), Qt::CaseInsensitive) ? 1 : 0);
    }
    int score = 0;
    qsizetype next = 0;
    const QString letters = QString(query).remove(' ');
    for (const QChar letter : letters) {
        const qsizetype at = text.indexOf(letter, next, Qt::CaseInsensitive);
        if (at < 0) {
            return std::nullopt;
        }
        score += (at == next ? 2 : 0) + (at == 0 || !text[at - 1].isLetterOrNumber() ? 2 : 0);
        next = at + 1;
    }
    return score;
}

Picker::Picker(QWidget* parent, const QString& prompt, std::vector<Item> items)
    : QFrame(parent, Qt::Popup)
    , m_items(std::move(items))
    , m_list(new QTreeWidget)
{
    withRole(this, "popup");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* query = new QLineEdit;
    query->setPlaceholderText(prompt);
    query->setAccessibleName(prompt);
    m_list->setAccessibleName("Results");
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    QVBoxLayout* layout = makeColumn(this, {8, {8, 8, 8, 8}});
    layout->addWidget(query);
    layout->addWidget(m_list);
    connect(query, &QLineEdit::textChanged, this, &Picker::narrow);
    connect(m_list, &QTreeWidget::itemClicked, this, &Picker::chooseCurrent);
    narrow({});

    const QWidget* window = parent->window();
    move(window->mapToGlobal(QPoint((window->width() - width()) / 2, 44)));
    show();
    query->setFocus();
}

void Picker::keyPressEvent(QKeyEvent* event)
{
    const int rows = m_list->topLevelItemCount();
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        chooseCurrent();
    } else if ((event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) && rows > 0) {
        const int step = event->key() == Qt::Key_Down ? 1 : rows - 1;
        m_list->setCurrentItem(m_list->topLevelItem((m_list->currentIndex().row() + step) % rows));
    } else {
        QFrame::keyPressEvent(event);
    }
}

void Picker::narrow(const QString& query)
{
    std::vector<std::pair<int, std::size_t>> ranked;
    for (std::size_t index = 0; index < m_items.size(); ++index) {
        if (const std::optional<int> score = fuzzyScore(query, m_items[index].title + ' ' + m_items[index].hint)) {
            ranked.emplace_back(-*score, index);
        }
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), kMostShown));

    m_list->clear();
    for (const auto& [score, index] : ranked) {
        auto* row = new QTreeWidgetItem(m_list, {m_items[index].title, m_items[index].hint});
        row->setData(0, Qt::UserRole, QVariant::fromValue(index));
        row->setForeground(1, QApplication::palette().placeholderText());
        row->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    m_list->setCurrentItem(m_list->topLevelItem(0));
    setFixedSize(kWidth, kFrameHeight + (kRowHeight * std::clamp(m_list->topLevelItemCount(), 1, kMostRowsInView)));
}

void Picker::chooseCurrent()
{
    if (const QTreeWidgetItem* row = m_list->currentItem()) {
        const std::function<void()> choose = m_items[row->data(0, Qt::UserRole).value<std::size_t>()].choose;
        close();
        if (choose) {
            choose();
        }
    }
}

} // namespace assay

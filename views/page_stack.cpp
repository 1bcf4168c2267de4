#include "views/page_stack.h"

#include "views/controls.h"

namespace assay {

namespace {
constexpr int kTabRowHeight = 35;
}

PageStack::PageStack(const QString& name)
    : m_tabs(new QTabBar)
    , m_stack(new QStackedWidget)
{
    setObjectName(name);
    m_tabs->setAccessibleName(name);
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);

    auto* tabRow = withRole(new QWidget, "tabRow");
    tabRow->setFixedHeight(kTabRowHeight);
    m_tabRow = makeRow(tabRow, {8, {4, 0, 8, 1}});
    m_tabRow->addWidget(m_tabs);
    m_tabRow->addStretch();
    QVBoxLayout* layout = makeColumn(this);
    layout->addWidget(tabRow);
    layout->addWidget(m_stack, 1);

    connect(m_tabs, &QTabBar::currentChanged, this, &PageStack::showCurrent);
    connect(m_tabs, &QTabBar::tabBarClicked, this, [this] {
        setFolded(false);
        setFocus();
    });
}

void PageStack::setPages(std::vector<Page> pages)
{
    const QString current = currentPage();
    {
        const QSignalBlocker blocker(m_tabs);
        m_pages = std::move(pages);
        while (m_tabs->count() > 0) {
            m_tabs->removeTab(0);
        }
        for (const Page& page : m_pages) {
            m_tabs->addTab(page.title);
            m_stack->addWidget(page.widget);
        }
        m_tabs->setCurrentIndex(std::max(0, indexOf(current)));
    }
    showCurrent();
}

void PageStack::setTitle(const QString& id, const QString& title)
{
    m_tabs->setTabText(indexOf(id), title);
}

void PageStack::addPageCommands()
{
    qDeleteAll(std::exchange(m_pageCommands, {}));
    for (const Page& page : m_pages) {
        const QString key = QString("Ctrl+%1").arg(m_pageCommands.size() + 1);
        m_pageCommands << addCommand(this, "Go to " + page.title, {key}, [this, id = page.id] {
            showPage(id);
            setFocus();
        });
    }
}

void PageStack::showPageOf(const QWidget& part)
{
    for (const Page& page : m_pages) {
        if (page.widget->isAncestorOf(&part)) {
            showPage(page.id);
        }
    }
}

void PageStack::addControl(QWidget* control)
{
    m_tabRow->addWidget(control);
}

QString PageStack::currentPage() const
{
    return m_tabs->currentIndex() < 0 ? QString() : m_pages[static_cast<std::size_t>(m_tabs->currentIndex())].id;
}

void PageStack::showPage(const QString& id)
{
    if (const int index = indexOf(id); index >= 0) {
        m_tabs->setCurrentIndex(index);
        setFolded(false);
    }
}

void PageStack::setFolded(bool isFolded)
{
    if (isFolded != this->isFolded()) {
        m_stack->setHidden(isFolded);
        setMaximumHeight(isFolded ? kTabRowHeight : QWIDGETSIZE_MAX);
        m_tabs->setStyleSheet(isFolded ? "QTabBar::tab:selected { border-bottom-color: transparent; }" : "");
        Q_EMIT foldedChanged();
    }
}

int PageStack::indexOf(const QString& id) const
{
    const auto page = std::ranges::find(m_pages, id, &Page::id);
    return page == m_pages.end() ? -1 : static_cast<int>(page - m_pages.begin());
}

void PageStack::showCurrent()
{
    if (m_tabs->currentIndex() >= 0) {
        // Left to itself, Qt would move the focus to the first field of the new page.
        const bool hadFocus = m_stack->isAncestorOf(window()->focusWidget());
        m_stack->setCurrentWidget(m_pages[static_cast<std::size_t>(m_tabs->currentIndex())].widget);
        setFocusProxy(m_stack->currentWidget());
        if (hadFocus) {
            setFocus();
        }
        Q_EMIT pageChanged();
    }
}

} // namespace assay

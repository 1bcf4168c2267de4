// Pages under a row of text tabs, with room for controls beside them. Focus goes to the current page.
#pragma once

#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabBar>

namespace assay {

struct Page {
    QString id; ///< for `assay --page`
    QString title;
    QWidget* widget = nullptr;
};

class PageStack : public QWidget {
    Q_OBJECT

public:
    explicit PageStack(const QString& name);

    /// Pages that are no longer listed are hidden but kept, until their owners delete them.
    void setPages(std::vector<Page> pages);
    void setTitle(const QString& id, const QString& title);
    /// Ctrl+1 and so on, for the pages that it has now.
    void addPageCommands();
    /// At the right of the tabs.
    void addControl(QWidget* control);

    [[nodiscard]] const std::vector<Page>& pages() const { return m_pages; }
    [[nodiscard]] QString currentPage() const;
    /// Does nothing if there is no such page.
    void showPage(const QString& id);
    void showPageOf(const QWidget& part);

    /// A folded stack shows its tabs alone; clicking one unfolds it.
    [[nodiscard]] bool isFolded() const { return m_stack->isHidden(); }
    void setFolded(bool isFolded);

Q_SIGNALS:
    void pageChanged();
    void foldedChanged();

private:
    [[nodiscard]] int indexOf(const QString& id) const;
    void showCurrent();

    std::vector<Page> m_pages;
    QList<QAction*> m_pageCommands;
    QHBoxLayout* m_tabRow;
    QTabBar* m_tabs;
    QStackedWidget* m_stack;
};

} // namespace assay

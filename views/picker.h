// A pop-up list that is narrowed by fuzzy typing: the command palette, and the track finder.
#pragma once

#include <QFrame>

#include <functional>

class QLineEdit;
class QTreeWidget;

namespace assay {

/// Higher is better; nothing unless the letters of `query` occur in `text` in order. Runs and word starts score.
[[nodiscard]] std::optional<int> fuzzyScore(const QString& query, const QString& text);

class Picker : public QFrame {
    Q_OBJECT

public:
    struct Item {
        QString title;
        QString hint; ///< a key, or where the item is
        std::function<void()> choose;
    };

    /// Pops up at the top of the window of `parent`, and deletes itself when it closes.
    Picker(QWidget* parent, const QString& prompt, std::vector<Item> items);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void narrow(const QString& query);
    void chooseCurrent();

    std::vector<Item> m_items;
    QTreeWidget* m_list;
};

} // namespace assay

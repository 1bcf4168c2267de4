// A page that scrolls: the verdict, three to five figure cards, then the evidence. Parts appear in the order added.
#pragma once

#include "analysis/core/verdict.h"
#include "views/controls.h"
#include "views/theme.h"

#include <QScrollArea>

namespace assay {

struct FigureCard {
    KeyFigure figure;
    std::function<void()> follow; ///< leads to the evidence behind it
};

class SummaryView : public QScrollArea {
    Q_OBJECT

public:
    explicit SummaryView(const Theme& theme, const QString& name = "Summary");

    /// Starts afresh. It is safe to call from one of the page's own buttons.
    void clear();
    void addVerdict(const Verdict& verdict);
    void addCards(const std::vector<FigureCard>& cards);
    /// Those of one severity, on a card; nothing if there are none.
    void addNotices(const QString& title, std::span<const Diagnostic> problems, Severity severity);
    void add(QWidget* part);

Q_SIGNALS:
    void drawerWanted(const QString& page);

private:
    const Theme& m_theme;
    QVBoxLayout* m_parts = nullptr;
};

} // namespace assay

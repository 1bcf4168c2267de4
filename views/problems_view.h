// A list of diagnostics with severity, rule and place. One that concerns events unfolds to list them.
#pragma once

#include "views/theme.h"

#include <QTreeWidget>

namespace assay {

class ProblemsView : public QTreeWidget {
    Q_OBJECT

public:
    using EventNamer = std::function<QString(SliceId)>;

    explicit ProblemsView(const Theme& theme);

    void setProblems(std::vector<Diagnostic> problems, EventNamer nameOfEvent);
    /// Activates the next row, or the previous one, wrapping round.
    void step(bool isForward);

Q_SIGNALS:
    /// Null if none is selected.
    void problemChosen(const assay::Diagnostic* problem);
    void eventChosen(assay::SliceId event);
    void eventActivated(assay::SliceId event);
    /// One that concerns no event.
    void problemActivated(const assay::Diagnostic& problem);

private:
    void listEvents(QTreeWidgetItem* item);

    const Theme& m_theme;
    std::vector<Diagnostic> m_problems;
    EventNamer m_nameOfEvent;
};

} // namespace assay

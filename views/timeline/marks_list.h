// The kept marks of a timeline. Activating one shows it; Delete removes it.
#pragma once

#include "models/timeline_state.h"
#include "views/theme.h"

#include <QListWidget>

namespace assay {

class MarksList : public QWidget {
    Q_OBJECT

public:
    MarksList(const Theme& theme, TimelineState& state);

Q_SIGNALS:
    void markChosen(assay::Interval time);

private:
    void refresh();

    const Theme& m_theme;
    TimelineState& m_state;
    QListWidget* m_list;
    QWidget* m_hint;
};

} // namespace assay

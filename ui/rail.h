// The column at the left: the start page, a button for each area, and the theme and keys at its foot.
#pragma once

#include "ui/sources.h"

namespace assay {

class Rail : public QWidget {
    Q_OBJECT

public:
    Rail(const Theme& theme, Sources& sources, const QList<QAction*>& footer);

private:
    /// A null area is the start page.
    void addPlace(const QString& name, const QIcon& icon, const Area* area);

    Sources& m_sources;
    QVBoxLayout* m_layout;
};

} // namespace assay

// Shows Details. Its text can be selected, and its links followed by mouse or keyboard.
#pragma once

#include "analysis/core/details.h"
#include "views/theme.h"

#include <QTextBrowser>

namespace assay {

class DetailsView : public QTextBrowser {
    Q_OBJECT

public:
    explicit DetailsView(const Theme& theme);

    void setDetails(Details details);

Q_SIGNALS:
    void linkFollowed(assay::SliceId slice);

private:
    void render();
    void follow(const QUrl& link);

    const Theme& m_theme;
    Details m_details;
};

} // namespace assay

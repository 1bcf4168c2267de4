// The line along the bottom: what is open, its warnings, the last export, and the longest-running job.
#pragma once

#include "ui/sources.h"

class QLabel;

namespace assay {

class StatusBar : public QWidget {
    Q_OBJECT

public:
    StatusBar(const Services& services, Sources& sources);

    /// It stays until another source is shown.
    void showMessage(Severity severity, const QString& text);

Q_SIGNALS:
    void problemsWanted();

private:
    void refresh();

    const Theme& m_theme;
    Sources& m_sources;
    QLabel* m_status;
    QAction* m_warnings;
    QWidget* m_warningsButton;
    QLabel* m_message;
};

} // namespace assay

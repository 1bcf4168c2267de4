// What the window shows when no capture is: a drop zone, the recent files and an example for each area.
#pragma once

#include "ui/area.h"

class QListWidget;
class QSettings;

namespace assay {

class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(const Theme& theme, QSettings& settings, QAction* open, const QList<QAction*>& creations);

    /// Puts a file or workspace at the top of the recent ones. Pipes are left out.
    void remember(const QString& path);

Q_SIGNALS:
    void chosen(const QString& path);

private:
    [[nodiscard]] QWidget* makeDropZone(QAction* open) const;
    void listRecent();
    void addEntry(QListWidget& list, const QIcon& icon, const QString& title, const QString& path);
    [[nodiscard]] QListWidget* makeList(const QString& name);

    const Theme& m_theme;
    QSettings& m_settings;
    QWidget* m_recentHeading;
    QListWidget* m_recent;
};

} // namespace assay

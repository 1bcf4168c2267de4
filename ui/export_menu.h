// Offers every table, chart and timeline that is on screen as a file, and saves the one chosen in the background.
#pragma once

#include "ui/sources.h"
#include "views/exporter.h"

#include <list>

namespace assay {

class ExportMenu : public QObject {
    Q_OBJECT

public:
    ExportMenu(QWidget& window, JobRunner& jobs, const Sources& sources);

    void popUp();

Q_SIGNALS:
    void saved(const QString& path);
    void failed(const assay::Diagnostic& error);

private:
    void chooseFile(const Export& offer);
    void save(const Export::Producer& produce, const QString& path);

    QWidget& m_window;
    JobRunner& m_jobs;
    const Sources& m_sources;
    std::list<JobSlot> m_saving;
};

} // namespace assay

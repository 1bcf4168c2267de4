// Offers the report, and every table, chart and timeline that is on screen, as a file, and saves the one chosen in the
// background.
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
    void problemsWanted();

private:
    using Writer = std::function<Result<>(const std::filesystem::path&, const Progress&)>;

    void exportOffer(const Export& offer);
    void checkReport(const Recipe<Report>& recipe, const QString& extension);
    void exportReportAs(const Report& report, const QString& extension, bool isDraft);
    void chooseFile(const QString& subject, const QString& extension, const Writer& write);

    QWidget& m_window;
    JobRunner& m_jobs;
    const Sources& m_sources;
    JobSlot m_checking;
    std::list<JobSlot> m_saving;
};

} // namespace assay

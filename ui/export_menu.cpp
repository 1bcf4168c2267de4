#include "ui/export_menu.h"

#include "analysis/core/io/files.h"
#include "analysis/workspace_kind.h"
#include "models/qt_text.h"
#include "views/file_dialogs.h"
#include "views/report_drawing.h"

#include <QFileDialog>
#include <QMenu>

namespace assay {

namespace fs = std::filesystem;

ExportMenu::ExportMenu(QWidget& window, JobRunner& jobs, const Sources& sources)
    : m_window(window)
    , m_jobs(jobs)
    , m_sources(sources)
{
}

void ExportMenu::popUp()
{
    auto* menu = new QMenu(&m_window);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto add = [&](const QString& subject, const QString& extension, const QObject* owner, const auto& run) {
        menu->addAction(QString("%1 as %2…").arg(subject, extension == "md" ? "Markdown" : extension.toUpper()), owner,
                        run);
    };
    const auto addOffers = [&](Exporter& exporter, const QObject* owner) {
        for (const Export& offer : exporter.exports()) {
            add(offer.subject, offer.extension, owner, [this, offer] { exportOffer(offer); });
        }
    };
    if (DocumentView* view = m_sources.currentView()) {
        for (const QString extension : {"html", "pdf", "md", "xlsx"}) {
            if (!view->reportName().isEmpty()) {
                add(view->reportName(), extension, view,
                    [this, view, extension] { checkReport(view->report(), extension); });
            }
        }
        menu->addSeparator();
        const fs::path workspace = m_sources.current()->workspace;
        for (const QString extension : {"html", "pdf"}) {
            if (workspaceKind().recognises(workspace)) {
                add("Whole workspace", extension, view, [this, workspace, extension] {
                    checkReport(
                        [workspace](const Progress& progress) {
                            return workspaceKind().report({workspace, {}, progress});
                        },
                        extension);
                });
            }
        }
        menu->addSeparator();
        addOffers(*view, view);
        menu->addSeparator();
    }
    for (QWidget* widget : m_window.findChildren<QWidget*>()) {
        if (auto* exporter = dynamic_cast<Exporter*>(widget); exporter != nullptr && widget->isVisible()) {
            addOffers(*exporter, widget);
        }
    }
    menu->popup(m_window.mapToGlobal(QPoint(m_window.width() - menu->sizeHint().width() - 8, 38)));
}

void ExportMenu::exportOffer(const Export& offer)
{
    // Taken now: what is on screen may have changed by the time a name is chosen.
    chooseFile(
        offer.subject, offer.extension,
        [produce = offer.prepare(), captures = m_sources.evidence()](const fs::path& file, const Progress& progress) {
            return produce(progress).and_then([&](std::string_view content) {
                return progress.isCancelled() ? cancelled() : saveExport(file, content, captures);
            });
        });
}

void ExportMenu::checkReport(const Recipe<Report>& recipe, const QString& extension)
{
    m_jobs.run(m_checking, "Checking the report", recipe, [this, extension](const Result<Report>& report) {
        if (!report) {
            Q_EMIT failed(report.error());
        } else if (const std::optional<Diagnostic> objection = objectionTo(*report)) {
            askWhich(&m_window, toShown(objection->message), "A draft is marked as such on every page.",
                     {{"Show the problems", [this] { Q_EMIT problemsWanted(); }},
                      {"Export a draft", [this, report, extension] { exportReportAs(*report, extension, true); }}});
        } else {
            exportReportAs(*report, extension, false);
        }
    });
}

void ExportMenu::exportReportAs(const Report& report, const QString& extension, bool isDraft)
{
    chooseFile(isDraft ? "Draft report" : "Report", extension,
               [report, options = drawnOptions(report, isDraft)](const fs::path& file, const Progress&) {
                   return exportReport(report, file, options());
               });
}

void ExportMenu::chooseFile(const QString& subject, const QString& extension, const Writer& write)
{
    auto* dialog = new QFileDialog(&m_window, "Export", {}, QString("%1 (*.%2)").arg(extension.toUpper(), extension));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(extension);
    dialog->selectFile(subject.toLower().replace(' ', '_') + '.' + extension);
    connect(dialog, &QFileDialog::fileSelected, this, [this, write](const QString& path) {
        m_saving.remove_if([](const JobSlot& slot) { return slot.job() == nullptr; });
        m_jobs.run(
            m_saving.emplace_back(), "Exporting", std::bind_front(write, toPath(path)),
            [this, path](const Result<>& result) { result ? Q_EMIT saved(path) : Q_EMIT failed(result.error()); });
    });
    dialog->open();
}

} // namespace assay

#include "ui/workspace_commands.h"

#include "analysis/core/documents/evidence_text.h"
#include "analysis/core/io/files.h"
#include "models/qt_text.h"
#include "views/data_table.h"
#include "views/editor/editor_page.h"
#include "views/file_dialogs.h"

#include <QMessageBox>

namespace assay {

namespace fs = std::filesystem;

namespace {

bool hasEditor(const Source& source)
{
    return source.view && source.view->editor() != nullptr && source.view->editor()->documents().current() != nullptr;
}

/// A pipe is not, and nor is a workspace itself.
bool isCapturable(const Source& source)
{
    return isRegularFile(source.capture.path) ||
           (isFolder(source.capture.path) && source.capture.path != source.workspace && !source.error);
}

bool editsProse(const Source& source)
{
    return hasEditor(source) && source.view->editor()->documents().current()->isMarkdown();
}

/// The selected rows of the table that has, or last had, the focus; or else what is selected in the timeline.
Recipe<std::string> selectionIn(CaptureView& view, QWidget* focus)
{
    for (QWidget* widget = focus; widget != nullptr; widget = widget->parentWidget()) {
        if (const auto* table = qobject_cast<DataTable*>(widget); table != nullptr && table->currentRow()) {
            return table->selectionAs(evidenceOf);
        }
    }
    const std::shared_ptr<const Tracks> tracks = view.timeline().sharedTracks();
    if (const SliceId slice = view.selection().slice(); slice != SliceId::None) {
        return [tracks, slice](const Progress&) { return evidenceOf(*tracks, slice); };
    }
    if (const std::optional<TrackRange>& range = view.selection().range()) {
        return [tracks, range = *range](const Progress& progress) { return evidenceOf(tracks, range, progress); };
    }
    return {};
}

} // namespace

WorkspaceCommands::WorkspaceCommands(QWidget& window, JobRunner& jobs, Sources& sources)
    : m_window(window)
    , m_jobs(jobs)
    , m_sources(sources)
{
    addCommand(&window, "Insert the selection as evidence", {Qt::CTRL | Qt::SHIFT | Qt::Key_E},
               [this] { insertEvidence(); });
    QAction* save = addCommand(&window, "Save the open captures as a workspace…", {}, [this] {
        askForFolder(&m_window, "Choose the workspace's folder",
                     [this](const fs::path& folder) { makeWorkspace(folder); });
    });
    QAction* link =
        addCommand(&window, "Relink the current capture…", {}, [this] { relink(m_sources.current()->capture.path); });
    const auto enable = [this, save, link] {
        save->setEnabled(m_sources.last(isCapturable) != nullptr);
        link->setEnabled(m_sources.current() != nullptr && m_sources.current()->isLinked());
    };
    connect(&sources, &Sources::changed, save, enable);
    enable();
}

void WorkspaceCommands::relink(const fs::path& capture)
{
    const fs::path folder = m_sources.current()->workspace;
    const auto showAgain = [this, folder, capture](const Result<>& relinked) {
        if (!relinked) {
            Q_EMIT failed(relinked.error());
            return;
        }
        m_sources.close(m_sources.last([&](const Source& source) { return source.capture.path == capture; }));
        m_sources.showWorkspace(fromPath(folder));
    };
    askForFile(&m_window, "Where is " + toShown(capture.filename().string()) + " now?", "All files (*)",
               [=, this](const fs::path& file) {
                   const auto work = [=](const Progress& progress) {
                       return relinkCapture(folder, file, capture, progress);
                   };
                   m_jobs.run(m_writing, "Relinking", work, showAgain);
               });
}

bool WorkspaceCommands::mayClose(const Source* source)
{
    const auto wouldLose = [source](const Source& each) {
        return (source == nullptr || &each == source) && hasEditor(each) &&
               !each.view->editor()->documents().keepDrafts();
    };
    return m_sources.last(wouldLose) == nullptr ||
           QMessageBox::warning(&m_window, "Unsaved edits",
                                "Your edits are not saved, and no draft of them could be kept. Closing loses them.",
                                QMessageBox::Discard | QMessageBox::Cancel,
                                QMessageBox::Cancel) == QMessageBox::Discard;
}

void WorkspaceCommands::makeWorkspace(const fs::path& folder)
{
    std::vector<Capture> captures;
    std::vector<fs::path> documents;
    for (const std::unique_ptr<Source>& source : m_sources.all()) {
        if (isCapturable(*source)) {
            if (hasEditor(*source) && source->view->editor()->documents().find(source->capture.path) != nullptr) {
                documents.push_back(source->capture.path);
            }
            CaptureView* view = source->captureView();
            captures.emplace_back(source->capture).marks =
                view != nullptr ? view->timeline().stored().marks : source->capture.marks;
        }
    }
    const auto work = [folder, captures, documents](const Progress& progress) {
        return addCaptures(folder, captures, progress, documents);
    };
    m_jobs.run(m_writing, "Saving the workspace", work, [this, folder](const Result<>& saved) {
        saved ? m_sources.showWorkspace(fromPath(folder)) : Q_EMIT failed(saved.error());
    });
}

void WorkspaceCommands::insertEvidence()
{
    const Source* from = m_sources.last([](const Source& source) { return source.captureView() != nullptr; });
    const Recipe<std::string> evidence =
        from == nullptr ? nullptr
                        : selectionIn(*from->captureView(),
                                      (from == m_sources.current() ? m_window : from->view->pages()).focusWidget());
    if (!evidence || m_sources.last(editsProse) == nullptr) {
        Q_EMIT failed({"no_evidence", Severity::Error,
                       evidence ? "Write or open a report first: the Findings page does that."
                                : "Select a slice, a range or some rows of a capture first."});
        return;
    }
    m_jobs.run(m_quoting, "Quoting the selection", evidence, [this](const Result<std::string>& text) {
        if (Source* to = m_sources.last(editsProse); to != nullptr && text) {
            m_sources.show(to);
            to->view->editor()->insertBlock(*text);
        }
    });
}

} // namespace assay

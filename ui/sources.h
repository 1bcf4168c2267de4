// The captures and reports that are open in the window, and which one is shown.
#pragma once

#include "analysis/core/workspace.h"
#include "models/workspace_marks.h"
#include "ui/area.h"

namespace assay {

struct Source {
    Capture capture;
    QString title;
    std::filesystem::path workspace; ///< its folder, if the source is part of one
    QString workspaceTitle;
    const Area* area = nullptr;
    bool isSecondReading = false; ///< of a file that is open in its own area too
    std::uint64_t shownAt = 0;    ///< greater for one shown more recently

    // A source is waiting to be shown, loading, open or failed.
    JobSlot loading;
    std::unique_ptr<DocumentView> view;
    std::unique_ptr<WorkspaceMarks> marks;
    std::optional<Diagnostic> error;
    std::function<void(DocumentView&)> whenOpen;

    JobSlot verifying;
    std::optional<Diagnostic> warning; ///< about its place in its workspace

    [[nodiscard]] std::vector<Diagnostic> problems() const;
    /// Whether its workspace names it by path.
    [[nodiscard]] bool isLinked() const { return !workspace.empty() && capture.path != workspace; }
    [[nodiscard]] CaptureView* captureView() const { return qobject_cast<CaptureView*>(view.get()); }
    void unload();
};

class Sources : public QObject {
    Q_OBJECT

public:
    explicit Sources(const Services& services);

    void open(const QString& path) { openAll({path}); }
    /// Opens captures and workspaces, and shows the first. The others are loaded when they are first shown.
    /// One that is open already is read again, as it may have been recorded anew.
    void openAll(const QStringList& paths);
    /// The same for a workspace that has just been written. What is open stays as it is.
    void showWorkspace(const QString& folder, const QString& document = {}, quint64 line = 1);
    /// Null shows none.
    void show(Source* source);
    void reloadCurrent();
    void close(const Source* source);
    void closeAll();

    [[nodiscard]] Source* current() const { return m_current; }
    /// These two are null unless the current source is open, and of that kind.
    [[nodiscard]] DocumentView* currentView() const { return m_current != nullptr ? m_current->view.get() : nullptr; }
    [[nodiscard]] CaptureView* currentCapture() const { return qobject_cast<CaptureView*>(currentView()); }
    /// The one that was shown most recently; null if none fits.
    [[nodiscard]] Source* last(const std::function<bool(const Source&)>& fits) const;
    [[nodiscard]] std::vector<Diagnostic> currentProblems() const;
    /// Of the captures alone.
    [[nodiscard]] std::vector<std::filesystem::path> paths() const;
    /// All that an export must not replace.
    [[nodiscard]] std::vector<std::filesystem::path> evidence() const;
    [[nodiscard]] const std::vector<std::unique_ptr<Source>>& all() const { return m_sources; }

Q_SIGNALS:
    /// Another source is current, or the state of one has changed.
    void changed();
    void problemsChanged();
    /// The file or workspace could be read.
    void opened(const QString& path);

private:
    /// Lists all that `path` stands for, and returns the first.
    Source& addPath(const QString& path, bool rereads);
    Source& addWorkspace(const Workspace& workspace, bool rereads);
    Source& add(const std::filesystem::path& path);
    void showInArea(const Source& source, const QString& areaName);
    void load(Source& source);
    void adopt(Source& source, std::unique_ptr<DocumentView> view);
    void joinWorkspace(Source& source);
    void showThen(Source& source, std::function<void(DocumentView&)> act);

    const Services& m_services;
    std::vector<std::unique_ptr<Source>> m_sources;
    Source* m_current = nullptr;
    std::uint64_t m_showings = 0;
};

} // namespace assay

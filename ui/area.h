// What the window needs to know of an area. Adding one means implementing DocumentView and listing it in areas.cpp.
#pragma once

#include "analysis/core/details.h"
#include "analysis/core/report/report.h"
#include "models/slice_search.h"
#include "views/exporter.h"
#include "views/page_stack.h"
#include "views/theme.h"

namespace assay {

class EditorPage;

/// What every part of the window shares. It outlives them all.
struct Services {
    Theme& theme;
    JobRunner& jobs;
    bool usesCache = true;
    /// Off for screenshots, which must neither show nor change what the user left.
    bool remembersViews = true;
    /// The page at which documents open, if they have it.
    QString firstPage;
};

/// What a report was made with. Whatever is empty was left to the trace.
struct ReportSetup {
    std::string part; ///< the label of its scope
    std::string platform;
    std::filesystem::path otherTrace;
};

/// Where a click leads in a capture.
struct Lead {
    std::vector<SliceId> slices; ///< the first is selected
    /// If it is given, the slices are highlighted under it.
    QString label;
    bool areExamples = false;         ///< each stands for all of its kind
    QString page;                     ///< the timeline if empty
    std::optional<ReportSetup> setup; ///< to analyse as before
};

/// An open file or folder, as the parts that it lends to the window. It owns them.
class DocumentView : public QObject, public Exporter {
    Q_OBJECT

public:
    [[nodiscard]] virtual PageStack& pages() = 0;
    /// Below the list of sources.
    [[nodiscard]] virtual QWidget& sidePane() = 0;
    [[nodiscard]] virtual QString status() const = 0;
    [[nodiscard]] virtual std::vector<Diagnostic> problems() const = 0;

    /// What Export calls its report; empty if it has none.
    [[nodiscard]] virtual QString reportName() const = 0;
    [[nodiscard]] virtual Recipe<Report> report() = 0;
    /// The files that it rests on, besides its source. No export replaces them.
    [[nodiscard]] virtual std::vector<std::filesystem::path> evidence() const { return {}; }
    /// Null unless it has text to edit.
    [[nodiscard]] virtual EditorPage* editor() { return nullptr; }
    /// Shows one of its files, as when that is what was dropped. By default, a document opens in the editor.
    virtual void reveal(const std::filesystem::path& file, std::uint64_t line);

    /// The window sets these two. The first lists the other captures that are open.
    std::function<std::vector<std::filesystem::path>()> otherCaptures;
    std::filesystem::path workspace; ///< its folder; empty if it is in none

Q_SIGNALS:
    void problemsChanged();
    /// Asks for the drawer to open at one of its pages.
    void drawerWanted(const QString& page);
    /// Asks for a file or folder to be opened as if it had been dropped. If it is this one, it is read again.
    void openWanted(const QString& path);
    /// Asks for the same file to be opened once more, by the area of that name.
    void areaWanted(const QString& name);
    /// Asks for another capture to be opened and shown.
    void captureWanted(const QString& path, const assay::Lead& lead);
    /// Asks for a workspace that has just been written to be shown, at a line of a document if that is not empty.
    void workspaceWanted(const QString& folder, const QString& document, quint64 line);
};

/// One with a timeline.
class CaptureView : public DocumentView {
    Q_OBJECT

public:
    [[nodiscard]] virtual QWidget& detailsPane() = 0;
    /// The filters that are in force, for the top bar.
    [[nodiscard]] virtual QWidget& chips() = 0;
    /// Before Problems and Jobs.
    [[nodiscard]] virtual std::vector<Page> drawerPages() = 0;
    [[nodiscard]] virtual QString nameOfEvent(SliceId event) const = 0;
    [[nodiscard]] virtual Selection& selection() = 0;
    [[nodiscard]] virtual SliceSearch& search() = 0;
    [[nodiscard]] virtual TimelineState& timeline() = 0;
    /// Slices that the capture does not have are passed over.
    virtual void follow(Lead lead) = 0;
};

struct Area {
    /// Builds the view on the UI thread, from what `load` has read.
    using ViewMaker = std::function<std::unique_ptr<DocumentView>(const Services&)>;

    QString name;
    QString icon;
    QString sampleTitle; ///< empty if it has no example of its own
    /// Runs on another thread.
    std::function<Result<ViewMaker>(const std::filesystem::path&, bool usesCache, const Progress&)> load;
    /// What it would open for this path, such as the folder that a document belongs to; nothing if the path is not its
    /// own. Without this function, it takes every file that no other area claims.
    std::function<std::optional<std::filesystem::path>(const std::filesystem::path&)> claim;
    QString sample;              ///< the file or folder of the example workspace that `sampleTitle` opens
    bool ownsWorkspaces = false; ///< it may claim a folder that has an assay.json

    QString newTitle; ///< "New operator plan…"; empty if it makes nothing from scratch
    /// Asks what it needs, and calls `open` with what it has made.
    std::function<void(QWidget* parent, const Services&, std::function<void(const QString& path)> open)> create;
};

[[nodiscard]] std::span<const Area> areas();
/// The area whose reader gets a file. It recognises the format by content, and explains a refusal.
[[nodiscard]] const Area& areaFor(const std::filesystem::path& path);

/// The example workspace that is installed with the program.
[[nodiscard]] QString exampleWorkspace();
/// For a part of an example that cannot be written, the same in the user's own copy, which is made the first time.
[[nodiscard]] QString editablePath(const QString& path);

} // namespace assay

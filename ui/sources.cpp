#include "ui/sources.h"

#include "analysis/core/io/files.h"
#include "models/qt_text.h"
#include "views/editor/editor_page.h"

namespace assay {

namespace fs = std::filesystem;

namespace {

std::function<void(DocumentView&)> goingTo(fs::path document, std::uint64_t line)
{
    return [document = std::move(document), line](DocumentView& view) { view.reveal(document, line); };
}

/// What came through a pipe, or from a file that has since gone, could not be read again.
bool canReread(const Source& source)
{
    if (EditorPage* editor = source.view ? source.view->editor() : nullptr) {
        return editor->documents().keepDrafts();
    }
    return !source.view || isRegularFile(source.capture.path);
}

} // namespace

std::vector<Diagnostic> Source::problems() const
{
    std::vector<Diagnostic> problems = view ? view->problems() : std::vector<Diagnostic>();
    for (const std::optional<Diagnostic>& problem : {error, warning}) {
        if (problem) {
            problems.push_back(*problem);
        }
    }
    return problems;
}

void Source::unload()
{
    loading.abandon();
    verifying.abandon();
    marks.reset();
    view.reset();
    error.reset();
    warning.reset();
}

Sources::Sources(const Services& services)
    : m_services(services)
{
}

void Sources::openAll(const QStringList& paths)
{
    if (paths.isEmpty()) {
        return;
    }
    show(nullptr); // the window lets go of the views that are about to be replaced
    std::vector<fs::path> firsts;
    std::ranges::transform(paths, std::back_inserter(firsts),
                           [this](const QString& path) { return addPath(path, true).capture.path; });
    show(&add(firsts.front()));
}

void Sources::showWorkspace(const QString& folder, const QString& document, quint64 line)
{
    showThen(addPath(folder, false), goingTo(normalPath(toPath(document)), line));
}

void Sources::show(Source* source)
{
    m_current = source;
    if (source != nullptr) {
        source->shownAt = ++m_showings;
        if (!source->view && !source->error && source->loading.job() == nullptr) {
            load(*source);
        }
    }
    Q_EMIT changed();
}

void Sources::reloadCurrent()
{
    if (Source* source = m_current; source != nullptr && source->isSecondReading) {
        show(nullptr);
        source->unload();
        show(source);
    } else if (source != nullptr) {
        open(fromPath(source->capture.path));
    }
}

void Sources::close(const Source* source)
{
    const auto position = std::ranges::find(m_sources, source, &std::unique_ptr<Source>::get);
    if (position != m_sources.end()) {
        const std::unique_ptr<Source> closed = std::move(*position);
        m_sources.erase(position);
        show(last([](const Source&) { return true; }));
    }
}

void Sources::closeAll()
{
    const auto closed = std::exchange(m_sources, {});
    show(nullptr);
}

Source* Sources::last(const std::function<bool(const Source&)>& fits) const
{
    Source* found = nullptr;
    for (const std::unique_ptr<Source>& source : m_sources) {
        if (fits(*source) && (found == nullptr || source->shownAt > found->shownAt)) {
            found = source.get();
        }
    }
    return found;
}

std::vector<Diagnostic> Sources::currentProblems() const
{
    return m_current != nullptr ? m_current->problems() : std::vector<Diagnostic>();
}

std::vector<fs::path> Sources::paths() const
{
    std::vector<fs::path> paths;
    for (const std::unique_ptr<Source>& source : m_sources) {
        if (!source->area->claim) {
            paths.push_back(source->capture.path);
        }
    }
    return paths;
}

std::vector<fs::path> Sources::evidence() const
{
    std::vector<fs::path> paths;
    for (const std::unique_ptr<Source>& source : m_sources) {
        paths.push_back(source->capture.path);
        if (source->view) {
            std::ranges::move(source->view->evidence(), std::back_inserter(paths));
        }
    }
    return paths;
}

Source& Sources::addPath(const QString& path, bool rereads)
{
    const fs::path file = path == "-" ? "-" : normalPath(toPath(path));
    const fs::path named = isWorkspace(file) && !isFolder(file) ? file.parent_path() : file;
    const Area& area = areaFor(named);
    const fs::path own = area.claim ? area.claim(named).value_or(named) : named;
    const bool listsCaptures = area.claim ? isFolder(own) && hasWorkspace(own) : isWorkspace(file);
    const Result<Workspace> workspace = listsCaptures ? readWorkspace(own) : Workspace();
    if (!area.claim && listsCaptures && workspace) {
        // An earlier attempt may have left the workspace itself in the list, as a failure.
        std::erase_if(m_sources, [&](const auto& source) { return source->capture.path == own && !source->view; });
        return addWorkspace(*workspace, rereads);
    }
    Source& source = add(own);
    if ((rereads || source.error) && canReread(source)) {
        source.unload();
    }
    source.area = &area;
    source.whenOpen = [file, page = m_services.firstPage](DocumentView& view) {
        view.reveal(file, 1);
        view.pages().showPage(page);
    };
    if (!workspace) {
        (area.claim ? source.warning : source.error) = workspace.error();
    } else if (listsCaptures) {
        source.workspace = workspace->folder;
        addWorkspace(*workspace, false);
    }
    return source;
}

Source& Sources::addWorkspace(const Workspace& workspace, bool rereads)
{
    for (const Capture& capture : workspace.captures) {
        Source& source = add(capture.path);
        if (rereads) {
            source.unload();
        }
        source.capture = capture;
        source.title = capture.title.empty() ? source.title : toShown(capture.title);
        source.workspace = workspace.folder;
        source.workspaceTitle =
            toShown(workspace.title.empty() ? workspace.folder.filename().string() : workspace.title);
        joinWorkspace(source);
    }
    Q_EMIT opened(fromPath(workspace.folder));
    return add(workspace.captures.front().path);
}

Source& Sources::add(const fs::path& path)
{
    if (Source* same = last([&](const Source& each) { return each.capture.path == path && !each.isSecondReading; })) {
        return *same;
    }
    Source& source = *m_sources.emplace_back(std::make_unique<Source>());
    source.capture.path = path;
    source.title = toShown(path.filename().string());
    source.area = &areaFor(path);
    return source;
}

void Sources::showInArea(const Source& source, const QString& areaName)
{
    const Area* area = &*std::ranges::find(areas(), areaName, &Area::name);
    Source* second =
        last([&](const Source& each) { return each.capture.path == source.capture.path && each.area == area; });
    if (second == nullptr) {
        second = m_sources.emplace_back(std::make_unique<Source>()).get();
        second->capture.path = source.capture.path;
        second->title = source.title;
        second->area = area;
        second->isSecondReading = true;
    }
    show(second);
}

void Sources::load(Source& source)
{
    const auto read = [area = source.area, path = source.capture.path, usesCache = m_services.usesCache](
                          const Progress& progress) { return area->load(path, usesCache, progress); };
    m_services.jobs.run(source.loading, "Opening " + source.title, read,
                        [this, &source](const Result<Area::ViewMaker>& makeView) {
                            if (makeView) {
                                adopt(source, (*makeView)(m_services));
                            } else {
                                source.error = makeView.error();
                            }
                            Q_EMIT changed();
                            if (const auto act = std::exchange(source.whenOpen, {}); act && makeView) {
                                act(*source.view);
                            }
                            if (makeView && source.workspace.empty()) {
                                Q_EMIT opened(fromPath(source.capture.path));
                            }
                        });
}

void Sources::adopt(Source& source, std::unique_ptr<DocumentView> view)
{
    source.view = std::move(view);
    source.view->otherCaptures = [this, &source] {
        std::vector<fs::path> others = paths();
        std::erase(others, source.capture.path);
        return others;
    };
    source.view->pages().showPage(m_services.firstPage);
    connect(source.view.get(), &DocumentView::problemsChanged, this, &Sources::problemsChanged);
    // Queued, as it may replace the view that asks.
    connect(source.view.get(), &DocumentView::openWanted, this, &Sources::open, Qt::QueuedConnection);
    connect(source.view.get(), &DocumentView::workspaceWanted, this, &Sources::showWorkspace);
    connect(source.view.get(), &DocumentView::areaWanted, this,
            [this, &source](const QString& name) { showInArea(source, name); });
    connect(source.view.get(), &DocumentView::captureWanted, this, [this](const QString& path, const Lead& lead) {
        showThen(add(normalPath(toPath(path))), [lead](DocumentView& opened) {
            if (auto* capture = qobject_cast<CaptureView*>(&opened)) {
                capture->follow(lead);
            }
        });
    });
    joinWorkspace(source);
}

void Sources::joinWorkspace(Source& source)
{
    CaptureView* view = source.captureView();
    if (view == nullptr || source.workspace.empty()) {
        return;
    }
    const auto warn = [this, &source](std::optional<Diagnostic> warning) {
        source.warning = std::move(warning);
        Q_EMIT problemsChanged();
    };
    view->workspace = source.workspace;
    if (m_services.remembersViews) {
        source.marks.reset();
        source.marks = std::make_unique<WorkspaceMarks>(view->timeline(), source.workspace, source.capture);
        connect(source.marks.get(), &WorkspaceMarks::failed, this, warn);
    }
    if (!source.capture.sha256.empty()) {
        const auto hash = [capture = source.capture](const Progress& progress) {
            return verifyCapture(capture, progress);
        };
        m_services.jobs.run(source.verifying, "Checking " + source.title, hash, [warn](const Result<>& same) {
            warn(same || same.error().rule == kCancelled ? std::nullopt : std::optional(same.error()));
        });
    }
}

void Sources::showThen(Source& source, std::function<void(DocumentView&)> act)
{
    show(&source);
    if (source.view) {
        act(*source.view);
    } else {
        source.whenOpen = std::move(act);
    }
}

} // namespace assay

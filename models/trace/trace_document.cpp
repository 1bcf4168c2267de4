#include "models/trace/trace_document.h"

#include "analysis/trace/inspect.h"
#include "analysis/trace/overview.h"
#include "analysis/trace/sheets/operator_details.h"
#include "analysis/trace/steps/annotations.h"
#include "models/qt_text.h"

namespace assay::trace {

namespace {

std::shared_ptr<const Matches> matchesOf(const TraceAnalysis& analysis, std::span<const EventId> events)
{
    Column<std::uint8_t, EventId> flags(analysis.trace->events.size(), 0);
    for (const EventId event : events) {
        flags[event] = 1;
    }
    return std::make_shared<const Matches>(analysis.tracks, std::move(flags));
}

/// The cache is written once the first frame has had the cores to itself.
constexpr int kCacheDelayMs = 300;

} // namespace

Result<LoadedTrace> loadTrace(const std::filesystem::path& path, bool usesCache, const Progress& progress)
{
    const std::optional<Cache> cache = usesCache ? std::optional(Cache::ofUser()) : std::nullopt;
    return openTrace(path, cache, progress).map([&](const OpenedTrace& opened) {
        // A fault in the user's models is shown on the pages that need them.
        const KernelGroupsPtr groups = groupKernels(opened.analysis, Catalog::ofUser().value_or(Catalog::builtIn()));
        return LoadedTrace{opened, groups, summarizeKernels(groups, Scope(*opened.analysis)),
                           outlineTable(opened.analysis), cache};
    });
}

TraceDocument::TraceDocument(JobRunner& jobs, LoadedTrace loaded, bool remembersView)
    : m_jobs(jobs)
    , m_loaded(std::move(loaded))
    , m_problems(analysis()->notices)
    , m_viewFile(remembersView ? viewStateFileOf(analysis()->file) : std::nullopt)
    , m_timeline(analysis()->tracks, m_history, restoreView())
    , m_search(jobs, m_selection, m_timeline,
               [analysis = analysis()](std::string_view text, const Progress& progress) {
                   return trace::search(*analysis, text, progress);
               })
    , m_details(describeTrace(*analysis()))
    , m_scoped{Scope(*analysis()), m_loaded.groups, m_loaded.kernels}
    , m_study(analysis(), m_loaded.cache)
{
    m_problems.insert(m_problems.end(), analysis()->remarks.begin(), analysis()->remarks.end());
    if (m_viewFile) {
        connect(&m_keeper.emplace(m_timeline, *m_viewFile), &ViewStateKeeper::failed, this,
                &TraceDocument::reportUnsavedView);
    }

    connect(&m_selection, &Selection::sliceChanged, this, &TraceDocument::inspectSelection);
    connect(&m_selection, &Selection::cleared, this, [this] {
        m_search.clearHighlight();
        scopeTo({});
    });
    connect(&m_study, &OperatorStudy::optionsChanged, this, &TraceDocument::sumKernels);
    connect(&m_selection, &Selection::rangeChanged, this, [this] {
        if (const std::optional<TrackRange>& range = m_selection.range()) {
            scopeTo(range->time);
        }
    });
    connect(&m_selection, &Selection::picked, this, [this](EventId slice) {
        if (const EventKind kind = analysis()->trace->kind[slice];
            kind == EventKind::Annotation || kind == EventKind::GpuAnnotation) {
            scopeTo(slice);
            Q_EMIT annotationPicked();
        }
    });

    if (m_loaded.opened.writeCache) {
        QTimer::singleShot(kCacheDelayMs, this, [this] {
            const auto write = [writeCache = m_loaded.opened.writeCache](const Progress& progress) {
                writeCache(progress);
                return Result<>();
            };
            m_jobs.run(m_caching, "Caching the trace", write, [](const Result<>&) {});
        });
    }
}

void TraceDocument::highlight(const QString& label, std::vector<EventId> events, bool areExamples)
{
    const auto find = [examples = std::move(events), areExamples](const OpScopePtr& source) {
        std::vector<EventId> all = examples;
        const OperatorTable operators = tabulateOperators(source, OperatorKey::Shapes);
        for (const EventId example : examples) {
            if (const std::optional<std::size_t> row = areExamples ? operators.rowOf(example) : std::nullopt) {
                std::ranges::copy(eventsOf(operators, *row), std::back_inserter(all));
            }
        }
        return matchesOf(source->operators->analysis(), all);
    };
    m_jobs.run(m_highlighting, "Highlighting", then(m_study.scoped(), find), [this, label](const auto& matches) {
        if (matches) {
            m_search.highlight(label, *matches);
        }
    });
}

void TraceDocument::explain(EventId slice, std::function<Explanation()> work)
{
    struct Explained {
        Details details;
        std::vector<Flow> arrows;
        std::shared_ptr<const Matches> matches;
    };
    m_selection.select(slice);
    const auto describe = [analysis = analysis(), slice, work = std::move(work)](const Progress&) -> Result<Explained> {
        Explanation explanation = work();
        return Explained{std::move(explanation.details), inspect(*analysis, slice).arrows,
                         matchesOf(*analysis, explanation.events)};
    };
    m_jobs.run(m_inspecting, "Inspecting", describe, [this](Result<Explained> explained) {
        if (explained) {
            m_details = std::move(explained->details);
            m_selection.setArrows(std::move(explained->arrows));
            m_search.highlight(toShown(m_details.title, 200), explained->matches);
            Q_EMIT detailsChanged();
        }
    });
}

ViewState TraceDocument::restoreView()
{
    const Result<ViewState> stored = m_viewFile ? readViewState(*m_viewFile) : ViewState();
    if (!stored) {
        reportUnsavedView(stored.error());
    }
    return stored.value_or(ViewState());
}

void TraceDocument::reportUnsavedView(const Diagnostic& problem)
{
    if (noteUnsavedView(m_problems, problem)) {
        Q_EMIT problemsChanged();
    }
}

void TraceDocument::inspectSelection()
{
    const auto describe = [analysis = analysis(), event = m_selection.slice()](const Progress&) -> Result<Inspection> {
        return event == EventId::None ? Inspection{describeTrace(*analysis)} : inspect(*analysis, event);
    };
    m_jobs.run(m_inspecting, "Inspecting", describe, [this](Result<Inspection> inspection) {
        m_details = inspection ? std::move(inspection->details) : Details{.warnings = {inspection.error().message}};
        m_selection.setArrows(inspection ? std::move(inspection->arrows) : std::vector<Flow>());
        Q_EMIT detailsChanged();
    });
}

void TraceDocument::scopeTo(const ScopeSubject& subject)
{
    if (subject != m_subject) {
        m_history.record([this, before = m_subject] { scopeTo(before); });
        m_subject = subject;
        sumKernels();
    }
}

void TraceDocument::sumKernels()
{
    // Only a graph capture can give kernels other operators than they had when the trace was loaded.
    const Recipe<OperatorsPtr> regrouped = m_study.options().captureFolder.empty() ? nullptr : m_study.operators();
    const auto summarize = [loaded = m_loaded.groups, regrouped,
                            subject = m_subject](const Progress& progress) -> Result<Scoped> {
        const OperatorsPtr operators = regrouped ? regrouped(progress).value_or(nullptr) : nullptr;
        const KernelGroupsPtr groups = operators ? groupKernels(operators) : loaded;
        const Scope scope(*groups->analysis, subject);
        return Scoped{scope, groups, summarizeKernels(groups, scope)};
    };
    m_jobs.run(m_scoping, "Summing kernels", summarize, [this](Result<Scoped> scoped) {
        if (!scoped) {
            m_subject = scope().subject();
            return;
        }
        m_scoped = std::move(*scoped);
        m_study.setScope(scope());
        Q_EMIT scopeChanged();
    });
}

} // namespace assay::trace

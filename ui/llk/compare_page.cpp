// This run beside others: one function across the architectures, or all candidates against an earlier audit.
#include "analysis/llk/open.h"
#include "analysis/llk/publish/tables.h"
#include "ui/llk/pages.h"
#include "views/data_table.h"
#include "views/file_dialogs.h"
#include "views/segments.h"
#include "views/when_shown.h"

#include <fmt/format.h>

namespace assay::llk {

namespace {

struct Loaded {
    std::vector<StatePtr> runs;
    Result<> outcome; ///< of the last that failed
};

Result<Loaded> load(const std::vector<std::filesystem::path>& paths, const Progress& progress)
{
    Loaded loaded;
    for (const std::filesystem::path& path : paths) {
        if (const Result<Run> run = openAny(path, {}, progress).map(withItsReview).and_then(withAudit)) {
            loaded.runs.push_back(std::make_shared<const RunState>(*run));
        } else {
            loaded.outcome = Failure(run.error());
        }
    }
    return loaded;
}

class ComparePage : public QWidget {
public:
    explicit ComparePage(const PageContext& context)
        : m_context(context)
        , m_kinds(new Segments({"Architectures", "Earlier audit"}))
        , m_list(new DataTable(context.theme(), context.services.jobs, "Comparison"))
        , m_across(new DataTable(context.theme(), context.services.jobs, "Across architectures",
                                 DataTable::Toolbar::CaptionOnly))
        , m_error(makeErrorLabel())
    {
        setFocusProxy(m_list);
        auto* controls = new QWidget;
        QHBoxLayout* row = makeRow(controls, {8});
        row->addWidget(m_kinds);
        addButton(*row, "Add a run…", [this] {
            askForFile(this, "A review, an audit or a fact base", "All files (*)",
                       [this](const std::filesystem::path& file) { open({file}); });
        });
        m_list->addControl(controls);
        m_error->setContentsMargins(12, 4, 12, 4);
        auto* both = withHairlines(new QSplitter(Qt::Vertical));
        both->addWidget(m_list);
        both->addWidget(m_across);
        both->setSizes({300, 300});
        QVBoxLayout* layout = makeColumn(this);
        layout->addWidget(m_error);
        layout->addWidget(both, 1);

        connect(m_kinds, &Segments::chosen, this, [this] { refresh(); });
        connect(m_list, &DataTable::rowChosen, this, [this](std::size_t chosen) { choose(chosen); });
        connect(m_list, &DataTable::rowActivated, this, [this](std::size_t chosen) { follow(chosen); });
        connect(&context.document, &RunDocument::changed, this, [this] { m_refresh.request(); });
        connect(&context.navigator, &Navigator::functionWanted, this, [this](const std::string& function) {
            m_function = function;
            m_kinds->setCurrent(0);
            refresh();
        });
    }

private:
    /// One of the same architecture is the earlier audit.
    void open(const std::vector<std::filesystem::path>& paths)
    {
        m_context.services.jobs.run(
            m_loading, "Reading other runs", std::bind_front(load, paths), [this](const Result<Loaded>& loaded) {
                for (const StatePtr& run : loaded.value_or(Loaded()).runs) {
                    m_runs[run->audit.arch] = run;
                    m_kinds->setCurrent(run->audit.arch == m_context.state().audit.arch ? 1 : 0);
                }
                refresh();
                showOutcome(*m_error, loaded ? loaded->outcome : Failure(loaded.error()));
            });
    }

    [[nodiscard]] std::vector<const RunState*> runs() const
    {
        std::vector<const RunState*> all;
        for (const Arch arch : every<Arch>()) {
            all.push_back(arch == m_context.state().audit.arch ? &m_context.state() : m_runs[arch].get());
        }
        std::erase(all, nullptr);
        return all;
    }

    void refresh()
    {
        const RunState& state = m_context.state();
        if (!std::exchange(m_hasLooked, true)) {
            open(siblingsOf(m_context.document.path(), state.audit.arch));
        }
        m_across->setVisible(m_kinds->current() == 0);
        m_kinds->current() == 0 ? showFunctions() : showChanges(state.audit);
    }

    void showFunctions()
    {
        const Table functions = functionTable(runs());
        Texts degraded;
        for (const RunState* run : runs()) {
            if (!run->audit.degraded.empty()) {
                degraded.emplace_back(wordOf(run->audit.arch));
            }
        }
        m_list->setTable(functions,
                         toQt(degraded.empty() ? "Candidates by function"
                                               : fmt::format("{} ({})", kDegraded, fmt::join(degraded, ", "))),
                         "No known pattern matched.");
        m_names.clear();
        for (std::size_t row = 0; row < functions.rowCount; ++row) {
            m_names.push_back(exactText(functions.columns.front().cell(row), Unit::Text));
        }
        if (!m_names.empty()) {
            const auto row =
                static_cast<std::size_t>(std::ranges::find(m_names, m_function) - m_names.begin()) % m_names.size();
            m_list->setCurrentRow(row);
            choose(row);
        }
    }

    void showChanges(const Audit& audit)
    {
        const StatePtr& earlier = m_runs[audit.arch];
        std::vector<Change> changes =
            earlier ? compareAudits(earlier->audit, audit).value_or(std::vector<Change>()) : std::vector<Change>();
        const std::size_t same =
            std::erase_if(changes, [](const Change& change) { return change.kind == ChangeKind::Same; });
        m_names.clear();
        std::ranges::transform(changes, std::back_inserter(m_names),
                               [](const Change& change) { return change.finding().id; });
        m_list->setTable(changeTable(changes), earlier ? QString("%1 the same").arg(same) : "",
                         earlier ? "No candidate is new, changed or gone."
                                 : "Add an earlier run of this architecture.");
    }

    void choose(std::size_t row)
    {
        if (m_kinds->current() == 0) {
            m_function = m_names.at(row);
            m_across->setTable(acrossTable(runs(), m_function), toShown(m_function), {});
        }
    }

    void follow(std::size_t row)
    {
        for (const Finding& finding : m_context.state().audit.findings) {
            if ((m_kinds->current() == 0 ? finding.function : finding.id) == m_names.at(row)) {
                Q_EMIT m_context.navigator.itemWanted(finding.id);
                return;
            }
        }
    }

    PageContext m_context;
    Segments* m_kinds;
    DataTable* m_list;
    DataTable* m_across;
    QLabel* m_error;
    Per<Arch, StatePtr> m_runs;
    Texts m_names; ///< the function or candidate of each row
    std::string m_function;
    bool m_hasLooked = false; ///< for the other architectures' files beside this one
    JobSlot m_loading;
    WhenShown m_refresh{this, [this] { refresh(); }};
};

} // namespace

QWidget* makeComparePage(const PageContext& context)
{
    return new ComparePage(context);
}

} // namespace assay::llk

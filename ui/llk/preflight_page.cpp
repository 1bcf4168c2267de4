// What the reviewer has at hand, what each missing source costs, and the choice to proceed.
#include "analysis/core/io/files.h"
#include "analysis/llk/publish/tables.h"
#include "analysis/llk/review/actions.h"
#include "ui/llk/pages.h"
#include "views/file_dialogs.h"
#include "views/form_dialog.h"
#include "views/summary_view.h"
#include "views/when_shown.h"

#include <QGridLayout>

#include <fmt/format.h>

namespace assay::llk {

namespace {

class PreflightPage : public SummaryView {
public:
    explicit PreflightPage(const PageContext& context)
        : SummaryView(context.theme(), "Source preflight")
        , m_context(context)
    {
        connect(&context.document, &RunDocument::changed, this, [this] { m_refresh.request(); });
    }

private:
    struct Row {
        SourceStatus source;
        QComboBox* state;
        QLabel* bound;
    };

    void refresh()
    {
        const RunState& state = m_context.state();
        clear();
        m_rows.clear();
        addVerdict({"Which sources do you have?", state.hasProceeded()
                                                      ? "Proceeded by " + describe(state.review->preflight.author) +
                                                            ". If a state changes, proceed again."
                                                      : "A verdict needs an authority, and code is none. A search "
                                                        "index counts only if it finds the word Tensix."});
        auto* card = withRole(new QWidget, "card");
        m_grid = new QGridLayout(card);
        m_grid->setContentsMargins(12, 8, 12, 8);
        m_grid->setVerticalSpacing(4);
        m_grid->setHorizontalSpacing(12);
        m_grid->setColumnStretch(2, 3);
        m_grid->setColumnStretch(3, 2);
        int column = 0;
        for (const char* heading : {"Source", "At hand", "What it is", "Without it"}) {
            m_grid->addWidget(makeLabel(heading, "caption"), 0, column++);
        }
        for (const SourceStatus& source : suggestedSources(state.run, *state.review)) {
            addSource(source);
        }
        add(card);
        add(m_limits = makeWrappedLabel());
        add(makeInputs());
        add(m_error = makeErrorLabel());
        showLimits();
    }

    void addSource(const SourceStatus& source)
    {
        const SourceRole* role = m_context.state().run.registry->sources.of(source.id);
        const Row row{source, new QComboBox, makeWrappedLabel()};
        row.state->addItems(wordChoices<SourceState>());
        row.state->setCurrentIndex(static_cast<int>(source.state));
        row.state->setAccessibleName(toShown(source.id));
        row.state->setEnabled(source.id != "code"); // it follows from the source tree below
        const int at = m_grid->rowCount();
        m_grid->addWidget(makeLabel(toShown(source.id), "heading"), at, 0);
        m_grid->addWidget(row.state, at, 1);
        m_grid->addWidget(makeWrappedLabel(toShown(role != nullptr ? role->role : source.note), "caption"), at, 2);
        m_grid->addWidget(withRole(row.bound, "caption"), at, 3);
        m_rows.push_back(row);
        connect(row.state, &QComboBox::currentIndexChanged, this, [this] { showLimits(); });
    }

    QLineEdit* addPath(QGridLayout& grid, const QString& name, const std::filesystem::path& path, const QString& hint)
    {
        const int row = grid.rowCount();
        auto* line = new QLineEdit(fromPath(path));
        line->setAccessibleName(name);
        line->setPlaceholderText(hint);
        QHBoxLayout* both = makeRow(nullptr, {4});
        both->addWidget(line, 1);
        const auto choose = [this, name, line] {
            const auto take = [line](const std::filesystem::path& chosen) { line->setText(fromPath(chosen)); };
            line == m_tree ? askForFolder(line, name, take) : askForFile(line, name, "Reviews (*.json)", take);
        };
        if (!hint.isEmpty()) { // one that exists already
            addButton(*both, "Choose…", choose);
        }
        grid.addWidget(makeLabel(name, "muted"), row, 0);
        grid.addLayout(both, row, 1);
        return line;
    }

    QWidget* makeInputs()
    {
        const RunState& state = m_context.state();
        auto* inputs = new QWidget;
        auto* grid = new QGridLayout(inputs);
        grid->setContentsMargins({});
        grid->setVerticalSpacing(4);
        m_tree = addPath(*grid, "Source tree", state.run.files.source,
                         "Without it, only facts are shown and nothing can be cited");
        m_prior = addPath(*grid, "Last review", state.run.files.prior,
                          "Its verdicts and seams carry over where their citations hold");
        m_file = addPath(*grid, "Saved as", m_context.document.reviewFile(), {});
        m_mode = new QComboBox;
        m_mode->setAccessibleName("Mode");
        m_mode->addItems(wordChoices<Mode>());
        m_mode->setCurrentIndex(static_cast<int>(state.review->mode));
        QHBoxLayout* last = makeRow(nullptr, {8});
        last->addWidget(m_mode);
        last->addStretch();
        addButton(*last, "Add a source…", [this] { askForSource(); });
        addButton(*last, "Proceed", [this] { goOn(); }, "accent");
        const int row = grid->rowCount();
        grid->addWidget(makeLabel("Mode", "muted"), row, 0);
        grid->addLayout(last, row, 1);
        connect(m_tree, &QLineEdit::textChanged, this, [this] { probe(); });
        return inputs;
    }

    void probe()
    {
        Run run = m_context.state().run;
        const std::filesystem::path tree = toPath(m_tree->text().trimmed());
        run.source = isFolder(tree) ? std::make_shared<const SourceTree>(tree) : nullptr;
        const std::vector<SourceStatus> probed = probeSources(run);
        for (const Row& row : m_rows) {
            const SourceRole* role = run.registry->sources.of(row.source.id);
            if (const SourceStatus* source = findById(probed, row.source.id);
                source != nullptr && role != nullptr && role->isLocal) {
                row.state->setCurrentIndex(static_cast<int>(source->state));
            }
        }
    }

    [[nodiscard]] std::vector<SourceStatus> sources() const
    {
        std::vector<SourceStatus> all;
        for (const Row& row : m_rows) {
            all.emplace_back(row.source).state = chosenIn<SourceState>(*row.state);
        }
        return all;
    }

    void showLimits()
    {
        const Arch arch = m_context.state().audit.arch;
        const Registry& registry = *m_context.state().run.registry;
        for (const Row& row : m_rows) {
            const auto state = chosenIn<SourceState>(*row.state);
            row.bound->setText(state == SourceState::No || state == SourceState::IndexDown
                                   ? toShown(boundedBy(row.source.id, arch, registry))
                                   : "");
        }
        const Texts limits = limitsOf(arch, sources(), registry);
        m_limits->setText(
            toShown(limits.empty() ? "Every class has an authority." : fmt::to_string(fmt::join(limits, " "))));
    }

    void askForSource()
    {
        auto* dialog = new FormDialog(this, "Add a source", "Add");
        const QLineEdit* id = dialog->addLine("Name");
        const QLineEdit* note = dialog->addLine("What it is");
        dialog->addNote(
            "It is recorded with the run. It settles verdicts only if your registry lists it under authority.");
        dialog->openFor([this, id, note]() -> Result<> {
            if (const std::vector<SourceStatus> known = sources();
                typedIn(*id).empty() || findById(known, typedIn(*id)) != nullptr) {
                return failure("M00", {}, "The source needs a name of its own.");
            }
            addSource({typedIn(*id), SourceState::Yes, typedIn(*note)});
            showLimits();
            return {};
        });
    }

    void goOn()
    {
        RunDocument& document = m_context.document;
        const auto pathIn = [](const QLineEdit* line) { return toPath(line->text().trimmed()); };
        const Result<> saved = document.applyWith({pathIn(m_file), {}, pathIn(m_tree), pathIn(m_prior)},
                                                  proceed(document.reviewer, sources(), chosenIn<Mode>(*m_mode)));
        if (showOutcome(*m_error, saved)) {
            Q_EMIT m_context.navigator.pageWanted("overview");
        }
    }

    PageContext m_context;
    std::vector<Row> m_rows;
    QGridLayout* m_grid = nullptr;
    QLabel* m_limits = nullptr;
    QLabel* m_error = nullptr;
    QLineEdit* m_tree = nullptr;
    QLineEdit* m_prior = nullptr;
    QLineEdit* m_file = nullptr;
    QComboBox* m_mode = nullptr;
    WhenShown m_refresh{this, [this] { refresh(); }};
};

} // namespace

QWidget* makePreflightPage(const PageContext& context)
{
    return new PreflightPage(context);
}

} // namespace assay::llk

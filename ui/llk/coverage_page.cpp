// What the run covers: the ledger of files, its bounds, the reconciliation with the last run, and registry drift.
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/publish/tables.h"
#include "analysis/llk/review/actions.h"
#include "analysis/llk/review/carry_over.h"
#include "ui/llk/pages.h"
#include "views/data_table.h"
#include "views/editor/notice_bar.h"
#include "views/file_dialogs.h"
#include "views/form_dialog.h"
#include "views/segments.h"
#include "views/when_shown.h"

#include <QPointer>

#include <fmt/format.h>

namespace assay::llk {

namespace {

enum class Part : std::uint8_t { Ledger, Bounds, Reconciliation, Drift };

class CoveragePage : public QWidget {
public:
    explicit CoveragePage(const PageContext& context)
        : m_context(context)
        , m_parts(new Segments({"Ledger", "Bounds", "Reconciliation", "Drift"}))
        , m_table(new DataTable(context.theme(), context.services.jobs, "Coverage"))
        , m_bar(new NoticeBar("Actions"))
        , m_error(makeErrorLabel())
    {
        setFocusProxy(m_table);
        m_table->addControl(m_parts);
        m_error->setContentsMargins(12, 4, 12, 4);
        QVBoxLayout* layout = makeColumn(this);
        layout->addWidget(m_table, 1);
        layout->addWidget(m_error);
        layout->addWidget(m_bar);

        addLocalCommand(this, "Mark the file as audited", {Qt::Key_Y}, [this] { markAudited(); });
        connect(m_parts, &Segments::chosen, this, [this] {
            m_table->setCurrentRow({});
            refresh();
        });
        connect(m_table, &DataTable::rowActivated, this, [this](std::size_t row) { follow(row); });
        connect(&context.document, &RunDocument::changed, this, [this] { m_refresh.request(); });
    }

private:
    [[nodiscard]] Part part() const { return static_cast<Part>(m_parts->current()); }
    [[nodiscard]] const Review& review() const { return *m_context.state().review; }

    /// A button that acts on the current row.
    NoticeBar::Remedy onRow(const QString& title, void (CoveragePage::*act)(std::size_t))
    {
        return {title, [this, act] {
                    if (const std::optional<std::size_t> row = m_table->currentRow()) {
                        (this->*act)(*row);
                    } else {
                        showOutcome(*m_error, failure("usage", {}, "This acts on a row, and none is chosen."));
                    }
                }};
    }

    void refresh()
    {
        const RunState& state = m_context.state();
        const Tally tally = tallyOf(state);
        const std::size_t row = m_table->currentRow().value_or(0);
        const QIcon icon = m_context.theme().icon(Severity::Note);
        m_error->hide();
        switch (part()) {
        case Part::Ledger:
            m_table->setTable(ledgerTable(state),
                              QString("%1 of %2 not opened").arg(tally.unopenedFiles).arg(tally.files),
                              "The audit lists no file.");
            m_bar->say(icon, "Parsing a file does not audit it. Enter opens it, and Y marks it as audited.",
                       {onRow("Read", &CoveragePage::follow), onRow("Mark…", &CoveragePage::askToMark)});
            break;
        case Part::Bounds:
            m_table->setTable(boundTable(state), toQt(countOf(tally.openBounds, "open bound")),
                              "No bound is recorded.");
            m_bar->say(icon, "A class cannot be closed while an open bound names it.",
                       {{"Add a bound…", [this] { askForBound(); }}, onRow("Close…", &CoveragePage::askToClose)});
            break;
        case Part::Reconciliation:
            m_table->setTable(reconcileTable(state, review().reconcile),
                              toQt(countOf(tally.carried, "verdict") + " carried over"),
                              "Name the last review on the Preflight page, and proceed.");
            m_bar->say(icon, "Every verdict of the last run is accounted for here.",
                       {onRow("Match with an entry…", &CoveragePage::askToMatch)});
            break;
        case Part::Drift:
            showDrift(icon);
        }
        m_table->setCurrentRow(row < m_table->table().rowCount ? std::optional(row) : std::nullopt);
    }

    void showDrift(const QIcon& icon)
    {
        const Result<std::vector<Gap>> gaps = loadGaps(usersGapsFile());
        showOutcome(*m_error, gaps.map([](const auto&) {}));
        m_drift =
            findDrift(m_context.state().run, m_baseline ? &*m_baseline : nullptr, gaps.value_or(std::vector<Gap>()));
        m_table->setTable(driftTable(m_drift), m_baseline ? "" : "D1 is not checked without a baseline",
                          "No sign of drift was found.");
        const auto chooseBaseline = [this] {
            askForFile(this, "Baseline audit", "Audits (*.json)", [this](const std::filesystem::path& file) {
                showOutcome(*m_error, readAudit(file).map([this](const Audit& audit) {
                    m_baseline = audit;
                    refresh();
                }));
            });
        };
        m_bar->say(icon, "A registry that lags behind the code looks clean.",
                   {{"Baseline…", chooseBaseline},
                    onRow("Defer…", &CoveragePage::askToDefer),
                    onRow("Add to my registry…", &CoveragePage::askToExtend)});
    }

    void follow(std::size_t row)
    {
        std::optional<Site> site;
        if (part() == Part::Ledger) {
            site = {review().ledger.files.at(row).file, 1};
        } else if (part() == Part::Drift) {
            site = m_drift.at(row).site;
        } else if (const Entry* entry = part() == Part::Reconciliation
                                            ? findById(review().entries, review().reconcile.at(row).entry)
                                            : nullptr) {
            Q_EMIT m_context.navigator.itemWanted(entry->candidate.empty() ? entry->id : entry->candidate);
        }
        if (site) {
            Q_EMIT m_context.navigator.siteWanted(*site);
        }
    }

    void markAudited()
    {
        RunDocument& document = m_context.document;
        if (const std::optional<std::size_t> row = m_table->currentRow(); row && part() == Part::Ledger) {
            showOutcome(*m_error, document.apply(markFiles(document.reviewer, {review().ledger.files.at(*row).file},
                                                           FileState::Audited, {})));
        }
    }

    void askToMark(std::size_t row)
    {
        const std::string file = review().ledger.files.at(row).file;
        const std::string folder = file.substr(0, file.size() - baseName(file).size());
        Texts neighbours{file};
        for (const LedgerRow& other : review().ledger.files) {
            if (other.file != file && other.file.starts_with(folder) && other.state == FileState::NotOpened) {
                neighbours.push_back(other.file);
            }
        }
        auto* dialog = new FormDialog(this, "Mark " + toShown(baseName(file)), "Mark");
        QComboBox* state = dialog->addChoice("State", wordChoices<FileState>());
        state->setCurrentIndex(static_cast<int>(FileState::Audited));
        const QLineEdit* reason = dialog->addLine("Reason", {}, "Needed for abstained and out-of-scope");
        QCheckBox* all = dialog->addCheck(
            toShown(fmt::format("Also the {} below {}", countOf(neighbours.size() - 1, "unopened file"), folder)));
        all->setVisible(neighbours.size() > 1);
        dialog->openFor([=, &document = m_context.document] {
            return document.apply(markFiles(document.reviewer, all->isChecked() ? neighbours : Texts{file},
                                            chosenIn<FileState>(*state), typedIn(*reason)));
        });
    }

    void askForBound()
    {
        auto* dialog = new FormDialog(this, "Add a bound", "Add");
        const QLineEdit* text =
            dialog->addLine("Limit", {}, "What the run could not establish, or where a source contradicts the rules");
        const QComboBox* hazard = dialog->addChoice("Class", QStringList("All classes") + wordChoices<HazardClass>());
        dialog->openFor([=, &document = m_context.document] {
            return document.apply(addBound(typedIn(*text), hazard->currentIndex() == 0
                                                               ? listOfEvery<HazardClass>()
                                                               : std::vector{chosenIn<HazardClass>(*hazard)}));
        });
    }

    void askToClose(std::size_t row)
    {
        const Bound& bound = review().bounds.at(row);
        auto* dialog = new FormDialog(this, "Close a bound", "Close it");
        dialog->addNote(toShown(bound.text + ". " + std::string(meaningOfNote(bound.text))));
        const QLineEdit* text = dialog->addLine("Closed by", {}, "What covers the gap");
        dialog->openFor([text, id = bound.id, &document = m_context.document] {
            return document.apply(closeBound({document.reviewer, typedIn(*text)}, id));
        });
    }

    void askToMatch(std::size_t row)
    {
        auto* dialog = new FormDialog(this, "Which entry of this run answers it?", "Match");
        QComboBox* entry = dialog->addChoice("Entry", {});
        for (const Entry* each : m_context.state().standing.liveEntries()) {
            entry->addItem(toShown(fmt::format("{} at {}", wordOf(each->verdict), shortName(each->site))),
                           toQt(each->id));
        }
        dialog->openFor([entry, prior = review().reconcile.at(row).prior, &document = m_context.document] {
            return document.apply(matchPrior(prior, entry->currentData().toString().toStdString()));
        });
    }

    void askToDefer(std::size_t row)
    {
        auto* dialog = new FormDialog(this, "Record " + toShown(m_drift.at(row).name) + " as a known gap", "Defer");
        dialog->addNote("It is added to " + fromPath(usersGapsFile()));
        const QLineEdit* why = dialog->addLine("Why it can wait");
        dialog->openFor([this, why, drift = m_drift.at(row)] {
            return deferDrift(usersGapsFile(), drift, typedIn(*why)).map([this] { refresh(); });
        });
    }

    void askToExtend(std::size_t row)
    {
        const Drift& drift = m_drift.at(row);
        const std::filesystem::path file = m_context.state().run.registry->userFile;
        auto* dialog = new FormDialog(this, "Add a name to your registry", "Add, and check again");
        dialog->addNote("This changes " + fromPath(file.empty() ? usersRegistryFile() : file) +
                        ", and replaces the audit.");
        QComboBox* table = dialog->addChoice("Table", {toQt(drift.table), "neutral_calls"});
        table->setEditable(true);
        const QLineEdit* name = dialog->addLine("Name", toQt(drift.name));
        const QLineEdit* meaning =
            dialog->addLine("Meaning", {}, "Such as barrier, push or wait; none for a plain list");
        dialog->openForJob([=, &document = m_context.document] {
            document.extendRegistry({table->currentText().toStdString(), typedIn(*name), typedIn(*meaning)},
                                    [open = QPointer(dialog)](const Result<>& outcome) {
                                        if (open) {
                                            open->conclude(outcome);
                                        }
                                    });
        });
    }

    PageContext m_context;
    Segments* m_parts;
    DataTable* m_table;
    NoticeBar* m_bar;
    QLabel* m_error;
    std::optional<Audit> m_baseline;
    std::vector<Drift> m_drift;
    WhenShown m_refresh{this, [this] { refresh(); }};
};

} // namespace

QWidget* makeCoveragePage(const PageContext& context)
{
    return new CoveragePage(context);
}

} // namespace assay::llk

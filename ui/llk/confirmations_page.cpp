// What waits for a second look: annotations, with their flag, evidence and source together, and in an exhaustive run
// the entries that another person checks.
#include "analysis/llk/publish/difference.h"
#include "analysis/llk/publish/tables.h"
#include "ui/llk/dialogs.h"
#include "ui/llk/pages.h"
#include "ui/llk/source_pane.h"
#include "views/data_table.h"
#include "views/details_view.h"
#include "views/editor/notice_bar.h"
#include "views/segments.h"
#include "views/when_shown.h"

namespace assay::llk {

namespace {

class ConfirmationsPage : public QWidget {
public:
    explicit ConfirmationsPage(const PageContext& context)
        : m_context(context)
        , m_kinds(new Segments({"Annotations", "Second checks"}))
        , m_table(new DataTable(context.theme(), context.services.jobs, "Confirmation queue"))
        , m_bar(new NoticeBar("Confirmation"))
        , m_error(makeErrorLabel())
        , m_details(new DetailsView(context.theme()))
        , m_source(new SourcePane(context, false))
        , m_difference(new SourceView(context.theme(), "What changed"))
        , m_chosen(new QWidget)
    {
        setFocusProxy(m_table);
        m_table->addControl(m_kinds);
        m_error->setContentsMargins(12, 4, 12, 4);
        m_difference->setMarginLineNumbers(0, false);
        auto* code = withHairlines(new QSplitter(Qt::Vertical));
        code->addWidget(m_difference);
        code->addWidget(m_source);
        code->setSizes({110, 260});
        auto* both = withHairlines(new QSplitter);
        both->addWidget(m_details);
        both->addWidget(code);
        both->setSizes({360, 640});
        QVBoxLayout* lower = makeColumn(m_chosen);
        lower->addWidget(m_bar);
        lower->addWidget(m_error);
        lower->addWidget(both, 1);
        QVBoxLayout* layout = makeColumn(this);
        layout->addWidget(m_table, 1);
        layout->addWidget(m_chosen, 3);
        m_table->setMinimumHeight(150);

        addLocalCommand(this, "Confirm", {Qt::Key_Y}, [this] { sign(); });
        connect(m_kinds, &Segments::chosen, this, [this] { refresh(); });
        connect(m_table, &DataTable::rowChosen, this, [this](std::size_t row) { showRow(row); });
        connect(&context.document, &RunDocument::changed, this, [this] { m_refresh.request(); });
    }

private:
    [[nodiscard]] bool showsChecks() const { return m_kinds->current() == 1; }

    void refresh()
    {
        const RunState& state = m_context.state();
        m_ids.clear();
        if (showsChecks()) {
            std::ranges::transform(state.secondChecks(), std::back_inserter(m_ids), &Entry::id);
            m_table->setTable(secondCheckTable(state),
                              "Flags must be checked by a second person, and SAFE verdicts may be",
                              "Second checks are for the verdicts of an exhaustive run.");
        } else {
            std::ranges::transform(state.annotations(), std::back_inserter(m_ids), &Join::id);
            m_table->setTable(annotationTable(state),
                              toQt(countOf(tallyOf(state).unconfirmed, "annotation") + " to confirm"),
                              "There is no annotation. In the worklist, A puts ANNOTATED-SAFE beside a flag.");
        }
        m_chosen->setVisible(!m_ids.empty());
        if (!m_ids.empty()) {
            const auto row = static_cast<std::size_t>(std::ranges::find(m_ids, m_id) - m_ids.begin()) % m_ids.size();
            m_table->setCurrentRow(row);
            showRow(row);
        }
    }

    void showRow(std::size_t row)
    {
        const RunState& state = m_context.state();
        const SourceTree* source = state.run.source.get();
        m_id = m_ids.at(row);
        const Join* annotation = showsChecks() ? nullptr : state.standing.join(m_id);
        const Entry* entry = state.standing.entry(annotation != nullptr ? annotation->target : m_id);
        if (entry == nullptr) {
            m_details->setDetails({"The annotation targets no entry"});
            return;
        }
        m_details->setDetails({std::string(wordOf(state.standing.effective(*entry))) + " at " + shortName(entry->site),
                               std::string(wordOf(entry->hazard)),
                               {},
                               {sectionOf(annotation != nullptr ? "The flag, which stays, and the evidence" : "Verdict",
                                          *entry, state.standing, source)}});
        std::vector<SourcePane::Mark> marks;
        addCitedMarks(marks, annotation != nullptr ? annotation->cites : entry->cites, source);
        marks.push_back({entry->site, Token::Accent, annotation != nullptr ? "flagged site" : "site"});
        const Site first = marks.front().site;
        m_source->showSite(first, std::move(marks));
        showDifference(annotation != nullptr ? annotation->cites : std::vector<Citation>());
        annotation != nullptr ? showState(*annotation, *entry) : showState(*entry);
        m_error->hide();
    }

    void showDifference(const std::vector<Citation>& cites)
    {
        const std::string text = m_context.state().run.source ? changesTo(cites, *m_context.state().run.source) : "";
        std::vector<SourceView::Mark> marks;
        std::uint64_t number = 0;
        for (const std::string_view line : split(text, '\n')) {
            if (++number; line.starts_with('-') || line.starts_with('+')) {
                marks.push_back({number, line.starts_with('-') ? Token::Error : Token::Ok});
            }
        }
        m_difference->setSource(text, SourceView::Syntax::Plain);
        m_difference->setMarks(std::move(marks));
        m_difference->setVisible(!text.empty());
    }

    void showState(const Join& annotation, const Entry& entry)
    {
        const SourceTree* source = m_context.state().run.source.get();
        const Theme& theme = m_context.theme();
        const QString words = toShown(describeConfirmation(annotation, source));
        const NoticeBar::Remedy anew{"Annotate anew…", [this, entry] { askToAnnotate(this, m_context, entry, {}); }};
        switch (stateOf(annotation, source)) {
        case AnnotationState::Stale:
            m_bar->say(theme.icon(Severity::Warning),
                       "The cited lines have changed, so it counts as unconfirmed. It is " + words + '.', {anew});
            break;
        case AnnotationState::Pending:
            m_bar->say(iconOf(theme, GraphState::Open), "Do the cited lines show what the annotation says?",
                       {anew, {"Confirm", [this] { sign(); }}});
            break;
        case AnnotationState::Confirmed:
            m_bar->say(iconOf(theme, GraphState::Good), "It is " + words + '.', {anew});
        }
    }

    void showState(const Entry& entry)
    {
        if (entry.verified) {
            m_bar->say(iconOf(m_context.theme(), GraphState::Good),
                       toShown("Verified by " + describe(*entry.verified) + '.'));
        } else {
            m_bar->say(iconOf(m_context.theme(), GraphState::Open),
                       "Do the source and the authority bear the verdict out?",
                       {{"Escalate…", [this, entry] { askToEscalate(this, m_context, entry, {}); }},
                        {"Verify", [this] { sign(); }}});
        }
    }

    void sign()
    {
        if (!m_ids.empty()) {
            RunDocument& document = m_context.document;
            showOutcome(*m_error, document.apply((showsChecks() ? verify : confirm)(document.reviewer, m_id)));
        }
    }

    PageContext m_context;
    Segments* m_kinds;
    DataTable* m_table;
    NoticeBar* m_bar;
    QLabel* m_error;
    DetailsView* m_details;
    SourcePane* m_source;
    SourceView* m_difference;
    QWidget* m_chosen;
    Texts m_ids; ///< of the table's rows
    std::string m_id;
    WhenShown m_refresh{this, [this] { refresh(); }};
};

} // namespace

QWidget* makeConfirmationsPage(const PageContext& context)
{
    return new ConfirmationsPage(context);
}

} // namespace assay::llk

// The candidates beside their source. A letter starts a verdict, Enter saves it, and the next open site comes up.
#include "analysis/llk/catalogue.h"
#include "analysis/llk/review/carry_over.h"
#include "ui/llk/dialogs.h"
#include "ui/llk/pages.h"
#include "ui/llk/source_pane.h"
#include "ui/llk/verdict_form.h"
#include "ui/llk/work_list.h"
#include "views/details_view.h"
#include "views/when_shown.h"

#include <QAction>
#include <QMenu>

#include <fmt/format.h>

namespace assay::llk {

namespace {

constexpr auto kVerdictKeys = std::to_array<std::pair<Verdict, Qt::Key>>({{Verdict::Safe, Qt::Key_S},
                                                                          {Verdict::FalsePositive, Qt::Key_F},
                                                                          {Verdict::Dismissed, Qt::Key_D},
                                                                          {Verdict::Latent, Qt::Key_L},
                                                                          {Verdict::HardeningGap, Qt::Key_H},
                                                                          {Verdict::Uncertain, Qt::Key_U},
                                                                          {Verdict::Race, Qt::Key_R}});

Details detailsOf(const WorkItem& item, const RunState& state)
{
    Details details{item.finding != nullptr ? item.finding->fullHint() : "Found by a reviewer",
                    item.finding != nullptr ? item.finding->detail : std::string(wordOf(item.hazard))};
    const SourceTree* source = state.run.source.get();
    if (item.isStale) {
        details.warnings.emplace_back("The lines that this verdict cites have changed. Decide it again.");
    }
    for (const Entry* entry : state.standing.liveEntries()) {
        if (entry == item.entry || (item.finding != nullptr && entry->candidate == item.key)) {
            details.sections.push_back(sectionOf(entry == item.entry ? "Verdict" : "Another reviewer's verdict", *entry,
                                                 state.standing, source));
        }
    }
    if (item.prior != nullptr) {
        details.sections.push_back(
            sectionOf("Last run, not carried over", *item.prior, Standing(*state.run.prior), source));
    }
    const std::string blind =
        item.finding != nullptr ? std::string(textOf(item.finding->checker).blindSpots) : blindSpotsOf(item.hazard);
    details.sections.push_back({std::string(wordOf(item.hazard)),
                                {{"Look for", std::string(textOf(item.hazard).guidance)},
                                 {"Blind spots", blind + ". " + std::string(kBlindToAll)}}});
    return details;
}

class WorklistPage : public QSplitter {
public:
    explicit WorklistPage(const PageContext& context)
        : m_context(context)
        , m_list(new WorkList(context))
        , m_source(new SourcePane(context, true))
        , m_details(new DetailsView(context.theme()))
        , m_form(new VerdictForm(context))
        , m_decision(new QWidget)
    {
        setFocusProxy(m_list);
        QVBoxLayout* decision = makeColumn(withRole(m_decision, "panel"));
        decision->addLayout(makeButtons());
        decision->addWidget(m_details, 1);
        m_decision->setFixedHeight(200);
        m_form->hide();
        auto* right = new QWidget;
        QVBoxLayout* layout = makeColumn(right);
        layout->addWidget(m_source, 1);
        layout->addWidget(m_decision);
        layout->addWidget(m_form);
        addWidget(m_list);
        addWidget(right);
        withHairlines(this)->setStretchFactor(1, 1);
        setSizes({340, 660});
        connectParts();
    }

private:
    void connectParts()
    {
        const Navigator* navigator = &m_context.navigator;
        connect(m_list, &WorkList::currentChanged, this, [this] { showCurrent(); });
        connect(m_form, &VerdictForm::saveWanted, this, [this] { save(); });
        connect(m_form, &VerdictForm::cancelled, this, [this] { closeForm(); });
        connect(&m_context.document, &RunDocument::changed, this, [this] { m_refresh.request(); });
        connect(navigator, &Navigator::classWanted, m_list, &WorkList::showClass);
        connect(navigator, &Navigator::itemWanted, m_list, &WorkList::showItem);
        connect(navigator, &Navigator::siteWanted, this, [this](const Site& site) { browse(site); });
    }

    QHBoxLayout* makeButtons()
    {
        const auto command = [this](const QString& title, const QKeySequence& key, const std::function<void()>& run) {
            return addLocalCommand(this, title, {key}, [this, run] {
                if (m_form->isHidden()) {
                    run();
                }
            });
        };
        QList<QAction*> verdicts;
        for (const auto& [verdict, key] : kVerdictKeys) {
            verdicts << command(toQt(wordOf(verdict)) + "…", key,
                                [this, chosen = verdict] { startVerdict(Entry{.verdict = chosen}, false); });
        }
        verdicts << command("The last verdict again…", Qt::Key_Period, [this] { startVerdict(m_last, true); });
        const QList<QAction*> more{
            command("Next open site", Qt::Key_N, [this] { m_list->goToNextDue(); }),
            command("Select like sites", Qt::Key_K, [this] { m_list->selectLike(); }),
            command("Annotate as safe…", Qt::Key_A, [this] { withEntry(askToAnnotate); }),
            command("Escalate…", Qt::Key_E, [this] { withEntry(askToEscalate); }),
            command("Add a site at the cursor…", Qt::Key_Plus, [this] { startNewSite(); }),
            addLocalCommand(this, "Next mark", {Qt::Key_BracketRight}, [this] { m_source->step(1); }),
            addLocalCommand(this, "Previous mark", {Qt::Key_BracketLeft}, [this] { m_source->step(-1); }),
            command("Show in the graph", Qt::Key_G, [this] { follow(true); }),
            command("Compare across architectures", Qt::Key_X, [this] { follow(false); })};
        QHBoxLayout* row = makeRow(nullptr, {4, {8, 4, 8, 0}});
        row->addWidget(makeMenuButton("Verdict", [verdicts](QMenu& menu) { menu.addActions(verdicts); }));
        row->addWidget(makeMenuButton("More", [more](QMenu& menu) { menu.addActions(more); }));
        row->addSpacing(4);
        row->addWidget(
            makeShrinkingLabel("S safe · L latent · U uncertain · R race · K like sites · N next", "caption"), 1);
        return row;
    }

    void showCurrent()
    {
        const WorkItem* item = m_list->current();
        if (!m_form->isHidden() && item != nullptr && item->key == m_shownKey) {
            return; // the document changed under a verdict that is being written
        }
        m_form->hide();
        m_decision->show();
        m_shownKey = item != nullptr ? item->key : "";
        m_source->clearQuotations();
        if (item == nullptr) {
            m_source->showSite({}, {});
            m_details->setDetails({});
            return;
        }
        const RunState& state = m_context.state();
        std::vector<SourcePane::Mark> marks =
            marksOf(item->finding != nullptr ? *item->finding : Finding{.anchor = item->site});
        if (item->entry != nullptr) {
            addCitedMarks(marks, item->entry->cites, state.run.source.get());
        }
        m_source->showSite(item->site, std::move(marks), item->finding);
        m_details->setDetails(detailsOf(*item, state));
    }

    /// A whole file, with all its sites.
    void browse(const Site& site)
    {
        std::vector<SourcePane::Mark> marks;
        for (const WorkItem& item : m_context.state().items) {
            if (item.site.file == site.file) {
                marks.push_back(
                    {item.site, Token::Accent,
                     fmt::format("{}, {}", item.finding != nullptr ? item.finding->hint : "added", item.state())});
            }
        }
        m_shownKey.clear();
        m_source->showSite(site, std::move(marks));
        m_details->setDetails({site.file, "Put the cursor on a line and press + to add a site that no checker found."});
        m_source->setFocus();
    }

    void follow(bool toGraph)
    {
        const Finding* finding = m_list->current() != nullptr ? m_list->current()->finding : nullptr;
        if (finding != nullptr && toGraph) {
            Q_EMIT m_context.navigator.resourceWanted(
                finding->resources.empty() ? "" : resourceId(finding->resources.front(), finding->anchor.file));
        } else if (finding != nullptr) {
            Q_EMIT m_context.navigator.functionWanted(finding->function);
        }
    }

    void withEntry(void (*ask)(QWidget*, const PageContext&, const Entry&, const std::vector<Quotation>&))
    {
        if (const WorkItem* item = m_list->current(); item != nullptr && item->entry != nullptr) {
            ask(this, m_context, *item->entry, m_source->quotations());
        }
    }

    void startVerdict(Entry model, bool keepsWords)
    {
        const WorkItem* item = m_list->current();
        if (item == nullptr || m_shownKey.empty()) {
            startNewSite(model.verdict);
            return;
        }
        // What was said of this site before is the likeliest start.
        if (const Entry* earlier = item->entry != nullptr ? item->entry : item->prior;
            earlier != nullptr && !keepsWords && earlier->verdict == model.verdict) {
            model = *earlier;
        }
        m_candidates.clear();
        for (const WorkItem* each : item->finding != nullptr ? m_list->selected() : std::vector<const WorkItem*>()) {
            if (each->finding != nullptr) {
                m_candidates.push_back(each->key);
            }
        }
        const bool isAdded = item->finding == nullptr;
        const bool returns = isAdded && item->entry == nullptr;
        model.hazard = item->hazard;
        model.site = returns ? m_source->cursorSite() : item->site;
        model.supersedes = isAdded && !returns ? item->entry->id : "";
        m_answers = returns ? item->prior->id : "";
        openForm(m_candidates.size() > 1 ? QString("%1 selected sites").arg(m_candidates.size())
                                         : toShown(shortName(model.site)),
                 model, false);
    }

    void startNewSite(Verdict verdict = Verdict::Uncertain)
    {
        const WorkItem* item = m_list->current();
        const Entry model{.hazard = item != nullptr ? item->hazard : HazardClass::Mmio,
                          .site = m_source->cursorSite(),
                          .verdict = verdict};
        m_candidates.clear();
        m_answers.clear();
        if (!model.site.file.empty()) {
            openForm("New site at " + toShown(shortName(model.site)), model, true);
        }
    }

    void openForm(const QString& subject, const Entry& model, bool isNewSite)
    {
        if (!m_context.state().hasProceeded()) {
            Q_EMIT m_context.navigator.pageWanted("preflight");
            return;
        }
        m_decision->hide();
        m_form->show();
        m_form->start(subject, model, isNewSite);
    }

    void closeForm()
    {
        m_list->setFocus();
        m_form->hide();
        m_decision->show();
    }

    void save()
    {
        const Entry entry = m_form->entry();
        const Edit give =
            giveVerdict({m_context.document.reviewer, entry.text, m_source->quotations()}, entry, m_candidates);
        const std::string key = m_shownKey;
        const Result<> saved = m_context.document.apply([&](Review& review, const Run& run) {
            give(review, run);
            if (!m_answers.empty()) {
                matchPrior(m_answers, review.entries.back().id)(review, run);
            }
        });
        if (!showOutcome(m_form->error(), saved)) {
            return;
        }
        m_last = entry;
        closeForm();
        if (m_candidates.empty()) {
            m_list->showItem(m_context.state().review->entries.back().id);
        } else if (const WorkItem* item = m_list->current(); item != nullptr && (item->key == key || !item->isDue())) {
            m_list->goToNextDue();
        }
        showCurrent();
    }

    PageContext m_context;
    WorkList* m_list;
    SourcePane* m_source;
    DetailsView* m_details;
    VerdictForm* m_form;
    QWidget* m_decision;
    std::string m_shownKey; ///< empty while a whole file is being read
    Texts m_candidates;     ///< that the form is for
    std::string m_answers;  ///< the prior entry that the form decides again, if no checker found its site
    Entry m_last;
    WhenShown m_refresh{this, [this] { m_list->refresh(); }};
};

} // namespace

QWidget* makeWorklistPage(const PageContext& context)
{
    return new WorklistPage(context);
}

} // namespace assay::llk

// The race-seam graph, and beside it what the chosen node stands for and what can be decided about that.
#include "analysis/llk/catalogue.h"
#include "ui/llk/dialogs.h"
#include "ui/llk/pages.h"
#include "ui/llk/word_bits_view.h"
#include "views/chip.h"
#include "views/details_view.h"
#include "views/graph_view.h"
#include "views/segments.h"
#include "views/when_shown.h"

#include <QAction>
#include <QListWidget>

#include <fmt/format.h>

namespace assay::llk {

namespace {

constexpr std::size_t kMostMembers = 500;

Details detailsOf(const Seam& seam, const RunState& state)
{
    const SeamText text = textOf(seam.row);
    Details details{
        fmt::format("{} on {}: {}", wordOf(seam.row), seam.key, wordOf(state.standing.stateOfSeam(seam.id))),
        std::string(text.assumption) + '.'};
    details.sections.push_back(
        {"What must be proved", {{"By " + std::string(text.dischargedBy), std::string(text.toProve)}}});
    if (state.audit.arch == Arch::Quasar && (seam.row == SeamRow::S02 || seam.row == SeamRow::S07)) {
        details.warnings.emplace_back(
            "On Quasar, prove this against the real consumer. AUTOTTSYNC_ORDERED does not discharge it.");
    }
    if (const SeamRecord* record = state.standing.seam(seam.id); record != nullptr && !record->text.empty()) {
        details.sections.push_back(
            {"Decision", {{"Reason", record->text}, {"By", describe(record->author, record->carried)}}});
        if (isAnyStale(record->cites, state.run.source.get())) {
            details.warnings.emplace_back("The lines that this decision cites have changed.");
        }
    }
    for (const Join& join : state.review->joins) {
        if (join.seam == seam.id && join.type == JoinType::Emergent) {
            DetailSection& race = details.sections.emplace_back(DetailSection{"Emergent race"});
            for (const ChainLink& link : join.chain) {
                race.details.push_back(
                    {std::string(wordOf(link.hazard)), shortName(link.site) + ": " + link.guarantee});
            }
            race.details.push_back({"Fix", join.fix});
        }
    }
    std::map<std::pair<Thread, HazardClass>, Texts> groups;
    for (const SeamSite& site : std::span(seam.sites).first(std::min(seam.sites.size(), kMostMembers))) {
        groups[{site.thread, classAt(site, seam, state.audit)}].push_back(shortName(site));
    }
    DetailSection& sites =
        details.sections.emplace_back(DetailSection{countOf(seam.sites.size() + seam.omittedSites, "site")});
    for (const auto& [group, names] : groups) {
        sites.details.push_back(
            {fmt::format("{}, {}", wordOf(group.first), wordOf(group.second)), fmt::to_string(fmt::join(names, ", "))});
    }
    return details;
}

class GraphPage : public QSplitter {
public:
    explicit GraphPage(const PageContext& context)
        : m_context(context)
        , m_view(new GraphView(context.theme(), "Race-seam graph"))
        , m_states(new Segments({"All", "Open", "Flagged"}))
        , m_focus(new Chip(context.theme()))
        , m_bits(new WordBitsView(context.theme()))
        , m_members(new QListWidget)
        , m_details(new DetailsView(context.theme()))
    {
        setFocusProxy(m_view);
        auto* left = new QWidget;
        QVBoxLayout* layout = makeColumn(left);
        layout->addLayout(makeToolbar());
        layout->addWidget(m_view, 1);
        addWidget(left);
        addWidget(makePanel());
        withHairlines(this)->setStretchFactor(0, 1);
        setSizes({700, 330});
        m_bits->hide();
        m_members->hide();
        m_decisions->hide();

        connect(m_states, &Segments::chosen, this, [this] { refresh(); });
        connect(m_focus, &Chip::clicked, this, [this] { focusOn({}); });
        connect(m_view, &GraphView::currentChanged, this, [this] { showNode(); });
        connect(m_view, &GraphView::activated, this, [this] { activateNode(); });
        connect(m_members, &QListWidget::currentRowChanged, this, [this] { showMember(); });
        connect(m_members, &QListWidget::activated, this, [this] { followMember(); });
        connect(&context.document, &RunDocument::changed, this, [this] { m_refresh.request(); });
        connect(&context.navigator, &Navigator::resourceWanted, this,
                [this](const std::string& resource) { focusOn(resource); });
    }

private:
    QHBoxLayout* makeToolbar()
    {
        m_groups = makeMenuButton("Grouping", [this](QMenu& menu) {
            for (const Grouping grouping : every<Grouping>()) {
                addChoice(menu, nameOf(grouping), grouping == m_choice.grouping, [this, grouping] {
                    m_choice.grouping = grouping;
                    refresh();
                });
            }
        });
        m_classes = makeEnumMenu("All classes", m_choice.hazard, [this] { refresh(); });
        m_threads = makeEnumMenu("All threads", m_choice.thread, [this] { refresh(); });
        QHBoxLayout* row = makeRow(nullptr, {4, {8, 4, 8, 4}});
        for (QWidget* control : std::initializer_list<QWidget*>{m_groups, m_classes, m_threads, m_states, m_focus}) {
            row->addWidget(control);
        }
        row->addStretch();
        QAction* add = addCommand(this, "Add a seam…", {}, [this] { askToAddSeam(this, m_context); });
        add->setIcon(m_context.theme().icon("plus-lg"));
        row->addWidget(makeToolButton(add));
        return row;
    }

    QWidget* makePanel()
    {
        auto* panel = withRole(new QWidget, "panel");
        panel->setMinimumWidth(320);
        m_members->setAccessibleName("Members of the node");
        m_members->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        m_members->setTextElideMode(Qt::ElideMiddle);
        const auto onSeam = [this](const auto& ask) {
            return [this, ask] {
                if (!m_context.state().hasProceeded()) {
                    Q_EMIT m_context.navigator.pageWanted("preflight");
                } else if (const Seam* chosen = seam()) {
                    ask(*chosen);
                }
            };
        };
        const auto discharge =
            onSeam([this](const Seam& s) { askToDecideSeam(this, m_context, s, SeamState::Discharged); });
        const auto raise = onSeam([this](const Seam& s) { askToRaiseRace(this, m_context, s); });
        const auto giveUp =
            onSeam([this](const Seam& s) { askToDecideSeam(this, m_context, s, SeamState::NoAuthority); });
        addLocalCommand(this, "Discharge the seam…", {Qt::Key_D}, discharge);
        addLocalCommand(this, "Raise an emergent race…", {Qt::Key_R}, raise);
        addLocalCommand(this, "No authority decides the seam…", {Qt::Key_U}, giveUp);
        QHBoxLayout* decisions = makeRow(m_decisions, {4, {8, 4, 8, 8}});
        addButton(*decisions, "Discharge…", discharge, "accent");
        addButton(*decisions, "Race…", raise);
        addButton(*decisions, "No authority…", giveUp);
        QVBoxLayout* layout = makeColumn(panel);
        layout->addWidget(m_bits);
        layout->addWidget(m_members);
        layout->addWidget(m_details, 1);
        layout->addWidget(m_decisions);
        return panel;
    }

    static QString nameOf(Grouping grouping)
    {
        return grouping == Grouping::None ? "Every site" : "By " + toQt(wordOf(grouping));
    }

    struct Drawn {
        SeamGraph seams;
        GraphLayout layout;
    };

    void refresh()
    {
        m_choice.states = static_cast<StateFilter>(m_states->current());
        setMenuText(*m_groups, nameOf(m_choice.grouping));
        setMenuText(*m_classes, m_choice.hazard ? toQt(wordOf(*m_choice.hazard)) : "All classes");
        setMenuText(*m_threads, m_choice.thread ? toQt(wordOf(*m_choice.thread)) : "All threads");
        m_focus->setFilter("Focus", toShown(m_choice.focus));
        const StatePtr state = m_context.document.state();
        const auto draw = [state, choice = m_choice](const Progress& progress) -> Result<Drawn> {
            Drawn drawn{seamGraphOf(*state, choice)};
            if (progress.isCancelled()) {
                return cancelled();
            }
            drawn.layout = layOut(drawn.seams.graph);
            return drawn;
        };
        m_context.services.jobs.run(m_drawing, "Laying out the graph", draw, [this, state](Result<Drawn> drawn) {
            if (drawn) {
                showGraph(state, *std::move(drawn));
            }
        });
    }

    void showGraph(const StatePtr& state, Drawn drawn)
    {
        m_state = state;
        m_graph = std::move(drawn.seams);
        m_view->setGraph(std::move(m_graph.graph), std::move(drawn.layout));
        int row = std::max(m_members->currentRow(), 0);
        if (const auto node = std::ranges::find(m_graph.members, m_choice.focus, &NodeMembers::resource);
            std::exchange(m_choosesFocus, false) && node != m_graph.members.end()) {
            m_view->setCurrent(m_view->graph().nodes[static_cast<std::size_t>(node - m_graph.members.begin())].id);
            row = 0;
        }
        showNode();
        m_members->setCurrentRow(std::min(row, m_members->count() - 1));
    }

    /// One resource has room for its functions.
    void focusOn(const std::string& resource)
    {
        m_choice = {resource.empty() ? Grouping::Class : Grouping::Function};
        m_choice.focus = resource;
        m_choosesFocus = !resource.empty();
        m_states->setCurrent(0);
        refresh();
    }

    void activateNode()
    {
        if (const std::string resource = m_node.resource; !resource.empty()) {
            focusOn(resource == m_choice.focus ? "" : resource);
        } else {
            m_members->count() > 1 ? m_members->setFocus() : followMember();
        }
    }

    void showNode()
    {
        const GraphNode* node = m_view->current();
        m_node = node != nullptr ? m_graph.members[static_cast<std::size_t>(node - m_view->graph().nodes.data())]
                                 : NodeMembers();
        m_node.seams.resize(std::min(m_node.seams.size(), kMostMembers));
        m_node.items.resize(std::min(m_node.items.size(), kMostMembers));
        const QSignalBlocker quiet(m_members);
        m_members->clear();
        const auto add = [this](GraphState state, const std::string& text) {
            m_members->addItem(new QListWidgetItem(iconOf(m_context.theme(), state), toShown(text)));
        };
        for (const std::size_t index : m_node.seams) {
            const Seam& each = m_graph.seams[index];
            add(graphStateOf(m_state->standing.stateOfSeam(each.id)),
                fmt::format("{} {}", wordOf(each.row), each.function.empty() ? each.key : each.function));
        }
        for (const std::size_t index : m_node.items) {
            const WorkItem& item = m_state->items[index];
            add(graphStateOf(item),
                fmt::format("{} {}", shortName(item.site), item.finding != nullptr ? item.finding->hint : ""));
        }
        m_members->setCurrentRow(0);
        m_members->setFixedHeight((std::min(m_members->count(), 5) * kRowHeight) + 4);
        m_members->setVisible(m_members->count() > 1);
        showMember();
    }

    [[nodiscard]] const Seam* seam() const
    {
        const auto row = static_cast<std::size_t>(m_members->currentRow());
        return row < m_node.seams.size() ? &m_graph.seams[m_node.seams[row]] : nullptr;
    }

    [[nodiscard]] const WorkItem* item() const
    {
        const std::size_t row = static_cast<std::size_t>(m_members->currentRow()) - m_node.seams.size();
        return row < m_node.items.size() ? &m_state->items[m_node.items[row]] : nullptr;
    }

    void showMember()
    {
        std::string resource = m_node.resource;
        Details details{
            m_view->graph().nodes.empty() ? "Nothing matches" : "Choose a node",
            "A seam shows what must be proved. Double-click a resource to see it alone, and a site to review it."};
        if (const Seam* chosen = seam()) {
            details = detailsOf(*chosen, *m_state);
            resource = chosen->key;
        } else if (const WorkItem* work = item()) {
            details = {shortName(work->site) + ": " + work->state(),
                       work->finding != nullptr ? work->finding->detail : "Found by a reviewer"};
            if (work->entry != nullptr) {
                details.sections.push_back(
                    sectionOf("Verdict", *work->entry, m_state->standing, m_state->run.source.get()));
            }
            resource =
                work->finding != nullptr && !work->finding->writers.empty() ? work->finding->resources.at(0) : resource;
        }
        const Finding* word = sharedWord(m_state->audit, resource);
        m_bits->setWriters(word != nullptr ? std::span(word->writers) : std::span<const Writer>());
        m_details->setDetails(std::move(details));
        m_decisions->setVisible(seam() != nullptr);
    }

    void followMember()
    {
        if (const WorkItem* work = item()) {
            Q_EMIT m_context.navigator.itemWanted(work->key);
        } else if (const Seam* chosen = seam(); chosen != nullptr && !chosen->sites.empty()) {
            Q_EMIT m_context.navigator.siteWanted(chosen->sites.front());
        }
    }

    PageContext m_context;
    StatePtr m_state = m_context.document.state(); ///< of the graph that is shown
    GraphChoice m_choice;
    bool m_choosesFocus = false; ///< the next graph opens at the resource that it is about
    JobSlot m_drawing;
    SeamGraph m_graph; ///< whose graph the view has
    NodeMembers m_node;
    GraphView* m_view;
    QToolButton* m_groups = nullptr;
    QToolButton* m_classes = nullptr;
    QToolButton* m_threads = nullptr;
    Segments* m_states;
    Chip* m_focus;
    WordBitsView* m_bits;
    QListWidget* m_members;
    DetailsView* m_details;
    QWidget* m_decisions = new QWidget;
    WhenShown m_refresh{this, [this] { refresh(); }};
};

} // namespace

QWidget* makeGraphPage(const PageContext& context)
{
    return new GraphPage(context);
}

} // namespace assay::llk

#include "ui/trace/ranks_timeline.h"

#include "analysis/trace/ranks/overview.h"
#include "models/qt_text.h"
#include "views/controls.h"
#include "views/details_view.h"

#include <QAction>

namespace assay::trace::ranks {

RanksTimeline::RanksTimeline(const Theme& theme, RanksDocument& document)
    : m_theme(theme)
    , m_document(document)
    , m_body(new QStackedWidget)
    , m_empty(new EmptyState)
{
    m_body->addWidget(m_empty);
    QVBoxLayout* layout = makeColumn(this);
    layout->addLayout(makeToolbar());
    layout->addWidget(m_body, 1);

    connect(&document, &RanksDocument::chosenChanged, &m_refresh, &WhenShown::request);
    connect(&document, &RanksDocument::modelsReplaced, this, &RanksTimeline::showModels);
    connect(&document, &RanksDocument::loadFailed, this, [this](const Diagnostic& cause) {
        m_empty->explain(m_theme.icon(Severity::Error), toShown(describe(cause)), "Try again");
        m_body->setCurrentWidget(m_empty);
    });
    connect(m_empty, &EmptyState::remedyChosen, this, &RanksTimeline::load);
}

QLayout* RanksTimeline::makeToolbar()
{
    QAction* open = addCommand(this, "Open the selected rank alone", {}, [this] { openSelected(); });
    const QString clocks = toQt(describeClocks(m_document.cluster()));
    QLabel* alignment = makeShrinkingLabel(toQt(describeClocksBriefly(m_document.cluster())), "caption");
    alignment->setToolTip(toToolTip(clocks));
    QHBoxLayout* row = makeRow(nullptr, {8, {12, 4, 8, 2}});
    row->addWidget(alignment, 1);
    row->addWidget(makeToolButton(open, Qt::ToolButtonTextOnly));
    return row;
}

void RanksTimeline::load()
{
    if (m_page == nullptr || m_body->currentWidget() == m_empty) {
        m_empty->explain(m_theme.icon("bar-chart-steps"), "Loading the chosen ranks…");
    }
    m_document.load();
}

void RanksTimeline::showModels()
{
    JointModels& models = *m_document.models();
    if (std::exchange(m_shown, &models) != &models) {
        delete m_page;
        m_page = new TimelinePage(m_theme, m_document.jobs(), models, "slices");
        m_body->addWidget(m_page);
        setFocusProxy(m_page);
        connect(&models.selection, &Selection::sliceChanged, m_page, [this] { inspectSelection(); });
        inspectSelection();
    }
    if (models.joint->ranks().empty()) {
        m_empty->explain(m_theme.icon("bar-chart-steps"), "No rank is chosen. Tick some in the list beside the page.");
    }
    m_body->setCurrentWidget(models.joint->ranks().empty() ? static_cast<QWidget*>(m_empty) : m_page);
}

void RanksTimeline::inspectSelection()
{
    JointModels& models = *m_document.models();
    const SliceId slice = models.selection.slice();
    if (slice == SliceId::None) {
        m_inspecting.abandon();
        m_page->details().setDetails(
            {"Nothing is selected", "Click a collective to see when each rank came to it, or drag to measure."});
        return;
    }
    const auto work = [joint = models.joint, slice](const Progress&) {
        return Result<Inspection>(joint->inspect(slice));
    };
    m_document.jobs().run(m_inspecting, "Inspecting", work, [this, &models](const Result<Inspection>& inspection) {
        if (inspection) {
            m_page->details().setDetails(inspection->details);
            models.selection.setArrows(inspection->arrows);
        }
    });
}

/// That of the selected slice, or else the first.
void RanksTimeline::openSelected()
{
    if (m_document.models() == nullptr) {
        return;
    }
    const JointModels& models = *m_document.models();
    const SliceId slice = models.selection.slice();
    const auto [place, event] =
        slice == SliceId::None ? std::pair(std::size_t{0}, slice) : models.joint->sourceOf(slice);
    if (place < models.joint->ranks().size()) {
        Q_EMIT traceWanted(fromPath(models.joint->ranks()[place].analysis->file), event);
    }
}

RankList::RankList(RanksDocument& document)
{
    setAccessibleName("Ranks on the timeline");
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    const Cluster& cluster = document.cluster();
    for (const Rank& rank : cluster.ranks) {
        const bool waitedLeast = cluster.straggler == static_cast<std::size_t>(count());
        auto* entry = new QListWidgetItem(
            QString("Rank %1%2%3")
                .arg(rank.number)
                .arg(waitedLeast ? " · waited least" : "", rank.facts.damage != Damage::None ? " · damaged" : ""));
        entry->setToolTip(toToolTip(fromPath(rank.file.filename())));
        entry->setCheckState(Qt::Unchecked);
        addItem(entry);
    }
    const auto refresh = [this, &document] {
        const QSignalBlocker quiet(this);
        for (int row = 0; row < count(); ++row) {
            item(row)->setCheckState(std::ranges::binary_search(document.chosen(), static_cast<std::size_t>(row))
                                         ? Qt::Checked
                                         : Qt::Unchecked);
        }
    };
    refresh();
    connect(&document, &RanksDocument::chosenChanged, this, refresh);
    connect(this, &QListWidget::itemChanged, this, [this, &document](const QListWidgetItem* entry) {
        document.setChosen(static_cast<std::size_t>(row(entry)), entry->checkState() == Qt::Checked);
        Q_EMIT document.timelineWanted();
    });
    connect(this, &QListWidget::itemActivated, this,
            [this, &document](const QListWidgetItem* entry) { document.show({static_cast<std::size_t>(row(entry))}); });
}

} // namespace assay::trace::ranks

#include "views/problems_view.h"

#include "models/qt_text.h"

#include <QHeaderView>

namespace assay {

namespace {

enum ProblemColumn : std::uint8_t { MessageColumn, SeverityColumn, RuleColumn, PlaceColumn };

/// The list is made anew after each keystroke.
constexpr std::size_t kMostListed = 500;

QString placeOf(const Diagnostic& problem)
{
    const std::string file = std::filesystem::path(problem.file).filename().string();
    const std::string place = describe(problem.place);
    if (place.empty()) {
        return toShown(file, 60);
    }
    return toShown(problem.place.line ? file + ", " + place : place);
}

void setEvent(QTreeWidgetItem& item, SliceId event)
{
    item.setData(MessageColumn, Qt::UserRole, static_cast<uint>(event));
}

SliceId eventOf(const QTreeWidgetItem* item)
{
    return item == nullptr ? SliceId::None : idAt<SliceId>(item->data(MessageColumn, Qt::UserRole).toUInt());
}

} // namespace

ProblemsView::ProblemsView(const Theme& theme)
    : m_theme(theme)
{
    setAccessibleName("Problems");
    setHeaderLabels({"Problem", "Severity", "Rule", "First place"});
    setUniformRowHeights(true);
    setExpandsOnDoubleClick(false);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(MessageColumn, QHeaderView::Stretch);
    connect(this, &QTreeWidget::itemExpanded, this, &ProblemsView::listEvents);
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
        if (const SliceId event = eventOf(selectedItems().value(0)); event != SliceId::None) {
            Q_EMIT eventChosen(event);
        }
        QTreeWidgetItem* item = selectedItems().value(0);
        const int row = indexOfTopLevelItem(item != nullptr && item->parent() != nullptr ? item->parent() : item);
        // The explanation that opens beside the list needs the room, and says both.
        setColumnHidden(SeverityColumn, row >= 0);
        setColumnHidden(RuleColumn, row >= 0);
        Q_EMIT problemChosen(row >= 0 ? &m_problems[static_cast<std::size_t>(row)] : nullptr);
    });
    connect(this, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
        if (eventOf(item) != SliceId::None) {
            Q_EMIT eventActivated(eventOf(item));
        } else if (item->parent() == nullptr) {
            const Diagnostic problem = m_problems[static_cast<std::size_t>(indexOfTopLevelItem(item))];
            Q_EMIT problemActivated(problem);
        }
    });
}

void ProblemsView::setProblems(std::vector<Diagnostic> problems, EventNamer nameOfEvent)
{
    m_nameOfEvent = std::move(nameOfEvent);
    std::ranges::stable_sort(problems, std::greater(), &Diagnostic::severity);
    problems.resize(std::min(problems.size(), kMostListed));
    const auto shown = [](const Diagnostic& each) {
        return std::tie(each.message, each.file, each.place.line, each.events);
    };
    if (std::ranges::equal(problems, m_problems, {}, shown, shown)) { // so that typing does not lose one's place
        return;
    }
    clearSelection();
    clear();
    m_problems = std::move(problems);
    for (const Diagnostic& problem : m_problems) {
        auto* item = new QTreeWidgetItem(
            this, {toShown(problem.message), toQt(nameOf(problem.severity)), toQt(problem.rule), placeOf(problem)});
        item->setIcon(MessageColumn, m_theme.icon(problem.severity));
        item->setToolTip(MessageColumn, toToolTip(toQt(describe(problem))));
        item->setChildIndicatorPolicy(problem.events.empty() ? QTreeWidgetItem::DontShowIndicator
                                                             : QTreeWidgetItem::ShowIndicator);
        setEvent(*item, problem.place.event);
    }
}

void ProblemsView::step(bool isForward)
{
    if (topLevelItemCount() == 0) {
        return;
    }
    QTreeWidgetItem* next = nullptr;
    if (const QTreeWidgetItem* from = selectedItems().value(0)) {
        next = isForward ? itemBelow(from) : itemAbove(from);
    }
    setCurrentItem(next != nullptr ? next : topLevelItem(isForward ? 0 : topLevelItemCount() - 1));
    Q_EMIT itemActivated(currentItem(), MessageColumn);
}

void ProblemsView::listEvents(QTreeWidgetItem* item)
{
    if (item->parent() != nullptr || item->childCount() > 0) {
        return;
    }
    const Diagnostic& problem = m_problems[static_cast<std::size_t>(indexOfTopLevelItem(item))];
    for (const SliceId event : problem.events) {
        setEvent(*new QTreeWidgetItem(item, {m_nameOfEvent(event), {}, {}, toQt(describe(Place{.event = event}))}),
                 event);
    }
    if (problem.count > kListedEvents) {
        const QString note = QString("Only the first %1 are listed.").arg(toQt(formatCount(kListedEvents)));
        setEvent(*new QTreeWidgetItem(item, {note}), SliceId::None);
    }
}

} // namespace assay

#include "views/summary_view.h"

#include "models/qt_text.h"

#include <QAction>

namespace assay {

namespace {

constexpr std::size_t kMostNotices = 20;

QPushButton* makeCard(const KeyFigure& figure)
{
    auto* card = withRole(new QPushButton, "card");
    card->setAccessibleName(toShown(figure.label + ": " + figure.value + ", " + figure.note));
    card->setToolTip(toToolTip(card->accessibleName()));
    card->setCursor(Qt::PointingHandCursor);
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QVBoxLayout* layout = makeColumn(card, {2, {12, 12, 4, 12}});
    layout->addWidget(makeShrinkingLabel(toShown(figure.label), "caption"));
    layout->addWidget(makeShrinkingLabel(toShown(figure.value), "figure"));
    layout->addWidget(makeShrinkingLabel(toShown(figure.note), "caption"));
    layout->setSizeConstraint(QLayout::SetMinimumSize);
    return card;
}

} // namespace

SummaryView::SummaryView(const Theme& theme, const QString& name)
    : m_theme(theme)
{
    setAccessibleName(name);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    clear();
}

void SummaryView::clear()
{
    if (QWidget* former = takeWidget()) {
        former->setParent(this); // hides it, and keeps it ours until it is deleted
        former->deleteLater();
    }
    auto* content = new QWidget;
    QVBoxLayout* layout = makeColumn(content, {0, {24, 16, 24, 16}});
    m_parts = makeColumn(nullptr, {12});
    layout->addLayout(m_parts);
    layout->addStretch();
    setWidget(content);
}

void SummaryView::addVerdict(const Verdict& verdict)
{
    QVBoxLayout* words = makeColumn(nullptr, {4});
    m_parts->addLayout(words);
    words->addWidget(makeWrappedLabel(toShown(verdict.headline), "title"));
    if (!verdict.explanation.empty()) {
        words->addWidget(makeWrappedLabel(toShown(verdict.explanation), "muted"));
    }
}

void SummaryView::addCards(const std::vector<FigureCard>& cards)
{
    QHBoxLayout* row = makeRow(nullptr, {12});
    m_parts->addLayout(row);
    for (const auto& [figure, follow] : cards) {
        QPushButton* card = makeCard(figure);
        row->addWidget(card, 1);
        if (follow) {
            connect(card, &QPushButton::clicked, this, follow);
        }
    }
}

void SummaryView::addNotices(const QString& title, std::span<const Diagnostic> problems, Severity severity)
{
    const auto count = static_cast<std::size_t>(std::ranges::count(problems, severity, &Diagnostic::severity));
    if (count == 0) {
        return;
    }
    auto* card = withRole(new QWidget, "card");
    auto* show = new QAction(count > kMostNotices ? QString("Show all %1").arg(count) : "Show in Problems", card);
    connect(show, &QAction::triggered, this, [this] { Q_EMIT drawerWanted("problems"); });
    QHBoxLayout* heading = makeRow(nullptr, {0, {8, 0, 0, 0}});
    heading->addWidget(makeLabel(title, "heading"), 1);
    heading->addWidget(makeToolButton(show, Qt::ToolButtonTextOnly));
    QVBoxLayout* list = makeColumn(card, {0, {4, 4, 4, 8}});
    list->addLayout(heading);
    for (const Diagnostic& notice : problems) {
        if (notice.severity == severity && std::cmp_less_equal(list->count(), kMostNotices)) {
            QHBoxLayout* row = makeRow(nullptr, {4, {0, 0, 8, 0}});
            row->addWidget(makeIconLabel(m_theme.icon(severity), 16), 0, Qt::AlignTop);
            row->addWidget(makeWrappedLabel(toShown(notice.message)), 1);
            row->addWidget(makeLabel(toQt(describe(notice.place)), "caption"));
            list->addLayout(row);
        }
    }
    add(card);
}

void SummaryView::add(QWidget* part)
{
    m_parts->addWidget(part);
}

} // namespace assay

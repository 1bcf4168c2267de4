#include "ui/plan/plan_page.h"

#include "models/qt_text.h"
#include "views/form_dialog.h"

#include <QAction>
#include <QListWidget>

namespace assay::plan {

namespace {

constexpr int kMostShownItems = 4;
constexpr std::size_t kMostListedItems = 500;

QIcon iconOf(const Theme& theme, GateState state)
{
    switch (state) {
    case GateState::Invalid:
        return theme.icon(Severity::Error);
    case GateState::Open:
        return theme.icon("question-circle", Token::Warning);
    case GateState::Awaiting:
        return theme.icon("hourglass-split", Token::Accent);
    case GateState::Stale:
        return theme.icon(Severity::Warning);
    case GateState::Confirmed:
        break;
    }
    return theme.icon("check-circle-fill", Token::Ok);
}

} // namespace

PlanPage::PlanPage(const Theme& theme, PlanDocument& document, EditorPage& editor)
    : m_theme(theme)
    , m_document(document)
    , m_editor(editor)
    , m_icon(makeIconLabel({}, 24))
    , m_headline(makeShrinkingLabel("Checking…", "title"))
    , m_explanation(makeShrinkingLabel({}, "muted"))
    , m_confirm(withRole(new QPushButton("Confirm…"), "accent"))
    , m_openPane(withRole(new QWidget, "panel"))
    , m_openItems(new QListWidget)
{
    auto* gate = withRole(new QWidget, "tabRow");
    QVBoxLayout* words = makeColumn(nullptr);
    words->addWidget(m_headline);
    words->addWidget(m_explanation);
    QHBoxLayout* row = makeRow(gate, {8, {8, 8, 12, 8}});
    row->addWidget(m_icon);
    row->addLayout(words, 1);
    row->addWidget(m_confirm);
    m_confirm->setAccessibleName(m_confirm->text());
    m_confirm->setEnabled(false);

    QHBoxLayout* heading = makeRow(nullptr, {4, {12, 2, 8, 0}});
    heading->addWidget(makeLabel("Open items", "heading"), 1);
    for (const bool isForward : {false, true}) {
        QAction* action = addCommand(this, isForward ? "Next open item" : "Previous open item",
                                     {isForward ? QKeySequence(Qt::Key_F7) : QKeySequence(Qt::SHIFT | Qt::Key_F7)},
                                     [this, isForward] { step(isForward); });
        action->setIcon(theme.icon(isForward ? "chevron-down" : "chevron-up"));
        heading->addWidget(makeToolButton(action));
    }
    m_openItems->setAccessibleName("Open items");
    m_openItems->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QVBoxLayout* list = makeColumn(m_openPane);
    list->addLayout(heading);
    list->addWidget(m_openItems);
    m_openPane->hide();

    QVBoxLayout* layout = makeColumn(this);
    layout->addWidget(gate);
    layout->addWidget(&editor, 1);
    layout->addWidget(m_openPane);
    editor.show();
    setFocusProxy(&editor);

    addCommand(this, "Confirm the plan…", {}, [this] { m_confirm->click(); });
    const auto goToItem = [this](const QListWidgetItem* item) {
        m_editor.goTo(m_document.file(), m_openLines[static_cast<std::size_t>(m_openItems->row(item))]);
    };
    connect(m_openItems, &QListWidget::itemClicked, this, goToItem);
    connect(m_openItems, &QListWidget::itemActivated, this, goToItem);
    connect(m_confirm, &QPushButton::clicked, this, &PlanPage::askToConfirm);
    connect(&document, &PlanDocument::changed, this, &PlanPage::showGate);
    connect(&editor, &EditorPage::cursorMoved, this, [this](std::uint64_t line) {
        m_cursorLine = line;
        m_openItems->setCurrentRow(static_cast<int>(std::ranges::find(m_openLines, line) - m_openLines.begin()));
    });
}

void PlanPage::showGate()
{
    const std::optional<Gate>& gate = m_document.gate();
    m_confirm->setEnabled(gate && (gate->state() == GateState::Awaiting || gate->state() == GateState::Stale));
    if (gate) {
        const Verdict verdict = gate->verdict();
        m_icon->setIcon(iconOf(m_theme, gate->state()));
        m_headline->setText(toShown(verdict.headline));
        m_explanation->setText(toShown(verdict.explanation));
        m_confirm->setVisible(gate->state() != GateState::Confirmed);
        showOpenItems(gate->openItems());
    }
}

void PlanPage::showOpenItems(const std::vector<Diagnostic>& items)
{
    m_openItems->clear();
    m_openLines.clear();
    for (const Diagnostic& item : std::span(items).first(std::min(items.size(), kMostListedItems))) {
        m_openLines.push_back(item.place.line.value_or(1));
        m_openItems->addItem(QString("Line %1   %2").arg(m_openLines.back()).arg(toShown(item.message)));
    }
    m_openItems->setFixedHeight((std::min(m_openItems->count(), kMostShownItems) * kRowHeight) + 4);
    m_openPane->setVisible(!items.empty());
}

void PlanPage::step(bool isForward)
{
    if (m_openLines.empty()) {
        return;
    }
    const auto count = std::ssize(m_openLines);
    const auto at = isForward ? std::ranges::upper_bound(m_openLines, m_cursorLine) - m_openLines.begin()
                              : std::ranges::lower_bound(m_openLines, m_cursorLine) - m_openLines.begin() - 1;
    m_editor.goTo(m_document.file(), m_openLines[static_cast<std::size_t>((at + count) % count)]);
}

void PlanPage::askToConfirm()
{
    const std::string hash = m_document.gate().value_or(Gate()).sha256;
    auto* dialog = new FormDialog(this, "Confirm " + toShown(m_document.file().filename().string()),
                                  m_document.isEdited() ? "Save and confirm" : "Confirm");
    dialog->addNote("You confirm that you have read this plan and that work on it may start. The record is kept beside "
                    "the plan, and any later edit voids it.");
    QLabel* digits = makeLabel(toQt(hash));
    digits->setFont(Theme::monoFont());
    digits->setTextInteractionFlags(Qt::TextSelectableByMouse);
    dialog->addRow("SHA-256", digits);
    QLineEdit* name = dialog->addLine("Confirmed by", toQt(userName()));
    name->selectAll();
    dialog->openFor([this, name, hash] { return m_document.confirm(name->text().toStdString(), hash); });
}

} // namespace assay::plan

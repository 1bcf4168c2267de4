#include "ui/llk/verdict_form.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QKeyEvent>

namespace assay::llk {

VerdictForm::VerdictForm(const PageContext& context)
    : m_context(context)
    , m_grid(new QGridLayout(this))
    , m_subject(makeShrinkingLabel({}, "heading"))
    , m_verdict(makeChoice("Verdict", wordChoices<Verdict>(kEntryVerdicts)))
    , m_class(makeChoice("Class", wordChoices<HazardClass>()))
    , m_perf(makeChoice("Performance", {"No perf note", "OVER-SYNC", "REDUNDANT"}))
    , m_text(makeLine("Reason", "What happens here"))
    , m_because(makeLine("Safe because", "The assumption that it rests on"))
    , m_authority(makeChoice("Authority", {}))
    , m_revision(makeLine("Revision", "The page and revision that you read"))
    , m_date(makeLine("Date of the page", "YYYY-MM-DD"))
    , m_reverified(new QCheckBox("Reverified"))
    , m_fix(makeLine("Fix", "Optional"))
    , m_valueGated(new QCheckBox("Depends on a value"))
    , m_reachability(makeLine("Reachability", "How that value is reached"))
    , m_error(makeErrorLabel())
{
    withRole(this, "panel");
    m_grid->setContentsMargins(12, 8, 12, 8);
    m_grid->setVerticalSpacing(4);
    m_grid->setColumnStretch(1, 1);
    QHBoxLayout* top = makeRow(nullptr, {8});
    m_grid->addLayout(top, 0, 0, 1, 2);
    addRow("Verdict", {m_verdict, m_class, m_perf});
    addRow("Reason", {m_text});
    addRow("Safe because", {m_because});
    addRow("Authority", {m_authority, m_revision, m_date, m_reverified});
    addRow("Fix", {m_fix, m_valueGated, m_reachability});
    m_grid->addWidget(m_error, m_grid->rowCount(), 0, 1, 2);
    top->addWidget(m_subject, 1);
    addButton(*top, "Cancel", [this] { Q_EMIT cancelled(); });
    addButton(*top, "Save", [this] { Q_EMIT saveWanted(); }, "accent");

    connect(m_class, &QComboBox::currentIndexChanged, this, &VerdictForm::offerAuthorities);
    for (const QComboBox* box : {m_verdict, m_authority}) {
        connect(box, &QComboBox::currentIndexChanged, this, &VerdictForm::showNeededFields);
    }
    connect(m_valueGated, &QCheckBox::toggled, this, &VerdictForm::showNeededFields);
}

void VerdictForm::start(const QString& subject, const Entry& model, bool isNewSite)
{
    m_model = model;
    m_subject->setText(subject);
    m_verdict->setCurrentText(toQt(wordOf(model.verdict)));
    m_class->setCurrentText(toQt(wordOf(model.hazard)));
    m_class->setVisible(isNewSite);
    m_perf->setCurrentIndex(std::max(0, m_perf->findText(toQt(model.perf.text))));
    m_text->setText(toQt(model.text));
    m_because->setText(toQt(model.safeBecause));
    m_fix->setText(toQt(model.fix));
    m_valueGated->setChecked(model.isValueGated);
    m_reachability->setText(toQt(model.reachability.text));
    offerAuthorities();
    if (!model.grounding.empty()) {
        m_authority->setCurrentText(toQt(model.grounding.front().source));
        m_revision->setText(toQt(model.grounding.front().revision));
        m_date->setText(toQt(model.grounding.front().date));
    }
    m_reverified->setChecked(false);
    m_error->hide();
    showNeededFields();
    m_text->setFocus();
    m_text->selectAll();
}

Entry VerdictForm::entry() const
{
    const auto shown = [this](const QLineEdit* line) { return line->isVisibleTo(this) ? typedIn(*line) : ""; };
    Entry entry{.hazard = chosenIn<HazardClass>(*m_class),
                .site = m_model.site,
                .verdict = chosenIn<Verdict>(*m_verdict),
                .text = typedIn(*m_text),
                .safeBecause = shown(m_because),
                .fix = shown(m_fix),
                .perf = {m_perf->currentIndex() > 0 ? m_perf->currentText().toStdString() : ""},
                .isValueGated = m_valueGated->isVisibleTo(this) && m_valueGated->isChecked(),
                .reachability = {shown(m_reachability)},
                .supersedes = m_model.supersedes};
    if (needsAuthority(entry.verdict) && m_authority->count() > 0) {
        entry.grounding = {{m_authority->currentText().toStdString(), shown(m_revision), shown(m_date),
                            m_reverified->isChecked() ? LooseValue{"true", "true"} : LooseValue()}};
    }
    return entry;
}

void VerdictForm::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        Q_EMIT saveWanted();
    } else if (event->key() == Qt::Key_Escape) {
        Q_EMIT cancelled();
    } else {
        QWidget::keyPressEvent(event);
    }
}

QLineEdit* VerdictForm::makeLine(const QString& name, const QString& placeholder)
{
    auto* line = new QLineEdit(this);
    line->setAccessibleName(name);
    line->setPlaceholderText(placeholder);
    return line;
}

QComboBox* VerdictForm::makeChoice(const QString& name, const QStringList& choices)
{
    auto* box = new QComboBox(this);
    box->setAccessibleName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->addItems(choices);
    return box;
}

void VerdictForm::addRow(const QString& label, std::initializer_list<QWidget*> fields)
{
    const int row = m_grid->rowCount();
    QHBoxLayout* layout = makeRow(nullptr, {8});
    m_grid->addWidget(m_labels[*fields.begin()] = makeLabel(label, "muted"), row, 0);
    m_grid->addLayout(layout, row, 1);
    for (QWidget* field : fields) {
        layout->addWidget(field, field->inherits("QLineEdit") ? 1 : 0);
    }
    layout->addStretch();
}

void VerdictForm::offerAuthorities()
{
    const RunState& state = m_context.state();
    const QString kept = m_authority->currentText();
    m_authority->clear();
    for (const std::string& id : authoritiesAtHand(chosenIn<HazardClass>(*m_class), state.audit.arch,
                                                   state.review->preflight.sources, *state.run.registry)) {
        m_authority->addItem(toQt(id));
    }
    m_authority->setPlaceholderText("None is at hand");
    m_authority->setCurrentIndex(std::max(0, m_authority->findText(kept)));
}

void VerdictForm::showNeededFields()
{
    const auto verdict = chosenIn<Verdict>(*m_verdict);
    const bool isPage = needsAuthority(verdict) && m_authority->currentText() == "confluence";
    const bool isRace = rankOf(verdict) == kRaceRank;
    m_because->setVisible(restsOnAssumption(verdict));
    m_authority->setVisible(needsAuthority(verdict));
    m_revision->setVisible(needsAuthority(verdict));
    m_date->setVisible(isPage);
    m_reverified->setVisible(isPage);
    m_fix->setVisible(rankOf(verdict) > 0);
    m_valueGated->setVisible(isRace);
    m_reachability->setVisible(isRace && m_valueGated->isChecked());
    for (const auto& [field, label] : m_labels) {
        label->setVisible(field->isVisibleTo(this));
    }
}

} // namespace assay::llk

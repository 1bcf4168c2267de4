#include "ui/llk/dialogs.h"

#include "analysis/llk/catalogue.h"
#include "analysis/llk/publish/seam_graph.h"
#include "ui/llk/source_pane.h"
#include "views/form_dialog.h"

#include <fmt/format.h>

namespace assay::llk {

namespace {

constexpr std::size_t kChainLinks = 3;

/// A form with the source, in which evidence is selected, and a line for the reason.
class EvidenceDialog : public FormDialog {
public:
    EvidenceDialog(QWidget* parent, const PageContext& context, const QString& title, const QString& verb)
        : FormDialog(parent, title, verb)
        , m_context(context)
        , m_source(new SourcePane(context, true))
    {
        setMinimumWidth(820);
        m_source->setMinimumHeight(280);
        addLocalCommand(m_source, "Next mark", {Qt::Key_BracketRight}, [this] { m_source->step(1); });
        addLocalCommand(m_source, "Previous mark", {Qt::Key_BracketLeft}, [this] { m_source->step(-1); });
    }

    void addEvidence(std::vector<SourcePane::Mark> marks, const QString& prompt, std::vector<Quotation> chosen = {})
    {
        m_chosen = std::move(chosen);
        addRow({}, m_source);
        const Site first = marks.empty() ? Site() : marks.front().site;
        m_source->showSite(first, std::move(marks));
        for (const Quotation& quotation : m_chosen) {
            addNote("Cites " + toShown(describe(Citation{quotation.file, quotation.lines})));
        }
        m_text = addLine("Reason", {}, prompt);
        m_text->setFocus();
    }

    void addEvidence(const Entry& entry, const QString& prompt, const std::vector<Quotation>& chosen)
    {
        const WorkItem* item = m_context.state().item(entry.candidate);
        addNote(toShown(fmt::format("{} at {}: {}", wordOf(m_context.state().standing.effective(entry)),
                                    shortName(entry.site), entry.text)));
        addEvidence(
            marksOf(item != nullptr && item->finding != nullptr ? *item->finding : Finding{.anchor = entry.site}),
            prompt, chosen);
    }

    void addEvidence(const Seam& seam, const QString& prompt)
    {
        addNote("To prove: " + toQt(textOf(seam.row).toProve));
        addEvidence(marksOf(seam), prompt);
    }

    void openToApply(std::function<Edit(const Statement&)> editOf)
    {
        openFor([this, editOf = std::move(editOf)] {
            Statement statement{m_context.document.reviewer, typedIn(*m_text), m_chosen};
            std::ranges::move(m_source->quotations(), std::back_inserter(statement.quotations));
            return m_context.document.apply(editOf(statement));
        });
    }

private:
    PageContext m_context;
    SourcePane* m_source;
    QLineEdit* m_text = nullptr;
    std::vector<Quotation> m_chosen;
};

struct LinkFields {
    QComboBox* hazard = new QComboBox;
    QComboBox* site = new QComboBox;
    QLineEdit* guarantee = new QLineEdit;
};

LinkFields addLink(FormDialog& dialog, std::size_t number, const Seam& seam, const Audit& audit)
{
    const LinkFields link;
    const QString name = QString("Link %1").arg(number + 1);
    link.hazard->addItems(wordChoices<HazardClass>());
    link.hazard->setAccessibleName(name + " class");
    link.site->setAccessibleName(name + " site");
    link.guarantee->setAccessibleName(name + " guarantee");
    link.guarantee->setPlaceholderText(number < 2 ? "What this class guarantees here" : "Optional");
    for (const SeamSite& site : seam.sites) {
        link.site->addItem(toShown(fmt::format("{} {}", wordOf(site.thread), shortName(site))));
    }
    if (!seam.sites.empty()) {
        const std::size_t at = number == 0 ? 0 : seam.sites.size() - 1;
        link.site->setCurrentIndex(static_cast<int>(at));
        // A chain needs two classes, and the second is most often the handshake that was relied on.
        const HazardClass first = classAt(seam.sites.front(), seam, audit);
        const HazardClass other = first == HazardClass::Semaphore ? HazardClass::CfgWord : HazardClass::Semaphore;
        link.hazard->setCurrentIndex(static_cast<int>(number == 0 ? first : other));
    }
    auto* row = new QWidget;
    QHBoxLayout* layout = makeRow(row, {8});
    layout->addWidget(link.site);
    layout->addWidget(link.hazard);
    layout->addWidget(link.guarantee, 1);
    dialog.addRow(name, row);
    return link;
}

} // namespace

void askToAnnotate(QWidget* parent, const PageContext& context, const Entry& entry,
                   const std::vector<Quotation>& chosen)
{
    auto* dialog = new EvidenceDialog(parent, context, "Annotate as safe. The flag stays.", "Annotate");
    dialog->addEvidence(entry, "What the cited lines show", chosen);
    dialog->openToApply([id = entry.id](const Statement& statement) { return annotate(statement, id); });
}

void askToEscalate(QWidget* parent, const PageContext& context, const Entry& entry,
                   const std::vector<Quotation>& chosen)
{
    auto* dialog = new EvidenceDialog(parent, context, "Escalate", "Escalate");
    dialog->addEvidence(entry, "Why it is worse than was thought", chosen);
    const QComboBox* verdict =
        dialog->addChoice("Verdict", wordChoices<Verdict>(kEntryVerdicts.subspan(static_cast<std::size_t>(
                                         entry.verdict < Verdict::Latent ? Verdict::Latent : Verdict::Uncertain))));
    dialog->openToApply([id = entry.id, verdict](const Statement& statement) {
        return escalate(statement, id, chosenIn<Verdict>(*verdict));
    });
}

void askToDecideSeam(QWidget* parent, const PageContext& context, const Seam& seam, SeamState state)
{
    const bool discharges = state == SeamState::Discharged;
    const QString name = toShown(fmt::format("{} on {}", wordOf(seam.row), seam.key));
    auto* dialog =
        new EvidenceDialog(parent, context, discharges ? "Discharge " + name : "No authority decides " + name,
                           discharges ? "Discharge" : "Record");
    dialog->addEvidence(seam,
                        discharges ? "How it is proved" : "What is unknown. Verdicts that rest on it become UNCERTAIN");
    dialog->openToApply([id = seam.id, state](const Statement& statement) { return decideSeam(statement, id, state); });
}

void askToRaiseRace(QWidget* parent, const PageContext& context, const Seam& seam)
{
    auto* dialog = new EvidenceDialog(parent, context, toShown("Raise an emergent race on " + seam.key), "Raise");
    dialog->addEvidence(seam, "The gap that the guarantees leave");
    std::vector<const Entry*> entries = context.state().standing.liveEntries();
    std::ranges::stable_sort(entries, {}, [&](const Entry* entry) {
        return std::pair(!isIn(seam.id, entry->seams),
                         std::ranges::count(seam.sites, entry->site, [](const Site& site) { return site; }) == 0);
    });
    QComboBox* target = dialog->addChoice("Raises", {});
    for (const Entry* entry : entries) {
        target->addItem(
            toShown(fmt::format("{} at {}, {}", wordOf(entry->verdict), shortName(entry->site), wordOf(entry->hazard))),
            toQt(entry->id));
    }
    target->setPlaceholderText("Give one of its sites a verdict first");
    std::vector<LinkFields> links;
    while (links.size() < kChainLinks) {
        links.push_back(addLink(*dialog, links.size(), seam, context.state().audit));
    }
    const QLineEdit* fix = dialog->addLine("Fix", {}, "How to close the gap");
    dialog->openToApply([=](const Statement& statement) {
        EmergentRace race{seam.id, target->currentData().toString().toStdString(), {}, typedIn(*fix)};
        for (const LinkFields& link : links) {
            if (!typedIn(*link.guarantee).empty() && link.site->currentIndex() >= 0) {
                race.chain.push_back({chosenIn<HazardClass>(*link.hazard),
                                      seam.sites.at(static_cast<std::size_t>(link.site->currentIndex())), seam.key,
                                      typedIn(*link.guarantee)});
            }
        }
        return raiseEmergent(statement, race);
    });
}

void askToAddSeam(QWidget* parent, const PageContext& context)
{
    auto* dialog = new FormDialog(parent, "Add a seam", "Add");
    QStringList rows;
    for (const SeamRow row : every<SeamRow>()) {
        rows << toQt(fmt::format("{}  {}", wordOf(row), textOf(row).assumption));
    }
    QComboBox* row = dialog->addChoice("Row", rows);
    row->setCurrentIndex(static_cast<int>(SeamRow::S12));
    QComboBox* file = dialog->addChoice("File", {});
    for (const LedgerRow& listed : context.state().review->ledger.files) {
        file->addItem(toQt(listed.file));
    }
    const QLineEdit* line = dialog->addLine("Line");
    const QLineEdit* function = dialog->addLine("Function");
    const QLineEdit* key = dialog->addLine("Resource", {}, "Such as cfg:2 or sem:MATH_PACK");
    const QLineEdit* text = dialog->addLine("Assumption");
    dialog->openFor([=] {
        const std::string name = file->currentText().toStdString();
        const std::uint32_t at = line->text().toUInt();
        return context.document.apply(
            decideSeam({context.document.reviewer, typedIn(*text), {{name, {at, at}}}},
                       fmt::format("{}|{}|{}|{}", wordOf(static_cast<SeamRow>(row->currentIndex())), name,
                                   typedIn(*function), typedIn(*key)),
                       SeamState::Open));
    });
}

} // namespace assay::llk

#include "analysis/core/io/files.h"
#include "analysis/spill/capsule/append.h"
#include "analysis/spill/present/languages.h"
#include "analysis/spill/present/reports.h"
#include "models/qt_text.h"
#include "ui/area_view.h"
#include "ui/spill/views.h"
#include "views/file_dialogs.h"
#include "views/form_dialog.h"

#include <QMenu>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

class CapsuleView : public AreaView {
public:
    CapsuleView(const Services& services, const fs::path& file);

    [[nodiscard]] QString status() const override
    {
        return m_previous.empty() ? "Checked alone" : "Checked against " + toShown(m_previous.filename().native());
    }
    [[nodiscard]] QString reportName() const override { return "Capsule"; }
    [[nodiscard]] Recipe<Report> report() override
    {
        return [file = m_file, previous = m_previous](const Progress&) { return capsuleReport(file, previous); };
    }
    [[nodiscard]] std::vector<fs::path> evidence() const override { return {m_previous}; }

private:
    void checkAgainst(fs::path previous);
    void askForItem(Ledger ledger);
    [[nodiscard]] Result<> append(Ledger ledger, const std::map<std::string, std::string>& values);
    [[nodiscard]] const std::string& text() { return documents().all().front()->text(); }

    fs::path m_file;
    fs::path m_previous;
};

CapsuleView::CapsuleView(const Services& services, const fs::path& file)
    : AreaView(services, file.parent_path())
    , m_file(file)
{
    checkAgainst({});
    setPages({});
    QList<QAction*> additions;
    using enum Ledger;
    for (const Ledger ledger : {Claim, Evidence, Verdict, Experiment, Hypothesis, Gap, Question, Source}) {
        additions << addCommand(&pages(), "Add " + toQt(wordOf(ledger)) + "…", {},
                                [this, ledger] { askForItem(ledger); });
    }
    QToolButton* add = makeMenuButton("Add", [additions](QMenu& menu) { menu.addActions(additions); });
    setMenuText(*add, "Add");
    pages().addControl(add);
    QAction* compare = addCommand(&pages(), "Check against the previous version…", {}, [this] {
        askForFile(&pages(), "The previous version", "Capsules (*.yaml *.yml *.md)",
                   [this](const fs::path& chosen) { checkAgainst(chosen); });
    });
    pages().addControl(makeToolButton(compare, Qt::ToolButtonTextOnly));
}

void CapsuleView::checkAgainst(fs::path previous)
{
    m_previous = std::move(previous);
    documents().list({{m_file, m_file.filename(), capsuleLanguage(m_file, m_previous)}});
}

void CapsuleView::askForItem(Ledger ledger)
{
    const Result<Capsule> capsule = Capsule::parse(text(), m_file);
    if (!capsule) {
        Q_EMIT drawerWanted("problems");
        return;
    }
    auto* dialog = new FormDialog(&pages(), "Add " + toQt(wordOf(ledger)), "Add");
    std::map<std::string, std::function<QString()>> inputs;
    for (const ItemField& field : fieldsOfNewItem(*capsule, ledger)) {
        std::function<QString()>& input = inputs[std::string(field.key)];
        if (field.choices.empty()) {
            input = [line = dialog->addLine(toQt(field.key), toQt(field.suggestion),
                                            field.isList ? "Ids, between commas" : "")] { return line->text(); };
        } else {
            QStringList choices;
            std::ranges::transform(field.choices, std::back_inserter(choices), toQt);
            input = [box = dialog->addChoice(toQt(field.key), choices)] { return box->currentText(); };
        }
    }
    dialog->addNote("It gets the next id and a line in DELTA_LOG. The file's comments stay, and Undo takes it back.");
    dialog->openFor([this, ledger, inputs] {
        std::map<std::string, std::string> values;
        for (const auto& [key, input] : inputs) {
            values[key] = input().toStdString();
        }
        return append(ledger, values);
    });
}

Result<> CapsuleView::append(Ledger ledger, const std::map<std::string, std::string>& values)
{
    return appendItem(text(), m_file, ledger, values).map([&](const Addition& addition) {
        editor()->apply(addition.edits);
        if (const Result<Capsule> grown = Capsule::parse(text(), m_file);
            grown && grown->find(ledger, addition.id) != nullptr) {
            editor()->goTo(m_file, grown->find(ledger, addition.id)->fields.line());
        }
    });
}

} // namespace

Result<Area::ViewMaker> loadCapsule(const fs::path& path)
{
    return readTextFile(path).map([&](const std::string&) -> Area::ViewMaker {
        return [path](const Services& services) { return std::make_unique<CapsuleView>(services, path); };
    });
}

} // namespace assay::spill

#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/llk/open.h"
#include "ui/llk/dialogs.h"
#include "views/form_dialog.h"

#include <QDate>
#include <QDir>
#include <QMenu>

namespace assay::llk {

namespace {

class NewAuditDialog : public FormDialog {
public:
    using FormDialog::FormDialog;

    JobSlot slot;
    std::vector<Checker> checkers = listOfEvery<Checker>();

    void addCheckers()
    {
        m_checkers = makeMenuButton("Checkers", [this](QMenu& menu) { listCheckers(menu); });
        addRow("Checkers", m_checkers);
        choose(checkers);
    }

private:
    void listCheckers(QMenu& menu)
    {
        menu.addAction("All", [this] { choose(listOfEvery<Checker>()); });
        menu.addAction("None", [this] { choose({}); });
        menu.addSeparator();
        for (const Checker checker : every<Checker>()) {
            assay::addChoice(menu, toQt(wordOf(checker)), isIn(checker, checkers), [this, checker] {
                std::vector<Checker> chosen = checkers;
                if (std::erase(chosen, checker) == 0) {
                    chosen.insert(std::ranges::lower_bound(chosen, checker), checker);
                }
                choose(std::move(chosen));
            });
        }
    }

    void choose(std::vector<Checker> chosen)
    {
        checkers = std::move(chosen);
        const std::size_t all = kWords<Checker>.size();
        setMenuText(*m_checkers, checkers.size() == all ? QString("All %1").arg(all)
                                                        : QString("%1 of %2").arg(checkers.size()).arg(all));
    }

    QToolButton* m_checkers = nullptr;
};

/// Nothing if no file is listed.
std::optional<Texts> filesListedIn(const QPlainTextEdit& text)
{
    const std::string lines = text.toPlainText().toStdString();
    Texts files;
    for (const std::string_view line : split(lines, '\n')) {
        if (!trimmed(line).empty()) {
            files.emplace_back(trimmed(line));
        }
    }
    return files.empty() ? std::nullopt : std::optional(files);
}

} // namespace

void askForNewAudit(QWidget* parent, const Services& services, const Run* last,
                    const std::function<void(const QString&)>& open)
{
    using enum FormDialog::PathKind;
    const RunFiles files = last != nullptr ? last->files : RunFiles();
    const AuditInputs inputs = last != nullptr ? last->audit->inputs : AuditInputs();
    const QString home =
        last != nullptr ? fromPath(normalPath(files.review).parent_path().parent_path()) : QDir::homePath();
    auto* dialog = new NewAuditDialog(parent, last != nullptr ? "Start the next run" : "New LLK audit", "Audit");
    dialog->addNote(
        "Give a source tree, a build log or a fact base, or several. Trees and logs are parsed with libclang.");
    const QLineEdit* tree = dialog->addPath("Source tree", Folder, fromPath(files.source));
    const QLineEdit* log = dialog->addPath("Build log", File, fromPath(inputs.log));
    QLineEdit* facts = dialog->addPath("Fact base", File);
    facts->setPlaceholderText("In place of parsing the tree");
    QComboBox* arch = dialog->addChoice("Architecture", wordChoices<Arch>());
    arch->setCurrentIndex(last != nullptr ? static_cast<int>(last->audit->arch) : 0);
    QLineEdit* hardware = dialog->addPath("Hardware folder", Folder, fromPath(inputs.hardware));
    hardware->setPlaceholderText("With cfg_defines.h, if the tree lacks it");
    const QLineEdit* base =
        dialog->addLine("Changed since", {}, "A git revision such as main; empty for the whole tree");
    const QPlainTextEdit* changed = dialog->addText(
        "Changed files", {}, "In place of a revision: a path on each line, as git diff --name-only gives");
    dialog->addCheckers();
    const QLineEdit* prior = dialog->addPath("Last review", File, fromPath(files.review));
    const QLineEdit* folder =
        dialog->addPath("Save in", Folder, home + "/llk-audit-" + QDate::currentDate().toString(Qt::ISODate));
    const QCheckBox* byHand = dialog->addCheck("If parsing fails, go on to review by hand");
    dialog->openForJob([=, &jobs = services.jobs, usesCache = services.usesCache] {
        const auto pathIn = [](const QLineEdit* line) { return toPath(line->text().trimmed()); };
        const NewRun request{.arch = chosenIn<Arch>(*arch),
                             .tree = pathIn(tree),
                             .log = pathIn(log),
                             .facts = pathIn(facts),
                             .hardware = pathIn(hardware),
                             .base = typedIn(*base),
                             .options = {dialog->checkers, filesListedIn(*changed)},
                             .prior = pathIn(prior),
                             .folder = pathIn(folder),
                             .usesCache = usesCache,
                             .goesOnByHand = byHand->isChecked()};
        jobs.run(
            dialog->slot, "Auditing", [request](const Progress& progress) { return prepareRun(request, progress); },
            [dialog, open](const Result<std::filesystem::path>& made) {
                dialog->conclude(made.map([&](const std::filesystem::path& path) { open(fromPath(path)); }));
            });
    });
}

} // namespace assay::llk

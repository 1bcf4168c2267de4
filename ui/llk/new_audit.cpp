#include "analysis/core/io/files.h"
#include "analysis/llk/open.h"
#include "ui/llk/dialogs.h"
#include "views/form_dialog.h"

#include <QDate>
#include <QDir>

namespace assay::llk {

namespace {

class NewAuditDialog : public FormDialog {
public:
    using FormDialog::FormDialog;

    JobSlot slot;
};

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
    QComboBox* arch = dialog->addChoice("Architecture", wordsOf<Arch>());
    arch->setCurrentIndex(last != nullptr ? static_cast<int>(last->audit->arch) : 0);
    QLineEdit* hardware = dialog->addPath("Hardware folder", Folder, fromPath(inputs.hardware));
    hardware->setPlaceholderText("With cfg_defines.h, if the tree lacks it");
    const QLineEdit* base =
        dialog->addLine("Changed since", {}, "A git revision such as main; empty for the whole tree");
    const QLineEdit* prior = dialog->addPath("Last review", File, fromPath(files.review));
    const QLineEdit* folder =
        dialog->addPath("Save in", Folder, home + "/llk-audit-" + QDate::currentDate().toString(Qt::ISODate));
    const QCheckBox* byHand = dialog->addCheck("If parsing fails, go on to review by hand");
    dialog->openForJob([=, &jobs = services.jobs, usesCache = services.usesCache] {
        const auto pathIn = [](const QLineEdit* line) { return toPath(line->text().trimmed()); };
        const NewRun request{chosenIn<Arch>(*arch), pathIn(tree),  pathIn(log),    pathIn(facts), pathIn(hardware),
                             textIn(*base),         pathIn(prior), pathIn(folder), usesCache,     byHand->isChecked()};
        jobs.run(
            dialog->slot, "Auditing", [request](const Progress& progress) { return prepareRun(request, progress); },
            [dialog, open](const Result<std::filesystem::path>& made) {
                dialog->conclude(made.map([&](const std::filesystem::path& path) { open(fromPath(path)); }));
            });
    });
}

} // namespace assay::llk

#include "ui/spill/dialogs.h"

#include "analysis/core/io/files.h"
#include "analysis/spill/bundle/bundle.h"
#include "analysis/spill/capsule/append.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/read/tools.h"
#include "analysis/spill/study/editing.h"
#include "analysis/spill/study/templates.h"
#include "models/qt_text.h"
#include "views/form_dialog.h"

#include <QDir>
#include <QIntValidator>

#include <ranges>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

QStringList listOf(const auto& texts)
{
    QStringList list;
    for (const auto& text : texts) {
        list << toQt(text);
    }
    return list;
}

QLineEdit* addCount(FormDialog& dialog, const QString& label, Value value, const QString& placeholder)
{
    QLineEdit* line = dialog.addLine(label, value ? toQt(plainText(*value)) : QString(), placeholder);
    line->setValidator(new QIntValidator(0, 1 << 30, line));
    return line;
}

/// `prepare` reads the fields and gives the work, which the dialog's end cancels. `finish` takes its result.
template <typename T>
void openForWork(FormDialog* dialog, const Services& services, const std::function<Recipe<T>()>& prepare,
                 const std::function<Result<>(const T&)>& finish)
{
    dialog->openForJob([=, &services, slot = std::make_shared<JobSlot>()] {
        services.jobs.run(*slot, dialog->windowTitle(), prepare(),
                          [=](const Result<T>& made) { dialog->conclude(made.and_then(finish)); });
    });
}

std::function<NewVariants()> addVariantFields(FormDialog& dialog, const std::vector<fs::path>& files,
                                              const Study* study)
{
    const Variant last = study != nullptr && !study->variants.empty() ? study->variants.back() : Variant();
    dialog.addNote(toQt(countOf(files.size(), "file")) +
                   ". Those whose names agree up to the extensions, as cap64.ptxas.log and cap64.csv do, are of one "
                   "variant. These fields describe new variants.");
    const QLineEdit* kernel = dialog.addLine("Kernel", toQt(last.kernel), "Needed only if a file has several");
    const QLineEdit* workload =
        dialog.addLine("Workload", toQt(last.workload), "The operation, its sizes and its input");
    QComboBox* backend = dialog.addChoice("Backend", listOf(wordsOf(Backend())));
    backend->setCurrentIndex(static_cast<int>(last.backend));
    const QLineEdit* knob = dialog.addLine(
        "Knob to sweep", study != nullptr && !study->sweeps.empty() ? toQt(study->sweeps.back().knob) : QString(),
        "Such as maxrregcount; its value is the last number in each name");
    const QLineEdit* threads =
        addCount(dialog, "Threads per block", last.shape.threads, "For occupancy, where there is no profile");
    return [=] {
        return NewVariants{typedIn(*kernel), typedIn(*workload), static_cast<Backend>(backend->currentIndex()),
                           typedIn(*knob), toDouble(typedIn(*threads))};
    };
}

Recipe<fs::path> studyOfFiles(const fs::path& folder, const std::vector<fs::path>& files, const NewVariants& choices)
{
    return [=](const Progress& progress) {
        return orRejection([&] {
            fs::path file = normalPath(folder / kStudyFileName);
            if (!isNewOrEmpty(file)) {
                reject("exists", folder, "The folder has a study already.");
            }
            const Study empty = orReject(parseStudy(emptyStudy(file.parent_path().filename().native()), file));
            orReject(saveWithFolders(file, orReject(withFiles(empty, files, choices, progress))));
            return file;
        });
    };
}

} // namespace

void askForNewStudy(QWidget* parent, const Services& services, const OpenPath& open, const std::vector<fs::path>& files)
{
    auto* dialog = new FormDialog(parent, "New spill study", "Create");
    const QLineEdit* folder =
        dialog->addPath("Folder", FormDialog::PathKind::Folder,
                        files.empty() ? QDir::home().filePath("spill-study") : fromPath(files.front().parent_path()));
    const auto finish = [open](const fs::path& file) { return Result<>().map([&] { open(fromPath(file)); }); };
    if (!files.empty()) {
        const std::function<NewVariants()> choices = addVariantFields(*dialog, files, nullptr);
        openForWork<fs::path>(
            dialog, services, [=] { return studyOfFiles(toPath(folder->text()), files, choices()); }, finish);
        return;
    }
    QStringList choices;
    for (const Template& each : templates()) {
        choices << toQt(each.name + ": " + each.description);
    }
    const QComboBox* chosen =
        dialog->addChoice("Template", choices << "capsule: The record of the research, with empty ledgers");
    const QLineEdit* arch = dialog->addLine("Architecture", {}, "Such as sm_90; by default that of this machine's GPU");
    const auto prepare = [=]() -> Recipe<fs::path> {
        return [index = static_cast<std::size_t>(chosen->currentIndex()), place = toPath(folder->text()),
                sm = typedIn(*arch)](const Progress&) {
            fs::path capsule = place / "capsule.yaml";
            return index < templates().size() ? writeTemplate(templates()[index].name, place, sm)
                                              : writeNewCapsule(capsule, {}).map([&] { return capsule; });
        };
    };
    openForWork<fs::path>(dialog, services, prepare, finish);
}

void askForReadOptions(QWidget* parent, const ReadOptions& options, const std::function<void(const ReadOptions&)>& take)
{
    auto* dialog = new FormDialog(parent, "Where the files do not say", "Read again");
    const QLineEdit* threads = addCount(*dialog, "Threads per block", options.threads, "256 is assumed");
    const QLineEdit* smem = addCount(*dialog, "Dynamic shared bytes", options.dynamicSmem, "0");
    const QLineEdit* arch = dialog->addLine("Architecture", toQt(options.arch), "Such as sm_90");
    QComboBox* decimal =
        dialog->addChoice("Decimal mark", QStringList("as the numbers show") + listOf(wordsOf(Decimal())));
    decimal->setCurrentText(toQt(wordOf(options.decimal)));
    dialog->openFor([=] {
        const Value block = toDouble(typedIn(*threads));
        take({fromWord<Decimal>(decimal->currentText().toStdString()), typedIn(*arch),
              isPositive(block) ? block : Value(), toDouble(typedIn(*smem))});
        return Result<>();
    });
}

void askForTools(QWidget* parent)
{
    auto* dialog = new FormDialog(parent, "NVIDIA's tools", "Save");
    dialog->addNote("Reports and cubins are read through these. One that is left empty is looked for on PATH.");
    ToolPaths chosen = readToolPaths().value_or(ToolPaths());
    std::map<Tool, const QLineEdit*> lines;
    for (const Tool tool : every<Tool>()) {
        lines[tool] = dialog->addPath(toQt(wordOf(tool)), FormDialog::PathKind::File, fromPath(chosen[tool]));
    }
    dialog->openFor([lines] {
        ToolPaths paths;
        for (const auto& [tool, line] : lines) {
            paths[tool] = toPath(line->text().trimmed());
        }
        return saveToolPaths(paths);
    });
}

void askToAddFiles(QWidget* parent, const Services& services, const Study& study, const std::vector<fs::path>& files,
                   const StudyWriter& write)
{
    auto* dialog = new FormDialog(parent, "Add files to the study", "Add");
    const std::function<NewVariants()> choices = addVariantFields(*dialog, files, &study);
    const auto prepare = [=]() -> Recipe<std::string> {
        return [study, files, chosen = choices()](const Progress& progress) {
            return withFiles(study, files, chosen, progress);
        };
    };
    openForWork<std::string>(dialog, services, prepare, write);
}

void askForPair(QWidget* parent, const Study& study, const StudyWriter& write)
{
    auto* dialog = new FormDialog(parent, "Compare two variants", "Add");
    const QStringList ids = listOf(study.variants | std::views::transform(&Variant::id));
    const QComboBox* a = dialog->addChoice("Baseline", ids);
    QComboBox* b = dialog->addChoice("Against", ids);
    b->setCurrentIndex(std::min(1, b->count() - 1));
    dialog->addNote("They must differ in just one factor, which the pair then tests.");
    dialog->openFor([=] {
        return withPair(study, a->currentText().toStdString(), b->currentText().toStdString()).and_then(write);
    });
}

void askForEnvironment(QWidget* parent, const Study& study, const StudyWriter& write)
{
    auto* dialog = new FormDialog(parent, "The study's environment", "Save");
    const Field recorded = study.tree.root()["environment"];
    std::map<std::string, std::function<QString()>> inputs;
    const auto addChoice = [&](std::string_view key, const QStringList& choices, const QString& current) {
        QComboBox* box = dialog->addChoice(toQt(key), choices);
        box->setCurrentText(current);
        inputs[std::string(key)] = [box] { return box->currentText(); };
    };
    const auto textOf = [](const Field& field) { return field ? toQt(field.string()) : QString(); };
    for (const EnvironmentText& text :
         kEnvironmentTexts | std::views::filter([](const auto& each) { return each.key != "clocks"; })) {
        inputs[std::string(text.key)] = [line = dialog->addLine(toQt(text.key), textOf(recorded[text.key]))] {
            return line->text().trimmed();
        };
    }
    addChoice("clocks", {"", "locked", "free"}, textOf(recorded["clocks"]));
    addChoice("bare_metal", {"", "true", "false"},
              recorded["bare_metal"] ? QVariant(recorded["bare_metal"].boolean()).toString() : "");
    for (const std::string_view variable : {kApprox, kFtz, kEnableTile}) {
        addChoice(variable, {"", "0", "1"}, textOf(recorded["env"][variable]));
    }
    dialog->openFor([=] {
        Settings settings;
        for (const auto& [key, input] : inputs) {
            // A variable that is left empty stays as it is, since writing it would record it as unset.
            if (!input().isEmpty() || lowerCased(key) == key) {
                settings[key] = input().toStdString();
            }
        }
        return withEnvironment(study, settings).and_then(write);
    });
}

void askForBundle(QWidget* parent, const Services& services, const fs::path& study, const OpenPath& open)
{
    auto* dialog = new FormDialog(parent, "Make a reproduction bundle", "Make");
    const QLineEdit* target = dialog->addLine("Bundle", fromPath(study.parent_path()) + ".tar.zst");
    dialog->addNote("A new folder, or one file if the name ends in .tar.zst. It holds the saved study, its files and "
                    "sources, the report, tables, plots and every hash.");
    const auto prepare = [=]() -> Recipe<fs::path> {
        return [file = study, place = toPath(target->text())](const Progress& progress) {
            return analyseFile(file, progress)
                .and_then([&](const AnalysisPtr& fresh) { return writeBundle(fresh, place, progress); })
                .map([&](const auto&) { return place; });
        };
    };
    openForWork<fs::path>(dialog, services, prepare,
                          [open](const fs::path& made) { return Result<>().map([&] { open(fromPath(made)); }); });
}

} // namespace assay::spill

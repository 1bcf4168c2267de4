#include "models/qt_text.h"
#include "ui/ppu/forms.h"
#include "views/form_dialog.h"

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

using Type = StepArgument::Type;

bool isPath(Type type)
{
    return type <= Type::Output;
}

class StepForm : public FormDialog {
public:
    StepForm(QWidget* parent, JobRunner& jobs, const Step& step, const StepValues& values, fs::path root, StepDone done)
        : FormDialog(parent, toQt(step.title), toQt(step.verb()))
        , m_jobs(jobs)
        , m_step(step)
        , m_root(std::move(root))
        , m_done(std::move(done))
    {
        addNote(toQt(step.help) + '.');
        for (const StepArgument& argument : step.arguments) {
            const auto given = values.find(argument.option);
            QStringList texts;
            for (const std::string& value : given != values.end() ? given->second : std::vector<std::string>()) {
                texts << (isPath(argument.type) ? fromPath(fs::path(value).lexically_proximate(m_root)) : toQt(value));
            }
            if (!argument.label.empty()) {
                m_inputs.push_back(addInput(argument, texts));
            }
        }
        m_replaces = addCheck("Replace the result that is there");
        m_replaces->hide();
        m_stage = addNote({});
        m_stage->hide();
        connect(&jobs, &JobRunner::progressed, this, [this] {
            m_stage->setVisible(m_running.job() != nullptr);
            m_stage->setText(m_running.job() != nullptr ? m_running.job()->status().stage + "…  Cancel stops it." : "");
        });
        focusFirstMissing();
        openForJob([this] { start(); });
    }

private:
    struct Input {
        const StepArgument* argument;
        QWidget* widget;
        std::function<QStringList()> read;
    };

    Input addInput(const StepArgument& argument, const QStringList& texts)
    {
        const QString label = toQt(argument.label);
        const QString hint = toQt(argument.help) + (argument.isRequired() ? "" : " (optional)");
        if (argument.isList()) {
            QPlainTextEdit* edit = addText(label, texts.join('\n'), hint + ". One on each line");
            return {&argument, edit, [edit] { return edit->toPlainText().split('\n'); }};
        }
        if (argument.type == Type::Choice || texts.size() > 1) {
            QStringList choices;
            std::ranges::transform(argument.choices, std::back_inserter(choices), toQt);
            QComboBox* box = addChoice(label, choices.isEmpty() ? texts : choices);
            box->setCurrentText(texts.value(0));
            return {&argument, box, [box] { return QStringList{box->currentText()}; }};
        }
        const bool isChosen = argument.type == Type::File || argument.type == Type::Folder;
        QLineEdit* line =
            isChosen ? addPath(label, argument.type == Type::File ? PathKind::File : PathKind::Folder, texts.value(0))
                     : addLine(label, texts.value(0, toQt(argument.fallback)));
        line->setPlaceholderText(hint);
        return {&argument, line, [line] { return QStringList{line->text()}; }};
    }

    void focusFirstMissing()
    {
        const auto missing = std::ranges::find_if(m_inputs, [](const Input& input) {
            return input.argument->isRequired() && input.read().join(' ').trimmed().isEmpty();
        });
        if (missing != m_inputs.end()) {
            missing->widget->setFocus();
        }
    }

    [[nodiscard]] StepValues values() const
    {
        StepValues values;
        for (const auto& [argument, widget, read] : m_inputs) {
            for (const QString& text : read()) {
                if (!text.trimmed().isEmpty()) {
                    values[argument->option].push_back(isPath(argument->type)
                                                           ? (m_root / toPath(text.trimmed())).string()
                                                           : text.trimmed().toStdString());
                }
            }
        }
        return values;
    }

    void start()
    {
        focusFirstMissing();
        const StepValues given = values();
        if (const std::optional<fs::path> file = m_step.wouldReplace(given); file && !m_replaces->isChecked()) {
            m_replaces->show();
            conclude(failure(
                "exists", *file,
                "This result is there already, and others may rest on it. Choose another name, or tick the box."));
            return;
        }
        m_jobs.run(
            m_running, toQt(m_step.title),
            [&step = m_step, given](const Progress& progress) { return step.run(given, progress); },
            [this](const Result<StepResult>& result) {
                conclude(result.map([this](const StepResult& made) {
                    m_done(made.evidence ? made.written.back() : made.written.front());
                }));
            });
    }

    JobRunner& m_jobs;
    const Step& m_step;
    fs::path m_root;
    StepDone m_done;
    std::vector<Input> m_inputs;
    QCheckBox* m_replaces = nullptr;
    QLabel* m_stage = nullptr;
    JobSlot m_running; ///< closing the form cancels it
};

} // namespace

void askForStep(QWidget* parent, const Services& services, const Step& step, const StepValues& values,
                const fs::path& root, const StepDone& done)
{
    new StepForm(parent, services.jobs, step, values, root, done);
}

void askForRoute(QWidget* parent, const Situation& situation)
{
    auto* form = new FormDialog(parent, "Choose a route", "Done");
    const QLineEdit* question = form->addLine("Question", {}, "What is unknown?");
    const QLineEdit* decision = form->addLine("Decision", {}, "Which edit depends on it?");
    const QComboBox* scope = form->addChoice("It is about", {"I cannot tell yet", "the whole device",
                                                             "what happens inside the kernel", "how the two relate"});
    QComboBox* timeline = form->addChoice("Timeline at hand", {"none", "coarse", "fine", "fine, and fit for a merge"});
    timeline->setCurrentIndex(static_cast<int>(situation.timeline));
    const QCheckBox* acu = form->addCheck("Accepted counters of decision grade are at hand", situation.hasAcu);
    const QCheckBox* ready =
        form->addCheck("The kernel is correct, and the workload representative", situation.isReady);
    const QCheckBox* answered =
        form->addCheck("Source, compiler output, a clean benchmark or valid evidence answers it");
    QLabel* route = makeLabel({}, "smallFigure");
    form->addRow({}, route);
    QLabel* advice = form->addNote({});
    const auto show = [=] {
        const Route chosen =
            chooseRoute({ready->isChecked(), question->text().toStdString(), decision->text().toStdString(),
                         answered->isChecked(), static_cast<QuestionScope>(scope->currentIndex()), acu->isChecked(),
                         static_cast<TimelineAtHand>(timeline->currentIndex())});
        route->setText("Route: " + toQt(chosen.name));
        advice->setText(QString("%1 [%2]").arg(toQt(chosen.advice), toQt(chosen.rule)));
    };
    form->onEdit(show);
    form->openFor([] { return Result<>(); });
}

} // namespace assay::ppu

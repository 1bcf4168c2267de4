#include "ui/ppu/summary_page.h"

#include "models/qt_text.h"
#include "ui/ppu/presentation_view.h"

namespace assay::ppu {

namespace {

constexpr std::size_t kMostNextSteps = 8;

std::vector<FigureCard> cardsOf(const StudyHost& host, const Study& study)
{
    const auto cardFor = [&](const char* label, const char* note, std::initializer_list<Kind> kinds) {
        std::vector<std::filesystem::path> files;
        for (const Examined& file : study.files) {
            if (file.role == Role::Sealed && file.evidence && std::ranges::count(kinds, file.evidence->kind()) > 0) {
                files.push_back(file.file);
            }
        }
        return FigureCard{{label, std::to_string(files.size()), note},
                          [&host, files] { files.empty() ? host.askForRoute() : host.follow({files.back()}); }};
    };
    return {cardFor("Counters", "device-global", {Kind::Extraction}),
            cardFor("Timelines", "owner-local", {Kind::Receipt}),
            cardFor("Merges", "overlap, never cause", {Kind::Joint}),
            cardFor("Derived", "comparisons, headroom, paths", {Kind::Comparison, Kind::Envelope, Kind::CriticalPath})};
}

QWidget* makeNextSteps(const StudyHost& host, const Study& study)
{
    auto* card = withRole(new QWidget, "card");
    QVBoxLayout* list = makeColumn(card, {6, {12, 10, 12, 12}});
    list->addWidget(makeLabel("What can be done next", "heading"));
    const auto add = [list](const QString& text, const QString& verb, const std::function<void()>& run) {
        auto* button = withRole(new QPushButton(verb), list->count() == 1 ? "accent" : "");
        button->setAccessibleName(text);
        button->setFixedWidth(104);
        QObject::connect(button, &QPushButton::clicked, button, run);
        QHBoxLayout* row = makeRow(nullptr, {12});
        row->addWidget(button);
        row->addWidget(makeShrinkingLabel(text), 1);
        list->addLayout(row);
    };
    const std::vector<NextStep> steps = nextSteps(study);
    for (const NextStep& next : std::span(steps).first(std::min(steps.size(), kMostNextSteps))) {
        add(toShown(next.text), toQt(stepNamed(next.step).verb()) + "…",
            [&host, next] { host.ask(next.step, next.values); });
    }
    if (!study.sealed<Receipt>().empty()) {
        add("Plan a critical path by picking sites", "Plan…", host.askForPlan);
    }
    add("Choose a route: which evidence, if any, would answer a question", "Choose…", host.askForRoute);
    return card;
}

} // namespace

void fillSummary(SummaryView& page, const StudyHost& host, const StudyPtr& study)
{
    page.clear();
    page.addVerdict(verdictOf(*study));
    page.addCards(cardsOf(host, *study));
    std::vector<Diagnostic> problems = study->problems();
    for (Diagnostic& problem : problems) {
        problem.message = study->nameOf(problem.file) + ": " + problem.message + " [" + problem.rule + "]";
    }
    page.addNotices("Rejected", problems, Severity::Error);
    page.add(makeNextSteps(host, *study));
    page.add(makeExhibit(host,
                         {.title = "Results",
                          .table = resultTable(study),
                          .originOf = [study](std::size_t row) { return Origin{study->files[row].file}; }},
                         "Results  ·  double-click one to open it"));
    page.addNotices("Warnings", problems, Severity::Warning);
    page.addNotices("Notes", problems, Severity::Note);
}

} // namespace assay::ppu

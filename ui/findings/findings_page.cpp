#include "ui/findings/findings_page.h"

#include "analysis/findings/layout.h"
#include "analysis/findings/measure.h"
#include "analysis/findings/publish/report.h"
#include "analysis/trace/sheets/report_folder.h"
#include "models/qt_text.h"
#include "ui/findings/findings_area.h"
#include "ui/trace/study_menus.h"
#include "views/file_dialogs.h"

#include <fmt/format.h>

namespace assay::findings {

namespace fs = std::filesystem;
using trace::SheetSource;

namespace {

struct Measured {
    SheetSource source;
    MetricsPtr metrics;
    std::vector<Capture> traces; ///< if they were asked for, as hashing takes longer than all else
};

Recipe<Measured> measured(const trace::OperatorStudy& study, bool withTraces)
{
    return [makeSource = study.sheetSource(), withTraces](const Progress& progress) {
        return makeSource(progress).and_then([&](const SheetSource& source) {
            return measureTrace(source, progress).and_then([&](Metrics metrics) {
                const auto shared = std::make_shared<const Metrics>(std::move(metrics));
                return (withTraces ? identifyTraces(source, progress) : std::vector<Capture>())
                    .map([&](std::vector<Capture> traces) { return Measured{source, shared, std::move(traces)}; });
            });
        });
    };
}

/// What writing would change besides the numbers; empty if nothing.
std::string surprisesOf(const FolderPlan& plan, const Manifest& now, const fs::path& folder)
{
    constexpr std::size_t kListed = 6;

    std::string text;
    const auto subjectOf = [](const Manifest& manifest) {
        return fmt::format("{} ({}, {}){}", manifest.tracePath.value_or("a trace"), manifest.part.value_or("whole"),
                           manifest.platform.value_or("unknown platform"),
                           manifest.scope == ComparisonScope::Comparative
                               ? " against " + manifest.trace2Path.value_or("another")
                               : "");
    };
    if (const Result<std::string> before = readManifest(folder).map(subjectOf); before && *before != subjectOf(now)) {
        text = fmt::format("The report is of {}. It will be of {}.\n\n", *before, subjectOf(now));
    }
    for (Diagnostic conflict : std::span(plan.conflicts).first(std::min(plan.conflicts.size(), kListed))) {
        conflict.file = fs::path(conflict.file).filename().string();
        text += describe(conflict) + "\n\n";
    }
    return plan.conflicts.size() > kListed ? text + fmt::format("And {} more.", plan.conflicts.size() - kListed) : text;
}

} // namespace

struct FindingsPage::Planned {
    Measured analysis;
    fs::path folder;
    std::optional<Card> card;
    FolderPlan plan;
    std::string surprises;
};

FindingsPage::FindingsPage(const Theme& theme, trace::TraceDocument& document, CaptureView& view)
    : StudyPage(theme, document)
    , m_view(view)
    , m_cards(new CardList(theme, document.jobs()))
    , m_write(withRole(new QPushButton("Write the report…"), "accent"))
{
    m_write->setAccessibleName("Write the report");
    addControl(m_write);
    addControl(makePlatformButton(study()));
    addControl(makeOtherTraceButton("Against", study(), [&view] { return view.otherCaptures(); }));
    setContent(m_cards);
    connect(m_write, &QPushButton::clicked, this, [this] { write({}); });
    addCommand(this, "Write the report to another folder…", {}, [this] {
        askForNewFolder(this, "Write the report", this->document().analysis()->file.parent_path() / "report",
                        [this](const fs::path& folder) { plan(folder, {}); });
    });
    connect(m_cards, &CardList::editWanted, this, [this](const Card& card) {
        hasReport() ? Q_EMIT m_view.workspaceWanted(fromPath(m_view.workspace), fromPath(m_view.workspace / card.file),
                                                    card.line)
                    : write(card);
    });
    connect(m_cards, &CardList::leadChosen, this, [this](const Lead& lead) {
        study().ownSide() == 0 || study().otherTrace().empty()
            ? m_view.follow(lead)
            : Q_EMIT m_view.captureWanted(fromPath(study().otherTrace()), lead);
    });
}

void FindingsPage::refresh()
{
    m_write->setText(hasReport() ? "Update the report" : "Write the report…");
    const auto list = [](const Measured& made) { return Overview{made.metrics, listCards(*made.metrics)}; };
    make("Ranking findings", then(measured(study(), false), list), [this](const Overview& overview) {
        setCaption(captionOf(overview));
        showNotices({});
        m_cards->setOverview(overview, true);
    });
}

bool FindingsPage::hasReport() const
{
    const auto traces = m_view.workspace.empty() ? std::vector<Capture>() : tracesOfReport(m_view.workspace);
    return traces && std::ranges::count(*traces, document().analysis()->file, &Capture::path) > 0;
}

void FindingsPage::write(const std::optional<Card>& card)
{
    const fs::path& file = document().analysis()->file;
    if (hasReport()) {
        plan(m_view.workspace, card);
        return;
    }
    askForNewFolder(this, "Write the report", file.parent_path() / (file.stem().stem().string() + "-report"),
                    [this, card](const fs::path& folder) { plan(folder, card); });
}

void FindingsPage::plan(const fs::path& folder, const std::optional<Card>& card)
{
    const auto work = [measure = measured(study(), true), folder, card, own = document().analysis()->file,
                       marks = document().timeline().stored().marks](const Progress& progress) {
        return measure(progress).and_then([&](Measured analysis) {
            for (Capture& trace : analysis.traces) {
                trace.marks = trace.path == own ? marks : trace.marks;
            }
            return planReport(*analysis.metrics, folder).map([&](const FolderPlan& plan) {
                return Planned{analysis, folder, card, plan, surprisesOf(plan, analysis.metrics->manifest, folder)};
            });
        });
    };
    document().jobs().run(m_writing, "Drafting the report", work, [this](const Result<Planned>& planned) {
        if (!planned) {
            showNotices({&planned.error(), 1});
        } else if (planned->surprises.empty()) {
            carryOut(*planned);
        } else {
            askWhich(this, "Update the report? Everything that you wrote is kept.", toQt(planned->surprises).trimmed(),
                     {{"Update", [this, planned] { carryOut(*planned); }}});
        }
    });
}

void FindingsPage::carryOut(const Planned& planned)
{
    const auto work = [planned](const Progress& progress) {
        return publish(planned.plan, planned.folder, planned.analysis.traces).and_then([&] {
            return trace::writeSheets(planned.analysis.source, planned.folder, progress);
        });
    };
    document().jobs().run(m_writing, "Writing the report", work, [this, planned](const auto& written) {
        if (!written) {
            showNotices({&written.error(), 1});
            return;
        }
        const Card place = planned.card.value_or(Card{.file = kReportFile});
        Q_EMIT m_view.workspaceWanted(fromPath(planned.folder), fromPath(planned.folder / place.file), place.line);
        requestRefresh();
    });
}

trace::TraceAddition findingsOfTraces()
{
    return {[](const Theme& theme, trace::TraceDocument& document, CaptureView& view) {
                return Page{"findings", "Findings", new FindingsPage(theme, document, view)};
            },
            "Drafted findings",
            [](trace::TraceDocument& document) -> Recipe<Report> {
                return [makeSource = document.study().sheetSource()](const Progress& progress) {
                    return makeSource(progress).and_then(
                        [&](const SheetSource& source) { return reportOf(source, progress); });
                };
            }};
}

} // namespace assay::findings

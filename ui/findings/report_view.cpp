#include "analysis/core/io/files.h"
#include "analysis/findings/layout.h"
#include "analysis/findings/measure.h"
#include "models/findings/report_folder.h"
#include "models/qt_text.h"
#include "ui/findings/card_list.h"
#include "ui/findings/findings_area.h"
#include "views/editor/documents_pane.h"
#include "views/when_shown.h"

#include <QAction>

namespace assay::findings {

namespace fs = std::filesystem;

namespace {

/// A report folder: its cards, and the editor of its documents.
class ReportView : public DocumentView {
public:
    ReportView(const Services& services, LoadedReport loaded)
        : m_report(services.jobs, std::move(loaded), services.remembersViews)
        , m_pages("Pages")
        , m_cards(new CardList(services.theme, services.jobs))
        , m_editor(new EditorPage(services.theme, services.jobs, m_report.documents()))
        , m_sidePane(services.theme, *m_editor)
        , m_analyse(withRole(new QPushButton, "accent"))
    {
        std::vector<Page> pages{{"editor", "Editor", m_editor}};
        if (m_report.loaded().overview.metrics) {
            pages.insert(pages.begin(), {"findings", "Findings", m_cards});
        } else {
            m_cards->setParent(&m_pages);
            m_cards->hide();
        }
        m_pages.setPages(pages);
        m_pages.addPageCommands();
        m_pages.addControl(m_analyse);
        showState();

        connect(&m_report, &ReportFolder::problemsChanged, this, &DocumentView::problemsChanged);
        connect(&m_report, &ReportFolder::reloaded, this, &ReportView::showState);
        connect(m_analyse, &QPushButton::clicked, this,
                [this] { hasTrace() ? follow({.page = "findings", .setup = setup()}) : m_report.draft(); });
        connect(m_editor, &EditorPage::wanted, this, [this] { m_pages.showPage("editor"); });
        connect(&m_editor->preview(), &Preview::eventWanted, this, [this](SliceId event) { follow({{event}}); });
        connect(m_cards, &CardList::leadChosen, this, &ReportView::follow);
        connect(m_cards, &CardList::editWanted, this, [this](const Card& card) {
            if (!m_editor->goTo(m_report.loaded().path / card.file, card.line)) {
                m_report.draft();
            }
        });
        // The next save or export would take them in, so they must be seen first.
        const auto& documents = m_report.documents().all();
        if (const auto recovered = std::ranges::find_if(documents, &TextDocument::isRecovered);
            recovered != documents.end()) {
            m_editor->goTo((*recovered)->file(), 1);
        }
    }

    PageStack& pages() override { return m_pages; }
    QWidget& sidePane() override { return m_sidePane; }
    EditorPage* editor() override { return m_editor; }
    std::vector<Export> exports() override { return {}; }
    Recipe<Report> report() override { return m_report.report(); }
    [[nodiscard]] QString reportName() const override { return m_report.loaded().texts.empty() ? "" : "Report"; }
    [[nodiscard]] std::vector<Diagnostic> problems() const override { return m_report.problems(); }

    [[nodiscard]] QString status() const override
    {
        const LoadedReport& loaded = m_report.loaded();
        return loaded.overview.metrics ? captionOf(loaded.overview) : "This file is in no report folder.";
    }

private:
    [[nodiscard]] bool hasTrace() const { return !m_report.loaded().traces.empty(); }

    [[nodiscard]] ReportSetup setup() const
    {
        const LoadedReport& loaded = m_report.loaded();
        const Manifest& manifest = loaded.overview.metrics->manifest;
        return {manifest.part.value_or(""),
                manifest.platformSource == PlatformSource::User ? manifest.platform.value_or("") : "",
                manifest.scope == ComparisonScope::Comparative && loaded.traces.size() > 1 ? loaded.traces[1].path
                                                                                           : fs::path()};
    }

    void showState()
    {
        m_analyse->setText(hasTrace() ? "Analyse again…" : "Write the report");
        m_analyse->setAccessibleName(m_analyse->text());
        m_analyse->setVisible(hasTrace() || m_report.loaded().texts.empty());
        m_refresh.request();
    }

    void follow(const Lead& lead)
    {
        if (hasTrace()) {
            Q_EMIT captureWanted(fromPath(m_report.loaded().traces.front().path), lead);
        }
    }

    ReportFolder m_report; ///< before the widgets, which refer to it
    PageStack m_pages;
    CardList* m_cards;
    EditorPage* m_editor;
    DocumentsPane m_sidePane;
    QPushButton* m_analyse;
    WhenShown m_refresh{m_cards, [this] { m_cards->setOverview(m_report.loaded().overview, hasTrace()); }};
};

Result<Area::ViewMaker> load(const fs::path& path, bool /*usesCache*/, const Progress& /*progress*/)
{
    return loadReport(path).map([](const LoadedReport& loaded) -> Area::ViewMaker {
        return [loaded](const Services& services) { return std::make_unique<ReportView>(services, loaded); };
    });
}

std::optional<fs::path> claim(const fs::path& path)
{
    if (isFolder(path)) {
        return isReportFolder(path) || isSheetFolder(path) ? std::optional(path) : std::nullopt;
    }
    const std::optional<DocumentRole> kind = documentRoleOf(path);
    if (kind && isReportFolder(kind->reportFolder)) {
        return kind->reportFolder;
    }
    return kind ? std::optional(path) : std::nullopt;
}

} // namespace

Area findingsArea()
{
    return {"Reports", "journal-check", {}, load, claim, {}, true};
}

} // namespace assay::findings

#include "analysis/core/io/files.h"
#include "analysis/plan/report.h"
#include "models/qt_text.h"
#include "ui/area_view.h"
#include "ui/areas.h"
#include "ui/plan/explorer_page.h"
#include "ui/plan/new_plan_dialog.h"
#include "ui/plan/plan_page.h"

namespace assay::plan {

namespace fs = std::filesystem;

namespace {

/// A plan or a description, with the explorer beside it.
class PlanView : public AreaView {
public:
    PlanView(const Services& services, const fs::path& file)
        : AreaView(services, file.parent_path())
        , m_document(services.jobs, documents(), file)
    {
        auto* explorer = new ExplorerPage(services.theme, services.jobs, m_document);
        if (m_document.isPlan()) {
            setPages({{"plan", "Plan", new PlanPage(services.theme, m_document, *editor())},
                      {"sharding", "Sharding", explorer}});
        } else {
            setPages({{"sharding", "Sharding", explorer}});
        }
        auto* draft = new QPushButton(m_document.isPlan() ? "New plan…" : "Draft its plan…");
        draft->setAccessibleName(draft->text());
        pages().addControl(draft);

        connect(draft, &QPushButton::clicked, this, &PlanView::askForNewPlan);
        connect(explorer, &ExplorerPage::editsWanted, editor(), &EditorPage::apply);
        connect(&m_document, &PlanDocument::changed, this, [this] {
            if (const std::optional<Gate>& gate = m_document.gate()) {
                pages().setTitle("plan", "Plan · " + toQt(nameOf(gate->state())));
            }
            // The explorer has nothing of a faulty description to show.
            if (!m_document.isPlan() && !m_document.call()) {
                pages().showPage("editor");
            }
            Q_EMIT problemsChanged();
        });
    }

    [[nodiscard]] QString reportName() const override { return m_document.isPlan() ? "Plan" : ""; }
    [[nodiscard]] std::vector<fs::path> evidence() const override { return {recordFileOf(m_document.file())}; }

    void reveal(const fs::path& file, std::uint64_t line) override
    {
        // Opening the file asks for its first line, which is no reason to leave the page that it opens at.
        if (line > 1 || !problems().empty()) {
            AreaView::reveal(file, line);
        }
    }

    Recipe<Report> report() override
    {
        return [saved = documents().save(), file = m_document.file()](const Progress&) {
            return saved.and_then([&] { return reportOfPlan(file); });
        };
    }

    [[nodiscard]] QString status() const override
    {
        const std::optional<Call>& call = m_document.call();
        const std::optional<Gate>& gate = m_document.gate();
        return toShown((call ? callText(*call) + "   " : "") +
                       (gate ? "SHA-256 " + gate->sha256.substr(0, kLeastHashDigits) : ""));
    }

private:
    void askForNewPlan()
    {
        // The draft reads the description from its file.
        const bool hasDescription = !m_document.isPlan() && documents().save();
        const auto* dialog = new NewPlanDialog(&pages(), services().jobs, hasDescription ? m_document.file() : "");
        connect(dialog, &NewPlanDialog::drafted, this, &DocumentView::openWanted);
    }

    PlanDocument m_document;
};

Result<Area::ViewMaker> load(const fs::path& path, bool /*usesCache*/, const Progress& /*progress*/)
{
    return readTextFile(path).map([&](const std::string&) -> Area::ViewMaker {
        return [path](const Services& services) { return std::make_unique<PlanView>(services, normalPath(path)); };
    });
}

void create(QWidget* parent, const Services& services, std::function<void(const QString&)> open)
{
    QObject::connect(new NewPlanDialog(parent, services.jobs), &NewPlanDialog::drafted, parent, std::move(open));
}

std::optional<fs::path> claim(const fs::path& path)
{
    return isPlanFile(path) || isDescriptionFile(path) ? std::optional(path) : std::nullopt;
}

} // namespace

Area area()
{
    return {.name = "Plans",
            .icon = "grid-3x3",
            .sampleTitle = "A plan for a distributed linear operator (synthetic)",
            .load = load,
            .claim = claim,
            .sample = "plan/Linear_dist_op_plan.md",
            .newTitle = "New operator plan…",
            .create = create};
}

} // namespace assay::plan

#include "analysis/ppu/critical_path/draft.h"
#include "analysis/ppu/present/parts.h"
#include "models/qt_text.h"
#include "ui/ppu/forms.h"
#include "views/form_dialog.h"

#include <QListWidget>

namespace assay::ppu {

namespace {

class PlanForm : public FormDialog {
public:
    PlanForm(QWidget* parent, JobRunner& jobs, const StudyPtr& study, const StepDone& done)
        : FormDialog(parent, "Plan a critical path", "Save and analyse")
        , m_jobs(jobs)
        , m_receipts(study->sealed<Receipt>())
        , m_captures(addList("Captures"))
        , m_parent(addChoice("Parent", {}))
        , m_components(addList("Components"))
        , m_spread(addLine("Material spread", {}, "Between owners, such as 0.03 (optional)"))
        , m_variation(addCheck("The captures may have different owners"))
        , m_prefix(addLine(
              "Save as (prefix)",
              fromPath(
                  prefixOf(freshFile(*study, "reports/critical-path", ".plan.json")).lexically_proximate(study->root))))
        , m_preview(addNote({}))
    {
        for (const ReceiptPtr& receipt : m_receipts) {
            addItem(*m_captures, toShown(study->nameOf(receipt->file.path)),
                    receipt->identity.differenceFrom(m_receipts.back()->identity, kLaunchKeys).empty());
        }
        offerSites();
        connect(m_captures, &QListWidget::itemChanged, this, &PlanForm::offerSites);
        connect(m_parent, &QComboBox::activated, this, &PlanForm::offerComponents);
        onEdit([this] { preview(); });
        openForJob([this, done, root = study->root] {
            const auto save = [plan = plan(), receipts = captures(),
                               prefix = root / toPath(m_prefix->text().trimmed())](const Progress& progress) {
                return plan.and_then(
                    [&](const Plan& made) { return savePlanAndReport(made, receipts, prefix, progress); });
            };
            m_jobs.run(m_saving, "Closing the critical path", save,
                       [this, done](const Result<std::filesystem::path>& report) { conclude(report.map(done)); });
        });
    }

private:
    QListWidget* addList(const QString& label)
    {
        auto* list = new QListWidget;
        list->setFixedHeight((5 * kRowHeight) + 4);
        addRow(label, list);
        return list;
    }

    static void addItem(QListWidget& list, const QString& text, bool isChecked)
    {
        auto* item = new QListWidgetItem(text);
        item->setCheckState(isChecked ? Qt::Checked : Qt::Unchecked);
        list.addItem(item);
    }

    template <typename T>
    static std::vector<T> checkedOf(const QListWidget& list, const std::vector<T>& all)
    {
        std::vector<T> checked;
        for (int row = 0; row < list.count(); ++row) {
            if (list.item(row)->checkState() == Qt::Checked) {
                checked.push_back(all[static_cast<std::size_t>(row)]);
            }
        }
        return checked;
    }

    [[nodiscard]] std::vector<ReceiptPtr> captures() const { return checkedOf(*m_captures, m_receipts); }

    void offerSites()
    {
        const std::vector<ReceiptPtr> chosen = captures();
        const QString parent = m_parent->currentText();
        const QSignalBlocker blocker(m_parent);
        m_parents = chosen.empty() ? std::vector<PlannedSite>() : possibleParents(chosen.front()->timeline);
        m_parent->clear();
        for (const PlannedSite& site : m_parents) {
            m_parent->addItem(toShown(site.name));
        }
        m_parent->setCurrentText(parent);
        offerComponents();
    }

    void offerComponents()
    {
        m_components->clear();
        m_sites = m_parents.empty() ? std::vector<PlannedSite>()
                                    : possibleComponents(captures().front()->timeline, parentSite().id);
        for (const PlannedSite& site : m_sites) {
            addItem(*m_components, toShown(site.name), false);
        }
    }

    [[nodiscard]] const PlannedSite& parentSite() const
    {
        return m_parents[static_cast<std::size_t>(m_parent->currentIndex())];
    }

    [[nodiscard]] Result<Plan> plan() const
    {
        const std::string spread = m_spread->text().trimmed().toStdString();
        if (m_parents.empty()) {
            return failure("CP-PARENT", {}, "Tick a capture in which every owner has a range on one site.");
        }
        if (const double value = toDouble(spread).value_or(-1);
            !spread.empty() && (!std::isfinite(value) || value < 0)) {
            return failure("EV-FIELD", {},
                           "The material spread must be a number from 0, with a point before any decimals.");
        }
        return Plan{parentSite(), checkedOf(*m_components, m_sites), m_variation->isChecked(), toDouble(spread)};
    }

    void preview()
    {
        const auto close = [plan = plan(), receipts = captures()](const Progress&) {
            return plan.and_then([&](const Plan& made) {
                return orRejection([&] { return presentCriticalPath(closeOver(made, {}, receipts)).verdict.headline; });
            });
        };
        m_jobs.run(m_previewing, "Trying the plan", close, [this](const Result<std::string>& headline) {
            m_preview->setText(
                toShown(headline ? *headline + '.' : headline.error().message + " [" + headline.error().rule + "]"));
        });
    }

    JobRunner& m_jobs;
    std::vector<ReceiptPtr> m_receipts;
    std::vector<PlannedSite> m_parents;
    std::vector<PlannedSite> m_sites;
    QListWidget* m_captures;
    QComboBox* m_parent;
    QListWidget* m_components;
    QLineEdit* m_spread;
    QCheckBox* m_variation;
    QLineEdit* m_prefix;
    QLabel* m_preview;
    JobSlot m_previewing;
    JobSlot m_saving;
};

} // namespace

void askForPlan(QWidget* parent, const Services& services, const StudyPtr& study, const StepDone& done)
{
    new PlanForm(parent, services.jobs, study, done);
}

} // namespace assay::ppu

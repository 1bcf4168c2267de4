#include "ui/plan/new_plan_dialog.h"

#include "analysis/core/io/files.h"
#include "analysis/plan/ops/description.h"
#include "models/qt_text.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QDir>
#include <QStringListModel>

namespace assay::plan {

namespace fs = std::filesystem;

namespace {

/// Completes the last of several names.
class NameCompleter : public QCompleter {
public:
    using QCompleter::QCompleter;

    [[nodiscard]] QStringList splitPath(const QString& text) const override { return {text.mid(lastNameAt(text))}; }
    [[nodiscard]] QString pathFromIndex(const QModelIndex& index) const override
    {
        const QString text = qobject_cast<const QLineEdit*>(widget())->text();
        return text.left(lastNameAt(text)) + index.data().toString();
    }

private:
    static qsizetype lastNameAt(const QString& text)
    {
        return std::max(text.lastIndexOf(' '), text.lastIndexOf(',')) + 1;
    }
};

Result<std::vector<Interface>> interfacesIn(const QLineEdit& line)
{
    return parseInterfaces(std::vector{line.text().toStdString()});
}

fs::path pathIn(const QLineEdit& line)
{
    const QString text = line.text().trimmed();
    return toPath(text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text);
}

} // namespace

NewPlanDialog::NewPlanDialog(QWidget* parent, JobRunner& jobs, const fs::path& description)
    : FormDialog(parent, "New operator plan", "Draft")
    , m_jobs(jobs)
    , m_checkouts(std::make_shared<Checkouts>())
    , m_names(new QStringListModel(this))
    , m_interfaces(addLine("Interfaces", {}, "torch.sort  mint.sort  SortExt"))
    , m_found(makeShrinkingLabel({}, "caption"))
{
    addRow(" ", m_found);
    m_rule = addChoice("Sharding rule", {"From the interfaces"});
    m_description = addPath("Or a description", PathKind::File, fromPath(description));
    m_opName = addLine("Name");
    m_shapes = addLine("Shapes");
    m_attributes = addLine("Attributes");
    m_language = addChoice("Language", {"中文", "English"});
    setMinimumWidth(720);
    QStringList rules;
    std::ranges::transform(catalogue(), std::back_inserter(rules),
                           [](const OperatorPtr& op) { return toQt(op->name); });
    rules.sort();
    m_rule->addItems(rules);
    m_description->setPlaceholderText("A YAML file, for an operator that the catalogue lacks");
    auto* completer = new NameCompleter(m_names, this);
    completer->setFilterMode(Qt::MatchContains);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    withRole(completer->popup(), "panel");
    m_interfaces->setCompleter(completer);

    const CheckoutPaths known = rememberedCheckouts().value_or(CheckoutPaths());
    m_paths = {addPath("MindSpore checkout", PathKind::Folder, fromPath(known.mindSpore)),
               addPath("PyTorch checkout", PathKind::Folder, fromPath(known.pyTorch)),
               addPath("HyperParallel checkout", PathKind::Folder, fromPath(known.hyperParallel))};
    for (QLineEdit* path : m_paths) {
        path->setPlaceholderText("Optional; it is remembered, and only read");
        connect(path, &QLineEdit::textChanged, this, &NewPlanDialog::indexAgain);
    }
    m_folder = addPath("Save in", PathKind::Folder);
    m_replaces = addCheck("Replace a plan of the same name");
    connect(m_interfaces, &QLineEdit::textChanged, this, &NewPlanDialog::lookUp);
    connect(m_rule, &QComboBox::activated, this, &NewPlanDialog::lookUp);
    indexAgain();
    openForJob([this] { draft(); });
}

CheckoutPaths NewPlanDialog::checkoutPaths() const
{
    return {pathIn(*m_paths[0]), pathIn(*m_paths[1]), pathIn(*m_paths[2])};
}

DraftRequest NewPlanDialog::request() const
{
    const fs::path description = pathIn(*m_description);
    return {orReject(interfacesIn(*m_interfaces)),
            m_opName->text().trimmed().toStdString(),
            Wording(m_language->currentIndex() == 0 ? Wording::Tongue::Chinese : Wording::Tongue::English),
            description.empty() ? findOperator(m_rule->currentText().toStdString())
                                : orReject(readDescription(description)),
            orReject(parseAttributes(m_attributes->text().toStdString())),
            orReject(parseShapes(m_shapes->text().toStdString()))};
}

void NewPlanDialog::indexAgain()
{
    using Indexed = std::pair<std::shared_ptr<const Checkouts>, QStringList>;
    const auto work = [paths = checkoutPaths()](const Progress&) {
        return indexCheckouts(paths).map([](Checkouts checkouts) {
            QStringList names;
            std::ranges::transform(checkouts.interfaceNames(), std::back_inserter(names), toQt);
            return Indexed(std::make_shared<const Checkouts>(std::move(checkouts)), names);
        });
    };
    m_jobs.run(m_indexing, "Reading the checkouts", work, [this](const Result<Indexed>& indexed) {
        if (!indexed) {
            m_lookingUp.abandon();
            m_found->setText(toShown(indexed.error().message));
            return;
        }
        m_checkouts = indexed->first;
        m_names->setStringList(indexed->second);
        m_folder->setPlaceholderText(fromPath(normalPath(m_checkouts->plansFolder()).lexically_normal()));
        lookUp();
    });
}

void NewPlanDialog::lookUp()
{
    const Result<std::vector<Interface>> interfaces = interfacesIn(*m_interfaces);
    m_opName->setPlaceholderText(interfaces ? toQt(defaultOpName(*interfaces)) : "From the first interface");
    const auto work = [interfaces, checkouts = m_checkouts](const Progress&) {
        return interfaces.and_then([&](const std::vector<Interface>& named) { return survey(named, *checkouts); });
    };
    m_jobs.run(m_lookingUp, "Looking up the interfaces", work, [this](const Result<Survey>& found) {
        const std::vector<OperatorPtr> rules = found ? rulesFor(*found) : std::vector<OperatorPtr>();
        const OperatorPtr picked = findOperator(m_rule->currentText().toStdString());
        const OperatorPtr op = picked == nullptr && rules.size() == 1 ? rules.front() : picked;
        m_found->setText(found ? toShown(summaryOf(*found))
                               : "Type part of a name to search. Put a space between several.");
        m_shapes->setPlaceholderText(op ? toQt(shapesText(op->exampleShapes)) : "Small ones, such as [4,6] [6,8]");
        m_attributes->setPlaceholderText(op ? toQt(attributesText(op->exampleAttributes)) : "Such as dim=-1");
    });
}

void NewPlanDialog::draft()
{
    const auto work = [asked = orRejection([this] { return request(); }), paths = checkoutPaths(),
                       folder = pathIn(*m_folder), replaces = m_replaces->isChecked()](const Progress& progress) {
        return orRejection([&] {
            const DraftRequest request = orReject(asked);
            const Checkouts checkouts = orReject(indexCheckouts(paths));
            if (rememberedCheckouts() != paths) {
                orReject(rememberCheckouts(paths));
            }
            return orReject(savePlan(orReject(draftPlan(request, checkouts, progress)),
                                     folder.empty() ? checkouts.plansFolder() : folder,
                                     replaces ? IfExisting::Replace : IfExisting::Refuse));
        });
    };
    m_jobs.run(m_drafting, "Drafting the plan", work, [this](const Result<fs::path>& file) {
        conclude(file.map([](const fs::path&) {}));
        if (file) {
            Q_EMIT drafted(fromPath(normalPath(*file)));
        }
    });
}

} // namespace assay::plan

#include "ui/ppu/reuse_card.h"

#include "analysis/ppu/present/journal.h"
#include "models/qt_text.h"
#include "views/data_table.h"

#include <QComboBox>
#include <QFormLayout>

namespace assay::ppu {

namespace {

enum class Condition : std::uint8_t { Unchecked, Cleared, Met };

} // namespace

ReuseCard::ReuseCard(const StudyHost& host, std::shared_ptr<const Journal> journal, const StudyPtr& study)
    : m_host(host)
    , m_journal(std::move(journal))
    , m_kernel(new QComboBox)
    , m_rows(new DataTable(host.services.theme, host.services.jobs, "Reuse", DataTable::Toolbar::None))
{
    auto* form = new QFormLayout;
    form->setSpacing(6);
    const auto add = [form](const QString& label, QWidget* field) {
        field->setAccessibleName(label);
        QLabel* name = makeWrappedLabel(label, "muted");
        name->setFixedWidth(280);
        form->addRow(name, field);
    };
    const auto latest = std::ranges::find_if(m_journal->rows.rbegin(), m_journal->rows.rend(),
                                             [](const JudgedRow& each) { return each.row.has_value(); });
    const ScopeTexts scope = latest != m_journal->rows.rend() ? latest->row.value_or(JournalRow()).scope : ScopeTexts();
    for (std::size_t at = 0; at < m_scope.size(); ++at) {
        add(toQt(kScopeLabels[at]) + " now", m_scope[at] = new QLineEdit(toQt(scope[at])));
        connect(m_scope[at], &QLineEdit::textChanged, this, &ReuseCard::check);
    }
    m_kernel->addItem("Not given");
    m_kernel->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const Link& link : study->links) {
        if (link.role == "authoritative_kernel" && link.state == FileState::Unchanged &&
            m_kernel->findData(toQt(link.sha256)) < 0) {
            m_kernel->addItem(toShown(study->nameOf(link.file)), toQt(link.sha256));
        }
    }
    add("Kernel now", m_kernel);
    connect(m_kernel, &QComboBox::currentIndexChanged, this, &ReuseCard::check);
    for (const JudgedRow& judged : m_journal->rows) {
        for (const std::string& condition : judged.row.value_or(JournalRow()).conditions) {
            if (const auto [entry, isNew] = m_conditions.try_emplace(condition); isNew) {
                add("Void if " + toShown(condition), entry->second = new QComboBox);
                entry->second->addItems({"Not checked", "Cleared: it has not happened", "Met: it has happened"});
                connect(entry->second, &QComboBox::currentIndexChanged, this, &ReuseCard::check);
            }
        }
    }

    withRole(this, "card");
    m_rows->setFixedHeight((static_cast<int>(std::clamp<std::size_t>(m_journal->rows.size(), 3, 12)) + 1) * kRowHeight +
                           6);
    QVBoxLayout* layout = makeColumn(this, {8, {12, 10, 12, 12}});
    layout->addWidget(makeLabel("Can these conclusions be used again?", "heading"));
    layout->addWidget(m_rows);
    layout->addLayout(form);
    check();
}

void ReuseCard::check()
{
    Present now{.kernelSha256 = m_kernel->currentData().toString().toStdString()};
    std::ranges::transform(m_scope, now.scope.begin(),
                           [](const QLineEdit* field) { return field->text().toStdString(); });
    for (const auto& [text, choice] : m_conditions) {
        if (const auto state = static_cast<Condition>(choice->currentIndex()); state != Condition::Unchecked) {
            (state == Condition::Met ? now.metConditions : now.clearedConditions).insert(text);
        }
    }
    const auto work = [journal = m_journal, now](const Progress&) {
        return Result<Table>(reuseTable(reuseOf(*journal, now)));
    };
    m_host.services.jobs.run(m_checking, "Checking reuse", work, [this](const Result<Table>& table) {
        m_rows->setTable(table.value_or(Table()), {}, "There are no rows yet. Add one from an accepted result.");
    });
}

} // namespace assay::ppu

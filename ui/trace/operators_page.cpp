#include "ui/trace/operators_page.h"

#include "models/qt_text.h"
#include "ui/trace/study_menus.h"

#include <QMenu>

namespace assay::trace {

OperatorsPage::OperatorsPage(const Theme& theme, TraceDocument& document)
    : StudyPage(theme, document)
    , m_key(new Segments({"Category", "Name", "Shapes"}))
    , m_sheets(makeMenuButton("Sheet", [this](QMenu& menu) { listSheets(menu); }))
    , m_list(new OperatorList(theme, document, "Operators"))
{
    addControl(makePlatformButton(study()));
    m_key->setCurrent(static_cast<int>(OperatorKey::Name));
    m_list->addControl(m_key);
    m_list->addControl(m_sheets);
    setContent(m_list);
    connect(m_key, &Segments::chosen, this, [this] {
        m_sheet.reset();
        requestRefresh();
    });
}

void OperatorsPage::refresh()
{
    setMenuText(*m_sheets, m_sheet ? toShown(m_sheet->name) : "Sheet");
    if (m_sheet) {
        const auto makeSheet = [kind = *m_sheet](const OpScopePtr& source) {
            return std::pair(source, kind.make(sheetSourceOf(source)));
        };
        make("Making the sheet", then(study().scoped(), makeSheet),
             [this, why = m_sheet->ifEmpty](const std::pair<OpScopePtr, Table>& made) {
                 describeSource(made.first);
                 m_list->setSheet(made.second, why.empty() ? "This sheet has no rows here." : toQt(why));
             });
        return;
    }
    const auto tabulate = [key = static_cast<OperatorKey>(m_key->current())](const OpScopePtr& source) {
        return tabulateOperators(source, key);
    };
    make("Analysing operators", then(study().scoped(), tabulate), [this](const OperatorTable& operators) {
        describeSource(operators.source);
        m_list->setOperators(operators, toQt(operators.summary()));
    });
}

void OperatorsPage::describeSource(const OpScopePtr& source)
{
    m_operators = source->operators;
    setCaption(toShown(describe(source->platforms)));
    std::vector<Diagnostic> notices = m_operators->notices;
    // A row's details say so where it matters.
    std::erase_if(notices, [](const Diagnostic& notice) { return notice.rule == "no_stacks"; });
    showNotices(notices);
}

void OperatorsPage::listSheets(QMenu& menu)
{
    for (const SheetKind& kind : m_operators ? reportKinds(*m_operators, false) : std::vector<SheetKind>()) {
        addChoice(menu, toShown(kind.name), m_sheet && m_sheet->name == kind.name, [this, kind] {
            m_sheet = kind;
            m_key->setCurrent(-1);
            requestRefresh();
        });
    }
}

} // namespace assay::trace

#include "ui/plan/explorer_page.h"

#include "analysis/plan/case_matrix.h"
#include "analysis/plan/text/scenario_rows.h"
#include "models/qt_text.h"
#include "ui/plan/call_bar.h"
#include "ui/plan/tensor_strip.h"
#include "views/editor/notice_bar.h"

namespace assay::plan {

ExplorerPage::ExplorerPage(const Theme& theme, JobRunner& jobs, const PlanDocument& document)
    : m_theme(theme)
    , m_document(document)
    , m_exploration(jobs)
    , m_callBar(new CallBar(m_exploration))
    , m_verdict(new NoticeBar("Verdict"))
    , m_summary(makeShrinkingLabel({}, "muted"))
    , m_cases(new MatrixView(theme, "Legal cases"))
{
    auto* tensors = new TensorStrip(theme, m_exploration);
    auto* below = new QWidget;
    QHBoxLayout* heading = makeRow(nullptr, {12, {12, 8, 12, 4}});
    heading->addWidget(makeLabel("Legal cases", "heading"));
    heading->addWidget(m_summary, 1);
    QVBoxLayout* cases = makeColumn(below);
    cases->addLayout(heading);
    cases->addWidget(m_cases, 1);
    QSplitter* halves = withHairlines(new QSplitter(Qt::Vertical));
    halves->addWidget(tensors);
    halves->addWidget(below);
    halves->setSizes({1150, 850});
    QVBoxLayout* layout = makeColumn(this);
    layout->addWidget(m_callBar);
    layout->addWidget(m_verdict);
    layout->addWidget(halves, 1);
    setFocusProxy(m_cases);

    connect(&document, &PlanDocument::changed, this, &ExplorerPage::followDocument);
    connect(m_callBar, &CallBar::mistyped, this, &ExplorerPage::showError);
    connect(tensors, &TensorStrip::mistyped, this, &ExplorerPage::showError);
    connect(&m_exploration, &Exploration::callChanged, this, &ExplorerPage::showCases);
    connect(&m_exploration, &Exploration::assessed, this, &ExplorerPage::showVerdict);
    connect(&m_exploration, &Exploration::enumerated, this, [this] {
        showCases();
        // Blocks say more than a tensor that every rank holds.
        if (!legalCases().empty() && m_exploration.inputs() == legalCases().front().claim.inputs &&
            !m_exploration.ownClaim()) {
            m_exploration.tryLayouts(mostTelling(legalCases()).claim.inputs);
        }
    });
    connect(m_cases, &MatrixView::cellChosen, this,
            [this](MatrixIndex at) { m_exploration.tryLayouts(legalCases()[at.row].claim.inputs); });
    const auto addIfAsked = [this](MatrixIndex at) {
        if (at.column + 1 == m_cases->matrix().columns.size() && canAdd(legalCases()[at.row])) {
            add(legalCases()[at.row]);
        }
    };
    connect(m_cases, &MatrixView::cellClicked, this, addIfAsked);
    connect(m_cases, &MatrixView::cellActivated, this, addIfAsked);
}

void ExplorerPage::followDocument()
{
    const std::optional<Call>& call = m_document.call();
    if (call && call != m_followed) {
        m_followed = call;
        m_callBar->explore(*call);
    } else if (m_exploration.call().op == nullptr) {
        m_callBar->explore(exampleCall(findOperator("matmul")));
    } else {
        showCases();
        showVerdict();
    }
}

void ExplorerPage::showVerdict()
{
    const std::optional<Result<Assessment>>& result = m_exploration.assessment();
    if (!result) {
        return;
    }
    markCurrentCase();
    if (!*result) {
        showError(result->error());
    } else if (const Assessment& assessment = **result; assessment.tried) {
        showTried(assessment, *assessment.tried);
    } else {
        m_verdict->say(m_theme.icon(Severity::Error), toShown(explain(assessment, false)));
    }
}

void ExplorerPage::showTried(const Assessment& assessment, const Case& tried)
{
    std::vector<NoticeBar::Remedy> remedies;
    const std::optional<OwnClaim>& own = m_exploration.ownClaim();
    if (const Expand expand = m_exploration.call().op->expand; own && expand != Expand::None) {
        const OwnClaim other{own->outputs, own->expand == expand ? Expand::None : expand};
        remedies.push_back({(own->expand == expand ? "Try without " : "Try with ") + toQt(wordOf(expand)),
                            [this, other] { m_exploration.tryLayouts(m_exploration.inputs(), other); }});
    }
    if (own) {
        remedies.push_back({"Back to the rules", [this] { m_exploration.tryLayouts(m_exploration.inputs()); }});
    } else if (canAdd(tried)) {
        remedies.push_back({"Add to the plan", [this, tried] { add(tried); }});
    }
    const QIcon otherwise = m_theme.icon(tried.verdict.isDisproved() ? Severity::Error : Severity::Warning);
    m_verdict->say(tried.verdict.isProved() ? m_theme.icon("check-circle-fill", Token::Ok) : otherwise,
                   toShown(explain(assessment, own.has_value())), remedies);
}

void ExplorerPage::showError(const Diagnostic& error)
{
    m_verdict->say(m_theme.icon(Severity::Error), toShown(error.message));
}

void ExplorerPage::showCases()
{
    const std::optional<Result<Enumeration>>& found = m_exploration.enumeration();
    if (!found) {
        m_summary->clear();
    } else {
        m_summary->setText(toShown(*found ? summaryOf(**found) : found->error().message));
    }
    const std::span<const Case> cases = legalCases();
    m_cases->setMatrix(cases.empty() ? Matrix()
                                     : matrixOf(m_exploration.call(), {cases.begin(), cases.end()},
                                                isOfPlan() ? std::optional(m_document.scenarios()) : std::nullopt));
    markCurrentCase();
}

void ExplorerPage::markCurrentCase()
{
    const std::span<const Case> cases = legalCases();
    const auto found = std::ranges::find(cases, m_exploration.inputs(),
                                         [](const Case& each) -> const auto& { return each.claim.inputs; });
    const MatrixIndex at{static_cast<std::size_t>(found - cases.begin()),
                         m_cases->current().value_or(MatrixIndex()).column};
    m_cases->setCurrent(found != cases.end() ? std::optional(at) : std::nullopt);
}

void ExplorerPage::add(const Case& tried)
{
    const Result<std::vector<TextEdit>> edits = editsToAdd(m_document.text(), m_exploration.call(), tried);
    edits ? Q_EMIT editsWanted(*edits) : showError(edits.error());
}

std::span<const Case> ExplorerPage::legalCases() const
{
    const std::optional<Result<Enumeration>>& found = m_exploration.enumeration();
    return found && *found ? (*found)->legal : std::span<const Case>();
}

bool ExplorerPage::isOfPlan() const
{
    return m_document.isPlan() && m_document.call() == m_exploration.call();
}

bool ExplorerPage::canAdd(const Case& tried) const
{
    return isOfPlan() && !tried.verdict.isDisproved() && !hasCase(m_document.scenarios(), tried.claim);
}

} // namespace assay::plan

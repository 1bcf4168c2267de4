#include "ui/llk/source_pane.h"

#include <QAction>

#include <fmt/format.h>

namespace assay::llk {

namespace {

constexpr std::size_t kMostPlaces = 60;
constexpr std::uint32_t kMostMarkedLines = 2000;

} // namespace

SourcePane::SourcePane(const PageContext& context, bool takesCitations)
    : m_context(context)
    , m_view(new SourceView(context.theme()))
    , m_path(makeShrinkingLabel({}, "caption"))
    , m_warning(makeErrorLabel())
    , m_places(makeMenuButton("Marked places",
                              [this](QMenu& menu) {
                                  for (std::size_t at = 0; at < std::min(m_marks.size(), kMostPlaces); ++at) {
                                      addChoice(menu, toShown(shortName(m_marks[at].site) + "  " + m_marks[at].note),
                                                at == m_mark, [this, at] { goTo(m_marks.at(m_mark = at).site); });
                                  }
                              }))
    , m_cited(makeShrinkingLabel({}, "caption"))
    , m_clear(makeToolButton(addLocalCommand(this, "Cite nothing", {}, [this] { clearQuotations(); }),
                             Qt::ToolButtonTextOnly))
{
    setFocusProxy(m_view);
    m_warning->setContentsMargins(12, 0, 12, 4);
    QHBoxLayout* top = makeRow(nullptr, {8, {12, 2, 4, 2}});
    top->addWidget(m_path, 1);
    top->addWidget(m_places);
    auto* bottom = new QWidget(this);
    QHBoxLayout* row = makeRow(bottom, {8, {12, 0, 4, 0}});
    row->addWidget(m_cited, 1);
    row->addWidget(m_clear);
    bottom->setFixedHeight(kRowHeight + 2);
    bottom->setVisible(takesCitations);
    QVBoxLayout* layout = makeColumn(this);
    layout->addLayout(top);
    layout->addWidget(m_warning);
    layout->addWidget(m_view, 1);
    layout->addWidget(bottom);

    if (takesCitations) {
        addLocalCommand(this, "Keep the selected lines as a citation", {Qt::Key_C}, [this] { keepSelection(); });
    }
    connect(m_view, &QsciScintilla::selectionChanged, this, &SourcePane::showQuotations);
}

void SourcePane::showSite(const Site& site, std::vector<Mark> marks, const Finding* finding)
{
    m_marks = std::move(marks);
    m_mark = 0;
    goTo(site);
    const SourceFile* file = m_hasSource ? m_context.state().run.source->file(site.file) : nullptr;
    m_warning->setText("This file has changed since its facts were extracted, so the marks may be on other lines.");
    m_warning->setVisible(file != nullptr && finding != nullptr && finding->offset &&
                          file->lineAt(*finding->offset) != site.line);
}

Site SourcePane::cursorSite() const
{
    return {m_file, static_cast<std::uint32_t>(m_view->cursorLine())};
}

std::vector<Quotation> SourcePane::quotations() const
{
    std::vector<Quotation> all = m_kept;
    if (const std::optional<SourceView::Lines> lines = m_view->selectedLines(); lines && m_hasSource) {
        all.push_back({m_file, {static_cast<std::uint32_t>(lines->first), static_cast<std::uint32_t>(lines->last)}});
    }
    return all;
}

void SourcePane::clearQuotations()
{
    m_kept.clear();
    m_view->selectAll(false);
    showQuotations();
}

void SourcePane::step(int direction)
{
    if (!m_marks.empty()) {
        m_mark = (m_mark + (direction > 0 ? 1 : m_marks.size() - 1)) % m_marks.size();
        goTo(m_marks[m_mark].site);
    }
}

void SourcePane::goTo(const Site& site)
{
    const RunState& state = m_context.state();
    const SourceFile* file = state.run.source ? state.run.source->file(site.file) : nullptr;
    m_file = site.file;
    m_hasSource = file != nullptr;
    m_view->setSource(file != nullptr ? file->bytes()
                                      : factListing(state.audit, m_context.document.facts(), site.file));
    m_path->setText(
        toShown(m_hasSource || m_file.empty() ? m_file : "Facts only, as the source is not at hand: " + m_file));
    std::vector<SourceView::Mark> marks;
    for (const Mark& mark : m_marks) {
        if (mark.site.file == site.file) {
            marks.push_back({mark.site.line, mark.colour, mark.note});
        }
    }
    m_view->setMarks(std::move(marks));
    m_view->showLine(site.line);
    setMenuText(*m_places, QString("%1 of %2 marks").arg(m_mark + 1).arg(m_marks.size()));
    m_places->setEnabled(m_marks.size() > 1);
    m_places->setVisible(!m_marks.empty());
    m_warning->hide();
    showQuotations();
    m_context.document.watchSources();
}

void SourcePane::keepSelection()
{
    m_kept = quotations();
    m_view->selectAll(false);
    showQuotations();
}

void SourcePane::showQuotations()
{
    Texts names;
    for (const Quotation& quotation : quotations()) {
        names.push_back(describe(Citation{std::string(baseName(quotation.file)), quotation.lines}));
    }
    const std::string_view hint = m_hasSource ? "Select lines to cite them; C keeps them, to cite more."
                                              : "Nothing can be cited without the source.";
    m_cited->setText(toShown(names.empty() ? std::string(hint) : fmt::format("Cites {}", fmt::join(names, ", "))));
    m_clear->setVisible(!names.empty());
}

std::vector<SourcePane::Mark> marksOf(const Finding& finding)
{
    static constexpr Per<Role, Token> kColours{{Token::Accent, Token::Ok, Token::Warning, Token::Muted}};
    std::vector<SourcePane::Mark> marks;
    for (const Evidence& evidence : finding.evidence) {
        const bool isFailedGuard = evidence.role == Role::Guard && !finding.looksGuarded();
        marks.push_back({evidence.site, kColours[evidence.role],
                         fmt::format("{}{}", isFailedGuard ? "too weak a " : "", wordOf(evidence.role)) +
                             (evidence.role == Role::Partner ? fmt::format(", {}", wordOf(evidence.thread)) : "")});
    }
    if (marks.empty() || marks.front().site != finding.anchor) {
        marks.insert(marks.begin(), {finding.anchor, Token::Accent, "site"});
    }
    return marks;
}

std::vector<SourcePane::Mark> marksOf(const Seam& seam)
{
    std::vector<SourcePane::Mark> marks;
    marks.reserve(seam.sites.size());
    for (const SeamSite& site : seam.sites) {
        marks.push_back({site, Token::Accent, std::string(wordOf(site.thread))});
    }
    return marks;
}

void addCitedMarks(std::vector<SourcePane::Mark>& marks, std::span<const Citation> cites, const SourceTree* source)
{
    for (const Citation& citation : cites) {
        const auto [freshness, lines] = locate(citation, source);
        const std::uint32_t count = citation.isAutomatic ? 0 : std::min(lines.to - lines.from, kMostMarkedLines) + 1;
        for (std::uint32_t at = 0; at < count; ++at) {
            marks.push_back({{citation.file, lines.from + at},
                             freshness == Freshness::Stale ? Token::Error : Token::Ok,
                             at + 1 == count ? fmt::format("cited, {}", wordOf(freshness)) : ""});
        }
    }
}

} // namespace assay::llk

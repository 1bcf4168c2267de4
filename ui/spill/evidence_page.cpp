#include "ui/spill/evidence_page.h"

#include "models/qt_text.h"
#include "views/editor/source_view.h"

namespace assay::spill {

EvidencePage::EvidencePage(const Services& services, const QString& name)
    : m_services(services)
    , m_verdict(new VerdictLabel)
    , m_body(withHairlines(new QSplitter(Qt::Vertical)))
    , m_table(makeTable(services, name))
    , m_evidence(withHairlines(new QSplitter))
    , m_details(new DetailsView(services.theme))
    , m_files(new QTabBar)
    , m_caption(makeShrinkingLabel({}, "caption"))
    , m_source(new SourceView(services.theme, "Evidence"))
{
    m_files->setAccessibleName("Files of the evidence");
    m_files->setDrawBase(false);
    m_files->setExpanding(false);
    auto* tabs = withRole(new QWidget, "tabRow");
    QHBoxLayout* tabRow = makeRow(tabs, {12, {4, 0, 8, 0}});
    tabRow->addWidget(m_files);
    tabRow->addWidget(m_caption, 1);
    auto* text = new QWidget;
    QVBoxLayout* textColumn = makeColumn(text);
    textColumn->addWidget(tabs);
    textColumn->addWidget(m_source, 1);
    m_evidence->addWidget(text);
    m_evidence->addWidget(m_details);
    m_evidence->setSizes({6200, 3800});

    m_body->addWidget(m_table);
    m_body->addWidget(m_evidence);
    m_verdict->setContentsMargins(12, 12, 12, 4);
    QVBoxLayout* layout = makeColumn(this);
    layout->addWidget(m_verdict);
    layout->addWidget(m_body, 1);
    setFocusProxy(m_table);

    connect(m_table, &DataTable::rowChosen, this, &EvidencePage::showSubject);
    connect(m_files, &QTabBar::currentChanged, this, &EvidencePage::readExcerpt);
}

void EvidencePage::setRows(const Verdict& verdict, Table table, const QString& whyEmpty,
                           std::function<Subject(std::size_t)> subjectOf)
{
    const std::size_t count = table.rowCount;
    const std::size_t current = m_table->currentRow().value_or(0);
    if (!m_subjectOf) {
        // In hundredths of the height: a short table leaves more for the evidence.
        const int share = static_cast<int>(std::min<std::size_t>(50, 18 + (4 * count)));
        m_body->setSizes({100 * share, 100 * (100 - share)});
    }
    m_subjectOf = std::move(subjectOf);
    m_verdict->setVerdict(verdict);
    m_table->setTable({}, {}, {}); // so that columns which have gained values are shown
    m_table->setTable(std::move(table), {}, whyEmpty);
    m_evidence->setVisible(count > 0);
    if (count > 0) {
        choose(current < count ? current : 0);
    }
}

void EvidencePage::choose(std::size_t row)
{
    m_table->setCurrentRow(row);
    showSubject(row);
}

void EvidencePage::showSubject(std::size_t row)
{
    Subject subject = m_subjectOf(row);
    m_details->setDetails(std::move(subject.details));
    m_excerpts = std::move(subject.excerpts);
    {
        // The same kind of file stays in view from row to row.
        const QSignalBlocker blocker(m_files);
        const QString shown = m_files->tabText(m_files->currentIndex());
        while (m_files->count() > 0) {
            m_files->removeTab(0);
        }
        for (const ExcerptChoice& choice : m_excerpts) {
            const int tab = m_files->addTab(withoutMnemonics(toShown(choice.title, 60)));
            m_files->setCurrentIndex(m_files->tabText(tab) == shown ? tab : m_files->currentIndex());
        }
    }
    readExcerpt();
    Q_EMIT chosen(row);
}

void EvidencePage::readExcerpt()
{
    if (m_excerpts.empty()) {
        m_reading.abandon();
        showExcerpt(EvidenceText{.caption = "No file has a record of it."});
        return;
    }
    m_services.jobs.run(m_reading, "Reading the evidence",
                        m_excerpts.at(static_cast<std::size_t>(m_files->currentIndex())).read,
                        [this](const Result<EvidenceText>& excerpt) { showExcerpt(excerpt); });
}

void EvidencePage::showExcerpt(const Result<EvidenceText>& excerpt)
{
    m_caption->setText(excerpt ? toShown(excerpt->caption) : QString());
    m_source->setSource(excerpt ? excerpt->text : excerpt.error().message,
                        excerpt && excerpt->isSource ? SourceView::Syntax::Cpp : SourceView::Syntax::Plain);
    if (!excerpt || excerpt->marks.empty()) {
        return;
    }
    std::vector<SourceView::Mark> marks;
    marks.reserve(excerpt->marks.size());
    for (const MarkedLine& mark : excerpt->marks) {
        marks.push_back({mark.line, mark.isLocalAccess ? Token::Warning : Token::Accent, mark.note});
    }
    m_source->setMarks(std::move(marks));
    m_source->showLine(excerpt->marks.front().line);
}

} // namespace assay::spill

#include "ui/area_view.h"

namespace assay {

AreaView::AreaView(const Services& services, const std::filesystem::path& folder)
    : m_services(services)
    , m_documents(services.jobs, folder, services.remembersViews)
    , m_pages("Pages")
    , m_editor(new EditorPage(services.theme, services.jobs, m_documents))
    , m_sidePane(services.theme, *m_editor)
{
    m_editor->setParent(&m_pages);
    m_editor->hide();
    connect(&m_documents, &DocumentSet::problemsChanged, this, &DocumentView::problemsChanged);
    connect(m_editor, &EditorPage::wanted, this, [this] { m_pages.showPageOf(*m_editor); });
}

std::vector<Diagnostic> AreaView::problems() const
{
    std::vector<Diagnostic> all = m_documents.problems();
    std::ranges::copy_if(m_problems, std::back_inserter(all), [this](const Diagnostic& problem) {
        const TextDocument* open = m_documents.find(problem.file);
        return open == nullptr ||
               (!open->isEdited() && std::ranges::count(open->problems(), problem.rule, &Diagnostic::rule) == 0);
    });
    return all;
}

void AreaView::setPages(std::vector<Page> pages)
{
    const auto holdsEditor = [this](const Page& page) { return page.widget->isAncestorOf(m_editor); };
    if (!m_documents.all().empty() && std::ranges::none_of(pages, holdsEditor)) {
        pages.push_back({"editor", "Editor", m_editor});
    }
    m_pages.setPages(std::move(pages));
    m_pages.addPageCommands();
}

void AreaView::setProblems(std::vector<Diagnostic> problems)
{
    m_problems = std::move(problems);
    Q_EMIT problemsChanged();
}

} // namespace assay

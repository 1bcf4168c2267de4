// What the views of most areas share: pages, an editor for the documents among their files, and the problems of both.
#pragma once

#include "ui/area.h"
#include "views/editor/documents_pane.h"

namespace assay {

class AreaView : public DocumentView {
    Q_OBJECT

public:
    PageStack& pages() override { return m_pages; }
    QWidget& sidePane() override { return m_sidePane; }
    EditorPage* editor() override { return m_editor; }
    std::vector<Export> exports() override { return {}; }
    /// A document that has been edited speaks for itself.
    [[nodiscard]] std::vector<Diagnostic> problems() const override;

protected:
    /// `folder` is locked while documents are saved.
    AreaView(const Services& services, const std::filesystem::path& folder);

    [[nodiscard]] const Services& services() const { return m_services; }
    /// List the documents here, and watch other files. It signals when any has been saved or changed on disk.
    [[nodiscard]] DocumentSet& documents() { return m_documents; }
    /// May be called again. The page `editor` is added last if there are documents and it is not among these.
    void setPages(std::vector<Page> pages);
    void setProblems(std::vector<Diagnostic> problems);

private:
    const Services& m_services;
    DocumentSet m_documents; ///< before the widgets, which refer to it
    PageStack m_pages;
    EditorPage* m_editor;
    DocumentsPane m_sidePane;
    std::vector<Diagnostic> m_problems;
};

} // namespace assay

// A file of the run with its marks, in which lines are cited by selecting them. Without the source it shows the facts.
#pragma once

#include "analysis/llk/review/actions.h"
#include "ui/llk/parts.h"
#include "views/editor/source_view.h"

namespace assay::llk {

class SourcePane : public QWidget {
    Q_OBJECT

public:
    struct Mark {
        Site site;
        Token colour = Token::Accent;
        std::string note;
    };

    /// If it `takesCitations`, a line below the source says what is cited.
    SourcePane(const PageContext& context, bool takesCitations);

    /// The marks may be of several files; `[` and `]` step through them.
    void showSite(const Site& site, std::vector<Mark> marks, const Finding* finding = nullptr);
    [[nodiscard]] Site cursorSite() const;

    /// Those that were kept, and the selection.
    [[nodiscard]] std::vector<Quotation> quotations() const;
    void clearQuotations();
    void step(int direction);

private:
    void goTo(const Site& site);
    void keepSelection();
    void showQuotations();

    PageContext m_context;
    SourceView* m_view;
    QLabel* m_path;
    QLabel* m_warning;
    QToolButton* m_places;
    QLabel* m_cited;
    QToolButton* m_clear;
    std::string m_file;
    bool m_hasSource = false;
    std::vector<Mark> m_marks;
    std::size_t m_mark = 0;
    std::vector<Quotation> m_kept;
};

[[nodiscard]] std::vector<SourcePane::Mark> marksOf(const Finding& finding);
[[nodiscard]] std::vector<SourcePane::Mark> marksOf(const Seam& seam);
/// Of the lines that a person chose, where they now are.
void addCitedMarks(std::vector<SourcePane::Mark>& marks, std::span<const Citation> cites, const SourceTree* source);

} // namespace assay::llk

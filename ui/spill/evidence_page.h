// A table of kernels or variants above the evidence for the current one: its figures, and the lines they come from.
#pragma once

#include "analysis/spill/present/excerpt.h"
#include "ui/spill/parts.h"
#include "views/details_view.h"

namespace assay {
class SourceView;
}

namespace assay::spill {

class EvidencePage : public QWidget {
    Q_OBJECT

public:
    struct Subject {
        Details details;
        std::vector<ExcerptChoice> excerpts;
    };

    EvidencePage(const Services& services, const QString& name);

    /// The current row stays, if the table has it.
    void setRows(const Verdict& verdict, Table table, const QString& whyEmpty,
                 std::function<Subject(std::size_t)> subjectOf);
    void choose(std::size_t row);
    [[nodiscard]] DataTable& table() const { return *m_table; }

Q_SIGNALS:
    void chosen(std::size_t row);

private:
    void showSubject(std::size_t row);
    void readExcerpt();
    void showExcerpt(const Result<EvidenceText>& excerpt);

    const Services& m_services;
    VerdictLabel* m_verdict;
    QSplitter* m_body;
    DataTable* m_table;
    QSplitter* m_evidence;
    DetailsView* m_details;
    QTabBar* m_files;
    QLabel* m_caption;
    SourceView* m_source;
    std::function<Subject(std::size_t)> m_subjectOf;
    std::vector<ExcerptChoice> m_excerpts;
    JobSlot m_reading;
};

} // namespace assay::spill

// The reuse check: a person says how things stand now, and each row of a journal becomes stale, reusable or for review.
#pragma once

#include "analysis/ppu/journal/journal.h"
#include "ui/ppu/study_host.h"

class QComboBox;
class QLineEdit;

namespace assay {
class DataTable;
}

namespace assay::ppu {

class ReuseCard : public QWidget {
    Q_OBJECT

public:
    ReuseCard(const StudyHost& host, std::shared_ptr<const Journal> journal, const StudyPtr& study);

private:
    void check();

    const StudyHost& m_host;
    std::shared_ptr<const Journal> m_journal;
    std::array<QLineEdit*, kScopeKeys.size()> m_scope{};
    std::map<std::string, QComboBox*> m_conditions;
    QComboBox* m_kernel;
    DataTable* m_rows;
    JobSlot m_checking;
};

} // namespace assay::ppu

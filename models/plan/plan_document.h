// A plan or a description in the editor, and what follows from its text as that changes.
#pragma once

#include "analysis/plan/gate.h"
#include "analysis/plan/simulate/simulate.h"
#include "models/document_set.h"

namespace assay::plan {

class PlanDocument : public QObject {
    Q_OBJECT

public:
    /// It lists the file in `documents`, which must outlive it.
    PlanDocument(JobRunner& jobs, DocumentSet& documents, std::filesystem::path file);

    [[nodiscard]] const std::filesystem::path& file() const { return m_file; }
    /// Otherwise it is a description.
    [[nodiscard]] bool isPlan() const;
    [[nodiscard]] const std::string& text() const { return document().text(); }
    [[nodiscard]] bool isEdited() const { return document().isEdited(); }

    /// Of the text on screen, saved or not. Absent until that has been checked, and for a description.
    [[nodiscard]] const std::optional<Gate>& gate() const { return m_reading.gate; }
    [[nodiscard]] const std::optional<Call>& call() const { return m_reading.call; }
    [[nodiscard]] const std::vector<Claim>& scenarios() const { return m_reading.scenarios; }

    /// Saves any edits first. `sha256` is that of the text which the person saw.
    [[nodiscard]] Result<> confirm(std::string_view name, std::string_view sha256);

    struct Reading {
        std::optional<Gate> gate;
        std::optional<Call> call;
        std::vector<Claim> scenarios;
    };

Q_SIGNALS:
    void changed();

private:
    [[nodiscard]] TextDocument& document() const { return *m_documents.find(m_file); }
    void list();
    void read();

    JobRunner& m_jobs;
    DocumentSet& m_documents;
    std::filesystem::path m_file;
    Reading m_reading;
    JobSlot m_job;
};

} // namespace assay::plan

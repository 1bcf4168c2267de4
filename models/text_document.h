// A text file that is being edited. It is checked after each change, its unsaved edits are kept as a draft, and a
// change on disk is taken over or, if there are edits, held as a conflict. It never overwrites what it has not seen.
#pragma once

#include "analysis/core/documents/draft_file.h"
#include "analysis/core/documents/language.h"
#include "models/job_runner.h"

namespace assay {

/// A document as an area has read it, on any thread.
struct LoadedText {
    std::filesystem::path file;
    std::string title;
    Language language;
};

class TextDocument : public QObject {
    Q_OBJECT

public:
    enum class Side : std::uint8_t { Mine, Theirs, Both };

    TextDocument(JobRunner& jobs, LoadedText loaded, bool keepsDrafts);
    ~TextDocument() override;

    [[nodiscard]] const std::filesystem::path& file() const { return m_loaded.file; }
    [[nodiscard]] const std::string& title() const { return m_loaded.title; }
    [[nodiscard]] const Language& language() const { return m_loaded.language; }
    [[nodiscard]] const std::string& text() const { return m_text; }
    [[nodiscard]] bool isMarkdown() const;
    [[nodiscard]] bool isEdited() const { return m_text != m_base; }
    [[nodiscard]] bool isRecovered() const { return m_isRecovered && isEdited(); }
    [[nodiscard]] bool hasConflict() const { return m_onDisk && *m_onDisk != m_base; }
    /// Why the file cannot be read or saved, or its draft kept.
    [[nodiscard]] const std::optional<Diagnostic>& trouble() const { return m_trouble; }
    /// Of the text as it was when `checked` was last emitted.
    [[nodiscard]] const std::vector<Diagnostic>& problems() const { return m_problems; }

    void edit(std::string text);
    void setLanguage(Language language);
    /// Looks at the file again.
    void refresh();
    /// Ends a conflict. Taking theirs also gives up edits that have none.
    void resolve(Side side);
    [[nodiscard]] Result<> save();
    /// Keeps the draft now. False if that fails, so that closing would lose edits.
    bool keepDraft();

Q_SIGNALS:
    /// The text has changed, and not through `edit`.
    void replaced();
    void changed();
    void checked();

private:
    void recover();
    void check();

    JobRunner& m_jobs;
    LoadedText m_loaded;
    std::string m_base; ///< the saved text that m_text grew from
    std::string m_text;
    std::optional<std::string> m_onDisk;
    std::optional<DraftFile> m_draft;
    bool m_isRecovered = false;
    std::optional<Diagnostic> m_trouble;
    std::vector<Diagnostic> m_problems;
    QTimer m_draftDue;
    JobSlot m_checking;
};

} // namespace assay

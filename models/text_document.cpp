#include "models/text_document.h"

#include "analysis/core/io/files.h"
#include "analysis/core/text.h"

namespace assay {

namespace {

/// The most typing that a crash can cost.
constexpr int kDraftEveryMs = 500;
constexpr std::string_view kUnreadable = "unreadable";
constexpr std::string_view kNoDraft = "draft_not_kept";

} // namespace

TextDocument::TextDocument(JobRunner& jobs, LoadedText loaded, bool keepsDrafts)
    : m_jobs(jobs)
    , m_loaded(std::move(loaded))
{
    m_draftDue.setSingleShot(true);
    m_draftDue.setInterval(kDraftEveryMs);
    connect(&m_draftDue, &QTimer::timeout, this, &TextDocument::keepDraft);
    if (keepsDrafts) {
        recover();
    }
    refresh();
    check();
}

TextDocument::~TextDocument()
{
    if (m_draftDue.isActive()) {
        blockSignals(true);
        keepDraft();
    }
}

bool TextDocument::isMarkdown() const
{
    return lowerCased(file().extension().string()) == ".md";
}

void TextDocument::edit(std::string text)
{
    m_text = std::move(text);
    if (!m_draftDue.isActive()) {
        m_draftDue.start();
    }
    check();
    Q_EMIT changed();
}

void TextDocument::setLanguage(Language language)
{
    m_loaded.language = std::move(language);
    check();
}

void TextDocument::refresh()
{
    const Result<std::string> read = readTextFile(file());
    m_onDisk = read ? std::optional(*read) : std::nullopt;
    if (!read) {
        m_trouble = Diagnostic{std::string(kUnreadable), Severity::Error, read.error().message, file().string()};
    } else if (m_trouble && m_trouble->rule == kUnreadable) {
        m_trouble.reset();
    }
    if (hasConflict() && (!isEdited() || m_onDisk == m_text)) {
        resolve(Side::Theirs);
    }
    Q_EMIT changed();
}

void TextDocument::resolve(Side side)
{
    const std::string theirs = m_onDisk.value_or(m_base);
    std::string text = side == Side::Mine ? m_text : theirs;
    if (side == Side::Both) {
        text = language().merge({m_base, m_text, theirs});
    }
    m_base = theirs;
    edit(std::move(text));
    Q_EMIT replaced();
}

Result<> TextDocument::save()
{
    if (!isEdited() && m_onDisk) {
        return {};
    }
    Result<> saved = saveIfUnchanged(file(), m_base, m_text);
    m_trouble = saved ? std::nullopt : std::optional(saved.error());
    if (saved) {
        m_base = m_text;
        m_isRecovered = false;
    }
    keepDraft();
    refresh();
    if (hasConflict()) { // which says it better
        m_trouble.reset();
    }
    return saved;
}

void TextDocument::recover()
{
    const Result<std::optional<Draft>> draft = m_draft.emplace(file()).recover();
    if (!draft) {
        m_trouble = draft.error();
    } else if (const std::optional<Draft>& found = *draft) {
        m_base = found->base;
        m_text = found->text;
        m_isRecovered = true;
    }
}

void TextDocument::check()
{
    const auto work = [check = language().check, text = m_text](const Progress&) {
        return Result<std::vector<Diagnostic>>(check(text));
    };
    m_jobs.run(m_checking, "Checking", work, [this](Result<std::vector<Diagnostic>> problems) {
        m_problems = problems ? std::move(*problems) : std::vector{problems.error()};
        Q_EMIT checked();
    });
}

bool TextDocument::keepDraft()
{
    m_draftDue.stop();
    if (m_draft && !isEdited()) {
        m_draft->discard();
    }
    const Result<> kept = m_draft && isEdited() ? m_draft->keep({m_base, m_text}) : Result<>();
    if (!kept && !m_trouble) {
        m_trouble = Diagnostic{std::string(kNoDraft), Severity::Warning,
                               "Unsaved edits would not survive a crash. " + describe(kept.error()), file().string()};
    } else if (kept && m_trouble && m_trouble->rule == kNoDraft) {
        m_trouble.reset();
    }
    Q_EMIT changed();
    return kept.has_value();
}

} // namespace assay

#include "views/editor/text_editor.h"

#include "models/qt_text.h"
#include "views/editor/lexers.h"

#include <ranges>

namespace assay {

namespace {

constexpr int kNumberMargin = 0;
constexpr int kSignMargin = 1;
constexpr long kLinesAroundCursor = 2;

/// Scintilla would otherwise keep these from the window's commands.
constexpr std::array kWindowKeys{Qt::CTRL | Qt::SHIFT | Qt::Key_L, Qt::CTRL | Qt::SHIFT | Qt::Key_T};

int markerOf(Severity severity)
{
    return static_cast<int>(severity);
}

} // namespace

TextEditor::TextEditor(const Theme& theme, TextDocument& document)
    : m_theme(theme)
    , m_document(document)
{
    setAccessibleName("Editor");
    setUtf8(true);
    setLexer(makeLexer(document.file(), this));
    // Scintilla lays out every line that it wraps, which takes seconds for each megabyte.
    setWrapMode(document.text().size() < (std::size_t{1} << 20) ? WrapWord : WrapNone);
    setWrapIndentMode(document.isMarkdown() ? WrapIndentFixed : WrapIndentIndented);
    setAutoIndent(!document.isMarkdown());
    setIndentationsUseTabs(false);
    setTabWidth(2);
    setCaretLineVisible(true);
    SendScintilla(SCI_SETYCARETPOLICY, CARET_SLOP | CARET_STRICT | CARET_EVEN, kLinesAroundCursor);
    setExtraAscent(2);
    setExtraDescent(1);
    setMarginLineNumbers(kNumberMargin, true);
    setMarginWidth(kSignMargin, 14);
    markerDefine(Circle, markerOf(Severity::Error));
    markerDefine(RightTriangle, markerOf(Severity::Warning));
    indicatorDefine(SquigglePixmapIndicator, ErrorMark);
    indicatorDefine(SquigglePixmapIndicator, WarningMark);
    indicatorDefine(FullBoxIndicator, MatchMark);
    indicatorDefine(TextColorIndicator, CommentMark);
    indicatorDefine(TextColorIndicator, HeadingMark);
    for (const QKeyCombination key : kWindowKeys) {
        if (QsciCommand* command = standardCommands()->boundTo(key.toCombined())) {
            command->setKey(0);
        }
    }
    applyTheme();
    takeDocumentText();
    SendScintilla(SCI_EMPTYUNDOBUFFER);

    connect(&theme, &Theme::changed, this, &TextEditor::applyTheme);
    connect(&document, &TextDocument::replaced, this, &TextEditor::takeDocumentText);
    connect(&document, &TextDocument::checked, this, &TextEditor::decorate);
    connect(this, &QsciScintilla::textChanged, this, [this] {
        if (!m_isApplying) {
            m_document.edit(std::string(bytes()));
        }
    });
}

std::size_t TextEditor::cursorOffset() const
{
    return static_cast<std::size_t>(SendScintilla(SCI_GETCURRENTPOS));
}

std::uint64_t TextEditor::cursorLine() const
{
    return static_cast<std::uint64_t>(SendScintilla(SCI_LINEFROMPOSITION, cursorOffset())) + 1;
}

void TextEditor::goToLine(std::uint64_t line)
{
    SendScintilla(SCI_GOTOLINE, line - 1);
    SendScintilla(SCI_ENSUREVISIBLE, line - 1); // wraps the lines above, which centring must count
    SendScintilla(SCI_VERTICALCENTRECARET);
}

void TextEditor::apply(std::vector<TextEdit> edits)
{
    std::ranges::stable_sort(edits, {}, &TextEdit::begin);
    m_isApplying = true;
    beginUndoAction();
    for (const TextEdit& edit : std::views::reverse(edits)) {
        SendScintilla(SCI_SETTARGETRANGE, edit.begin, static_cast<long>(edit.end));
        SendScintilla(SCI_REPLACETARGET, edit.replacement.size(), edit.replacement.data());
    }
    endUndoAction();
    m_isApplying = false;
    if (bytes() != m_document.text()) {
        m_document.edit(std::string(bytes()));
    }
}

void TextEditor::insertBlock(std::string_view markdown)
{
    int line = static_cast<int>(cursorLine()) - 1;
    while (line < lines() && !text(line).trimmed().isEmpty()) {
        ++line;
    }
    const auto at = static_cast<std::size_t>(SendScintilla(SCI_POSITIONFROMLINE, line));
    const bool endsLine = at == 0 || bytes()[at - 1] == '\n';
    QString block = (endsLine ? "\n" : "\n\n") + toQt(markdown);
    block.replace("\n", eolMode() == EolWindows ? "\r\n" : "\n");
    const TextEdit edit{at, at, block.toStdString()};
    apply({edit});
    SendScintilla(SCI_GOTOPOS, at + edit.replacement.size());
}

std::vector<TextEdit> TextEditor::findAll(const QString& sought, bool matchesCase)
{
    clearAll(MatchMark);
    const std::string needle = sought.toStdString();
    std::vector<TextEdit> matches;
    SendScintilla(SCI_SETSEARCHFLAGS, matchesCase ? SCFIND_MATCHCASE : 0);
    SendScintilla(SCI_TARGETWHOLEDOCUMENT);
    while (!needle.empty() && SendScintilla(SCI_SEARCHINTARGET, needle.size(), needle.data()) >= 0) {
        const TextEdit& match =
            matches.emplace_back(TextEdit{static_cast<std::size_t>(SendScintilla(SCI_GETTARGETSTART)),
                                          static_cast<std::size_t>(SendScintilla(SCI_GETTARGETEND))});
        fill(MatchMark, match.begin, match.end);
        SendScintilla(SCI_SETTARGETRANGE, match.end, static_cast<long>(length()));
    }
    return matches;
}

void TextEditor::select(const TextEdit& range)
{
    SendScintilla(SCI_SETSEL, range.begin, static_cast<long>(range.end));
}

std::size_t TextEditor::selectionStart() const
{
    return static_cast<std::size_t>(SendScintilla(SCI_GETSELECTIONSTART));
}

void TextEditor::resizeEvent(QResizeEvent* event)
{
    QsciScintilla::resizeEvent(event);
    if (hasFocus()) {
        SendScintilla(SCI_SCROLLCARET);
    }
}

void TextEditor::applyTheme()
{
    styleLexer(*lexer(), m_theme);
    setMarginsFont(Theme::monoFont());
    setMarginWidth(kNumberMargin, "00000");
    setMarginsBackgroundColor(m_theme.colour(Token::Canvas));
    setMarginsForegroundColor(m_theme.colour(Token::Muted));
    setCaretForegroundColor(m_theme.colour(Token::Text));
    setCaretLineBackgroundColor(m_theme.colour(Token::Panel));
    setSelectionBackgroundColor(m_theme.colour(Token::Selection));
    resetSelectionForegroundColor();
    for (const auto& [severity, token] :
         {std::pair(Severity::Error, Token::Error), {Severity::Warning, Token::Warning}}) {
        setMarkerBackgroundColor(m_theme.colour(token), markerOf(severity));
        setMarkerForegroundColor(m_theme.colour(token), markerOf(severity));
        setIndicatorForegroundColor(m_theme.colour(token), severity == Severity::Error ? ErrorMark : WarningMark);
    }
    setIndicatorForegroundColor(translucent(m_theme.colour(Token::Warning), 0.3F), MatchMark);
    setIndicatorForegroundColor(blend(m_theme.colour(Token::Muted), m_theme.colour(Token::Canvas), 0.2F), CommentMark);
    setIndicatorForegroundColor(m_theme.colour(Token::Accent), HeadingMark);
}

void TextEditor::takeDocumentText()
{
    // Only the lines that differ are replaced, so that the cursor and the view stay.
    const std::string_view shown = bytes();
    const std::string_view wanted = m_document.text();
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(shown, wanted).in1 - shown.begin());
    const std::size_t begin = shown.substr(0, same).rfind('\n') + 1;
    const std::string_view rest = shown.substr(begin);
    const auto differs =
        std::mismatch(rest.rbegin(), rest.rend(), wanted.rbegin(), wanted.rend() - static_cast<long>(begin));
    const auto kept = static_cast<std::size_t>(std::find(differs.first.base(), rest.end(), '\n') - rest.begin());
    const std::size_t tail = rest.size() - kept;
    apply({{begin, begin + kept, std::string(wanted.substr(begin, wanted.size() - begin - tail))}});
    setEolMode(contains(m_document.text(), "\r\n") ? EolWindows : EolUnix);
    decorate();
}

void TextEditor::decorate()
{
    markerDeleteAll();
    for (const Indicator indicator : {ErrorMark, WarningMark, CommentMark, HeadingMark}) {
        clearAll(indicator);
    }
    // The lexer knows no comments, and colours only the signs of a heading.
    const std::string_view text = m_document.text();
    const std::vector<std::string_view> lines = split(text, '\n');
    const auto fillPart = [&](Indicator indicator, std::string_view part) {
        const auto begin = static_cast<std::size_t>(part.data() - text.data());
        fill(indicator, begin, begin + part.size());
    };
    for (const std::string_view line : std::span(lines).first(m_document.isMarkdown() ? lines.size() : 0)) {
        if (line.starts_with('#')) {
            fillPart(HeadingMark, line);
        }
        if (const std::size_t begin = line.find("<!--"); begin != std::string_view::npos) {
            const std::size_t end = line.find("-->", begin);
            fillPart(CommentMark, line.substr(begin, end == std::string_view::npos ? end : end + 3 - begin));
        }
    }
    for (const Diagnostic& problem : m_document.problems()) {
        if (const std::uint64_t line = problem.place.line.value_or(1) - 1; line < lines.size()) {
            const bool isError = problem.severity == Severity::Error;
            SendScintilla(SCI_MARKERADD, line,
                          static_cast<long>(markerOf(isError ? Severity::Error : Severity::Warning)));
            fillPart(isError ? ErrorMark : WarningMark, lines[line]);
        }
    }
}

void TextEditor::fill(Indicator indicator, std::size_t begin, std::size_t end)
{
    SendScintilla(SCI_SETINDICATORCURRENT, indicator);
    SendScintilla(SCI_INDICATORFILLRANGE, begin, static_cast<long>(end - begin));
}

void TextEditor::clearAll(Indicator indicator)
{
    SendScintilla(SCI_SETINDICATORCURRENT, indicator);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0UL, static_cast<long>(length()));
}

std::string_view TextEditor::bytes() const
{
    return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
            static_cast<std::size_t>(length())};
}

} // namespace assay

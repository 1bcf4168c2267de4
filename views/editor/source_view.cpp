#include "views/editor/source_view.h"

#include "models/qt_text.h"
#include "views/editor/lexers.h"

#include <QKeyEvent>

namespace assay {

namespace {

constexpr int kNumberMargin = 0;
constexpr int kSignMargin = 1;
/// Scintilla's styles from here on are used by no lexer.
constexpr int kFirstNoteStyle = 200;

struct Look {
    Token colour;
    QsciScintilla::MarkerSymbol sign;
};

/// Where marks share a line, the later look wins. Each has two markers: its sign, and then its background.
constexpr std::array kLooks{Look{Token::Muted, QsciScintilla::LeftRectangle},
                            Look{Token::Ok, QsciScintilla::SmallRectangle},
                            Look{Token::Warning, QsciScintilla::RightTriangle},
                            Look{Token::Accent, QsciScintilla::RightArrow}, Look{Token::Error, QsciScintilla::Circle}};

int lookOf(Token colour)
{
    return static_cast<int>((std::ranges::find(kLooks, colour, &Look::colour) - kLooks.begin()) % std::ssize(kLooks));
}

/// Scintilla measures all of a line that is in sight, and the header of an ncu export has 100 kB.
QString withLinesCut(std::string_view text)
{
    constexpr std::size_t kLongest = 2000;
    std::string kept;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find('\n', at), text.size());
        kept.append(text.substr(at, std::min(end - at, kLongest))).append(end - at > kLongest ? " …" : "");
        kept.append(text.substr(end, 1));
        at = end + 1;
    }
    return toQt(kept);
}

} // namespace

SourceView::SourceView(const Theme& theme, const QString& name)
    : m_theme(theme)
    , m_cpp(makeLexer("source.cpp", this))
{
    setAccessibleName(name);
    setUtf8(true);
    setReadOnly(true);
    setTabWidth(4);
    setExtraAscent(2);
    setExtraDescent(1);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setMarginLineNumbers(kNumberMargin, true);
    setMarginWidth(kSignMargin, 11);
    SendScintilla(SCI_SETMARGINLEFT, 0UL, 6L);
    setAnnotationDisplay(AnnotationIndented);
    SendScintilla(SCI_SETUNDOCOLLECTION, 0UL);
    int signs = 0;
    for (const Look& look : kLooks) {
        signs |= 1 << markerDefine(look.sign, 2 * lookOf(look.colour));
        markerDefine(Background, (2 * lookOf(look.colour)) + 1);
    }
    setMarginMarkerMask(kSignMargin, signs);
    applyTheme();

    connect(&theme, &Theme::changed, this, &SourceView::applyTheme);
    connect(this, &QsciScintilla::cursorPositionChanged, this, [this] { Q_EMIT cursorMoved(cursorLine()); });
}

void SourceView::setSource(std::string_view text, Syntax syntax)
{
    if (std::exchange(m_syntax, syntax) != syntax) {
        setLexer(syntax == Syntax::Cpp ? m_cpp : nullptr);
        applyTheme();
    }
    if (text != m_source) {
        m_source = text;
        setText(withLinesCut(text));
        setScrollWidth(1);
    }
    setMarks({});
}

void SourceView::setMarks(std::vector<Mark> marks)
{
    m_marks = std::move(marks);
    showMarks();
}

void SourceView::showLine(std::uint64_t line)
{
    SendScintilla(SCI_GOTOLINE, std::max<std::uint64_t>(line, 1) - 1);
    SendScintilla(SCI_VERTICALCENTRECARET);
}

std::uint64_t SourceView::cursorLine() const
{
    int line = 0;
    int index = 0;
    getCursorPosition(&line, &index);
    return static_cast<std::uint64_t>(line) + 1;
}

std::optional<SourceView::Lines> SourceView::selectedLines() const
{
    if (!hasSelectedText()) {
        return {};
    }
    const auto lineAt = [this](long offset) {
        return static_cast<std::uint64_t>(SendScintilla(SCI_LINEFROMPOSITION, static_cast<unsigned long>(offset))) + 1;
    };
    return Lines{lineAt(SendScintilla(SCI_GETSELECTIONSTART)), lineAt(SendScintilla(SCI_GETSELECTIONEND) - 1)};
}

/// Nothing can be typed here, so keys are left to the window's commands, and Tab moves on.
bool SourceView::event(QEvent* event)
{
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    if (key != nullptr && event->type() == QEvent::ShortcutOverride) {
        event->setAccepted(key->matches(QKeySequence::Copy) || key->matches(QKeySequence::SelectAll));
        return true;
    }
    if (key != nullptr && event->type() == QEvent::KeyPress &&
        (key->key() == Qt::Key_Tab || key->key() == Qt::Key_Backtab)) {
        // NOLINTNEXTLINE(bugprone-parent-virtual-call): QScintilla's own keeps the focus
        return QWidget::focusNextPrevChild(key->key() == Qt::Key_Tab);
    }
    return QsciScintilla::event(event);
}

void SourceView::resizeEvent(QResizeEvent* event)
{
    QsciScintilla::resizeEvent(event);
    SendScintilla(SCI_VERTICALCENTRECARET);
}

void SourceView::applyTheme()
{
    styleLexer(*m_cpp, m_theme);
    if (m_syntax == Syntax::Plain) {
        setFont(Theme::monoFont());
        setPaper(m_theme.colour(Token::Canvas));
        setColor(m_theme.colour(Token::Text));
    } else {
        // Which branch of an #if is live depends on defines that the lexer does not know.
        SendScintilla(SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");
    }
    setMarginsFont(Theme::monoFont());
    setMarginWidth(kNumberMargin, "000000");
    setMarginsBackgroundColor(m_theme.colour(Token::Canvas));
    setMarginsForegroundColor(m_theme.colour(Token::Muted));
    setCaretForegroundColor(m_theme.colour(Token::Text));
    setSelectionBackgroundColor(m_theme.colour(Token::Selection));
    resetSelectionForegroundColor();
    for (const Look& look : kLooks) {
        const int index = lookOf(look.colour);
        const QColor colour = m_theme.colour(look.colour);
        setMarkerBackgroundColor(colour, 2 * index);
        setMarkerForegroundColor(colour, 2 * index);
        setMarkerBackgroundColor(blend(m_theme.colour(Token::Canvas), colour, 0.13F), (2 * index) + 1);
        const auto style = static_cast<unsigned long>(kFirstNoteStyle) + static_cast<unsigned long>(index);
        SendScintilla(SCI_STYLESETFORE, style, colour);
        SendScintilla(SCI_STYLESETBACK, style, m_theme.colour(Token::Canvas));
        SendScintilla(SCI_STYLESETFONT, style, Theme::captionFont().family().toUtf8().constData());
        SendScintilla(SCI_STYLESETSIZE, style, 9L);
    }
}

void SourceView::showMarks()
{
    markerDeleteAll();
    clearAnnotations();
    for (const Mark& mark : m_marks) {
        if (mark.line == 0 || std::cmp_greater(mark.line, lines())) {
            continue;
        }
        const int line = static_cast<int>(mark.line - 1);
        const int look = lookOf(mark.colour);
        markerAdd(line, 2 * look);
        markerAdd(line, (2 * look) + 1);
        if (!mark.note.empty()) {
            const QString earlier = annotation(line);
            annotate(line, (earlier.isEmpty() ? "↑ " : earlier + " · ") + toShown(mark.note), kFirstNoteStyle + look);
        }
    }
}

} // namespace assay

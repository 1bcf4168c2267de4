// Source code to read, with marked lines. Lines count from 1.
#pragma once

#include "views/editor/scintilla.h"
#include "views/theme.h"

namespace assay {

class SourceView : public QsciScintilla {
    Q_OBJECT

public:
    enum class Syntax : std::uint8_t { Plain, Cpp };

    struct Mark {
        std::uint64_t line = 1;
        Token colour = Token::Accent; ///< Muted, Accent, Error, Warning or Ok; each has its own sign in the margin
        std::string note;             ///< shown below the line, unless it is empty
    };

    struct Lines {
        std::uint64_t first = 1;
        std::uint64_t last = 1;
    };

    explicit SourceView(const Theme& theme, const QString& name = "Source");

    /// Removes the marks. If the text is the same, the view stays where it is.
    void setSource(std::string_view text, Syntax syntax = Syntax::Cpp);
    void setMarks(std::vector<Mark> marks);
    [[nodiscard]] const std::vector<Mark>& marks() const { return m_marks; }

    /// Puts the cursor there, in the middle of the view.
    void showLine(std::uint64_t line);
    [[nodiscard]] std::uint64_t cursorLine() const;
    /// Those that the selection touches; nothing if no text is selected.
    [[nodiscard]] std::optional<Lines> selectedLines() const;

Q_SIGNALS:
    void cursorMoved(std::uint64_t line);

protected:
    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void applyTheme();
    void showMarks();

    const Theme& m_theme;
    std::string m_source;
    Syntax m_syntax = Syntax::Plain;
    std::vector<Mark> m_marks;
    QsciLexer* m_cpp;
};

} // namespace assay

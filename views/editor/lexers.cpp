#include "views/editor/lexers.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/text.h"
#include "views/editor/scintilla.h"

namespace assay {

namespace {

/// A lexer's styles, by the colour that they get.
struct Styles {
    std::vector<int> accent;
    std::vector<int> literal;
    std::vector<int> muted;
    std::vector<int> bold;
};

Styles stylesOf(const QsciLexer& lexer)
{
    const std::string_view language = lexer.lexer();
    if (language == "markdown") {
        using S = QsciLexerMarkdown;
        return {{S::Link, S::UnorderedListItem, S::OrderedListItem, S::BlockQuote},
                {S::CodeBackticks, S::CodeDoubleBackticks, S::CodeBlock},
                {},
                {S::StrongEmphasisAsterisks}};
    }
    if (language == "json") {
        using S = QsciLexerJSON;
        return {{S::Property}, {S::Number, S::Keyword}, {S::Operator}};
    }
    if (language == "yaml") {
        using S = QsciLexerYAML;
        return {{S::Identifier}, {S::Number, S::Keyword}, {S::Comment, S::Operator}};
    }
    if (language == "python") {
        using S = QsciLexerPython;
        return {{S::Keyword, S::Decorator},
                {S::Number, S::DoubleQuotedString, S::SingleQuotedString},
                {S::Comment, S::CommentBlock, S::TripleDoubleQuotedString}};
    }
    using S = QsciLexerCPP;
    return {{S::Keyword, S::PreProcessor},
            {S::Number, S::DoubleQuotedString, S::SingleQuotedString},
            {S::Comment, S::CommentLine, S::CommentDoc, S::CommentLineDoc, S::CommentDocKeyword,
             S::CommentDocKeywordError}};
}

} // namespace

QsciLexer* makeLexer(const std::filesystem::path& file, QObject* parent)
{
    const std::string extension = lowerCased(file.extension().string());
    if (extension == ".md") {
        return new QsciLexerMarkdown(parent);
    }
    if (extension == ".json") {
        return new QsciLexerJSON(parent);
    }
    if (extension == ".py") {
        return new QsciLexerPython(parent);
    }
    if (isYamlName(file)) {
        return new QsciLexerYAML(parent);
    }
    return new QsciLexerCPP(parent);
}

void styleLexer(QsciLexer& lexer, const Theme& theme)
{
    QFont font = Theme::monoFont();
    lexer.setDefaultFont(font);
    lexer.setFont(font);
    lexer.setDefaultPaper(theme.colour(Token::Canvas));
    lexer.setPaper(theme.colour(Token::Canvas));
    lexer.setDefaultColor(theme.colour(Token::Text));
    lexer.setColor(theme.colour(Token::Text));
    const Styles styles = stylesOf(lexer);
    for (const auto& [group, token] :
         {std::pair(styles.accent, Token::Accent), {styles.literal, Token::Ok}, {styles.muted, Token::Muted}}) {
        for (const int style : group) {
            lexer.setColor(theme.colour(token), style);
        }
    }
    font.setBold(true);
    for (const int style : styles.bold) {
        lexer.setFont(font, style);
    }
}

} // namespace assay

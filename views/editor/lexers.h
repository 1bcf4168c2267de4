// Colouring of Markdown, JSON, YAML, Python and C++, in the theme's colours.
#pragma once

#include "views/theme.h"

class QsciLexer;

namespace assay {

/// By the file's extension; C++ if that is none of the others'.
[[nodiscard]] QsciLexer* makeLexer(const std::filesystem::path& file, QObject* parent);
void styleLexer(QsciLexer& lexer, const Theme& theme);

} // namespace assay

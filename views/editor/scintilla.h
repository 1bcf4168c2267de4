// QScintilla's headers, which use the keywords that this project builds without.
#pragma once

// NOLINTBEGIN(readability-identifier-naming)
#define signals Q_SIGNALS
#define slots Q_SLOTS
// NOLINTEND(readability-identifier-naming)
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerjson.h>
#include <Qsci/qscilexermarkdown.h>
#include <Qsci/qscilexerpython.h>
#include <Qsci/qscilexeryaml.h>
#include <Qsci/qsciscintilla.h>
#undef signals
#undef slots

// libclang's C API as values, and the text that a cursor stands for.
#pragma once

#include <clang-c/Index.h>

#include <string>
#include <string_view>
#include <vector>

namespace assay::llk {

/// Frees it.
[[nodiscard]] std::string textOf(CXString string);

/// Where it is written: for a macro's body, that is where the macro is used.
struct Position {
    CXFile file = nullptr;
    unsigned line = 0;
    unsigned offset = 0;

    explicit Position(CXSourceLocation location) { clang_getFileLocation(location, &file, &line, nullptr, &offset); }
};

class Cursor {
public:
    Cursor(CXCursor cursor)
        : m_cursor(cursor)
    {
    }

    [[nodiscard]] CXCursor raw() const { return m_cursor; }
    [[nodiscard]] CXCursorKind kind() const { return m_cursor.kind; }
    [[nodiscard]] std::string spelling() const { return textOf(clang_getCursorSpelling(m_cursor)); }
    [[nodiscard]] Position begin() const { return Position(clang_getRangeStart(clang_getCursorExtent(m_cursor))); }
    [[nodiscard]] Position end() const { return Position(clang_getRangeEnd(clang_getCursorExtent(m_cursor))); }

    [[nodiscard]] std::vector<Cursor> children() const;
    /// Without parentheses and implicit casts.
    [[nodiscard]] Cursor bare() const;

private:
    CXCursor m_cursor;
};

} // namespace assay::llk

// libclang's C API as values, and the text that a cursor stands for.
#pragma once

#include <clang-c/Index.h>

#include <string>
#include <string_view>
#include <vector>

namespace assay::llk {

/// Frees it.
inline std::string textOf(CXString string)
{
    const char* bytes = clang_getCString(string);
    std::string text = bytes != nullptr ? bytes : "";
    clang_disposeString(string);
    return text;
}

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

    [[nodiscard]] std::vector<Cursor> children() const
    {
        std::vector<Cursor> children;
        const auto add = [](CXCursor child, CXCursor, CXClientData list) {
            static_cast<std::vector<Cursor>*>(list)->emplace_back(child);
            return CXChildVisit_Continue;
        };
        clang_visitChildren(m_cursor, add, &children);
        return children;
    }

    /// Without parentheses and implicit casts.
    [[nodiscard]] Cursor bare() const
    {
        if (kind() != CXCursor_ParenExpr && kind() != CXCursor_UnexposedExpr) {
            return *this;
        }
        const std::vector<Cursor> inner = children();
        const bool wraps = inner.size() == 1 && (kind() == CXCursor_ParenExpr || inner[0].end().offset == end().offset);
        return wraps ? inner[0].bare() : *this;
    }

private:
    CXCursor m_cursor;
};

} // namespace assay::llk

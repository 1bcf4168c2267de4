#include "analysis/llk/clang/cursors.h"

namespace assay::llk {

std::string textOf(CXString string)
{
    const char* bytes = clang_getCString(string);
    std::string text = bytes != nullptr ? bytes : "";
    clang_disposeString(string);
    return text;
}

std::vector<Cursor> Cursor::children() const
{
    std::vector<Cursor> children;
    const auto add = [](CXCursor child, CXCursor, CXClientData list) {
        static_cast<std::vector<Cursor>*>(list)->emplace_back(child);
        return CXChildVisit_Continue;
    };
    clang_visitChildren(m_cursor, add, &children);
    return children;
}

Cursor Cursor::bare() const
{
    if (kind() != CXCursor_ParenExpr && kind() != CXCursor_UnexposedExpr) {
        return *this;
    }
    const std::vector<Cursor> inner = children();
    const bool wraps = inner.size() == 1 && (kind() == CXCursor_ParenExpr || inner[0].end().offset == end().offset);
    return wraps ? inner[0].bare() : *this;
}

} // namespace assay::llk

#include "analysis/llk/clang/fact_finder.h"

#include "analysis/llk/clang/cursors.h"
#include "analysis/llk/facts/tokens.h"

#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace assay::llk {

namespace {

using Json = nlohmann::ordered_json;

struct Source {
    std::string name;
    std::string_view text;
    bool isWanted = false;
    std::set<unsigned> macros; ///< where one is used
};

struct Context {
    std::string function;
    std::optional<Cursor> loop;
    bool isRead = true; ///< false for what is assigned to, or has its address taken
};

/// `p[i]`, `*p` or `p->m`.
struct Access {
    Cursor base;
    std::string index;
};

bool isFunction(const Cursor& cursor)
{
    switch (cursor.kind()) {
    case CXCursor_FunctionDecl:
    case CXCursor_FunctionTemplate:
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
    case CXCursor_Destructor:
    case CXCursor_ConversionFunction:
        return clang_isCursorDefinition(cursor.raw()) != 0;
    default:
        return cursor.kind() == CXCursor_LambdaExpr;
    }
}

bool isLoop(CXCursorKind kind)
{
    return kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt || kind == CXCursor_DoStmt ||
           kind == CXCursor_CXXForRangeStmt;
}

std::string functionName(const Cursor& function)
{
    const std::string name = function.kind() == CXCursor_LambdaExpr ? "operator()" : function.spelling();
    return name.starts_with("operator") ? name : name.substr(0, name.find('<'));
}

std::string className(CXType type)
{
    const CXType pointee = clang_getPointeeType(type);
    type = pointee.kind != CXType_Invalid ? pointee : type;
    std::string name = Cursor(clang_getTypeDeclaration(clang_getCanonicalType(type))).spelling();
    return name.empty() ? std::string(calleeName(textOf(clang_getTypeSpelling(type)))) : name;
}

/// The offset of what comes next, past white space and comments.
std::size_t skipBlanks(std::string_view text, std::size_t at)
{
    while ((at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos) {
        const bool isBlock = text.substr(at).starts_with("/*");
        if (!isBlock && !text.substr(at).starts_with("//")) {
            return at;
        }
        at = std::min(text.find(isBlock ? "*/" : "\n", at + 2), text.size()) + (isBlock ? 2 : 1);
    }
    return text.size();
}

class Finder {
public:
    Finder(CXTranslationUnit unit, const std::function<bool(CXFile)>& isWanted)
        : m_unit(unit)
        , m_isWanted(isWanted)
    {
    }

    Json run()
    {
        std::vector<Cursor> declarations;
        for (const Cursor& cursor : Cursor(clang_getTranslationUnitCursor(m_unit)).children()) {
            const bool isMacro = cursor.kind() == CXCursor_MacroExpansion;
            if ((isMacro || clang_isPreprocessing(cursor.kind()) == 0) && sourceOf(cursor.begin()).isWanted) {
                isMacro ? addMacro(cursor) : declarations.push_back(cursor);
            }
        }
        for (const Cursor& declaration : declarations) {
            visit(declaration, {});
        }
        return sorted();
    }

private:
    Source& sourceOf(const Position& position)
    {
        const auto [source, isNew] = m_sources.try_emplace(position.file);
        if (isNew && position.file != nullptr) {
            source->second = {textOf(clang_getFileName(position.file)), {}, m_isWanted(position.file)};
        }
        return source->second;
    }

    std::string_view contentAt(const Position& position)
    {
        Source& source = sourceOf(position);
        if (source.text.empty() && position.file != nullptr) {
            std::size_t size = 0;
            const char* bytes = clang_getFileContents(m_unit, position.file, &size);
            source.text = {bytes, size};
        }
        return source.text;
    }

    std::string written(const Cursor& cursor)
    {
        const Position begin = cursor.begin();
        const Position end = cursor.end();
        const std::string_view text = contentAt(begin);
        const bool isSound = begin.file == end.file && begin.offset < end.offset && end.offset <= text.size();
        return isSound ? squeezed(text.substr(begin.offset, end.offset - begin.offset)) : "";
    }

    /// A macro's argument can be visited more than once; it gives one fact.
    void add(std::string_view family, const Position& at, const Json& fields)
    {
        const Source& source = sourceOf(at);
        if (source.isWanted) {
            Json fact{{"family", family}, {"file", source.name}, {"line", at.line}, {"off", at.offset}};
            for (const auto& [key, value] : fields.items()) {
                if (!value.is_string() || !value.get_ref<const std::string&>().empty()) {
                    fact[key] = value;
                }
            }
            m_facts.try_emplace(
                {source.name, at.offset, family != "function", std::string(family) + fields.value("text", "")},
                std::move(fact));
        }
    }

    void addMacro(const Cursor& macro)
    {
        const std::string name = macro.spelling();
        const std::string text = written(macro);
        sourceOf(macro.begin()).macros.insert(macro.begin().offset);
        const bool counts =
            text != name || name.starts_with("TTI_") || name.starts_with("TT_") || name.ends_with("_RMW");
        if (counts && !name.starts_with("TT_OP_") && name != "INSTRUCTION_WORD") {
            add("macro", macro.begin(), {{"name", name}, {"text", text}});
        }
    }

    void visit(const Cursor& cursor, Context context)
    {
        const CXCursorKind kind = cursor.kind();
        const std::vector<Cursor> children = cursor.children();
        const bool wasRead = std::exchange(context.isRead, context.isRead || kind != CXCursor_ParenExpr);
        bool readsFirst = context.isRead;
        if (isFunction(cursor)) {
            context = {functionName(cursor)};
            add("function", cursor.begin(), {{"name", context.function}, {"end_off", cursor.end().offset - 1}});
        } else if (isLoop(kind)) {
            context.loop = cursor;
        } else if (kind == CXCursor_CallExpr || kind == CXCursor_UnexposedExpr) {
            addCall(cursor, children);
        } else if (kind == CXCursor_BinaryOperator || kind == CXCursor_CompoundAssignOperator) {
            readsFirst = !addWrite(children);
        } else if (kind == CXCursor_UnaryOperator && written(cursor).starts_with('&')) {
            readsFirst = false;
        } else if (wasRead && context.loop && clang_isExpression(kind) != 0) {
            addRead(cursor, *context.loop);
        }
        for (const Cursor& child : children) {
            context.isRead = readsFirst || &child != children.data();
            visit(child, context);
        }
    }

    /// Calls in templates and in faulty code refer to no declaration, so all is taken from the text.
    void addCall(const Cursor& call, const std::vector<Cursor>& children)
    {
        if (children.empty()) {
            return;
        }
        const Cursor callee = children.front().bare();
        const Position begin = call.begin();
        const std::string_view content = contentAt(begin);
        const std::size_t open = skipBlanks(content, callee.end().offset);
        if (callee.begin().offset != begin.offset || open >= call.end().offset ||
            !content.substr(open).starts_with('(')) {
            return;
        }
        const std::string text = written(callee);
        const std::string_view name = calleeName(text);
        if (name.empty() || (name == text && sourceOf(begin).macros.contains(begin.offset))) {
            return;
        }
        const auto arguments =
            std::ranges::count_if(children, [&](const Cursor& child) { return child.begin().offset > open; });
        Json fields{
            {"name", name}, {"text", text}, {"arg0", arguments > 0 ? written(children[1]) : ""}, {"argc", arguments}};
        const std::vector<Cursor> parts =
            callee.kind() == CXCursor_MemberRefExpr ? callee.children() : std::vector<Cursor>();
        if (!parts.empty() && clang_isExpression(parts.front().kind()) != 0 &&
            parts.front().end().offset < callee.end().offset) {
            fields["recv"] = written(parts.front());
            fields["recv_type"] = className(clang_getCursorType(parts.front().bare().raw()));
        }
        add("call", begin, fields);
    }

    std::optional<Access> accessOf(const Cursor& cursor)
    {
        const CXCursorKind kind = cursor.kind();
        if (kind != CXCursor_ArraySubscriptExpr && kind != CXCursor_UnaryOperator && kind != CXCursor_MemberRefExpr) {
            return {};
        }
        const std::vector<Cursor> parts = cursor.children();
        if (parts.empty() || parts.front().bare().kind() == CXCursor_CXXThisExpr) {
            return {};
        }
        if (kind == CXCursor_ArraySubscriptExpr) {
            return Access{parts.front().bare(), written(parts.back())};
        }
        if (kind == CXCursor_UnaryOperator) {
            const bool dereferences = clang_getCursorUnaryOperatorKind(cursor.raw()) == CXUnaryOperator_Deref;
            return dereferences ? std::optional(Access{parts.front().bare()}) : std::nullopt;
        }
        const std::string_view content = contentAt(cursor.begin());
        const bool isArrow = content.substr(skipBlanks(content, parts.front().end().offset)).starts_with("->");
        return isArrow ? std::optional(Access{parts.front().bare(), std::string(calleeName(written(cursor)))})
                       : std::nullopt;
    }

    std::optional<std::pair<std::string_view, std::string>> producerOf(const Cursor& pointer)
    {
        if (pointer.kind() == CXCursor_CStyleCastExpr || pointer.kind() == CXCursor_CXXReinterpretCastExpr) {
            return {{"cast", written(pointer)}};
        }
        if (const std::vector<Cursor> parts = pointer.children();
            pointer.kind() == CXCursor_CallExpr && !parts.empty()) {
            return {{"call", std::string(calleeName(written(parts.front())))}};
        }
        return {};
    }

    Json describe(const Access& access)
    {
        auto producer = producerOf(access.base);
        if (access.base.kind() == CXCursor_DeclRefExpr) {
            const Cursor variable = clang_getCursorReferenced(access.base.raw());
            const Cursor initialiser = clang_Cursor_getVarDeclInitializer(variable.raw());
            producer = producerOf(initialiser.bare()).value_or(std::pair("var", variable.spelling()));
        }
        const auto [kind, text] = producer.value_or(std::pair("unresolved", written(access.base)));
        return {{"provenance_kind", kind}, {"producer", text}, {"index_text", access.index}};
    }

    /// Says whether it is an assignment. One that a macro's body makes has no operator in the file, and is left out.
    bool addWrite(const std::vector<Cursor>& sides)
    {
        if (sides.size() != 2) {
            return false;
        }
        const Position end = sides.front().end();
        const std::string_view content = contentAt(end);
        const std::size_t at = skipBlanks(content, end.offset);
        const std::string_view rest = content.substr(at, 3);
        const std::string_view op = rest.substr(0, rest.find('=') + 1);
        static const std::set<std::string_view> kOperators{
            "=", "|=", "&=", "^=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>="};
        if (!kOperators.contains(op) || rest.starts_with("==") || at >= sides.back().begin().offset) {
            return false;
        }
        if (const std::optional<Access> access = accessOf(sides.front().bare())) {
            Json fields = describe(*access);
            fields["op"] = op;
            add("pointer_write", Position(clang_getLocationForOffset(m_unit, end.file, static_cast<unsigned>(at))),
                fields);
        }
        return true;
    }

    void addRead(const Cursor& cursor, const Cursor& loop)
    {
        if (clang_isVolatileQualifiedType(clang_getCanonicalType(clang_getCursorType(cursor.raw()))) == 0) {
            return;
        }
        const Position begin = cursor.begin();
        const bool isMacros = sourceOf(begin).macros.contains(begin.offset) && written(cursor).starts_with("TT");
        if (const std::optional<Access> access = accessOf(cursor); access && !isMacros) {
            Json fields = describe(*access);
            fields["loop_off"] = loop.begin().offset;
            fields["loop_end_off"] = loop.end().offset - 1;
            add("pointer_read", begin, fields);
        }
    }

    /// Each gets the name of the innermost function around it.
    Json sorted()
    {
        Json facts = Json::array();
        std::vector<const Json*> open;
        for (auto& [key, fact] : m_facts) {
            while (!open.empty() &&
                   (open.back()->at("file") != fact["file"] || open.back()->at("end_off") < fact["off"])) {
                open.pop_back();
            }
            if (fact["family"] == "function") {
                open.push_back(&fact);
            } else if (!open.empty()) {
                fact["function"] = open.back()->value("name", "");
            }
            facts.push_back(fact);
        }
        return facts;
    }

    CXTranslationUnit m_unit;
    const std::function<bool(CXFile)>& m_isWanted;
    std::map<CXFile, Source> m_sources;
    std::map<std::tuple<std::string, unsigned, bool, std::string>, Json> m_facts;
};

} // namespace

Json findFacts(CXTranslationUnit unit, const std::function<bool(CXFile)>& isWanted)
{
    return Finder(unit, isWanted).run();
}

} // namespace assay::llk

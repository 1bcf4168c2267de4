#include "analysis/plan/sources/python_module.h"

#include "analysis/core/markdown_text.h"
#include "analysis/core/text.h"

#include <re2/re2.h>

namespace assay::plan {

namespace {

/// Where the string that starts at `at` ends.
std::size_t endOfString(std::string_view text, std::size_t at)
{
    const std::string triple(3, text[at]);
    const std::string_view quote = text.substr(at, text.substr(at, 3) == triple ? 3 : 1);
    for (at += quote.size(); at < text.size(); at += text[at] == '\\' ? 2 : 1) {
        if (text[at] == quote[0] && text.substr(at).starts_with(quote)) {
            return at + quote.size();
        }
        if (text[at] == '\n' && quote.size() == 1) {
            return at;
        }
    }
    return text.size();
}

/// The text without comments and strings, and with each statement on one line.
std::string logicalLines(std::string_view text)
{
    std::string code;
    int depth = 0;
    bool isContinued = false;
    for (std::size_t at = 0; at < text.size();) {
        const char c = text[at];
        if (c == '#') {
            at = text.find('\n', at);
        } else if (c == '"' || c == '\'') {
            at = endOfString(text, at);
            code += '"';
        } else {
            depth = std::max(0, depth + static_cast<int>(c == '(' || c == '[' || c == '{') -
                                    static_cast<int>(c == ')' || c == ']' || c == '}'));
            code += c == '\\' || c == '\r' || (c == '\n' && (depth > 0 || isContinued)) ? ' ' : c;
            isContinued = c == '\\' || (c == '\r' && isContinued);
            ++at;
        }
    }
    return code;
}

class ModuleReader {
public:
    ModuleReader(const std::string& module, const std::string& package)
        : m_name(module)
        , m_package(package)
    {
    }

    PythonModule read(std::string_view code)
    {
        static const RE2 kImport(R"(from\s+(\.*)([\w.]*)\s+import\b(.*))");
        static const RE2 kDefinition(R"((def|class)\s+(\w+)(.*))");
        static const RE2 kAssignment(R"((\w+)\s*=\s*([\w.]*)\s*(\(?).*)");
        std::vector<Reference>* calls = nullptr;
        for (const std::string_view line : split(code, '\n')) {
            if (line.empty() || line[0] == ' ' || line[0] == '\t') {
                addCalls(calls, line);
                continue;
            }
            calls = nullptr;
            if (std::string first, second, rest; RE2::FullMatch(line, kImport, &first, &second, &rest)) {
                addImports(absolute(first.size(), second), rest);
            } else if (RE2::FullMatch(line, kDefinition, &first, &second, &rest)) {
                m_module.bindings[second].clear();
                calls = first == "def" ? &m_module.bindings[second] : nullptr;
                addCalls(calls, rest);
            } else if (RE2::FullMatch(line, kAssignment, &first, &second, &rest)) {
                m_module.bindings[first] = {referenceTo(second)};
            }
        }
        return std::move(m_module);
    }

private:
    [[nodiscard]] std::string absolute(std::size_t dots, const std::string& name) const
    {
        std::string base = dots == 0 ? "" : m_package;
        for (; dots > 1; --dots) {
            const std::size_t dot = base.rfind('.');
            base.resize(dot == std::string::npos ? 0 : dot);
        }
        return base + (base.empty() || name.empty() ? "" : ".") + name;
    }

    /// Its module is empty if the dots are those of some object, as in `x.sum`.
    [[nodiscard]] Reference referenceTo(const std::string& dotted) const
    {
        const std::size_t dot = dotted.rfind('.');
        if (dot == std::string::npos) {
            return {m_name, dotted};
        }
        const std::string owner = dotted.substr(0, dot);
        if (owner == "auto_generate") {
            return {"mindspore.ops.auto_generate", dotted.substr(dot + 1)};
        }
        return {dotted.starts_with("ops.") ? "mindspore." + owner : "", dotted.substr(dot + 1)};
    }

    void addImports(const std::string& module, re2::StringPiece list)
    {
        static const RE2 kItem(R"((\w+|\*)(?:\s+as\s+(\w+))?)");
        for (std::string name, alias; RE2::FindAndConsume(&list, kItem, &name, &alias);) {
            if (name == "*") {
                m_module.starImports.push_back(module);
            } else {
                m_module.bindings[alias.empty() ? name : alias] = {{module, name}};
            }
        }
    }

    void addCalls(std::vector<Reference>* calls, std::string_view line) const
    {
        const auto isOfName = [](char c) { return c == '_' || c == '.' || isWordCharacter(c); };
        for (std::size_t end = line.find('('); calls != nullptr && end != std::string_view::npos;
             end = line.find('(', end + 1)) {
            std::size_t begin = end;
            while (begin > 0 && isOfName(line[begin - 1])) {
                --begin;
            }
            if (begin < end) {
                calls->push_back(referenceTo(std::string(line.substr(begin, end - begin))));
            }
        }
    }

    const std::string& m_name;
    const std::string& m_package;
    PythonModule m_module;
};

} // namespace

PythonModule parsePython(std::string_view text, const std::string& module, const std::string& package)
{
    return ModuleReader(module, package).read(logicalLines(text));
}

} // namespace assay::plan

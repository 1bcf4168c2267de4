#include "analysis/plan/text/wording.h"

#include "analysis/core/markdown_text.h"
#include "analysis/plan/resources.h"

#include <algorithm>
#include <map>

namespace assay::plan {

std::string Wording::token(std::string_view english) const
{
    static const auto kChinese = [] {
        std::map<std::string_view, std::string_view> tokens;
        for (const std::vector<std::string_view>& row : resourceRows("tokens.tsv")) {
            tokens.emplace(row[1], row[0]);
        }
        return tokens;
    }();
    const auto found = isChinese() ? kChinese.find(english) : kChinese.end();
    return std::string(found == kChinese.end() ? english : found->second);
}

std::string Wording::list(std::span<const std::string> items) const
{
    return fmt::format("{}", fmt::join(items, isChinese() ? "、" : ", "));
}

std::string Wording::codeList(std::span<const std::string> names) const
{
    std::vector<std::string> spans(names.size());
    std::ranges::transform(names, spans.begin(), codeSpan);
    return list(spans);
}

std::string Wording::clauses(std::span<const std::string> items) const
{
    return fmt::format("{}", fmt::join(items, isChinese() ? "；" : "; "));
}

std::string Wording::then(std::string_view first, std::string_view second) const
{
    const bool isTight = first.empty() || second.empty() || (first.ends_with("。") && !second.starts_with(kOpenMark));
    return fmt::format("{}{}{}", first, isTight ? "" : " ", second);
}

std::string Wording::field(std::string_view name, std::string_view value) const
{
    return fmt::format("- {}{}{}\n", token(name), colon(), value);
}

std::string Wording::table(std::initializer_list<std::string_view> header, std::vector<TextRow> rows) const
{
    TextRow& first = *rows.emplace(rows.begin());
    for (const std::string_view name : header) {
        first.push_back(token(name));
    }
    return tableText(rows) + "\n";
}

std::string Wording::open(OpenCode code, std::string_view reason) const
{
    return say("{} {} ({})", "{} {}（{}）", kOpenMark, reason, nameOf(code));
}

std::string Wording::reasonFor(const OpenItem& item) const
{
    const std::string subject = codeSpan(item.subject);
    switch (item.code) {
    case OpenCode::NoCheckout:
        return say("No {1} checkout was given, so the signature of {0} was not read.",
                   "未提供 {1} 源码目录，无法读取 {0} 的签名。", subject, list(item.others));
    case OpenCode::NotFound:
        return say("The checkout has no definition that {} leads to.", "源码中找不到 {} 对应的定义。", subject);
    case OpenCode::Ambiguous:
        return say("The Python code of {} calls {}. Which of them are to be registered?",
                   "{} 的 Python 实现会调用 {}，需要注册其中哪些？", subject, codeList(item.others));
    case OpenCode::Conflict:
        return isPascalCase(item.subject)
                   ? say("{} was named, but the mint interface leads to {}.", "指定了 {}，但 mint 接口对应的是 {}。",
                         subject, codeList(item.others))
                   : say("The Python code of {} leads to {}, which api_def does not agree with.",
                         "{} 的 Python 实现调用的是 {}，与 api_def 不一致。", subject, codeList(item.others));
    case OpenCode::PythonWrapper:
        return say("A Python wrapper stands before {}, and may order its parameters otherwise.",
                   "{} 外面还有一层 Python 封装，参数顺序可能与下表不同。", subject);
    case OpenCode::NoDoc:
        return say("No doc says which hardware {} supports.", "没有文档说明 {} 支持哪些硬件。", subject);
    case OpenCode::NoRule:
        return say("{} is neither in the catalogue nor described.", "{} 不在算子目录中，也没有提供描述文件。", subject);
    case OpenCode::NotSimulated:
        return say("The scenario {} was not simulated.", "场景 {} 未经模拟验证。", subject);
    case OpenCode::Scope:
        break;
    }
    return say("Is {} left out this time?", "本次是否不接入 {}？", item.subject);
}

std::string Wording::scopeAnswer(Scope scope) const
{
    return say("{}; {} is left out.", "{}，本次不接入 {}。", token("confirmed with the user"),
               OpenItem::ofScope(scope).subject);
}

} // namespace assay::plan

#include "analysis/core/text.h"
#include "analysis/plan/draft/subject.h"

#include <algorithm>
#include <ranges>

namespace assay::plan {

namespace {

using Texts = std::vector<std::string>;

class InterfaceWriter {
public:
    explicit InterfaceWriter(const Subject& subject)
        : m_subject(subject)
        , m_words(subject.wording)
        , m_survey(subject.survey)
    {
    }

    [[nodiscard]] std::string platforms() const
    {
        std::string text =
            m_subject.heading(Part::Platforms) + m_words.field("Scope", m_words.token(m_survey.scope.name()));
        if (!m_survey.scope.isBoth()) {
            text += m_words.field("Scope confirmation", m_subject.isScopeConfirmed
                                                            ? m_words.scopeAnswer(m_survey.scope)
                                                            : m_words.open(OpenItem::ofScope(m_survey.scope)));
        }
        return text + "\n" + disagreements(m_subject);
    }

    [[nodiscard]] std::string mindSpore() const
    {
        const std::vector<const Overload*> primitives = overloadsOf(Platform::MindSpore);
        const Texts mintNames = namesOf(Interface::Kind::Mint);
        std::string text = m_subject.heading(Part::MindSporeInterface);
        text += m_words.field(
            "mint interface",
            mintNames.empty() ? m_words.open(OpenCode::NotFound,
                                             m_words.say("Only a Primitive was named. Which mint interface calls it?",
                                                         "只给出了 Primitive，调用它的 mint 接口是哪个？"))
                              : m_words.codeList(mintNames));
        text += m_words.field("functional_overload",
                              primitives.empty()
                                  ? unread(m_words.say("Has it keyword-only parameters?", "是否有仅限关键字的参数？"))
                                  : yesOrNo(!m_survey.keywordOnlyNames(Platform::MindSpore).empty()));
        for (const Signature& signature : m_survey.signatures) {
            text += signature.interface.platform() == Platform::MindSpore ? mapping(signature, mintNames.empty()) : "";
        }
        text += m_words.field("Hardware", primitives.empty()
                                              ? unread(m_words.say("On which does it run?", "支持哪些硬件？"))
                                              : hardware(primitives));
        text += "\n";
        for (const Overload* primitive : primitives) {
            text += primitiveTable(*primitive) + quotations(*primitive);
        }
        return text;
    }

    [[nodiscard]] std::string pyTorch() const
    {
        std::string remarks;
        for (const Signature& signature : m_survey.signatures) {
            if (signature.interface.platform() == Platform::PyTorch) {
                remarks = m_words.then(remarks, openItems(signature));
            }
        }
        if (m_subject.isRead(Platform::PyTorch)) {
            const Texts keywords = m_survey.keywordOnlyNames(Platform::PyTorch);
            remarks = m_words.then(
                keywords.empty()
                    ? m_words.say("Every parameter may be given by position.", "所有参数都可以按位置传入。")
                    : m_words.say("Some overloads take {} by keyword only.", "{} 在部分或全部重载中只能按关键字传入。",
                                  m_words.codeList(keywords)),
                remarks);
        }
        std::string text = m_subject.heading(Part::PyTorchInterface) +
                           m_words.field("Interface", m_words.codeList(namesOf(Interface::Kind::Torch))) +
                           m_words.field("Constraint", remarks) + "\n";
        for (const Overload* overload : overloadsOf(Platform::PyTorch)) {
            std::vector<TextRow> rows;
            rows.reserve(overload->arguments.size());
            for (const Argument& argument : overload->arguments) {
                rows.push_back({cellText(argument.name), cellText(argument.type),
                                cellText(argument.defaultText.value_or("")), yesOrNo(argument.isKeywordOnly)});
            }
            text += caption(*overload) + m_words.table({"Parameter", "Type", "Default", "keyword-only"}, rows);
        }
        return text;
    }

private:
    [[nodiscard]] std::string yesOrNo(bool isSo) const { return m_words.token(isSo ? "yes" : "no"); }

    [[nodiscard]] Texts namesOf(Interface::Kind kind) const
    {
        Texts names;
        for (const Signature& signature : m_survey.signatures) {
            if (signature.interface.kind == kind) {
                names.push_back(signature.interface.name);
            }
        }
        return names;
    }

    /// Each once, though two interfaces may lead to it.
    [[nodiscard]] std::vector<const Overload*> overloadsOf(Platform platform) const
    {
        std::vector<const Overload*> overloads;
        for (const Signature& signature : m_survey.signatures) {
            for (const Overload& overload : signature.overloads) {
                if (signature.interface.platform() == platform &&
                    std::ranges::count(overloads, overload.name, &Overload::name) == 0) {
                    overloads.push_back(&overload);
                }
            }
        }
        return overloads;
    }

    /// For a value that would have come from a MindSpore definition.
    [[nodiscard]] std::string unread(std::string_view question) const
    {
        const auto signature = std::ranges::find(m_survey.signatures, Platform::MindSpore,
                                                 [](const Signature& each) { return each.interface.platform(); });
        return m_words.open(signature->open.front().code,
                            m_words.then(m_words.say("No definition was read.", "未读到算子定义。"), question));
    }

    /// All but those about hardware, which have a field of their own.
    [[nodiscard]] std::string openItems(const Signature& signature) const
    {
        std::string text;
        for (const OpenItem& item : signature.open) {
            text = item.code == OpenCode::NoDoc ? text : m_words.then(text, m_words.open(item));
        }
        return text;
    }

    /// A Primitive that a mint name beside it reaches needs no line of its own.
    [[nodiscard]] std::string mapping(const Signature& signature, bool lacksMint) const
    {
        const std::string name = codeSpan(signature.interface.name);
        const std::string open = openItems(signature);
        if (signature.interface.kind == Interface::Kind::Primitive) {
            return lacksMint || !open.empty() ? m_words.field("mint → Primitive", m_words.then("→ " + name, open)) : "";
        }
        return m_words.field("mint → Primitive",
                             name + " → " +
                                 m_words.then(m_words.codeList(registeredNames(m_subject, signature)), open));
    }

    [[nodiscard]] std::string hardware(const std::vector<const Overload*>& primitives) const
    {
        Texts parts;
        std::string open;
        for (const Overload* primitive : primitives) {
            const std::string name = codeSpan(primitive->name);
            if (primitive->hardware) {
                parts.push_back(
                    m_words.say("{} supports {}", "{} 支持 {}", name, escaped(m_words.list(*primitive->hardware))));
            } else {
                open = m_words.then(open, m_words.open({OpenCode::NoDoc, primitive->name}));
            }
            if (!primitive->lacksKernelOn.empty()) {
                parts.push_back(m_words.say("{} has no eager kernel on {}", "{} 在 {} 上没有即时执行内核", name,
                                            escaped(m_words.list(primitive->lacksKernelOn))));
            }
        }
        return m_words.then(parts.empty() ? "" : m_words.say("{}.", "{}。", m_words.clauses(parts)), open);
    }

    [[nodiscard]] std::string caption(const Overload& overload) const
    {
        return m_words.say("{} returns {}:\n\n", "{}，返回 {}：\n\n", codeSpan(overload.name),
                           overload.returns.empty() ? "`()`" : m_words.codeList(overload.returns));
    }

    [[nodiscard]] std::string primitiveTable(const Overload& primitive) const
    {
        std::vector<TextRow> rows;
        Texts defaults;
        Texts ofConstructor;
        for (const Argument& argument : primitive.arguments) {
            const bool isDocumented = std::ranges::any_of(primitive.quotations, [&](const std::string& quotation) {
                return argument.type == "tensor" && contains(quotation, " " + argument.name + " (");
            });
            rows.push_back({cellText(argument.name),
                            cellText(argument.otherTypes.empty() ? argument.type
                                                                 : m_words.say("{} (or {})", "{}（也接受 {}）",
                                                                               argument.type, argument.otherTypes)),
                            isDocumented ? m_words.say("see the doc below", "见下方文档") : std::string(kDash),
                            yesOrNo(argument.isKeywordOnly)});
            if (argument.defaultText) {
                defaults.push_back(argument.name + "=" + *argument.defaultText);
            }
            if (argument.isOfConstructor) {
                ofConstructor.push_back(argument.name);
            }
        }
        const std::string remarks = m_words.then(
            defaults.empty() ? "" : m_words.say("Defaults: {}.", "默认值：{}。", m_words.codeList(defaults)),
            ofConstructor.empty()
                ? ""
                : m_words.say("The constructor takes {}.", "{} 是构造参数。", m_words.codeList(ofConstructor)));
        return caption(primitive) + m_words.table({"Parameter", "dtype", "Shape limits", "kwonlyarg"}, rows) +
               (remarks.empty() ? "" : remarks + "\n\n");
    }

    /// As code within a quotation, so that they stay verbatim and nothing in them counts as part of the plan.
    [[nodiscard]] std::string quotations(const Overload& primitive) const
    {
        const std::string all = fmt::format("{}", fmt::join(primitive.quotations, "\n\n"));
        std::string fence = "```";
        while (contains(all, fence)) {
            fence += '`';
        }
        std::string text = m_words.say("From its doc:", "文档原文：") + "\n\n> " + fence + "text\n";
        for (const std::string_view line : split(all, '\n')) {
            text += line.empty() ? ">\n" : fmt::format("> {}\n", line);
        }
        return all.empty() ? "" : text + "> " + fence + "\n\n";
    }

    const Subject& m_subject;
    const Wording& m_words;
    const Survey& m_survey;
};

} // namespace

std::vector<std::string> registeredNames(const Subject& subject, const Signature& signature)
{
    if (signature.interface.kind != Interface::Kind::Mint) {
        return {signature.interface.lastPart()};
    }
    const Texts all = signature.overloadNames();
    Texts names;
    std::ranges::copy_if(all, std::back_inserter(names), [&](const std::string& name) {
        const std::vector<OperatorPtr> rules = operatorsCalled(name);
        return !subject.study || rules.empty() || std::ranges::count(rules, subject.study->call.op) > 0;
    });
    return names.empty() || (subject.study && subject.study->call.op->family == Family::Described) ? all : names;
}

std::string interfacesChapter(const Subject& subject)
{
    const InterfaceWriter writer(subject);
    return subject.heading(Part::Interfaces) + writer.platforms() +
           (subject.survey.scope.hasMindSpore ? writer.mindSpore() : "") +
           (subject.survey.scope.hasPyTorch ? writer.pyTorch() : "");
}

} // namespace assay::plan

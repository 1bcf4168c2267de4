#include "analysis/plan/draft/subject.h"

#include <algorithm>

namespace assay::plan {

namespace {

using Texts = std::vector<std::string>;

class FilesWriter {
public:
    explicit FilesWriter(const Subject& subject)
        : m_subject(subject)
        , m_words(subject.wording)
        , m_scope(subject.survey.scope)
        , m_study(subject.study ? &*subject.study : nullptr)
        , m_op(m_study != nullptr ? m_study->call.op.get() : nullptr)
        , m_base(m_op != nullptr ? baseClassOf(*m_op, subject.needsRouting()) : BaseClass())
        , m_class(m_base.path == Path::Yaml ? std::string(m_base.name) : subject.opName + "DistributedOp")
        , m_module("parallel_" + (m_base.path == Path::Yaml ? "elementwise" : subject.op))
    {
    }

    [[nodiscard]] std::string classFile() const
    {
        std::string text =
            heading(Part::ClassFile, fmt::format("`{}/{}.py`", kOpsFolder, m_module)) +
            m_words.field("Choice", m_op != nullptr ? codeSpan(m_base.name) : m_subject.withoutRule()) +
            m_words.field("Reason", m_op != nullptr
                                        ? reason()
                                        : m_words.open(OpenCode::NoRule, m_words.say("It follows from the rule.",
                                                                                     "确定切分规则后再填写。")));
        if (m_base.path == Path::Yaml) {
            return text + m_words.say("- {}; no Python file is added or changed.\n\n",
                                      "- {}，不新增也不修改 Python 文件。\n\n", m_words.token("YAML only"));
        }
        text += m_words.say("\nMembers of `{}`:\n\n", "\n`{}` 的组成：\n\n", m_class);
        int number = 0;
        for (const auto& [name, job] : members()) {
            text += fmt::format("{}. `{}`{}{}\n", ++number, name, m_words.colon(), job);
        }
        return text + "\n";
    }

    [[nodiscard]] std::string yamlFile() const
    {
        Texts files;
        std::string block;
        for (const Platform platform : kPlatforms) {
            const std::string file = fmt::format("{}/yaml/{}", kOpsFolder, yamlName(platform));
            if (m_scope.has(platform)) {
                files.resize(files.size() + (std::ranges::count(files, file) == 0 ? 1 : 0), file);
                block += m_base.path == Path::Yaml && m_scope.isBoth() ? "# " + yamlName(platform) + "\n" : "";
                block += entries(platform);
            }
        }
        return heading(Part::YamlFile, m_words.codeList(files)) + "```yaml\n" + block + "```\n\n" + remarksOnNames();
    }

    [[nodiscard]] std::string unitTests() const
    {
        std::string text =
            heading(Part::UnitTests, fmt::format("`tests/ut/core/shard/ops/test_parallel_{}.py`", m_subject.op));
        const auto add = [&](std::string_view name, const std::string& description) {
            text += unitTestLine(m_subject.op, name, description) + "\n";
        };
        if (m_study == nullptr) {
            add("all_replicated", m_words.say("nothing is sharded", "所有输入都不切分"));
        } else {
            for (const Scenario& scenario : m_study->scenarios) {
                text += scenarioWriter().unitTest(scenario) + "\n";
            }
            if (std::ranges::count(m_op->attributeNames, "dim") > 0) {
                add("negative_dim", m_words.say("a negative dim gives the same layout as its positive twin",
                                                "dim 取负值时，得到的布局与对应的正值相同"));
            }
        }
        if (m_scope.isBoth()) {
            add("preprocess_routing", m_words.say("each platform's arguments end up in args or kwargs as they should",
                                                  "两个平台的参数都正确地分到 args 与 kwargs"));
        }
        for (const RefusalId id : m_study != nullptr ? m_study->constraints : std::vector{RefusalId::PartialInput}) {
            const Constraint constraint = constraintOf(id, m_op != nullptr ? *m_op : Operator(), m_words);
            add(fmt::format("{}_failure", nameOf(id)),
                m_words.say("breaks “{}”; the message contains {}", "违反“{}”时报错，信息含 {}", constraint.rule,
                            constraint.message));
        }
        return text + "\n";
    }

    [[nodiscard]] std::string systemTests(Platform platform) const
    {
        std::string text =
            heading(testPart(platform), fmt::format("{} ST", nameOf(platform))) +
            m_words.field("Case file",
                          fmt::format("`tests/{}/shard/ops/cases/case_{}.py`",
                                      platform == Platform::PyTorch ? "torch" : "mindspore/st", m_subject.op)) +
            m_words.field("Call", testedCall(platform));
        std::vector<TextRow> rows;
        if (m_study == nullptr) {
            rows.push_back(
                {fmt::format("`{}_ops_all_replicated`", m_subject.op), "(2,) dp",
                 m_words.open(OpenCode::NoRule, m_words.say("The inputs are not known.", "输入未知。")),
                 m_words.say("nothing is sharded; compared with one device", "所有输入都不切分；与单卡结果比较"),
                 tagsFor(platform, 2)});
        } else {
            if (const Texts derived = derivedInputs(*m_op); !derived.empty()) {
                text += m_words.field("derived_inputs",
                                      m_words.say("{}, computed once from the full tensors and then cut.",
                                                  "{}，由完整张量计算一次之后再切分。", m_words.codeList(derived)));
            }
            for (const Scenario& scenario : m_study->scenarios) {
                rows.push_back(scenarioWriter().systemTest(scenario, platform));
            }
        }
        return text + "\n" + m_words.table({"Case", "mesh", "placements", "Description", "tags"}, rows);
    }

private:
    [[nodiscard]] ScenarioWriter scenarioWriter() const { return {m_study->call, m_subject.op, m_words}; }

    [[nodiscard]] std::string heading(Part part, std::string_view subject) const
    {
        return fmt::format("{}{}{}\n\n", headingOf(part, m_words), m_words.colon(), subject);
    }

    [[nodiscard]] std::string reasonForElementwise() const
    {
        if (m_op->outputs.size() > 1) {
            return m_words.say("It is elementwise, with several outputs.", "逐元素运算，且有多个输出。");
        }
        std::string text = m_words.say("It is elementwise, with one output.", "单输出的逐元素运算。");
        if (m_op->partial != PartialRule::Refuse) {
            text = m_words.then(text, m_words.say("It takes Partial inputs.", "它可以接受 Partial 输入。"));
        }
        if (m_op->expand != Expand::None) {
            text = m_words.then(
                text, m_words.say("It needs an expand, and so a subclass.", "因为需要 expand，所以要写一个子类。"));
        } else if (m_subject.needsRouting()) {
            text = m_words.then(text,
                                m_words.say("The platforms' keyword-only parameters differ, so a subclass routes them.",
                                            "两个平台仅限关键字的参数不同，所以要写一个子类来分发。"));
        } else if (m_scope.isBoth() &&
                   !std::ranges::all_of(kPlatforms, [&](Platform each) { return m_subject.isRead(each); })) {
            text =
                m_words.then(text, m_words.say("If the signatures that are still open differ in their keyword-only "
                                               "parameters, a subclass must route them.",
                                               "签名尚未读全；若两个平台仅限关键字的参数不同，则要改为写子类来分发。"));
        }
        return text;
    }

    [[nodiscard]] std::string reason() const
    {
        if (isElementwise(*m_op)) {
            return reasonForElementwise();
        }
        if (m_base.path == Path::Inherit) {
            return m_words.say("It changes only the shape, and not the order of the elements.",
                               "只改变形状，不改变元素的顺序。");
        }
        const auto hasRole = [&](Role role) {
            return std::ranges::count(m_study->labelling.labels, role, &Label::role) > 0;
        };
        Texts causes;
        if (hasRole(Role::Reduced)) {
            causes.push_back(m_words.say("a dimension is reduced, so the output may be Partial",
                                         "有被归约的维度，输出可能是 Partial"));
        }
        if (hasRole(Role::Whole)) {
            causes.push_back(m_words.say("some dimensions cannot be sharded", "有不能切分的维度"));
        }
        if (!m_op->prelude.empty()) {
            causes.push_back(m_words.say("it takes a derived input", "有派生输入"));
        }
        if (causes.empty()) {
            causes.push_back(
                m_words.say("the output's dimensions are not those of the inputs", "输出的维度与输入不是一一对应的"));
        }
        return m_words.say("No specialised base class fits: {}.", "{}，现有的专用基类都不适用。",
                           m_words.clauses(causes));
    }

    [[nodiscard]] std::string routing() const
    {
        Texts parts;
        for (const Platform platform : kPlatforms) {
            const Texts keywords = m_subject.survey.keywordOnlyNames(platform);
            if (!m_scope.has(platform)) {
                continue;
            }
            if (!m_subject.isRead(platform)) {
                parts.push_back(m_words.say("for {}, as its open signature turns out", "{} 一侧待签名确定后再定",
                                            nameOf(platform)));
            } else if (keywords.empty()) {
                parts.push_back(m_words.say("for {}, all is positional and kwargs is empty",
                                            "{} 一侧全部按位置传参，kwargs 为空", nameOf(platform)));
            } else {
                parts.push_back(m_words.say("for {}, kwargs holds {} where they are keyword-only",
                                            "{} 一侧把仅限关键字的 {} 放入 kwargs", nameOf(platform),
                                            m_words.codeList(keywords)));
            }
        }
        return m_words.say("{}.", "{}。", m_words.clauses(parts));
    }

    [[nodiscard]] std::vector<std::pair<std::string, std::string>> members() const
    {
        std::vector<std::pair<std::string, std::string>> list{
            {fmt::format("_normalize_{}_args", m_subject.op), routing()}};
        if (m_scope.isBoth()) {
            const Texts names = namesFor(Platform::MindSpore);
            list.emplace_back("_MS_PRIMITIVE_OP_NAMES",
                              names.empty() ? m_words.say("the Primitives of the mapping.", "映射中的各个 Primitive。")
                                            : m_words.codeList(names));
        }
        list.emplace_back(
            "preprocess",
            m_words.say("normalises the arguments, takes local tensors and builds cache_values; it checks nothing.",
                        "规整参数，取出本地张量并组装 cache_values，不做校验。"));
        if (m_base.path == Path::New) {
            list.emplace_back(
                "@staticmethod _validate_input_layouts",
                m_words.say("checks the constraints above and derives nothing.", "只检查上面的约束，不做推导。"));
        }
        list.emplace_back(
            "infer_layout",
            m_base.path == Path::New
                ? m_words.say("calls `_check_partial_inputs`, then the validation, and then derives the output layout.",
                              "先调用 `_check_partial_inputs`，再做校验，最后推导输出布局。")
                : m_words.say("as in the base class, within the constraints above.",
                              "沿用基类的推导，并满足上面的约束。"));
        list.emplace_back("get_expand_impl", expandMember());
        return list;
    }

    [[nodiscard]] std::string expandMember() const
    {
        if (m_op == nullptr) {
            return m_words.open(OpenCode::NoRule,
                                m_words.say("Is the plain local call right?", "直接对本地分块调用算子是否正确？"));
        }
        return m_op->expand != Expand::None ? explainExpand(*m_op, m_words)
                                            : m_words.say("not overridden.", "不重写，沿用基类。");
    }

    [[nodiscard]] std::string yamlName(Platform platform) const
    {
        if (m_base.path != Path::Yaml) {
            return m_subject.op + "_ops.yaml";
        }
        return platform == Platform::PyTorch ? "torch_element_wise.yaml" : "element_wise_ops.yaml";
    }

    [[nodiscard]] Texts namesFor(Platform platform) const
    {
        Texts names = m_subject.survey.registrationNames(platform);
        std::erase_if(names, [&](const std::string& name) {
            return std::ranges::none_of(m_subject.survey.signatures, [&](const Signature& signature) {
                return std::ranges::count(registeredNames(m_subject, signature), name) > 0;
            });
        });
        return names;
    }

    [[nodiscard]] std::string entries(Platform platform) const
    {
        Texts keys = namesFor(platform);
        if (keys.empty()) {
            keys.push_back(
                fmt::format("\"{} {}\"", kOpenMark, m_words.say("the name of the Primitive", "Primitive 的名称")));
        }
        std::string text;
        for (const std::string& key : keys) {
            text += fmt::format("{}:\n  distributed_op_class: {}\n  distributed_op_file: {}\n", key, m_class, m_module);
        }
        return text;
    }

    [[nodiscard]] std::string remarksOnNames() const
    {
        Texts taken;
        for (const Registration& entry : m_subject.survey.registered) {
            taken.push_back(m_words.say("{} with {} in {}", "{}（{}，见 {}）", codeSpan(entry.name),
                                        codeSpan(entry.className), codeSpan(entry.yamlFile)));
        }
        std::string text =
            m_subject.hasRegistry
                ? m_words.say("HyperParallel registers none of these names yet.", "HyperParallel 中尚未注册这些名称。")
                : m_words.say("No HyperParallel checkout was given, so these names were not checked against its own.",
                              "未提供 HyperParallel 源码目录，没有检查这些名称是否已经注册。");
        if (!taken.empty()) {
            text = m_words.say(
                "HyperParallel already registers {}. A name may appear only once, so change or remove the old entry.",
                "HyperParallel 中已经注册了 {}。同一个名称只能出现一次，实现时要修改或删除原有条目。",
                m_words.list(taken));
        }
        return m_words.then(text, remarksOnOverloads()) + "\n\n";
    }

    [[nodiscard]] std::string remarksOnOverloads() const
    {
        const Texts registered = namesFor(Platform::MindSpore);
        Texts others;
        Texts unknown;
        for (const std::string& name : m_subject.survey.registrationNames(Platform::MindSpore)) {
            if (std::ranges::count(registered, name) == 0) {
                others.push_back(name);
            } else if (m_op != nullptr && m_op->family != Family::Described && operatorsCalled(name).empty()) {
                unknown.push_back(name);
            }
        }
        return m_words.then(
            others.empty() ? ""
                           : m_words.say("Left out, as they fall under another rule: {}.",
                                         "{} 适用别的切分规则，不在本计划中注册。", m_words.codeList(others)),
            unknown.empty()
                ? ""
                : m_words.say("The catalogue does not list {}, so check that the same rule holds there.",
                              "算子目录没有收录 {}，请核对同一规则对它是否成立。", m_words.codeList(unknown)));
    }

    [[nodiscard]] std::string testedCall(Platform platform) const
    {
        Texts names;
        for (const Signature& signature : m_subject.survey.signatures) {
            const Interface& interface = signature.interface;
            if (interface.platform() == platform && interface.kind != Interface::Kind::Primitive) {
                names.push_back((platform == Platform::MindSpore ? "ms." : "") + interface.name);
            }
        }
        return names.empty() ? m_words.open(OpenCode::NotFound,
                                            m_words.say("System tests call the mint interface, never the Primitive.",
                                                        "ST 必须调用 mint 接口，不能直接调用 Primitive。"))
                             : m_words.codeList(names);
    }

    const Subject& m_subject;
    const Wording& m_words;
    Scope m_scope;
    const Study* m_study; ///< these two are null without a rule
    const Operator* m_op;
    BaseClass m_base;
    std::string m_class;
    std::string m_module;
};

} // namespace

std::string filesChapter(const Subject& subject)
{
    const FilesWriter writer(subject);
    std::string text = subject.heading(Part::Files) + writer.classFile() + writer.yamlFile() + writer.unitTests();
    for (const Platform platform : kPlatforms) {
        text += subject.survey.scope.has(platform) ? writer.systemTests(platform) : "";
    }
    return text;
}

} // namespace assay::plan

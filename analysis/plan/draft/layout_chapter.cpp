#include "analysis/plan/draft/subject.h"

#include <algorithm>
#include <set>

namespace assay::plan {

namespace {

using Texts = std::vector<std::string>;

bool isShardable(const Label& label)
{
    return label.role != Role::Whole && label.movesToSize != 1;
}

class LayoutWriter {
public:
    LayoutWriter(const Subject& subject, const Study& study)
        : m_subject(subject)
        , m_words(subject.wording)
        , m_study(study)
        , m_call(study.call)
        , m_labelling(study.labelling)
    {
    }

    [[nodiscard]] std::string dimensions() const
    {
        const std::string free = dimensionsWhere(isShardable);
        const std::string whole = dimensionsWhere([](const Label& label) { return !isShardable(label); });
        const std::string none = m_words.token("none");
        const Texts derived = derivedInputs(*m_call.op);
        return m_subject.heading(Part::Dimensions) +
               m_words.field("Shardable", free.empty() ? none : m_words.say("{}.", "{}。", free)) +
               m_words.field("Not shardable",
                             whole.empty() ? none : m_words.then(m_words.say("{}.", "{}。", whole), whyWhole())) +
               m_words.field("Auxiliary inputs", m_call.shapes.size() > 1 ? auxiliaryInputs() : none) +
               m_words.field("Derived inputs", derived.empty() ? none : m_words.codeList(derived)) +
               m_words.field("Output layout", outputLayout()) + m_words.field("get_expand_impl", expand()) + "\n";
    }

    [[nodiscard]] std::string cacheValues() const
    {
        Texts contents;
        std::vector<TextRow> rows;
        const auto add = [&](const std::string& content, std::string description) {
            rows.push_back({std::to_string(rows.size()), cellText(content), std::move(description)});
            contents.push_back(content);
        };
        for (std::size_t input = 0; input < m_call.shapes.size(); ++input) {
            add(m_call.inputName(input) + "_layout", m_words.say("layout of {}", "输入 {} 的布局", nameOf(input)));
        }
        for (const std::string& name : m_call.op->cached) {
            if (name == "shapes") {
                add("input_shapes", m_words.say("global shapes, which the rule reads", "输入的全局形状，推导时要用到"));
            } else {
                add(name,
                    m_words.say("the attribute {}, which bears on the layout", "属性 {}，它影响布局", cellText(name)));
            }
        }
        return fmt::format("{}`[{}]`\n\n{}", m_subject.heading(Part::CacheValues), fmt::join(contents, ", "),
                           m_words.table({"Position", "Content", "Description"}, rows));
    }

    [[nodiscard]] std::string constraints() const
    {
        std::vector<TextRow> rows;
        for (const RefusalId id : m_study.constraints) {
            const Constraint constraint = constraintOf(id, *m_call.op, m_words);
            rows.push_back({constraint.rule, constraint.check, constraint.message});
        }
        return m_subject.heading(Part::Constraints) + m_words.table({"Constraint", "Check", "Message contains"}, rows);
    }

    [[nodiscard]] std::string scenarios() const
    {
        const ScenarioWriter writer{m_call, m_subject.op, m_words};
        std::vector<TextRow> rows;
        rows.reserve(m_study.scenarios.size());
        for (const Scenario& scenario : m_study.scenarios) {
            rows.push_back(writer.row(scenario));
        }
        std::string text =
            m_subject.heading(Part::Scenarios) +
            m_words.say("The call that was simulated is {}. Proved covers the forward result at these shapes only.\n\n",
                        "模拟所用的调用是 {}。proved 只说明这些形状下的前向结果正确。\n\n",
                        codeSpan(callText(m_call))) +
            scenarioTable(m_words, rows);
        for (const Scenario& scenario : m_study.disproved) {
            const std::string reason =
                m_words.say("The labels allow {} ({}), but simulation disproves it, so it is left out: {}",
                            "按标签允许场景 {}（{}），但模拟结果与单卡不符，因此没有列入：{}", codeSpan(scenario.name),
                            writer.sharding(scenario.tried.claim), codeSpan(scenario.tried.verdict.message));
            text += m_words.open(OpenCode::Conflict, reason) + "\n\n";
        }
        return text;
    }

    [[nodiscard]] static std::string scenarioTable(const Wording& words, const std::vector<TextRow>& rows)
    {
        return words.table({"Scenario", "mesh", "x.tensor_map", "Other inputs .tensor_map", "Output", "Verdict"}, rows);
    }

private:
    [[nodiscard]] std::string nameOf(std::size_t input) const { return cellText(m_call.inputName(input)); }

    /// "x dimensions 0, 1; w dimension 0".
    [[nodiscard]] std::string dimensionsWhere(const auto& holds) const
    {
        Texts parts;
        for (std::size_t input = 0; input < m_labelling.inputs.size(); ++input) {
            Texts numbers;
            for (std::size_t dimension = 0; dimension < m_labelling.inputs[input].size(); ++dimension) {
                const std::optional<LabelId> label = m_labelling.inputs[input][dimension];
                if (label && holds(m_labelling.labels[*label])) {
                    numbers.push_back(std::to_string(dimension));
                }
            }
            if (!numbers.empty()) {
                parts.push_back(m_words.say("{0} dimension{2} {1}", "{0} 的第 {1} 维", nameOf(input),
                                            m_words.list(numbers), numbers.size() > 1 ? "s" : ""));
            }
        }
        return m_words.clauses(parts);
    }

    [[nodiscard]] std::string whyWhole() const
    {
        return m_call.op->family == Family::Reshape
                   ? m_words.say("Its blocks would not be blocks of any output dimension.",
                                 "切出的块在变形后不再是某一维上连续的一段。")
                   : m_words.say("One block along it is not enough to compute a block of the result.",
                                 "只拿到这样的维度上的一块，算不出结果中对应的那一块。");
    }

    [[nodiscard]] std::string auxiliaryInputs() const
    {
        std::map<LabelId, Spot> firsts;
        Texts parts;
        for (std::size_t input = 0; input < m_labelling.inputs.size(); ++input) {
            for (std::size_t dimension = 0; dimension < m_labelling.inputs[input].size(); ++dimension) {
                const std::optional<LabelId> label = m_labelling.inputs[input][dimension];
                if (!label || !isShardable(m_labelling.labels[*label])) {
                    continue;
                }
                if (const auto [first, isNew] = firsts.try_emplace(*label, Spot{input, dimension}); !isNew) {
                    parts.push_back(m_words.say("{} dimension {} is sharded like {} dimension {}",
                                                "{} 的第 {} 维必须与 {} 的第 {} 维切分相同", nameOf(input), dimension,
                                                nameOf(first->second.input), first->second.dimension.value_or(0)));
                }
            }
        }
        return parts.empty()
                   ? m_words.say("The inputs share no shardable dimension.", "各输入之间没有需要一致切分的维度。")
                   : m_words.say("{}.", "{}。", m_words.clauses(parts));
    }

    [[nodiscard]] std::string outputLayout() const
    {
        std::set<std::string> partials;
        for (const Label& label : m_labelling.labels) {
            if (label.role == Role::Reduced) {
                partials.insert(fmt::format("Partial({})", plan::nameOf(label.reduction)));
            }
        }
        if (!partials.empty()) {
            return m_words.say("new; {1} over the axes that shard what is reduced ({0}).",
                               "新建布局。被归约的维度（{0}）一旦切分，对应的 mesh 轴在输出上就是 {1}。",
                               dimensionsWhere([](const Label& label) { return label.role == Role::Reduced; }),
                               m_words.list(Texts(partials.begin(), partials.end())));
        }
        const std::string partial =
            m_call.op->partial == PartialRule::Refuse
                ? ""
                : m_words.say("An input's Partial stays on the output.", "输入的 Partial 保留到输出上。");
        const bool isCopy = std::ranges::all_of(
            m_labelling.outputs, [&](const TensorLabels& output) { return output == m_labelling.inputs[0]; });
        return m_words.then(
            isCopy ? m_words.say("a copy of that of {}.", "复制输入 {} 的布局。", nameOf(0))
                   : m_words.say("new; each dimension is sharded like the input dimension that it comes from.",
                                 "新建布局；每一维沿用它所来自的输入维的切分。"),
            partial);
    }

    [[nodiscard]] std::string expand() const
    {
        const bool isNeeded = m_call.op->expand != Expand::None;
        return m_words.say("{}. {}", "{}。{}", m_words.token(isNeeded ? "needed" : "not needed"),
                           explainExpand(*m_call.op, m_words));
    }

    const Subject& m_subject;
    const Wording& m_words;
    const Study& m_study;
    const Call& m_call;
    const Labelling& m_labelling;
};

/// The sections that a person must fill in.
std::string blankChapter(const Subject& subject)
{
    const Wording& words = subject.wording;
    const Constraint partial = constraintOf(RefusalId::PartialInput, {}, words);
    const std::string dash(kDash);
    return subject.withoutRule() + "\n\n" + subject.heading(Part::CacheValues) +
           words.table({"Position", "Content", "Description"},
                       {{"0", words.open(OpenCode::NoRule, words.say("The inputs are not known.", "输入未知。")),
                         words.say("layouts, then attributes, then shapes", "先放各输入的布局，再放属性和形状")}}) +
           subject.heading(Part::Constraints) +
           words.table({"Constraint", "Check", "Message contains"}, {{partial.rule, partial.check, partial.message}}) +
           subject.heading(Part::Scenarios) +
           LayoutWriter::scenarioTable(
               words, {{"all_replicated", "(2,) dp",
                        words.open(OpenCode::NoRule, words.say("The shapes are not known.", "形状未知。")), dash, dash,
                        dash}});
}

} // namespace

Constraint constraintOf(RefusalId id, const Operator& op, const Wording& wording)
{
    switch (id) {
    case RefusalId::ShardedDim:
        return {wording.say("Dimensions that are not shardable are replicated", "不可切分的维度必须保持完整"),
                R"(`alias_tensor_map[d] == "None"`)", R"(`"should be replicated"`)"};
    case RefusalId::Mismatch:
        return {wording.say("Corresponding dimensions are sharded alike", "相互对应的维度切分必须相同"),
                wording.say("compare the inputs' `alias_tensor_map`", "比较各输入的 `alias_tensor_map`"),
                R"(`"should be the same"`)"};
    case RefusalId::AxisConflict:
        return {
            wording.say("A mesh axis shards only corresponding dimensions", "一条 mesh 轴不能同时切分互不对应的维度"),
            wording.say("count the uses of each axis", "统计每条轴的用途"), R"(`"should be used once"`)"};
    case RefusalId::ReshapeSplit:
        return {wording.say("Each block is a block of an output dimension", "切出的块在变形后仍须是某一维上的块"),
                wording.say("compare the products of the preceding sizes", "比较该维之前各维大小的乘积"),
                R"(`"should be blocks of an output dimension"`)"};
    default:
        break;
    }
    std::string rule = wording.say("No input is Partial", "输入不能是 Partial");
    if (op.partial == PartialRule::Pass) {
        rule = wording.say("An input's Partial is never dropped", "输入的 Partial 不能在输出上丢失");
    } else if (op.partial == PartialRule::Addend) {
        rule = wording.say("A Partial input is a sum, and is not broadcast", "Partial 输入只能是 sum，且不能被广播");
    } else if (op.partial == PartialRule::Product) {
        rule = wording.say("A Partial input is a sum, is not broadcast, and is the only one on its axis",
                           "Partial 输入只能是 sum，不能被广播，且同一条轴上只能有一个");
    }
    return {rule, "`_check_partial_inputs`", R"(`"Partial"`)"};
}

std::string explainExpand(const Operator& op, const Wording& wording)
{
    switch (op.expand) {
    case Expand::ScaleBias:
        return wording.say("With the contracted dimension sharded, every rank would add the bias, so it is divided by "
                           "the number of blocks.",
                           "收缩维被切分时每张卡都会加一次 bias，所以要先把 bias 除以切分的份数。");
    case Expand::ScaleOperand:
        return wording.say("Where only one operand is Partial, the other would be added once a rank, so it is divided "
                           "by the size of that axis.",
                           "某条轴上只有一个操作数是 Partial 时，另一个会被重复累加，所以要先除以该轴的大小。");
    case Expand::LocalShape:
        return wording.say("The arguments speak of the whole tensor, so they are rewritten for the rank's block.",
                           "参数是按完整张量给出的，输入被切分后要改写成本卡分块上的取值。");
    case Expand::MaskRows:
        return wording.say("With the weight's rows sharded, indices lose the block's first row number, and those "
                           "outside it give zeros.",
                           "权重按行切分时，下标要减去本块的起始行号，落在块外的下标输出 0。");
    case Expand::CausalOffset:
        return wording.say("With causal attention and the queries sharded, local row i sees the keys up to i plus the "
                           "block's first row.",
                           "因果注意力在 query 的序列维被切分时，本地第 i 行能看到的 key 要加上本块的起始行号。");
    case Expand::None:
        break;
    }
    return wording.say("The plain call on a rank's blocks gives its part of the result.",
                       "每张卡直接对本地分块调用算子，得到的就是自己那一份结果。");
}

std::string layoutChapter(const Subject& subject)
{
    if (!subject.study) {
        return subject.heading(Part::LayoutRules) + blankChapter(subject);
    }
    const LayoutWriter writer(subject, *subject.study);
    return subject.heading(Part::LayoutRules) + writer.dimensions() + writer.cacheValues() + writer.constraints() +
           writer.scenarios();
}

} // namespace assay::plan

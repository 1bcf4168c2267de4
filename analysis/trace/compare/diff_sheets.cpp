#include "analysis/trace/compare/diff_sheets.h"

#include "analysis/core/sort_runs.h"
#include "analysis/core/text.h"
#include "analysis/trace/ops/call_stack.h"

#include <fmt/format.h>

#include <unordered_map>

namespace assay::trace {

namespace {

struct Row {
    std::uint32_t ancestor;
    std::uint32_t side;
    NodeId work;
    NodeId op;
};

std::vector<Row> rowsOf(const TreeDiff& diff)
{
    std::vector<Row> rows;
    for (std::uint32_t side = 0; side < 2; ++side) {
        const OpTree& tree = diff.tree(side);
        for (const NodeId work : tree.work) {
            if (const std::uint32_t ancestor = listedAncestorOf(diff, side, work); ancestor != kNoRow) {
                rows.push_back({ancestor, side, work, tree.operatorAbove(work)});
            }
        }
    }
    sortRunsBy(rows, &Row::ancestor);
    return rows;
}

constexpr std::array kArgumentColumns{
    std::pair("Input Dims", &Signature::dims), std::pair("Input Strides", &Signature::strides),
    std::pair("Input type", &Signature::types), std::pair("Concrete Inputs", &Signature::concrete)};

Signature argumentsOf(const TreeDiff& diff, const Row& row)
{
    return diff.sources.at(row.side)->operators->arguments.of(row.op);
}

/// There is a row for each GPU event, and few of their arguments differ.
using ArgumentTexts = Both<std::unordered_map<StringId, Cell>>;

ArgumentTexts argumentTextsOf(const TreeDiff& diff, std::span<const Row> rows)
{
    ArgumentTexts texts;
    for (const Row& row : rows) {
        for (const auto& [name, array] : kArgumentColumns) {
            if (const auto [text, isNew] = texts.at(row.side).try_emplace(argumentsOf(diff, row).*array); isNew) {
                text->second = argumentsCell(*diff.sources.at(row.side)->operators, row.op, array);
            }
        }
    }
    return texts;
}

std::vector<std::string_view> moduleStackOf(const OpTree& tree, NodeId op)
{
    std::vector<std::string_view> names;
    for (const NodeId module : modulesAbove(tree, op)) {
        names.push_back(withoutFinalNumber(tree.nameOf(module)));
    }
    return names.empty() ? std::vector<std::string_view>{"root"} : names;
}

struct Touched {
    std::vector<const CommonAncestor*> ancestors;
    Both<Nanoseconds> busyNs{};
    std::int64_t inSecondCount = 0;
};

Touched touchedBy(const TreeDiff& diff, const CallGroup& group)
{
    Touched touched;
    for (const Call* call : group.calls) {
        for (const NodeId work : diff.sources[0]->operators->workOf(*call)) {
            const std::uint32_t ancestor = diff.ancestorOfWork[0][diff.tree(0).workBefore[work]];
            if (ancestor != kNoRow && diff.ancestors[ancestor].id && diff.ancestors[ancestor].isListed) {
                touched.ancestors.push_back(&diff.ancestors[ancestor]);
            }
        }
    }
    sortRunsBy(touched.ancestors, std::identity());
    touched.ancestors.erase(std::ranges::unique(touched.ancestors).begin(), touched.ancestors.end());
    for (const CommonAncestor* ancestor : touched.ancestors) {
        touched.busyNs = {touched.busyNs[0] + ancestor->busyNs[0], touched.busyNs[1] + ancestor->busyNs[1]};
        touched.inSecondCount += ancestor->firstWork[1] != NodeId::None ? 1 : 0;
    }
    return touched;
}

} // namespace

std::uint32_t listedAncestorOf(const TreeDiff& diff, std::size_t side, NodeId work)
{
    const OpTree& tree = diff.tree(side);
    const std::uint32_t ancestor = diff.ancestorOfWork.at(side)[tree.workBefore[work]];
    const bool isListed = ancestor != kNoRow && diff.ancestors[ancestor].isListed;
    return isListed && tree.operatorAbove(work) != NodeId::None ? ancestor : kNoRow;
}

Table diffStats(const TreeDiffPtr& diff)
{
    std::vector<Row> rows = rowsOf(*diff);
    const auto texts = std::make_shared<const ArgumentTexts>(argumentTextsOf(*diff, rows));
    TableBuilder table(std::move(rows));
    const auto add = [&](Heading heading, const auto& valueOf) {
        table.add(std::move(heading), [diff, valueOf](const Row& row) {
            return valueOf(diff->tree(row.side), diff->ancestors[row.ancestor], row);
        });
    };
    add({.name = "name", .isTitle = true},
        [](const OpTree& tree, const auto&, const Row& row) { return tree.nameOf(row.work); });
    add({"cpu_op_name"}, [](const OpTree& tree, const auto&, const Row& row) { return tree.nameOf(row.op); });
    add({.name = "cpu_op_uid", .unit = Unit::Count},
        [](const OpTree& tree, const auto&, const Row& row) { return tree.uidOf(row.op); });
    table.add({"source"}, [](const Row& row) { return std::string_view(row.side == 0 ? "trace1" : "trace2"); });
    for (const auto& [name, array] : kArgumentColumns) {
        table.add({name}, [diff, texts, member = array](const Row& row) {
            const std::optional<std::string_view> text =
                textIn(texts->at(row.side).at(argumentsOf(*diff, row).*member));
            return text ? Cell(*text) : Cell();
        });
    }
    add({.name = "kernel_time", .unit = Unit::Microseconds},
        [](const OpTree& tree, const auto&, const Row& row) { return tree.span(row.work).length(); });
    add({.name = "busy_time", .unit = Unit::Microseconds},
        [](const OpTree&, const CommonAncestor& ancestor, const Row& row) { return ancestor.busyNs.at(row.side); });
    table.add({"lowest_common_ancestor_name"}, [diff](const Row& row) {
        const CommonAncestor& ancestor = diff->ancestors[row.ancestor];
        return ancestor.id ? Cell(diff->nameOf(ancestor)) : Cell();
    });
    add({.name = "lowest_common_ancestor_id", .unit = Unit::Count},
        [](const OpTree&, const CommonAncestor& ancestor, const Row&) {
            return ancestor.id ? Cell(*ancestor.id) : Cell();
        });
    add({.name = "gpu_op_uid", .unit = Unit::Count},
        [](const OpTree& tree, const auto&, const Row& row) { return tree.uidOf(row.work); });
    add({"nn_module_stack"}, [](const OpTree& tree, const auto&, const Row& row) {
        return fmt::format("{}", fmt::join(moduleStackOf(tree, row.op), ";"));
    });
    add({"nn_module_parent"},
        [](const OpTree& tree, const auto&, const Row& row) { return moduleStackOf(tree, row.op).back(); });
    return table.finish();
}

void addDiffColumns(CallColumns& columns, const TreeDiffPtr& diff)
{
    const auto all = std::make_shared<std::vector<Touched>>();
    std::ranges::transform(columns.groups(), std::back_inserter(*all),
                           [&](const CallGroup& group) { return touchedBy(*diff, group); });
    const auto add = [&](Heading heading, const auto& valueOf) {
        columns.add(std::move(heading),
                    [diff, all, first = columns.groups().data(), valueOf](const OpScope&, const CallGroup& group) {
                        const Touched& touched = (*all)[static_cast<std::size_t>(&group - first)];
                        return touched.ancestors.empty() ? Cell() : Cell(valueOf(touched, group));
                    });
    };
    const auto joined = [](const auto& textOf) {
        return [textOf](const Touched& touched, const CallGroup&) {
            return fmt::format("{}", fmt::join(touched.ancestors | std::views::transform(textOf), "; "));
        };
    };
    add({.name = "time_ratio (trace2/trace1)", .unit = Unit::Number}, [](const Touched& touched, const CallGroup&) {
        return touched.busyNs[0] == 0 ? Cell() : Cell(percentOf(touched.busyNs[1], touched.busyNs[0]) / 100);
    });
    add({.name = "delta_us (trace2 - trace1)", .unit = Unit::Microseconds},
        [](const Touched& touched, const CallGroup& group) { return touched.busyNs[1] - group.timeNs; });
    add({.name = "lca_count_trace2", .unit = Unit::Count},
        [](const Touched& touched, const CallGroup&) { return touched.inSecondCount; });
    add({"lca_id"}, joined([](const CommonAncestor* ancestor) { return ancestor->id.value_or(0); }));
    add({"lca_name"}, joined([diff](const CommonAncestor* ancestor) { return diff->nameOf(*ancestor); }));
    for (std::size_t side = 0; side < 2; ++side) {
        add({.name = fmt::format("lca_total_kernel_time_trace{}_us", side + 1), .unit = Unit::Microseconds},
            [side](const Touched& touched, const CallGroup&) { return touched.busyNs.at(side); });
    }
}

} // namespace assay::trace

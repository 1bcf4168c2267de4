#include "tests/conformance/sheet_check.h"

#include "analysis/core/text.h"
#include "tests/support/catch.h"

#include <fmt/format.h>

#include <span>

namespace assay::test {

namespace {

using Texts = std::vector<std::string>;

/// Those that a sheet has make its key.
Texts keyColumnsOf(const std::string& sheet, const Texts& header)
{
    Texts keys{"type",         "name",          "op category", "process_name",  "process_label",      "thread_name",
               "Input Dims",   "Input dims",    "Input type",  "Input Strides", "Input strides",      "Concrete Inputs",
               "is_recompute", "parent_module", "num_kernels", "UID_first",     "Parent op category", "Parent cpu_op",
               "Kernel name",  "Kernel stream"};
    if (sheet == "diff_stats") {
        keys = {"source", "gpu_op_uid"};
    } else if (sheet == "coll_analysis" || sheet == "nccl_summary_long") {
        keys.assign(header.begin(), std::ranges::find(header, "In msg size (MB)_first"));
    } else if (sheet == "nccl_summary_implicit_sync") {
        keys = {"Collective name", "dtype", "In msg nelems"};
    } else if (sheet == "nccl_summary_all2allv") {
        keys = {"Process Group Name", "dtype"};
    } else if (sheet.starts_with("nccl_") || sheet == "straggler_summary") {
        keys = {"collective_id", "rank", "src_rank", "dst_rank"};
    }
    std::erase_if(keys, [&](const std::string& key) { return std::ranges::count(header, key) == 0; });
    return keys;
}

std::map<Texts, const Record*> byKey(const Csv& sheet, const Texts& keys)
{
    std::map<Texts, const Record*> rows;
    for (const Record& row : sheet.rows) {
        Texts key{keys.empty() ? std::to_string(rows.size()) : ""};
        std::ranges::transform(keys, std::back_inserter(key),
                               [&](const std::string& column) { return row.at(column); });
        rows[key] = &row;
    }
    return rows;
}

bool agree(std::string_view found, std::string_view expected, bool isDeviation)
{
    const std::optional<double> a = toDouble(found);
    const std::optional<double> b = toDouble(expected);
    return a && b ? std::abs(*a - *b) <= std::max(1e-6 * std::abs(*b), isDeviation ? 1e-6 : 1e-9) : found == expected;
}

/// Entries that tie may come in any order, so they are put in one: by their text up to the mean, then by their
/// extremes.
std::vector<std::vector<std::string_view>> entriesOf(std::string_view details)
{
    std::vector<std::string_view> entries;
    for (std::size_t at = details.size(); (at = details.rfind("{'name': ")) != std::string_view::npos;
         details = details.substr(0, at)) {
        entries.push_back(details.substr(at, details.rfind('}') - at));
    }
    std::ranges::sort(entries, {}, [](std::string_view entry) {
        return std::pair(entry.substr(0, entry.find("'mean_duration_us'")),
                         entry.substr(entry.find("'min_duration_us'")));
    });
    std::vector<std::vector<std::string_view>> words;
    std::ranges::transform(entries, std::back_inserter(words),
                           [](std::string_view entry) { return split(entry, ' '); });
    return words;
}

bool detailsAgree(std::string_view found, std::string_view expected)
{
    const auto wordsAgree = [](std::string_view a, std::string_view b) {
        return agree(a.substr(0, a.rfind(',')), b.substr(0, b.rfind(',')), true);
    };
    return std::ranges::equal(entriesOf(found), entriesOf(expected),
                              [&](const auto& a, const auto& b) { return std::ranges::equal(a, b, wordsAgree); });
}

/// The numbers of common ancestors are free, but the same number must always stand for the same expected one.
class Renumbering {
public:
    bool agree(std::string_view found, std::string_view expected)
    {
        return std::ranges::equal(
            split(found, ';'), split(expected, ';'), [this](std::string_view a, std::string_view b) {
                return m_forward.try_emplace(trimmed(a), trimmed(b)).first->second == trimmed(b) &&
                       m_backward.try_emplace(trimmed(b), trimmed(a)).first->second == trimmed(a);
            });
    }

private:
    std::map<std::string_view, std::string_view> m_forward;
    std::map<std::string_view, std::string_view> m_backward;
};

bool cellsAgree(const std::string& column, const std::string& found, const std::string& expected,
                Renumbering& ancestors)
{
    if (column == "kernel_details_summary") {
        return detailsAgree(found, expected);
    }
    if (column.ends_with("wait_time_us") || column == "total_nccl_dur_us" || column == "pct_arrived_last") {
        constexpr double kOneDecimal = 0.1 + 1e-6;
        return std::abs(toDouble(found).value_or(-1) - toDouble(expected).value_or(0)) <= kOneDecimal;
    }
    if (column == "lca_id" || column == "lowest_common_ancestor_id") {
        return ancestors.agree(found, expected);
    }
    return column == "perf_params" ? found.empty() == expected.empty()
                                   : agree(found, expected, contains(column, "std"));
}

void checkRunningSum(const Csv& sheet)
{
    double sum = 0;
    double last = 100;
    for (const Record& row : sheet.rows) {
        const double share = toDouble(row.at("Percentage (%)")).value_or(-1);
        sum += share;
        CHECK(share <= std::exchange(last, share));
        CHECK(agree(row.at("Cumulative Percentage (%)"), fmt::to_string(sum), false));
    }
}

} // namespace

void checkSheet(const std::string& name, const Csv& found, const Csv& expected, const Texts& unbound)
{
    constexpr std::size_t kMostShown = 400;
    const auto withoutParams = [](Texts header) {
        std::erase_if(header, [](const std::string& column) { return column.starts_with("param: "); });
        return header;
    };
    Texts columns = withoutParams(expected.header);
    Texts leading = withoutParams(found.header);
    leading.resize(columns.size());
    CHECK(leading == columns);
    if (!std::ranges::all_of(columns,
                             [&](const std::string& column) { return std::ranges::count(found.header, column) > 0; })) {
        return;
    }
    if (std::erase(columns, "Cumulative Percentage (%)") > 0) {
        checkRunningSum(found);
    }
    std::ranges::for_each(unbound, [&](const std::string& column) { std::erase(columns, column); });

    const Texts keys = keyColumnsOf(name, expected.header);
    const auto foundRows = byKey(found, keys);
    CHECK(found.rows.size() == expected.rows.size());
    CHECK(foundRows.size() == found.rows.size());
    Renumbering ancestors;
    Texts differences;
    for (const auto& [key, row] : byKey(expected, keys)) {
        const std::string place = fmt::format("{:.200}", fmt::format("{}", fmt::join(key, " | ")));
        const auto same = foundRows.find(key);
        if (same == foundRows.end()) {
            differences.push_back(place + ": no such row");
            continue;
        }
        for (const std::string& column : columns) {
            if (const std::string& got = same->second->at(column);
                !cellsAgree(column, got, row->at(column), ancestors)) {
                differences.push_back(fmt::format("{}, {}:\n  got      {}\n  expected {}", place, column,
                                                  got.substr(0, kMostShown), row->at(column).substr(0, kMostShown)));
            }
        }
    }
    INFO(
        fmt::format("{}", fmt::join(std::span(differences).first(std::min<std::size_t>(differences.size(), 4)), "\n")));
    CHECK(differences.empty());
}

} // namespace assay::test

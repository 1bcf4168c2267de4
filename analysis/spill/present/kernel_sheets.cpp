#include "analysis/spill/present/kernel_sheets.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/markdown_text.h"
#include "analysis/core/report/markdown_table.h"
#include "analysis/core/text.h"
#include "analysis/spill/kernels/comparison.h"
#include "analysis/spill/kernels/names.h"
#include "analysis/spill/present/columns.h"

#include <fmt/format.h>

#include <ranges>

namespace assay::spill {

namespace {

using enum Shown;
using KernelPtr = std::shared_ptr<const Kernel>;

const Heading kKernelHeading{.name = "kernel", .label = "Kernel", .isTitle = true, .abbreviate = shortName};

std::vector<KernelPtr> kernelsOf(const KernelSetPtr& set)
{
    std::vector<KernelPtr> kernels;
    kernels.reserve(set->kernels.size());
    for (const Kernel& kernel : set->kernels) {
        kernels.emplace_back(set, &kernel);
    }
    return kernels;
}

struct LaunchMetric : MetricRow {
    KernelPtr kernel;
    std::string_view launch;
};

Table tableOf(std::vector<LaunchMetric> rows, Shown ofLaunch)
{
    Columns<LaunchMetric> table(std::move(rows));
    table.text({"launch", "Launch"}, &LaunchMetric::launch, ofLaunch);
    table.text(
        {.name = "kernel", .label = "Kernel", .abbreviate = shortName},
        [](const LaunchMetric& row) { return row.kernel->name; }, ofLaunch);
    table.text({.name = "metric", .label = "Metric", .isTitle = true}, &LaunchMetric::name);
    table.text({"section", "Section"}, &LaunchMetric::section, IfAny);
    table.number({.name = "value", .label = "Value", .unit = Unit::Number, .blankMeans = "It is no number"},
                 &LaunchMetric::number);
    table.text({"unit", "Unit"}, &LaunchMetric::unit);
    table.text({"text", "As written"}, [](const LaunchMetric& row) { return unquoted(row.text); });
    return table.finish();
}

std::string_view spillsWord(const KernelPtr& kernel)
{
    const std::optional<bool> spills = kernel->spills();
    if (!spills) {
        return "unknown";
    }
    return *spills ? "yes" : "no";
}

} // namespace

Verdict verdictOf(const KernelSet& set)
{
    const auto count = [&](const auto& holds) {
        return static_cast<std::uint64_t>(std::ranges::count_if(set.kernels, holds));
    };
    const std::uint64_t spilling = count([](const Kernel& kernel) { return kernel.spills() == true; });
    const std::uint64_t unknown = count([](const Kernel& kernel) { return !kernel.spills(); });
    const std::uint64_t arrays =
        count([](const Kernel& kernel) { return kernel.measures.local.kind == LocalClass::ArrayDominant; });
    const std::string all = countOf(set.kernels.size(), count(&Kernel::isDeviceFunction) > 0 ? "function" : "kernel");
    if (set.kernels.empty()) {
        return set.bench.empty() ? Verdict{"No kernel was compiled."}
                                 : Verdict{countOf(set.bench.size(), "result") + " of TritonBench.",
                                           "Its latencies are medians in milliseconds, after it removed outliers. They "
                                           "have no interval."};
    }
    const auto some = [&](std::uint64_t part) {
        return set.kernels.size() == 1 ? shortName(set.kernels[0].name)
                                       : fmt::format("{} of {}", formatCount(part), all);
    };
    Verdict verdict{fmt::format("No spills in {}.", set.kernels.size() == 1 ? some(1) : all)};
    if (spilling > 0) {
        verdict.headline = fmt::format("Spills in {}.", some(spilling));
    } else if (unknown > 0) {
        verdict.headline = fmt::format("Spills cannot be ruled out in {}.", some(unknown));
    }
    std::vector<std::string> notes;
    if (arrays > 0) {
        notes.push_back(fmt::format("In {}, local memory mainly holds arrays or calls, not spills.", some(arrays)));
    }
    if (unknown > 0) {
        notes.push_back((spilling > 0 ? fmt::format("They cannot be ruled out in {}. ", some(unknown)) : "") +
                        "To tell, add a log of ptxas -v, or a raw page of Nsight Compute 2025.1 or later.");
    }
    if (!set.collectedBy.empty()) {
        notes.push_back(fmt::format("Collected by Nsight Compute {}.", set.collectedBy));
    }
    verdict.explanation = fmt::to_string(fmt::join(notes, " "));
    return verdict;
}

Table kernelTable(const KernelSetPtr& set)
{
    const auto measured = [](Value Measures::* member) {
        return [member](const KernelPtr& kernel) { return kernel->measures.*member; };
    };
    const auto logged = [](Value LoggedFunction::* member) {
        return [member](const KernelPtr& kernel) {
            const std::optional<LoggedFunction>& entry = kernel->evidence.logged;
            return entry ? *entry.*member : Value();
        };
    };
    const bool isAssumed = std::ranges::any_of(set->kernels, &Kernel::hasAssumedThreads);
    Columns<KernelPtr> table(kernelsOf(set));
    table.text(kKernelHeading, &Kernel::name);
    table.text({"arch", "Arch"}, [](const KernelPtr& kernel) { return kernel->evidence.arch; }, IfAny);
    table.text(
        {"function", "Kind"}, [](const KernelPtr& kernel) { return kernel->isDeviceFunction ? "device" : ""; }, IfAny);
    table.word(
        {"model", "Model"},
        [](const KernelPtr& kernel) {
            const Evidence& evidence = kernel->evidence;
            return evidence.profile ? evidence.profile->models.only() : evidence.shape.model;
        },
        IfAny);
    table.number({"regs", "Registers"}, measured(&Measures::regs));
    table.text({"spills", "Spills"}, spillsWord);
    table.number({.name = "spill_bytes", .label = "Spill bytes", .isCost = true}, measured(&Measures::spillBytes),
                 IfAny);
    table.number({.name = "spill_requests", .label = "Spill requests", .isCost = true},
                 measured(&Measures::spillRequests), IfAny);
    table.word({"K005", "Local memory"}, [](const KernelPtr& kernel) { return kernel->measures.local.kind; });
    table.number({"occupancy_pct", "Occupancy", Unit::Percent}, measured(&Measures::occupancyPercent));
    table.text({"limiters", "Limited by"}, [](const KernelPtr& kernel) {
        const std::optional<Occupancy>& modelled = kernel->measures.modelled;
        return modelled ? modelled->limiters() : "";
    });
    table.number({"block", isAssumed ? "Block (assumed)" : "Block"}, measured(&Measures::threads), IfAny);
    table.number({"stack", "Stack"}, measured(&Measures::stack), IfAny);
    table.number({"smem", "Shared"}, measured(&Measures::smem), IfAny);
    table.number(
        {"launches", "Launches"},
        [](const KernelPtr& kernel) { return kernel->ncu ? Value(kernel->launches.size()) : Value(); }, IfAny);
    table.word(
        {"K005_confidence", "Confidence"}, [](const KernelPtr& kernel) { return kernel->measures.local.confidence; },
        OnRequest);
    table.number({"spill_stores", "Spill stores"}, logged(&LoggedFunction::spillStores), OnRequest);
    table.number({"spill_loads", "Spill loads"}, logged(&LoggedFunction::spillLoads), OnRequest);
    table.number({"local_requests", "Local requests"}, measured(&Measures::localRequests), OnRequest);
    table.number({"shared_spill_requests", "Spills to shared"}, measured(&Measures::sharedRequests), OnRequest);
    table.number({"sass_local_bytes", "Local bytes in SASS"}, measured(&Measures::sassBytes), OnRequest);
    table.number(
        {"duration_ns", "Duration under ncu (ns)"},
        [](const KernelPtr& kernel) { return kernel->evidence.metric(Key::DurationNs); }, OnRequest);
    table.text({"symbol", "Symbol"}, &Kernel::symbol, OnRequest);
    return table.finish();
}

Table launchTable(const KernelSetPtr& set)
{
    using Row = std::pair<KernelPtr, const Launch*>;
    std::vector<Row> rows;
    for (const KernelPtr& kernel : kernelsOf(set)) {
        std::ranges::for_each(kernel->launches, [&](const Launch* launch) { rows.emplace_back(kernel, launch); });
    }
    std::ranges::stable_sort(rows, {}, [](const Row& row) { return row.second->line; });
    Columns<Row> table(std::move(rows));
    table.text({"id", "ID"}, [](const Row& row) { return row.second->id; });
    table.text(kKernelHeading, [](const Row& row) { return row.first->ncu->kernels[row.second->kernel]; });
    table.word({"model"}, [](const Row& row) { return row.second->model; }, IfAny);
    for (const Key key : every<Key>() | std::views::filter([](Key each) { return each != Key::Model; })) {
        const bool isShare = infoOf(key).quantity == Quantity::Number && key != Key::Cluster;
        table.number(
            {.name = std::string(wordOf(key)), .unit = isShare ? Unit::Number : Unit::Count},
            [key](const Row& row) { return row.second->values[key]; }, IfAny);
    }
    table.number({"line"}, [](const Row& row) { return Value(row.second->line); }, OnRequest);
    return table.finish();
}

Table metricTable(const KernelSetPtr& set, std::size_t kernel, std::size_t launch)
{
    const KernelPtr owner(set, &set->kernels.at(kernel));
    std::vector<LaunchMetric> rows;
    for (const MetricRow& row : owner->ncu->metricsOf(*owner->launches.at(launch))) {
        rows.push_back({row, owner, owner->launches[launch]->id});
    }
    return tableOf(std::move(rows), OnRequest);
}

Table findMetrics(const KernelSetPtr& set, std::string_view pattern)
{
    const std::string wanted = lowerCased(pattern);
    std::vector<LaunchMetric> rows;
    for (const KernelPtr& kernel : kernelsOf(set)) {
        for (const Launch* launch : kernel->launches) {
            for (const MetricRow& row : kernel->ncu->metricsOf(*launch, wanted)) {
                rows.push_back({row, kernel, launch->id});
            }
        }
    }
    return tableOf(std::move(rows), Always);
}

Table changeTable(const KernelSetPtr& before, const KernelSetPtr& after)
{
    Columns<KernelChange> table(compareKernels(*before, *after));
    const auto addPair = [&](const std::string& name, const std::string& label, Unit unit, Value Measures::* member) {
        for (const bool isAfter : {false, true}) {
            table.number(
                {name + (isAfter ? "_after" : "_before"), isAfter ? label : label + " before", unit},
                [=](const KernelChange& row) {
                    const Kernel* kernel = isAfter ? row.after : row.before;
                    return kernel != nullptr ? kernel->measures.*member : Value();
                },
                IfAny);
        }
    };
    table.text(kKernelHeading, [before, after](const KernelChange& row) { return row.kernel().name; });
    table.text({"arch", "Arch"}, [](const KernelChange& row) { return row.kernel().evidence.arch; }, IfAny);
    table.word({"change", "Change"}, &KernelChange::kind);
    addPair("regs", "Registers", Unit::Count, &Measures::regs);
    addPair("spill_bytes", "Spill bytes", Unit::Count, &Measures::spillBytes);
    addPair("spill_requests", "Spill requests", Unit::Count, &Measures::spillRequests);
    addPair("occupancy_pct", "Occupancy", Unit::Percent, &Measures::occupancyPercent);
    table.number({.name = "stack_change", .label = "Stack change", .isChange = true}, &KernelChange::stack, IfAny);
    return table.finish();
}

Table sourceLineTable(const KernelSetPtr& set)
{
    struct Row : SourceLine, LocalAccesses {
        std::string kernel;
    };
    std::vector<Row> rows;
    for (const Kernel& kernel : set->kernels) {
        for (const auto& [line, accesses] : kernel.evidence.sass.value_or(SassFunction()).bySource) {
            rows.push_back({line, accesses, kernel.name});
        }
    }
    Columns<Row> table(std::move(rows));
    table.text(kKernelHeading, &Row::kernel);
    table.text({.name = "file",
                .label = "File",
                .abbreviate = [](std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }},
               &Row::file);
    table.number({"line", "Line"}, &Row::line);
    table.number({"loads", "Local loads"}, &Row::loads);
    table.number({"load_bytes", "Bytes loaded"}, &Row::loadBytes);
    table.number({"stores", "Local stores"}, &Row::stores);
    table.number({"store_bytes", "Bytes stored"}, &Row::storeBytes);
    return table.finish();
}

Result<Report> reportOf(const KernelSetPtr& set, const KernelSetPtr& baseline, const Progress& progress)
{
    const Verdict verdict = verdictOf(*set);
    Report report{.title = "Kernels of " + set->files.front().filename().string(),
                  .root = normalPath(set->files.front()).parent_path(),
                  .checks = {"K005, on each kernel: spill or local array"},
                  .problems = set->problems};
    report.summary = fmt::format("# {}\n\n**{}** {}\n", escaped(report.title), escaped(verdict.headline),
                                 escaped(verdict.explanation));
    for (auto& [title, table] :
         std::vector<std::pair<std::string, Table>>{{"Kernels", kernelTable(set)},
                                                    {"Changes", baseline ? changeTable(baseline, set) : Table()},
                                                    {"Source lines", sourceLineTable(set)},
                                                    {"TritonBench", tableOf(set->bench)}}) {
        if (table.rowCount > 0) {
            report.details += fmt::format("## {}\n\n{}\n\n", title, markdownTable(table));
            report.sheets.push_back({title, std::move(table)});
        }
    }
    for (const KernelSetPtr& each : {set, baseline}) {
        for (const std::filesystem::path& file : each ? each->files : std::vector<std::filesystem::path>()) {
            const Result<std::string> hash = sha256OfFile(file, progress);
            if (!hash) {
                return Failure(hash.error());
            }
            report.captures.push_back({normalPath(file).lexically_relative(report.root), *hash});
        }
    }
    return report;
}

} // namespace assay::spill

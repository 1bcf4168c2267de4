// llk audit, diff and sarif.
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/check/run_audit.h"
#include "app/cli/llk/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace llk;
namespace fs = std::filesystem;

namespace {

struct AuditArguments {
    Texts facts;
    std::string audit; ///< for diff and sarif, which start from one
    std::string arch;
    std::string defines;
    std::string registry;
    std::string coverage;
    std::string source;
    std::string root;
    std::string checks;
    std::string base;
    Texts changedFiles;
    std::string output;
    std::string sarif;
    std::string sarifPrefix;
    std::string baseline;
    bool failsOnNew = false;
};

/// Nothing if the list is empty, or has a name that is no checker's.
std::optional<std::vector<Checker>> checkersIn(std::string_view list)
{
    std::vector<Checker> checkers;
    for (const std::string_view name :
         list == "all" ? std::vector(kWords<Checker>.begin(), kWords<Checker>.end()) : split(list, ',')) {
        const std::optional<Checker> checker = fromWord<Checker>(trimmed(name));
        if (!checker) {
            return {};
        }
        checkers.push_back(*checker);
    }
    return checkers.empty() ? std::nullopt : std::optional(checkers);
}

/// What a command prints of an audit.
struct Answer {
    std::vector<Diagnostic> diagnostics;
    Json fields;
    std::string text;
    bool closesGate = false;

    Answer(const Audit& audit, const fs::path& file)
        : diagnostics(caveatsOf(audit, file))
        , fields{{"arch", wordOf(audit.arch)},  {"candidates", audit.findings.size()},
                 {"seams", audit.seams.size()}, {"parse_errors", audit.parseErrors},
                 {"degraded", audit.degraded},  {"bounds", audit.bounds}}
    {
        const Texts notes = audit.notes();
        text =
            fmt::format("{}{}: {} and {}, with {}.\n{}", audit.degraded.empty() ? "" : fmt::format("{}\n", kDegraded),
                        wordOf(audit.arch), countOf(audit.findings.size(), "candidate"),
                        countOf(audit.seams.size(), "seam"), countOf(audit.parseErrors, "parse error"),
                        notes.empty() ? "" : printable(fmt::format("Notes: {}", fmt::join(notes, "; "))) + '\n');
        if (audit.changedFiles) {
            text += fmt::format("Scoped to {}.\n", countOf(audit.changedFiles->size(), "changed file"));
        }
    }

    Result<> compare(const Audit& baseline, const Audit& audit, bool isGate)
    {
        return compareAudits(baseline, audit).map([&](std::vector<Change> changes) {
            Texts counts;
            for (const ChangeKind kind : every<ChangeKind>()) {
                const auto count = std::ranges::count(changes, kind, &Change::kind);
                fields[std::string(wordOf(kind))] = count;
                counts.push_back(fmt::format("{} {}", count, wordOf(kind)));
            }
            std::erase_if(changes, [](const Change& change) { return change.kind == ChangeKind::Same; });
            const Table table = changeTable(changes);
            fields["changes"] = toJson(table);
            text += fmt::format("\nAgainst the baseline: {}.\n{}", fmt::join(counts, ", "),
                                changes.empty() ? "" : wholeText(table));
            closesGate = isGate && std::ranges::any_of(changes, &Change::isRegression);
            if (isGate) {
                fields["gate"] = {{"passed", !closesGate}};
                text += closesGate ? "\nFailed: a candidate is new, or has lost its guard.\n"
                                   : "\nPassed: no new candidate.\n";
            }
        });
    }

    ExitStatus finish(Output& output) const
    {
        const ExitStatus status = output.finish(diagnostics, fields, text);
        return closesGate && status == ExitStatus::Accepted ? ExitStatus::GateClosed : status;
    }
};

/// Compares with the baseline, and writes the files that were asked for.
ExitStatus conclude(const AuditArguments& arguments, const Audit& audit, Answer answer, Output& output)
{
    const Result<Audit> baseline = arguments.baseline.empty() ? Audit() : readAudit(arguments.baseline);
    Result<> outcome = baseline.and_then([&](const Audit& before) {
        return arguments.baseline.empty() ? Result<>() : answer.compare(before, audit, arguments.failsOnNew);
    });
    if (outcome && !arguments.output.empty()) {
        outcome = saveAudit(audit, arguments.output, {arguments.baseline});
    }
    if (outcome && !arguments.sarif.empty()) {
        std::vector<fs::path> inputs = audit.inputs.facts;
        inputs.insert(inputs.end(), {arguments.audit, arguments.baseline, arguments.output, audit.inputs.defines,
                                     audit.inputs.registry});
        outcome = saveExport(arguments.sarif,
                             sarifOf(audit, arguments.baseline.empty() ? nullptr : &*baseline, arguments.sarifPrefix),
                             inputs);
    }
    return outcome ? answer.finish(output) : output.reject(outcome.error());
}

ExitStatus auditFacts(const AuditArguments& arguments, Output& output)
{
    if (arguments.failsOnNew && arguments.baseline.empty()) {
        return output.refuseUsage("--fail-on-new needs --baseline.");
    }
    AuditRequest request{chosen<Arch>(arguments.arch),
                         {{arguments.facts.begin(), arguments.facts.end()},
                          arguments.defines,
                          arguments.registry,
                          arguments.coverage,
                          arguments.source,
                          arguments.root},
                         {checkersIn(arguments.checks).value_or(listOfEvery<Checker>())},
                         arguments.base};
    if (!arguments.changedFiles.empty()) {
        request.options.changedFiles = arguments.changedFiles;
    }
    Result<MadeAudit> made = auditFiles(request, output.progress());
    if (!made) {
        return made.error().rule == kBadBase ? output.refuseUsage(made.error().message) : output.reject(made.error());
    }
    Answer answer(made->audit, arguments.facts.front());
    if (const std::optional<Diagnostic>& first = made->facts.firstBadRecord) {
        answer.diagnostics.push_back(*first);
    }
    made->facts = {}; // writing can reuse their memory
    const Table hints = hintTable(made->audit);
    answer.fields["hints"] = toJson(hints);
    answer.text += '\n' + wholeText(hints);
    return conclude(arguments, made->audit, std::move(answer), output);
}

ExitStatus useAudit(const AuditArguments& arguments, Output& output)
{
    const Result<Audit> audit = readAudit(arguments.audit);
    return audit ? conclude(arguments, *audit, {*audit, arguments.audit}, output) : output.reject(audit.error());
}

} // namespace

std::vector<Command> auditCommands()
{
    const auto a = std::make_shared<AuditArguments>();
    const auto checkList = [](const std::string& list) {
        return checkersIn(list) ? "" : fmt::format("expected some of {}", fmt::join(kWords<Checker>, ","));
    };
    const Option gate{"--fail-on-new", "Exit with 3 if a candidate is new, or has lost its guard", &a->failsOnNew};
    const Option baseline{"--baseline", "An earlier audit to compare with", &a->baseline, "FILE"};
    const Option prefix{"--sarif-prefix", "The LLK folder within the repository, such as tt_metal/tt-llk",
                        &a->sarifPrefix, "DIR"};
    const auto fromAudit = [a](const CommonOptions&, Output& output) { return useAudit(*a, output); };
    return {{"audit",
             "Run the checkers on fact bases, and propose seams",
             {{"FACTS", "facts.<arch>.jsonl, which may be compressed", &a->facts},
              archOption(a->arch),
              {"-o,--output", "Where to write audit.<arch>.json", &a->output, "FILE"},
              {"--defines", "cfg_defines.h or a sheet of it; by default defines.<arch>.tsv beside the facts",
               &a->defines, "FILE"},
              {"--checks", "The checkers to run, between commas; all by default", &a->checks, "LIST", {}, checkList},
              {.names = "--changed",
               .help = "List only what touches files that git shows as changed since BASE, by default main",
               .target = &a->base,
               .valueName = "[BASE]",
               .bareValue = "main"},
              {.names = "--changed-file",
               .help = "The same for these files",
               .target = &a->changedFiles,
               .valueName = "PATH",
               .excludes = {"--changed"}},
              {"--source", "The source tree, for git and for the review", &a->source, "DIR"},
              {"--root", "A prefix to take off paths that have no tt_llk_ folder", &a->root, "DIR"},
              {"--coverage", "The kernel tier's ledger; by default the one beside the facts", &a->coverage, "FILE"},
              registryOption(a->registry),
              baseline,
              gate,
              {"--sarif", "Also write the candidates as SARIF", &a->sarif, "FILE"},
              prefix},
             [a](const CommonOptions&, Output& output) { return auditFacts(*a, output); }},
            {"diff",
             "Compare two audits",
             {{"BASELINE", "The earlier audit", &a->baseline}, {"AUDIT", "The later", &a->audit}, gate},
             fromAudit},
            {"sarif",
             "Write an audit's candidates as SARIF",
             {{"AUDIT", "Assay's or upstream's", &a->audit},
              required({"-o,--output", "The file", &a->sarif, "FILE"}),
              baseline,
              prefix},
             fromAudit}};
}

} // namespace assay::cli

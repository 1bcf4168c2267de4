// llk show, across, reconcile, drift and registry: looking at a run, and keeping the registry up with the code.
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/open.h"
#include "analysis/llk/review/carry_over.h"
#include "app/cli/llk/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <deque>
#include <ranges>

namespace assay::cli {

using namespace llk;

namespace {

const std::map<std::string, Table (*)(const RunState&)> kLists{
    {"classes", classTable},          {"sites", workTable},         {"seams", seamTable},
    {"annotations", annotationTable}, {"checks", secondCheckTable}, {"sources", sourceTable},
    {"bounds", boundTable},           {"ledger", ledgerTable},      {"totals", totalsTable}};

struct Arguments : RunArguments {
    std::string list = "classes";
    Texts runs;
    std::string function;
    bool writes = false;
    Texts matches;
    std::string baseline;
    std::string gaps;
    std::string deferred;
    std::string why;
    std::string registry;
    RegistryEdit edit;
};

ExitStatus finishTable(const RunState& state, Output& output, const Table& table)
{
    return finishWith(state, output, {{"rows", output.isJson() ? toJson(table) : Json()}}, wholeText(table));
}

ExitStatus show(const Arguments& arguments, Output& output)
{
    const Result<Run> run = arguments.open(output);
    if (!run) {
        return output.reject(run.error());
    }
    const RunState state(*run);
    return finishTable(state, output, kLists.at(arguments.list)(state));
}

ExitStatus across(const Arguments& arguments, Output& output)
{
    std::deque<RunState> states;
    std::vector<const RunState*> runs;
    std::vector<Diagnostic> caveats;
    std::string text;
    for (const std::string& path : arguments.runs) {
        const Result<Run> run = openAny(path, {}, output.progress()).and_then(withAudit);
        if (!run) {
            return output.reject(run.error());
        }
        runs.push_back(&states.emplace_back(*run));
        std::ranges::move(caveatsOf(*run->audit, path), std::back_inserter(caveats));
        text += run->audit->degraded.empty() ? "" : fmt::format("{}: {}\n", wordOf(run->audit->arch), kDegraded);
    }
    const Table table = arguments.function.empty() ? functionTable(runs) : acrossTable(runs, arguments.function);
    return output.finish(caveats, {{"rows", toJson(table)}}, text + wholeText(table));
}

ExitStatus reconcile(const Arguments& arguments, Output& output)
{
    Result<Run> run = arguments.open(output);
    if (!run || !run->prior || !run->review) {
        return run ? output.refuseUsage("Reconciling needs a review, and a prior one: give --prior.")
                   : output.reject(run.error());
    }
    const auto edit = [&](Review& review, const Run& opened) {
        reconcileAnew(review, opened);
        for (const std::string& match : arguments.matches) {
            matchPrior(match.substr(0, match.find('=')), match.substr(match.find('=') + 1))(review, opened);
        }
    };
    const bool writes = arguments.writes || !arguments.matches.empty();
    if (const Result<> saved = writes ? commit(*run, edit) : Result<>(); !saved) {
        return output.reject(saved.error());
    }
    const RunState state(*run);
    return finishTable(
        state, output,
        reconcileTable(state, writes ? run->review->reconcile
                                     : proposeReconciliation(*run->review, *run->prior, run->source.get())));
}

ExitStatus drift(const Arguments& arguments, Output& output)
{
    const std::filesystem::path file = arguments.gaps.empty() ? usersGapsFile() : std::filesystem::path(arguments.gaps);
    const Result<Run> run = arguments.open(output);
    const Result<Audit> baseline = arguments.baseline.empty() ? Audit() : readAudit(arguments.baseline);
    if (!run || !baseline) {
        return output.reject(run ? baseline.error() : run.error());
    }
    const auto find = [&] {
        return loadGaps(file).map([&](const std::vector<Gap>& gaps) {
            return findDrift(*run, arguments.baseline.empty() ? nullptr : &*baseline, gaps);
        });
    };
    Result<std::vector<Drift>> found = find();
    if (found && !arguments.deferred.empty()) {
        const auto named = std::ranges::find(*found, arguments.deferred, &Drift::name);
        if (named == found->end()) {
            return output.refuseUsage("--defer needs a name from the list.");
        }
        found = deferDrift(file, *named, arguments.why).and_then(find);
    }
    if (!found) {
        return output.reject(found.error());
    }
    const Table table = driftTable(*found);
    return finishWith(RunState(*run), output, {{"rows", toJson(table)}},
                      wholeText(table) +
                          (arguments.baseline.empty() ? "D1 was not checked, as there is no --baseline.\n" : "") +
                          (run->review ? "" : "D3 and D5 were not checked, as there is no review.\n"));
}

ExitStatus extend(const Arguments& arguments, Output& output)
{
    Result<Run> run = arguments.path.empty() ? Run() : arguments.open(output);
    if (!run) {
        return output.reject(run.error());
    }
    std::filesystem::path file = arguments.registry;
    if (file.empty()) {
        file = run->audit && !run->audit->inputs.registry.empty() ? run->audit->inputs.registry : usersRegistryFile();
    }
    const Result<> outcome = extendRegistry(file, arguments.edit).and_then([&] {
        return run->audit ? auditAgain(*run, file, output.progress()) : Result<>();
    });
    if (!outcome) {
        return output.reject(outcome.error());
    }
    const std::string text =
        fmt::format("Added {} to {} in {}.\n", arguments.edit.name, arguments.edit.table, file.string());
    const Json fields{{"registry", file.string()}};
    return run->audit ? finishWith(RunState(*run), output, fields, text) : output.finish({}, fields, text);
}

} // namespace

std::vector<Command> runCommands()
{
    const auto a = std::make_shared<Arguments>();
    const auto running = [a](ExitStatus (*run)(const Arguments&, Output&)) {
        return [a, run](const CommonOptions&, Output& output) { return run(*a, output); };
    };
    const auto lists = std::views::keys(kLists);
    const std::string anyFile = "A review, an audit or a fact base";
    return {{"show", "How a run stands, and one of its lists",
             a->around("FILE", anyFile,
                       {{"--list", "What to list; classes by default", &a->list, "", {lists.begin(), lists.end()}}}),
             running(show)},
            {"across",
             "Candidates of several architectures, side by side",
             {{"FILES", "A review, an audit or a fact base of each", &a->runs},
              {"--function", "The function; without one, all are counted", &a->function, "NAME"}},
             running(across)},
            {"reconcile", "Account for every entry of a prior run",
             a->around("REVIEW", "This run's review",
                       {{"--write", "Record the proposals in the review", &a->writes},
                        {"--match", "Record that an entry answers a prior one", &a->matches, "PRIOR=ENTRY"}}),
             running(reconcile)},
            {"drift", "Signs that the registry lags behind the code",
             a->around("FILE", anyFile,
                       {{"--baseline", "An earlier audit, for D1", &a->baseline, "FILE"},
                        {"--gaps", "Your known gaps, in place of your usual file", &a->gaps, "FILE"},
                        {"--defer", "Record this name as a known gap", &a->deferred, "NAME"},
                        {"--why", "Why its repair is put off", &a->why, "TEXT"}}),
             running(drift)},
            {"registry",
             "Add a name to a table of your registry",
             {{"TABLE", "Such as noc_calls or neutral_calls", &a->edit.table},
              {"NAME", "The call or token", &a->edit.name},
              {.names = "MEANING",
               .help = "What it is, where the table says: barrier, push, wait…",
               .target = &a->edit.meaning,
               .isOptional = true},
              registryOption(a->registry),
              {"--rerun", "An audit or review whose checkers then run again", &a->path, "FILE"}},
             running(extend)}};
}

} // namespace assay::cli

#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/ppu/present/journal.h"
#include "analysis/ppu/present/study.h"
#include "app/cli/ppu/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

namespace {

using namespace ppu;

constexpr std::size_t kMostRows = 100;

template <typename Enum>
Enum chosen(const std::string& word, std::span<const std::string_view> words)
{
    return static_cast<Enum>(std::ranges::find(words, word) - words.begin());
}

struct RouteArguments {
    Situation situation;
    std::string scope = "unknown";
    std::string timeline = "none";
};

ExitStatus runRoute(RouteArguments arguments, Output& output)
{
    arguments.situation.scope = chosen<QuestionScope>(arguments.scope, kQuestionScopeWords);
    arguments.situation.timeline = chosen<TimelineAtHand>(arguments.timeline, kTimelineAtHandWords);
    const Route route = chooseRoute(arguments.situation);
    return output.finish({}, {{"route", route.name}, {"rule", route.rule}, {"advice", route.advice}},
                         fmt::format("Route: {} [{}]\n{}\n", route.name, route.rule, route.advice));
}

Json statementsJson(const Presentation& shown)
{
    Json list = Json::array();
    for (const Claim& claim : shown.claims) {
        for (const Statement& statement : claim.statements) {
            list.push_back(
                {{"claim", claim.title}, {"scope", wordOf(statement.reach, kReachWords)}, {"text", statement.text}});
        }
    }
    return list;
}

ExitStatus showFolder(const StudyPtr& study, Output& output)
{
    const Verdict verdict = verdictOf(*study);
    const Table results = resultTable(study);
    std::string text =
        fmt::format("{}. {}\n\n{}", verdict.headline, verdict.explanation, toAlignedText(results, kMostRows));
    Json next = Json::array();
    for (const NextStep& step : nextSteps(*study)) {
        text += fmt::format("{}  {} (ppu {})\n", next.empty() ? "\nNext:\n" : "", printable(step.text), step.step);
        next.push_back({{"command", step.step}, {"text", step.text}, {"options", step.values}});
    }
    return output.finish(study->problems(), {{"results", toJson(results)}, {"next", next}}, text);
}

ExitStatus runShow(const std::string& path, Output& output)
{
    Result<Study> opened = openStudy(path, output.progress());
    if (!opened) {
        return output.reject(opened.error());
    }
    const auto study = std::make_shared<const Study>(*std::move(opened));
    if (isFolder(path)) {
        return study->files.empty()
                   ? output.reject(failure("EV-PATH", path, "The folder holds no PPU evidence.").value())
                   : showFolder(study, output);
    }
    const Examined& file = study->files.front();
    const Presentation shown = present(*study, file);
    Json fields{{"kind", titleOf(file)}, {"standing", standingOf(file)}, {"statements", statementsJson(shown)}};
    std::string text =
        shown.verdict.headline.empty() ? fmt::format("{}: {}\n", titleOf(file), standingOf(file)) : plainText(shown);
    for (const Exhibit& exhibit : shown.exhibits) {
        if (output.isJson()) {
            fields["tables"][lowerCased(exhibit.title)] = toJson(exhibit.table);
        } else if (shown.claims.empty()) {
            text += '\n' + toAlignedText(exhibit.table, kMostRows);
        }
    }
    return output.finish(study->problems(), fields, text);
}

struct ReuseArguments {
    std::vector<std::string> files;
    ScopeTexts scope;
    std::string kernel;
    std::vector<std::string> met;
    std::vector<std::string> cleared;
};

ExitStatus runReuse(const ReuseArguments& arguments, Output& output)
{
    const Result<std::vector<ReuseRow>> rows = orRejection([&] {
        const Present now{arguments.scope,
                          {arguments.met.begin(), arguments.met.end()},
                          {arguments.cleared.begin(), arguments.cleared.end()},
                          arguments.kernel.empty() ? "" : orReject(sha256OfFile(arguments.kernel))};
        std::vector<ReuseRow> all;
        Examiner examiner(output.progress());
        for (const std::string& file : arguments.files) {
            const Journal journal = judgeJournal(examiner, file, workspaceOf(file));
            if (const auto faulty = std::ranges::find_if(journal.rows, [](const JudgedRow& each) { return !each.row; });
                faulty != journal.rows.end()) {
                throw Rejection{faulty->problems.front()};
            }
            std::ranges::move(reuseOf(journal, now), std::back_inserter(all));
        }
        return all;
    });
    if (!rows) {
        return output.reject(rows.error());
    }
    const Table table = reuseTable(*rows);
    return output.finish({}, {{"rows", toJson(table)}}, toAlignedText(table, table.rowCount));
}

} // namespace

Command ppuRouteCommand()
{
    const auto arguments = std::make_shared<RouteArguments>();
    Situation& situation = arguments->situation;
    return {"route",
            "Say which evidence to gather for a question, if any",
            {{"--ready", "A correct kernel and a representative workload exist", &situation.isReady},
             {"--question", "What is unknown", &situation.question, "TEXT"},
             {"--decision", "The edit that depends on it", &situation.decision, "TEXT"},
             {"--answered", "Source, compiler output, a clean benchmark or valid evidence answers it",
              &situation.isAnswered},
             {"--scope",
              "What it is about",
              &arguments->scope,
              "",
              {kQuestionScopeWords.begin(), kQuestionScopeWords.end()}},
             {"--acu", "An accepted extraction of decision grade exists", &situation.hasAcu},
             {"--timeline",
              "The best timeline at hand",
              &arguments->timeline,
              "",
              {kTimelineAtHandWords.begin(), kTimelineAtHandWords.end()}}},
            [arguments](const CommonOptions&, Output& output) { return runRoute(*arguments, output); }};
}

Command ppuShowCommand()
{
    const auto path = std::make_shared<std::string>();
    return {"show",
            "Validate a result and say what it shows, or list a folder's results and what can be done next",
            {{"PATH", "A file, an attempt, or a folder of attempts", path.get()}},
            [path](const CommonOptions&, Output& output) { return runShow(*path, output); }};
}

Command ppuReuseCommand()
{
    const auto arguments = std::make_shared<ReuseArguments>();
    Command command{"journal reuse",
                    "Say which stored conclusions are stale, reusable, or in need of review",
                    {{"MEMORY", "memory/vN.json, or a journal", &arguments->files},
                     {"--kernel", "The current kernel's source", &arguments->kernel, "FILE"},
                     {"--met", "An invalidation condition that has come true", &arguments->met, "TEXT"},
                     {"--cleared", "One that has not", &arguments->cleared, "TEXT"}},
                    [arguments](const CommonOptions&, Output& output) { return runReuse(*arguments, output); }};
    for (std::size_t at = 0; at < kScopeKeys.size(); ++at) {
        command.options.push_back({"--" + optionOf(kScopeKeys[at]), "As it is now", &arguments->scope[at], "TEXT"});
    }
    return command;
}

} // namespace assay::cli

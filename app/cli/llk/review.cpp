// llk review: a command for each of a reviewer's actions. Each is saved at once, or refused with the rule that it
// breaks.
#include "analysis/core/confirmation.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/llk/review/actions.h"
#include "analysis/llk/review/merge.h"
#include "app/cli/llk/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::cli {

using namespace llk;

namespace {

/// FILE:LINE or FILE:FROM-TO.
std::optional<Quotation> quotationIn(std::string_view text)
{
    const std::size_t colon = text.rfind(':');
    const std::vector<std::string_view> numbers = split(text.substr(colon + 1), '-');
    if (colon == std::string_view::npos || colon == 0 || numbers.empty() || numbers.size() > 2) {
        return {};
    }
    const std::int64_t from = toInteger(numbers.front()).value_or(0);
    const std::int64_t to = toInteger(numbers.back()).value_or(0);
    if (from < 1 || to < from || to >= kNoRow) {
        return {};
    }
    return Quotation{normalisedPath(text.substr(0, colon)),
                     {static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to)}};
}

Site siteIn(std::string_view text)
{
    const Quotation quotation = quotationIn(text).value_or(Quotation());
    return {quotation.file, quotation.lines.from};
}

/// CLASS,FILE:LINE,RESOURCE,GUARANTEE.
std::optional<ChainLink> linkIn(std::string_view text)
{
    const std::vector<std::string_view> parts = split(text, ',');
    const std::optional<HazardClass> hazard = parts.size() < 4 ? std::nullopt : fromWord<HazardClass>(parts[0]);
    if (!hazard || !quotationIn(parts[1])) {
        return {};
    }
    return ChainLink{*hazard, siteIn(parts[1]), std::string(parts[2]), {parts[3].begin(), text.end()}};
}

/// ID=STATE or ID=STATE:NOTE.
std::optional<SourceStatus> sourceIn(std::string_view text)
{
    const std::size_t equals = text.find('=');
    const std::string_view rest = text.substr(equals + 1);
    const std::string_view word = rest.substr(0, rest.find(':'));
    const std::optional<SourceState> state = fromWord<SourceState>(word);
    if (equals == std::string_view::npos || !state) {
        return {};
    }
    return SourceStatus{std::string(text.substr(0, equals)), *state,
                        std::string(rest.substr(std::min(rest.size(), word.size() + 1)))};
}

template <typename T>
std::vector<T> parsed(const Texts& texts, std::optional<T> (*parse)(std::string_view))
{
    std::vector<T> values;
    std::ranges::transform(texts, std::back_inserter(values),
                           [&](const std::string& text) { return parse(text).value_or(T()); });
    return values;
}

/// An option whose values must have the form of its value name.
Option formed(Option option, const auto& parse)
{
    option.check = [parse, form = option.valueName](const std::string& text) {
        return parse(text) ? "" : "expected " + form;
    };
    return option;
}

struct Arguments : RunArguments {
    std::string by = userName();
    std::string text;
    Texts cites;
    std::string id; ///< of the record that the action is about
    Texts ids;
    std::string word; ///< the verdict, state or mode
    std::string output;
    Texts sources;
    Entry entry;
    std::string hazard;
    Texts classes;
    std::string site;
    Grounding grounding;
    bool isReverified = false;
    Texts chain;
    std::string target;
    bool reopens = false;

    [[nodiscard]] Statement statement() const { return {by, text, parsed(cites, quotationIn)}; }

    [[nodiscard]] Edit proceeding() const { return proceed(by, parsed(sources, sourceIn), fromWord<Mode>(word)); }

    [[nodiscard]] Edit judging() const
    {
        Entry model = entry;
        model.verdict = chosen<llk::Verdict>(word);
        model.hazard = chosen<HazardClass>(hazard);
        model.site = hazard.empty() ? Site() : siteIn(site);
        if (!grounding.source.empty()) {
            model.grounding.emplace_back(grounding).reverified =
                isReverified ? LooseValue{"true", "true"} : LooseValue();
        }
        return giveVerdict(statement(), model, ids);
    }
};

/// The records that the edit made, so that their ids can be used next.
Texts addedTo(const Review& before, const Review& after)
{
    Texts ids;
    const auto add = [&](const auto& earlier, const auto& later) {
        for (std::size_t at = earlier.size(); at < later.size(); ++at) {
            ids.push_back(later[at].id);
        }
    };
    add(before.entries, after.entries);
    add(before.joins, after.joins);
    add(before.bounds, after.bounds);
    return ids;
}

ExitStatus apply(const Arguments& arguments, const Edit& edit, Output& output)
{
    Result<Run> run = arguments.open(output);
    if (!run || !run->review) {
        return run ? output.refuseUsage("That is no review. Make one with `llk review start`.")
                   : output.reject(run.error());
    }
    const std::shared_ptr<const Review> before = run->review;
    if (const Result<> saved = commit(*run, edit); !saved) {
        return output.reject(saved.error());
    }
    const Texts added = addedTo(*before, *run->review);
    return finishWith(RunState(*run), output, {{"added", added}},
                      added.empty() ? "Saved.\n" : fmt::format("Added {}\n", fmt::join(added, " ")));
}

ExitStatus start(const Arguments& arguments, Output& output)
{
    Result<Run> run = arguments.open(output);
    if (!run || run->review || run->files.audit.empty()) {
        return run ? output.refuseUsage("A review starts from an audit's file. Make one with `llk audit -o`.")
                   : output.reject(run.error());
    }
    run->files.review = arguments.output.empty() ? run->files.audit.parent_path() / reviewName(run->audit->arch)
                                                 : std::filesystem::path(arguments.output);
    if (isRegularFile(run->files.review)) {
        return output.reject(
            failure("would_replace", run->files.review, "The file exists. A new run needs a new file.").value());
    }
    const auto edit = [&](Review& review, const Run& opened) {
        review.run = arguments.id.empty() ? review.run : arguments.id;
        review.mode = fromWord<Mode>(arguments.word).value_or(review.mode);
        if (!arguments.sources.empty()) {
            arguments.proceeding()(review, opened);
        }
    };
    if (const Result<> saved = commit(*run, edit); !saved) {
        return output.reject(saved.error());
    }
    const RunState state(*run);
    const Table sources = sourceTable(state);
    std::string text = wholeText(sources);
    for (const std::string& limit : limitsOf(state.audit.arch, state.review->preflight.sources, *run->registry)) {
        text += limit + '\n';
    }
    text += fmt::format("\nWrote {}. {}\n", printable(run->files.review.string()),
                        state.hasProceeded() ? countOf(tallyOf(state).carried, "verdict") + " carried over."
                                             : "Say which sources you have with `llk review proceed --have`.");
    return finishWith(state, output, {{"sources", toJson(sources)}}, text);
}

ExitStatus merge(const Arguments& arguments, Output& output)
{
    const Result<Review> theirs = readReview(arguments.id);
    return theirs ? apply(arguments, mergeIn(*theirs), output) : output.reject(theirs.error());
}

class CommandList {
public:
    std::vector<Command> make()
    {
        addStart();
        addVerdicts();
        addSeams();
        addCoverage();
        return std::move(m_commands);
    }

private:
    void add(const std::string& name, std::string help, std::vector<Option> options,
             std::function<Edit(const Arguments&)> editOf)
    {
        m_commands.push_back({"review " + name, std::move(help),
                              m_a->around("REVIEW", "The review's file", std::move(options)),
                              [a = m_a, editOf = std::move(editOf)](const CommonOptions&, Output& output) {
                                  return apply(*a, editOf(*a), output);
                              }});
    }

    /// With who says so, why, and the evidence.
    [[nodiscard]] std::vector<Option> stated(std::vector<Option> options) const
    {
        options.insert(options.end(),
                       {required({"--text", "Why", &m_a->text, "TEXT"}),
                        formed({"--cite", "Lines that show it", &m_a->cites, "FILE:FROM[-TO]"}, quotationIn), m_by});
        return options;
    }

    void addStart()
    {
        const Option have =
            formed({"--have", "A source, and yes, no, index-down or n/a", &m_a->sources, "ID=STATE[:NOTE]"}, sourceIn);
        const Option mode{"--mode", "What the run claims to cover", &m_a->word, "", choicesOf<Mode>()};
        m_commands.push_back(
            {"review start", "Make the review of an audit; with --have, also proceed",
             m_a->around("AUDIT", "The audit",
                         {{"-o,--output", "The review; by default beside the audit", &m_a->output, "FILE"},
                          {"--run", "A name for the run", &m_a->id, "NAME"},
                          mode,
                          have,
                          m_by}),
             [a = m_a](const CommonOptions&, Output& output) { return start(*a, output); }});
        add("proceed", "Record the source preflight, and carry over what still holds of the prior run",
            {have, mode, m_by}, &Arguments::proceeding);
    }

    void addVerdicts()
    {
        Arguments& a = *m_a;
        const Option verdict{"VERDICT", "", &a.word, "", {kEntryVerdicts.begin(), kEntryVerdicts.end()}};
        const Option entry{"ENTRY", "Its id", &a.id};
        add("verdict", "Decide candidates, or a site that no checker found",
            stated({verdict,
                    {"--candidate", "Its id; may be repeated", &a.ids, "ID"},
                    formed({.names = "--site",
                            .help = "A site that no checker found",
                            .target = &a.site,
                            .valueName = "FILE:LINE",
                            .excludes = {"--candidate"}},
                           quotationIn),
                    {"--class", "That site's class", &a.hazard, "", choicesOf<HazardClass>()},
                    {"--supersedes", "That site's earlier entry", &a.entry.supersedes, "ENTRY"},
                    {"--because", "What makes it SAFE or LATENT", &a.entry.safeBecause, "TEXT"},
                    {"--seam", "A further seam that it rests on", &a.entry.seams, "ID"},
                    {"--authority", "The source that settles it", &a.grounding.source, "ID"},
                    {"--revision", "The page and revision that was read", &a.grounding.revision, "TEXT"},
                    {"--date", "That page's date", &a.grounding.date, "YYYY-MM-DD"},
                    {"--reverified", "An old page was checked again", &a.isReverified},
                    {"--fix", "How to remove the hazard", &a.entry.fix, "TEXT"},
                    {"--perf", "A note beside the verdict", &a.entry.perf.text, "", {"OVER-SYNC", "REDUNDANT"}},
                    {"--value-gated", "Only some values trigger it", &a.entry.isValueGated},
                    {"--reachability", "How such a value arises", &a.entry.reachability.text, "TEXT"}}),
            &Arguments::judging);
        add("escalate", "Raise an entry's verdict", stated({entry, verdict}),
            [](const Arguments& v) { return escalate(v.statement(), v.id, chosen<llk::Verdict>(v.word)); });
        add("annotate", "Put ANNOTATED-SAFE beside a flag", stated({entry}),
            [](const Arguments& v) { return annotate(v.statement(), v.id); });
        add("confirm", "Confirm an annotation", {{"ANNOTATION", "Its id", &a.id}, m_by},
            [](const Arguments& v) { return confirm(v.by, v.id); });
        add("verify", "Record a second person's check of an entry", {entry, m_by},
            [](const Arguments& v) { return verify(v.by, v.id); });
    }

    void addSeams()
    {
        Arguments& a = *m_a;
        const Option seam{"SEAM", "Its id, ROW|FILE|FUNCTION|KEY; one that was not proposed is added", &a.id};
        add("seam", "Decide a seam", stated({seam, {"STATE", "", &a.word, "", {"discharged", "no-authority", "open"}}}),
            [](const Arguments& v) { return decideSeam(v.statement(), v.id, chosen<SeamState>(v.word)); });
        add("emergent", "Raise an emergent race, which makes its seam unmet",
            stated({seam, required({"--target", "The entry that it raises", &a.target, "ENTRY"}),
                    formed({"--link", "A link of the chain", &a.chain, "CLASS,FILE:LINE,RESOURCE,GUARANTEE"}, linkIn),
                    required({"--fix", "How to close the gap", &a.entry.fix, "TEXT"})}),
            [](const Arguments& v) {
                return raiseEmergent(v.statement(), {v.id, v.target, parsed(v.chain, linkIn), v.entry.fix});
            });
    }

    void addCoverage()
    {
        Arguments& a = *m_a;
        add("mark", "Set files' state in the ledger",
            {{"STATE", "", &a.word, "", choicesOf<FileState>()},
             {"FILES", "As the ledger names them", &a.ids},
             {"--reason", "Why they were not audited", &a.text, "TEXT"},
             m_by},
            [](const Arguments& v) { return markFiles(v.by, v.ids, chosen<FileState>(v.word), v.text); });
        add("bound", "Record a limit of the run, or close one",
            {required({"--text", "The limit, or what closed it", &a.text, "TEXT"}),
             {"--close", "The bound to close", &a.id, "ID"},
             {"--class", "A class that it concerns; all by default", &a.classes, "", choicesOf<HazardClass>()},
             m_by},
            [](const Arguments& v) {
                return v.id.empty() ? addBound(v.text, parsed(v.classes, fromWord<HazardClass>))
                                    : closeBound(v.statement(), v.id);
            });
        add("close", "Close a class",
            {{"CLASS", "", &a.hazard, "", choicesOf<HazardClass>()}, {"--reopen", "Open it again", &a.reopens}},
            [](const Arguments& v) { return closeClass(chosen<HazardClass>(v.hazard), !v.reopens); });
        add("done", "Finish the run, unless a rule is broken", {}, [](const Arguments&) { return finish(); });
        m_commands.push_back(
            {"review merge", "Add another reviewer's file of the same run to this one",
             a.around("REVIEW", "The file that gets both", {{"OTHER", "The other file, which stays as it is", &a.id}}),
             [a = m_a](const CommonOptions&, Output& output) { return merge(*a, output); }});
    }

    const std::shared_ptr<Arguments> m_a = std::make_shared<Arguments>();
    const Option m_by{"--by", "Who decides; by default the name of your account", &m_a->by, "NAME"};
    std::vector<Command> m_commands;
};

} // namespace

std::vector<Command> reviewCommands()
{
    return CommandList().make();
}

} // namespace assay::cli

#include "analysis/llk/publish/report.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/markdown_text.h"
#include "analysis/core/report/markdown_table.h"
#include "analysis/core/text.h"
#include "analysis/llk/catalogue.h"
#include "analysis/llk/publish/seam_graph.h"
#include "analysis/llk/publish/tables.h"
#include "analysis/llk/review/rules.h"

#include <fmt/format.h>

#include <ranges>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kAllRows = std::numeric_limits<std::size_t>::max();

class ReportWriter {
public:
    explicit ReportWriter(const RunState& state)
        : m_state(state)
        , m_review(*state.review)
        , m_standing(state.standing)
        , m_check(checkRules(m_review, state.run, state.run.previous.get()))
    {
    }

    std::string summary(std::string_view title)
    {
        const Headline headline = headlineOf(m_state);
        line("# {}\n\n**{}.** {}\n", escaped(title), escaped(headline.headline), escaped(headline.explanation));
        line("Run {}. Audit by {}, which is advisory: a hint is no verdict, and no candidate means only that {}.\n",
             codeSpan(m_review.run), escaped(m_state.audit.tool), kNoPattern);
        list("Tool status and notes", caveatsOf(m_state.audit, {}), "The audit has no note.");
        list("Violations", m_check.all(), "No rule is broken.");
        line("### Sources\n");
        table(sourceTable(m_state));
        line("{} {}\n",
             m_state.hasProceeded() ? escaped("Chosen to proceed by " + describe(m_review.preflight.author) + '.')
                                    : "Nobody has chosen to proceed yet.",
             escaped(fmt::to_string(
                 fmt::join(limitsOf(m_review.arch, m_review.preflight.sources, *m_state.run.registry), " "))));
        line("### Classes\n");
        table(classTable(m_state));
        return std::exchange(m_text, {});
    }

    std::string details()
    {
        line("## 1. Class reports\n\n{}\n", kBlindToAll);
        for (const HazardClass hazard : every<HazardClass>()) {
            classReport(hazard);
        }
        crossReferences();
        emergentRaces();
        escalations();
        totals();
        coverage();
        return std::exchange(m_text, {});
    }

private:
    template <typename... Values>
    void line(fmt::format_string<Values...> format, Values&&... values)
    {
        fmt::format_to(std::back_inserter(m_text), format, std::forward<Values>(values)...);
        m_text += '\n';
    }

    void table(const Table& rows) { line("{}", rows.rowCount > 0 ? markdownTable(rows, kAllRows) : "None.\n"); }

    /// An item of a list, unless the value is empty.
    void item(std::string_view label, std::string_view value)
    {
        if (!value.empty()) {
            line("- {}: {}", label, escaped(value));
        }
    }

    void list(std::string_view title, const std::vector<Diagnostic>& diagnostics, std::string_view ifNone)
    {
        line("### {}\n", title);
        for (const Diagnostic& each : diagnostics) {
            line("- {}{}", each.severity == Severity::Error ? fmt::format("**{}** ", each.rule) : "",
                 escaped(each.message));
        }
        line("{}", diagnostics.empty() ? fmt::format("{}\n", ifNone) : "");
    }

    void citations(std::span<const Citation> cites)
    {
        Texts parts;
        for (const Citation& citation : cites) {
            parts.push_back(fmt::format("{} ({})", describe(citation),
                                        wordOf(locate(citation, m_state.run.source.get()).freshness)));
        }
        item("Cites", fmt::to_string(fmt::join(parts, ", ")));
    }

    [[nodiscard]] std::string nameOf(std::string_view id) const
    {
        const Entry* entry = m_standing.entry(id);
        return entry == nullptr ? codeSpan(id)
                                : fmt::format("{} at {} ({})", wordOf(entry->verdict), codeSpan(describe(entry->site)),
                                              codeSpan(id));
    }

    void entryReport(const Entry& entry)
    {
        const Verdict effective = m_standing.effective(entry);
        line("#### {} at {}{}\n\n{}\n", wordOf(entry.verdict), escaped(shortName(entry.site)),
             m_standing.isLive(entry) ? "" : " (superseded)", escaped(entry.text));
        item("Entry", fmt::format("{} by {}", entry.id, describe(entry.author, entry.carried)));
        item("Site", describe(entry.site) + (entry.candidate.empty() ? ", which no checker found" : ""));
        item("Raised to", effective != entry.verdict ? wordOf(effective) : "");
        item("Supersedes", entry.supersedes);
        item("Safe because", entry.safeBecause);
        item("Reachability", entry.reachability.text);
        item("Fix", entry.fix);
        item("Performance", entry.perf.text);
        for (const Grounding& grounding : entry.grounding) {
            item("Grounded in", fmt::format("{}, revision {}{}{}", grounding.source, grounding.revision,
                                            grounding.date.empty() ? "" : " of " + grounding.date,
                                            grounding.reverified.text.empty() ? "" : ", reverified"));
        }
        item("Caveat", restsOnOldPage(entry) ? "the page is undated, or was over 92 days old" : "");
        item("Verified by", entry.verified ? describe(*entry.verified) : "");
        citations(entry.cites);
        line("");
    }

    void classReport(HazardClass hazard)
    {
        line("### {}\n\n{}\n", wordOf(hazard), textOf(hazard).guidance);
        for (const Entry& entry : m_review.entries) {
            if (entry.hazard == hazard) {
                entryReport(entry);
            }
        }
        std::vector<TextRow> open{{"Candidate without a verdict", "Function", "Hint"}};
        for (const WorkItem& work : std::ranges::equal_range(m_state.items, hazard, {}, &WorkItem::hazard)) {
            if (work.entry == nullptr && work.finding != nullptr) {
                open.push_back({cellText(shortName(work.site)), cellText(work.finding->function),
                                cellText(work.finding->fullHint())});
            }
        }
        if (open.size() > 1) {
            line("{}", tableText(open));
        }
        line("**State:** {}. **Blind spots:** {}.\n",
             exactText(findColumn(m_classes, "State")->cell(static_cast<std::size_t>(hazard)), Unit::Text),
             escaped(blindSpotsOf(hazard)));
    }

    void crossReferences()
    {
        line("## 2. Cross-references\n");
        for (const Entry& entry : m_review.entries) {
            if (!entry.safeBecause.empty()) {
                line("- {}{}: {}", nameOf(entry.id), m_standing.isLive(entry) ? "" : ", superseded",
                     escaped(entry.safeBecause));
                for (const std::string& seam : entry.seams) {
                    line("  - rests on {}, which is {}", codeSpan(seam), wordOf(m_standing.stateOfSeam(seam)));
                }
            }
        }
        line("\n### Seams\n");
        table(seamTable(m_state));
        line("{}", m_review.history.empty() ? "" : "### Decisions that were replaced or repeated\n");
        for (const Remark& remark : m_review.history) {
            line("- {}: {} {}", codeSpan(remark.subject), escaped(remark.text),
                 escaped(remark.author.by + ' ' + remark.author.at));
        }
    }

    void joinReport(const Join& join)
    {
        line("#### {}{}\n\nThe original verdict stands: {}.\n\n{}\n", wordOf(join.verdict),
             m_standing.isLive(join) ? "" : " (superseded)", nameOf(join.target), escaped(join.text));
        item("Record", fmt::format("{} by {}", join.id, describe(join.author, join.carried)));
        for (const ChainLink& link : join.chain) {
            item("Chain", fmt::format("{} → {} → {} guarantees: {}", describe(link.site), link.resource,
                                      wordOf(link.hazard), link.guarantee));
        }
        item(join.type == JoinType::Emergent ? "Gap" : "Seam", join.seam);
        item("Fix", join.fix);
        item("State", join.type == JoinType::Annotation ? describeConfirmation(join, m_state.run.source.get()) : "");
        citations(join.cites);
        line("");
    }

    void joinReports(std::initializer_list<JoinType> types)
    {
        const std::size_t before = m_text.size();
        for (const Join& join : m_review.joins) {
            if (isIn(join.type, types)) {
                joinReport(join);
            }
        }
        line("{}", m_text.size() == before ? "None was recorded.\n" : "");
    }

    void emergentRaces()
    {
        line("\n## 3. Emergent races\n");
        joinReports({JoinType::Emergent});
    }

    void escalations()
    {
        line("## 4. Escalations and annotations\n");
        joinReports({JoinType::Escalation, JoinType::Annotation});
    }

    void totals()
    {
        line("## 5. Totals\n\n{}Live entries, by their own verdict:\n",
             m_state.audit.degraded.empty() ? "" : fmt::format("**{}.** ", kDegraded));
        table(totalsTable(m_state));
        line("- Escalations: {}\n- Emergent races: {}",
             std::ranges::count(m_review.joins, JoinType::Escalation, &Join::type),
             std::ranges::count(m_review.joins, JoinType::Emergent, &Join::type));
        for (const Entry* entry : m_standing.liveEntries()) {
            item("Performance",
                 entry->perf.text.empty() ? "" : fmt::format("{} at {}", entry->perf.text, describe(entry->site)));
        }
        for (const Bound& bound : m_review.bounds) {
            item(bound.isClosed ? "Closed bound" : "Open bound",
                 bound.text + (bound.isClosed ? ". " + bound.closer : ""));
        }
        const std::string_view otherwise =
            m_check.comparedWithPrevious
                ? "Rules M01 to M05 do not all hold: see the violations."
                : "Rules M01 and M02 were not checked, as no previous state of the review was given.";
        line("\n{}\n", m_check.provesNothingLost()
                           ? "Against the previous state of the review, nothing was dropped or downgraded."
                           : otherwise);
    }

    void coverage()
    {
        const std::vector<LedgerRow>& files = m_review.ledger.files;
        line("## 6. Coverage\n");
        item("Roots", fmt::to_string(fmt::join(m_review.ledger.roots, ", ")));
        for (const FileState state : std::views::reverse(every<FileState>())) {
            item(wordOf(state),
                 countOf(static_cast<std::uint64_t>(std::ranges::count(files, state, &LedgerRow::state)), "file"));
            for (const LedgerRow& row : files) {
                if (row.state == state && state != FileState::Audited) {
                    line("  - {} {}", codeSpan(row.file), escaped(row.reason));
                }
            }
        }
        line("\n### Reconciliation with the prior run\n");
        table(reconcileTable(m_state, m_review.reconcile));
    }

    const RunState& m_state;
    const Review& m_review;
    const Standing& m_standing;
    const RuleCheck m_check;
    const Table m_classes = classTable(m_state);
    std::string m_text;
};

/// Before `done` they break no rule yet, but the reviewer must hear of them.
void addStaleCitations(const Run& run, std::vector<Diagnostic>& problems)
{
    const Standing standing(*run.review);
    const auto check = [&](const auto& record) {
        for (const Citation& citation : record.cites) {
            if (isAnyStale({&citation, 1}, run.source.get())) {
                problems.push_back(
                    {"stale_citation",
                     Severity::Warning,
                     printable(fmt::format("{} cites {}, which has changed.", record.id, describe(citation))),
                     run.files.review.string(),
                     {record.origin.line}});
            }
        }
    };
    for (const Entry* entry : standing.liveEntries()) {
        check(*entry);
    }
    std::ranges::for_each(
        run.review->joins | std::views::filter([&](const Join& join) { return standing.isLive(join); }), check);
    std::ranges::for_each(run.review->seams, check);
}

} // namespace

std::vector<Diagnostic> problemsOf(const Run& run)
{
    std::vector<Diagnostic> problems =
        run.review ? checkRules(*run.review, run, run.previous.get()).all() : std::vector<Diagnostic>();
    if (run.review && run.review->status == Status::Open) {
        addStaleCitations(run, problems);
    }
    problems.insert(problems.end(), run.problems.begin(), run.problems.end());
    if (run.audit) {
        const std::vector<fs::path> files = evidenceOf(run);
        for (Diagnostic& caveat :
             caveatsOf(*run.audit, !run.files.audit.empty() || files.empty() ? run.files.audit : files.front())) {
            // A review may go on by hand where the tool gave nothing.
            caveat.severity = run.review ? std::min(caveat.severity, Severity::Warning) : caveat.severity;
            problems.push_back(std::move(caveat));
        }
    }
    return problems;
}

std::vector<fs::path> evidenceOf(const Run& run)
{
    std::vector<fs::path> files{run.files.review, run.files.audit, run.files.prior, run.files.previous,
                                run.registry->userFile};
    if (run.audit) {
        const AuditInputs& inputs = run.audit->inputs;
        files.insert(files.end(), inputs.facts.begin(), inputs.facts.end());
        files.insert(files.end(), {inputs.defines, inputs.coverage});
    }
    std::erase_if(files, std::not_fn(isRegularFile));
    return files;
}

Result<Report> reportOf(const RunState& state, const Progress& progress)
{
    const Review& review = *state.review;
    const bool isComplete = review.status == Status::Done && review.mode == Mode::Exhaustive;
    const std::vector<fs::path> files = evidenceOf(state.run);
    ReportWriter writer(state);
    Report report{
        .title = fmt::format("LLK race audit of {}: {}", wordOf(review.arch), isComplete ? "exhaustive" : "bounded")};
    report.summary = writer.summary(report.title);
    report.details = writer.details();
    if (Graph graph = seamGraphOf(state).graph; !graph.nodes.empty()) {
        Figure& figure = report.figures.emplace_back();
        figure.title = graph.title;
        figure.graph = std::make_shared<const Graph>(std::move(graph));
    }
    report.sheets = {{"Classes", classTable(state)},
                     {"Sites", workTable(state)},
                     {"Seams", seamTable(state)},
                     {"Annotations", annotationTable(state)},
                     {"Ledger", ledgerTable(state)}};
    report.root = files.empty() ? normalPath(".") : normalPath(files.front()).parent_path();
    report.checks = {state.run.review ? "The review against rules M00 to M20, except those listed as not checked"
                                      : "None: the audit has no review yet"};
    report.problems = problemsOf(state.run);
    for (const fs::path& file : files) {
        const Result<std::string> hash = sha256OfFile(file, progress);
        if (!hash) {
            return Failure(hash.error());
        }
        (isIn(file, state.audit.inputs.facts) ? report.captures : report.files)
            .push_back({normalPath(file).lexically_relative(report.root), *hash});
    }
    return report;
}

} // namespace assay::llk

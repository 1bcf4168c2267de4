#include "analysis/llk/publish/tables.h"

#include "analysis/core/text.h"
#include "analysis/llk/catalogue.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

namespace assay::llk {

namespace {

using Row = std::vector<Cell>;

constexpr const char* kNone = "Nobody has given such a verdict";

/// The cells own their texts, so the table can outlive the run.
Table tableFrom(std::vector<Heading> headings, std::vector<Row> rows)
{
    TableBuilder builder(std::move(rows));
    for (std::size_t column = 0; column < headings.size(); ++column) {
        builder.add(std::move(headings[column]), [column](const Row& row) { return row.at(column); });
    }
    return builder.finish();
}

Cell text(std::string_view value)
{
    return value.empty() ? Cell() : Cell(std::string(value));
}

Cell number(std::uint64_t value)
{
    return static_cast<std::int64_t>(value);
}

Heading title(std::string name)
{
    return {.name = std::move(name), .isTitle = true};
}

Heading count(std::string_view name, std::string blankMeans = {})
{
    return {.name = std::string(name), .unit = Unit::Count, .blankMeans = std::move(blankMeans)};
}

Heading detail(std::string name)
{
    return {.name = std::move(name), .isDetail = true};
}

std::string listOf(const std::vector<HazardClass>& classes)
{
    std::vector<std::string_view> words;
    std::ranges::transform(classes, std::back_inserter(words), [](HazardClass hazard) { return wordOf(hazard); });
    return words.size() == kWords<HazardClass>.size() ? "all" : fmt::to_string(fmt::join(words, ", "));
}

std::string stateOfClass(const RunState& state, HazardClass hazard, std::uint64_t due)
{
    const std::vector<Checker> checkers = checkersOf(hazard);
    if (state.review->classes[hazard].value_or(ClassState()).isClosed) {
        return "closed";
    }
    if (due > 0 || state.audit.count(hazard) > 0) {
        return due > 0 ? "to review" : "reviewed";
    }
    if (checkers.empty()) {
        return "has no checker";
    }
    const bool lacksFacts =
        isIn(kEmptyFacts, state.audit.degraded) ||
        (isIn("NO_KERNEL_FACTS", state.audit.bounds) && (hazard == HazardClass::Cb || hazard == HazardClass::Noc));
    const auto ran = [&](Checker checker) { return state.audit.wasRun[checker]; };
    return lacksFacts || std::ranges::none_of(checkers, ran) ? "not analysed" : std::string(kNoPattern);
}

Row classRow(const RunState& state, HazardClass hazard)
{
    std::uint64_t due = 0;
    std::array<std::uint64_t, kRaceRank + 1> ranks{};
    for (const WorkItem& item : std::ranges::equal_range(state.items, hazard, {}, &WorkItem::hazard)) {
        item.effective ? ++ranks.at(static_cast<std::size_t>(rankOf(*item.effective))) : ++due;
    }
    std::set<std::string> bounds;
    for (const Bound& bound : state.review->bounds) {
        if (!bound.isClosed && isIn(hazard, bound.classes)) {
            bounds.insert(meaningOfNote(bound.text).empty() ? bound.text : bound.text.substr(0, bound.text.find(':')));
        }
    }
    const std::string word = stateOfClass(state, hazard, due);
    const auto some = [](std::uint64_t value) {
        return value > 0 ? number(value) : Cell();
    }; // "0 races" would be a claim
    const bool isUnknown = word == "not analysed" || checkersOf(hazard).empty();
    return {wordOf(hazard),      word,           isUnknown ? Cell() : number(state.audit.count(hazard)),
            some(due),           some(ranks[0]), some(ranks[1]),
            some(ranks[2]),      some(ranks[3]), text(fmt::to_string(fmt::join(bounds, ", "))),
            blindSpotsOf(hazard)};
}

std::vector<Heading> withArchitectures(std::vector<Heading> headings, std::span<const RunState* const> runs,
                                       Heading like)
{
    for (const RunState* run : runs) {
        like.name = wordOf(run->audit.arch);
        headings.push_back(like);
    }
    return headings;
}

std::string verdictAt(const Standing& standing, const Entry* entry)
{
    return entry == nullptr ? "" : fmt::format("{} at {}", wordOf(standing.effective(*entry)), shortName(entry->site));
}

} // namespace

Table hintTable(const Audit& audit)
{
    std::vector<Row> rows;
    for (const Checker checker : every<Checker>()) {
        std::map<std::string, std::uint64_t> hints;
        for (const Finding& finding : std::ranges::equal_range(audit.findings, checker, {}, &Finding::checker)) {
            ++hints[finding.fullHint()];
        }
        for (const auto& [hint, times] : hints) {
            rows.push_back({wordOf(checker), hint, number(times)});
        }
        if (hints.empty()) {
            const bool ran = audit.wasRun[checker] && !isIn(kEmptyFacts, audit.degraded);
            rows.push_back({wordOf(checker), ran ? kNoPattern : "not analysed", ran ? number(0) : Cell()});
        }
    }
    return tableFrom({{"Checker"}, {"Hint"}, count("Candidates", "Not analysed")}, std::move(rows));
}

Table classTable(const RunState& state)
{
    std::vector<Row> rows;
    for (const HazardClass hazard : every<HazardClass>()) {
        rows.push_back(classRow(state, hazard));
    }
    return tableFrom({{"Class"},
                      {"State"},
                      count("Candidates", "Not analysed"),
                      count("Open", "None"),
                      count("Safe", kNone),
                      count("Latent", kNone),
                      count("Uncertain", kNone),
                      count("Races", kNone),
                      {"Bounded by"},
                      detail("Blind spots")},
                     std::move(rows));
}

Table workTable(const RunState& state)
{
    std::vector<Row> rows;
    for (const WorkItem& item : state.items) {
        const Finding finding = item.finding != nullptr ? *item.finding : Finding();
        rows.push_back({wordOf(item.hazard), shortName(item.site), text(finding.function), text(finding.fullHint()),
                        item.state(), item.entry != nullptr ? text(item.entry->id) : Cell(), text(finding.id),
                        item.site.file});
    }
    return tableFrom(
        {{"Class"}, {"Site"}, {"Function"}, {"Hint"}, {"State"}, {"Entry"}, detail("Candidate"), detail("File")},
        std::move(rows));
}

Table seamTable(const RunState& state)
{
    std::vector<Row> rows;
    for (const Seam& seam : state.seams()) {
        const SeamRecord* record = state.standing.seam(seam.id);
        rows.push_back({wordOf(seam.row), seam.key, text(baseName(seam.file)), text(seam.function),
                        wordOf(state.standing.stateOfSeam(seam.id)), record != nullptr ? text(record->text) : Cell(),
                        record != nullptr ? text(record->author.by) : Cell(), seam.id});
    }
    return tableFrom({{"Row"}, {"Resource"}, {"File"}, {"Function"}, {"State"}, {"Reason"}, {"By"}, detail("Seam")},
                     std::move(rows));
}

Table annotationTable(const RunState& state)
{
    std::vector<Row> rows;
    for (const Join* join : state.annotations()) {
        const Signature confirmed = join->confirmed.value_or(Signature());
        rows.push_back({verdictAt(state.standing, state.standing.entry(join->target)), join->text, join->author.by,
                        wordOf(stateOf(*join, state.run.source.get())),
                        text(confirmed.by + (isSamePerson(confirmed.by, join->author.by) ? ", the author" : "")),
                        join->id});
    }
    return tableFrom({title("Flag"), title("Evidence"), {"By"}, {"State"}, {"Confirmed by"}, detail("Annotation")},
                     std::move(rows));
}

Table secondCheckTable(const RunState& state)
{
    std::vector<Row> rows;
    for (const Entry* entry : state.secondChecks()) {
        const std::string due = rankOf(entry->verdict) > 0 ? "required" : "offered";
        rows.push_back({verdictAt(state.standing, entry), entry->text, entry->author.by,
                        entry->verified ? "verified by " + describe(*entry->verified) : due, entry->id});
    }
    return tableFrom({title("Verdict"), title("Reason"), {"By"}, title("Second check"), detail("Entry")},
                     std::move(rows));
}

Table sourceTable(const RunState& state)
{
    const Registry& registry = *state.run.registry;
    std::vector<Row> rows;
    for (const SourceStatus& source : state.review->preflight.sources) {
        const SourceRole* role = registry.sources.of(source.id);
        const bool isMissing = source.state == SourceState::No || source.state == SourceState::IndexDown;
        rows.push_back({source.id, wordOf(source.state),
                        isMissing ? boundedBy(source.id, state.audit.arch, registry) : Cell(), text(source.note),
                        role != nullptr ? role->role : Cell()});
    }
    return tableFrom({{"Source"}, {"State"}, {"Without it"}, {"Note"}, detail("What it is")}, std::move(rows));
}

Table boundTable(const RunState& state)
{
    std::vector<Row> rows;
    rows.reserve(state.review->bounds.size());
    for (const Bound& bound : state.review->bounds) {
        rows.push_back({bound.text, listOf(bound.classes), text(bound.isClosed ? "closed" : "open"), text(bound.closer),
                        bound.id});
    }
    return tableFrom({title("Bound"), {"Classes"}, {"State"}, {"Closed by"}, detail("Id")}, std::move(rows));
}

Table ledgerTable(const RunState& state)
{
    std::map<std::string_view, const AuditedFile*> parsed;
    std::map<std::string_view, std::pair<std::uint64_t, std::uint64_t>> work; // all, and due
    for (const AuditedFile& file : state.audit.files) {
        parsed[file.file] = &file;
    }
    for (const WorkItem& item : state.items) {
        ++work[item.site.file].first;
        work[item.site.file].second += item.isDue() ? 1U : 0U;
    }
    std::vector<Row> rows;
    for (const LedgerRow& row : state.review->ledger.files) {
        const AuditedFile* file = parsed[row.file];
        rows.push_back({row.file, wordOf(row.state), file != nullptr ? number(file->facts) : Cell(),
                        file != nullptr ? number(file->parseErrors) : Cell(), number(work[row.file].first),
                        number(work[row.file].second), text(row.author.by), text(row.reason)});
    }
    return tableFrom({title("File"),
                      {"State"},
                      count("Facts", "Not parsed"),
                      count("Parse errors", "Not parsed"),
                      count("Sites"),
                      count("Open"),
                      {"By"},
                      {"Reason"}},
                     std::move(rows));
}

Table reconcileTable(const RunState& state, std::span<const ReconcileRow> rows)
{
    const Review none;
    const Standing before(state.run.prior ? *state.run.prior : none);
    std::vector<Row> cells;
    for (const ReconcileRow& row : rows) {
        const Entry* prior = before.entry(row.prior);
        const Entry* entry = state.standing.entry(row.entry);
        const std::string_view how = entry != nullptr && entry->carried ? "carried over" : "decided anew";
        cells.push_back({row.prior, text(verdictAt(before, prior)), wordOf(row.outcome),
                         text(verdictAt(state.standing, entry)), entry != nullptr ? how : Cell(), text(row.entry),
                         prior != nullptr ? prior->text : Cell()});
    }
    return tableFrom({detail("Prior entry"),
                      title("Then"),
                      {"Outcome"},
                      title("Now"),
                      {"How"},
                      detail("Entry"),
                      detail("Prior text")},
                     std::move(cells));
}

Table totalsTable(const RunState& state)
{
    std::set verdicts{Verdict::FalsePositive, Verdict::Uncertain};
    Per<HazardClass, Per<Verdict, std::uint64_t>> counts{};
    for (const Entry* entry : state.standing.liveEntries()) {
        verdicts.insert(entry->verdict);
        ++counts[entry->hazard][entry->verdict];
    }
    std::vector<Heading> headings{{"Class"}};
    std::ranges::transform(verdicts, std::back_inserter(headings),
                           [](Verdict verdict) { return count(wordOf(verdict)); });
    std::vector<Row> rows;
    for (const HazardClass hazard : every<HazardClass>()) {
        Row& row = rows.emplace_back(Row{wordOf(hazard)});
        std::ranges::transform(verdicts, std::back_inserter(row),
                               [&](Verdict verdict) { return number(counts[hazard][verdict]); });
    }
    return tableFrom(std::move(headings), std::move(rows));
}

Table driftTable(std::vector<Drift> drift)
{
    std::vector<Row> rows;
    rows.reserve(drift.size());
    for (Drift& each : drift) {
        rows.push_back({wordOf(each.rule), std::move(each.name), each.gap.empty() ? "new" : "known gap " + each.gap,
                        wordOf(each.checker), each.table, each.site ? shortName(*each.site) : Cell(), each.text});
    }
    return tableFrom({{"Rule"}, {"Name"}, {"State"}, {"Checker"}, {"Table"}, {"Site"}, {"Sign"}}, std::move(rows));
}

Table changeTable(std::span<const Change> changes)
{
    std::vector<Row> rows;
    for (const Change& change : changes) {
        const Finding& finding = change.finding();
        rows.push_back({wordOf(change.kind), wordOf(finding.checker), shortName(finding.anchor), text(finding.function),
                        change.before != nullptr ? change.before->fullHint() : Cell(),
                        change.after != nullptr ? change.after->fullHint() : Cell(), finding.id});
    }
    return tableFrom(
        {{"Change"}, {"Checker"}, {"Site"}, {"Function"}, title("Before"), title("After"), detail("Candidate")},
        std::move(rows));
}

Table acrossTable(std::span<const RunState* const> runs, std::string_view function)
{
    // A word's number differs between architectures, so it is no part of what makes candidates alike.
    using Likeness = std::tuple<Checker, std::string, std::string>;
    std::map<std::pair<Likeness, std::size_t>, Row> rows;
    for (std::size_t column = 0; column < runs.size(); ++column) {
        std::map<Likeness, std::size_t> seen;
        for (const WorkItem& item : runs[column]->items) {
            if (const Finding* f = item.finding; f != nullptr && f->function == function) {
                const std::string kind = f->kind.substr(0, f->kind.find("@CONFIG"));
                const Likeness likeness{f->checker, kind, f->subject};
                Row& row =
                    rows.try_emplace({likeness, seen[likeness]++}, Row{std::string(trimmed(kind + ' ' + f->subject))})
                        .first->second;
                row.resize(runs.size() + 1);
                row[column + 1] = fmt::format("{} · {} · line {}", f->fullHint(), item.state(), item.site.line);
            }
        }
    }
    const auto cells = std::views::values(rows);
    return tableFrom(
        withArchitectures({title("Candidate")}, runs, {.isTitle = true, .blankMeans = "No such candidate"}),
        {cells.begin(), cells.end()});
}

Table functionTable(std::span<const RunState* const> runs)
{
    std::map<std::string, std::vector<std::uint64_t>> counts;
    std::set<std::string> ofKernels;
    for (std::size_t column = 0; column < runs.size(); ++column) {
        for (const Finding& finding : runs[column]->audit.findings) {
            ++counts.try_emplace(finding.function, runs.size()).first->second[column];
            if (isKernelPath(finding.anchor.file)) {
                ofKernels.insert(finding.function);
            }
        }
    }
    std::vector<Row> rows;
    for (const auto& [function, each] : counts) {
        Row& row = rows.emplace_back(Row{function});
        for (std::size_t column = 0; column < runs.size(); ++column) {
            const bool isUnseen = each[column] == 0 && ofKernels.contains(function) &&
                                  isIn("NO_KERNEL_FACTS", runs[column]->audit.bounds);
            row.push_back(isUnseen ? Cell() : Cell(number(each[column])));
        }
    }
    return tableFrom(withArchitectures({title("Function")}, runs, count("")), std::move(rows));
}

} // namespace assay::llk

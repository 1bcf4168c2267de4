#include "analysis/llk/review/actions.h"

#include "analysis/core/confirmation.h"
#include "analysis/core/documents/field.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/llk/catalogue.h"
#include "analysis/llk/review/carry_over.h"
#include "analysis/llk/review/rules.h"
#include "analysis/llk/review/standing.h"

#include <fmt/format.h>

namespace assay::llk {

namespace {

void require(bool holds, std::string_view rule, std::string_view message)
{
    if (!holds) {
        reject(rule, {}, printable(message));
    }
}

auto& existing(auto& records, std::string_view id, std::string_view kind)
{
    auto* record = findById(records, id);
    if (record == nullptr) {
        reject("M08", {}, fmt::format("There is no {} \"{}\".", kind, printable(id)));
    }
    return *record;
}

void requireChoice(const Review& review)
{
    require(review.preflight.choice.has_value(), "M14", "Go through the source preflight first.");
}

std::string reasonIn(const Statement& statement)
{
    require(!trimmed(statement.text).empty(), "M00", "Say why, in a sentence or two.");
    return std::string(trimmed(statement.text));
}

/// The quotations, then the function around each site.
std::vector<Citation> citationsFor(const Statement& statement, const auto& sites, const Run& run)
{
    require(run.source || statement.quotations.empty(), "bad_citation",
            "Lines can only be cited with the source tree.");
    std::vector<Citation> cites;
    cites.reserve(statement.quotations.size());
    for (const Quotation& quotation : statement.quotations) {
        cites.push_back(orReject(run.source->cite(quotation.file, quotation.lines)));
    }
    for (const Site& site : sites) {
        if (const auto function = run.source ? run.source->citeFunction(site.file, site.line) : std::nullopt;
            function && !isIn(*function, cites)) {
            cites.push_back(*function);
        }
    }
    return cites;
}

SeamRecord& recordOfSeam(Review& review, const std::string& id)
{
    if (SeamRecord* record = findById(review.seams, id)) {
        return *record;
    }
    const std::optional<SeamRow> row = fromWord<SeamRow>(id.substr(0, id.find('|')));
    if (!row || std::ranges::count(id, '|') < 3 || id.ends_with('|')) {
        reject("M08", {}, fmt::format("\"{}\" is no seam. An id has the form ROW|FILE|FUNCTION|KEY.", printable(id)));
    }
    return review.seams.emplace_back(SeamRecord{id, *row});
}

void setSeam(Review& review, const Run& run, const Statement& statement, const std::string& id, SeamState state)
{
    requireChoice(review);
    SeamRecord& record = recordOfSeam(review, id);
    require(record.state != SeamState::Unmet || state == SeamState::Unmet, "M10",
            "The seam has an emergent race, which cannot be withdrawn. Annotate its entry if there is evidence against "
            "it.");
    remember(review, record);
    const Seam* proposed = run.audit->findSeam(id);
    const Seam seam = proposed != nullptr ? *proposed : Seam();
    record = {id,
              record.row,
              state,
              reasonIn(statement),
              citationsFor(statement, seam.sites, run),
              signNow(statement.by),
              proposed != nullptr ? summaryOf(seam) : "",
              {},
              record.origin};
}

Join joinOn(const Entry& target, JoinType type, Verdict verdict, const Statement& statement, const Run& run)
{
    return {.id = newId("J"),
            .type = type,
            .target = target.id,
            .verdict = verdict,
            .text = reasonIn(statement),
            .author = signNow(statement.by),
            .cites = citationsFor(statement, std::span<const Site>(), run)};
}

const Entry& liveEntry(const Review& review, std::string_view id)
{
    const Entry& entry = existing(review.entries, id, "entry");
    require(Standing(review).isLive(entry), "M08", "The entry has been superseded.");
    return entry;
}

/// The entry for one candidate, or for the model's own site if `finding` is null.
Entry entryOf(Entry entry, const Finding* finding, const Statement& statement, const Standing& standing, const Run& run)
{
    std::vector<Site> sites{entry.site};
    if (finding != nullptr) {
        const Entry* earlier = standing.entryFor(finding->id);
        entry.hazard = classOf(finding->checker);
        entry.candidate = finding->id;
        entry.site = finding->anchor;
        entry.seen = summaryOf(*finding);
        entry.supersedes = earlier != nullptr ? earlier->id : "";
        sites = finding->sites;
        for (const Seam* seam :
             restsOnAssumption(entry.verdict) ? seamsUnder(*finding, *run.audit) : std::vector<const Seam*>()) {
            entry.seams.push_back(seam->id);
        }
        sortDistinct(entry.seams);
    }
    if (const Entry* earlier = standing.entry(entry.supersedes)) {
        require(standing.isLive(*earlier) && earlier->candidate == entry.candidate && earlier->hazard == entry.hazard &&
                    earlier->site.file == entry.site.file,
                "M04", "A correction must be of a live entry, and of the same candidate, class and file.");
        const Verdict before = standing.effective(*earlier);
        require(rankOf(entry.verdict) >= rankOf(before) || !statement.quotations.empty(), "M04",
                fmt::format("{} would lower {} at {}. Cite the lines that show why, or annotate the flag.",
                            wordOf(entry.verdict), wordOf(before), shortName(entry.site)));
    }
    entry.id = newId("E");
    entry.text = reasonIn(statement);
    entry.author = signNow(statement.by);
    entry.cites = citationsFor(statement, sites, run);
    return entry;
}

} // namespace

Signature signNow(std::string_view by)
{
    require(!trimmed(by).empty(), "M00", "A decision needs the name of the person who makes it.");
    return {std::string(trimmed(by)), nowUtc()};
}

Edit proceed(std::string by, std::vector<SourceStatus> sources, std::optional<Mode> mode)
{
    return [by = std::move(by), sources = std::move(sources), mode](Review& review, const Run& run) {
        Preflight& preflight = review.preflight;
        Texts changes;
        for (const SourceStatus& source : sources) {
            SourceStatus* known = findById(preflight.sources, source.id);
            if (known == nullptr || known->state != source.state) {
                changes.push_back(fmt::format("{} is now {}", source.id, wordOf(source.state)));
            }
            (known != nullptr ? *known : preflight.sources.emplace_back()) = source;
        }
        if (!preflight.choice) {
            preflight.choice = Choice::Proceed;
            preflight.author = signNow(by);
        } else if (!changes.empty()) {
            review.history.push_back(
                {"preflight", fmt::format("Proceeded again: {}.", fmt::join(changes, ", ")), signNow(by)});
        }
        review.mode = mode.value_or(review.mode);
        require(review.mode != Mode::Exhaustive || !run.audit->changedFiles, "M18",
                "An audit of changed files cannot be exhaustive.");
        alignWithAudit(review, run);
        carryOver(review, run);
    };
}

Edit giveVerdict(Statement statement, Entry model, Texts candidates)
{
    sortDistinct(candidates);
    return [statement = std::move(statement), model = std::move(model),
            candidates = std::move(candidates)](Review& review, const Run& run) {
        requireChoice(review);
        require(!candidates.empty() || (!model.site.file.empty() && model.site.line > 0), "M00",
                "Name a candidate, or a file and a line.");
        std::vector<Entry> entries;
        entries.reserve(candidates.size());
        const Standing standing(review);
        for (const std::string& id : candidates) {
            entries.push_back(
                entryOf(model, &existing(run.audit->findings, id, "candidate"), statement, standing, run));
        }
        if (candidates.empty()) {
            entries.push_back(entryOf(model, nullptr, statement, standing, run));
        }
        const auto priors = priorEntriesByCandidate(run);
        for (Entry& entry : entries) {
            for (const std::string& seam : entry.seams) {
                recordOfSeam(review, seam);
            }
            review.entries.push_back(entry);
            // The reviewer was shown the prior verdict beside this candidate, so the two are matched.
            if (const auto prior = priors.find(entry.candidate); prior != priors.end() && !entry.cites.empty()) {
                matchPrior(prior->second->id, entry.id)(review, run);
            }
        }
        reconcileAnew(review, run);
    };
}

Edit escalate(Statement statement, std::string entry, Verdict verdict)
{
    return [statement = std::move(statement), entry = std::move(entry), verdict](Review& review, const Run& run) {
        require(verdict < Verdict::EmergentRace, "M10", "An emergent race is raised on its seam.");
        review.joins.push_back(joinOn(liveEntry(review, entry), JoinType::Escalation, verdict, statement, run));
        reconcileAnew(review, run);
    };
}

Edit annotate(Statement statement, std::string entry)
{
    return [statement = std::move(statement), entry = std::move(entry)](Review& review, const Run& run) {
        const Entry& target = existing(review.entries, entry, "entry");
        require(!statement.quotations.empty(), "M05", "An annotation must cite the lines that make the site safe.");
        Join annotation = joinOn(target, JoinType::Annotation, Verdict::AnnotatedSafe, statement, run);
        for (const Join* earlier : Standing(review).joinsOn(target)) {
            const bool yields = annotation.supersedes.empty() || isAnyStale(earlier->cites, run.source.get());
            annotation.supersedes =
                earlier->type == JoinType::Annotation && yields ? earlier->id : annotation.supersedes;
        }
        review.joins.push_back(std::move(annotation));
    };
}

Edit confirm(std::string by, std::string annotation)
{
    return [by = std::move(by), id = std::move(annotation)](Review& review, const Run& run) {
        Join& join = existing(review.joins, id, "annotation");
        require(join.type == JoinType::Annotation && Standing(review).isLive(join), "M05",
                "Only a live annotation can be confirmed.");
        require(run.source != nullptr, "M19",
                "Confirming needs the source tree, to show that the cited lines still stand.");
        require(!isAnyStale(join.cites, run.source.get()), "M19",
                "The cited lines have changed. Annotate the entry anew.");
        require(!join.confirmed, "M02", "The annotation is confirmed already.");
        join.confirmed = signNow(by);
    };
}

Edit verify(std::string by, std::string entry)
{
    return [by = std::move(by), id = std::move(entry)](Review& review, const Run&) {
        Entry& checked = existing(review.entries, liveEntry(review, id).id, "entry");
        require(!isSamePerson(by, checked.author.by), "M18",
                "The check must be made by another person than the author.");
        require(!checked.verified, "M02", "The entry is verified already.");
        checked.verified = signNow(by);
    };
}

Edit decideSeam(Statement statement, std::string seam, SeamState state)
{
    return [statement = std::move(statement), id = std::move(seam), state](Review& review, const Run& run) {
        require(state != SeamState::Unmet, "M10", "A seam becomes unmet by raising its emergent race.");
        setSeam(review, run, statement, id, state);
        std::vector<Join> escalations;
        const Standing standing(review);
        for (const Entry* entry : standing.liveEntries()) {
            if (state == SeamState::NoAuthority && isIn(id, entry->seams) &&
                rankOf(standing.effective(*entry)) < kUncertainRank) {
                escalations.emplace_back(joinOn(*entry, JoinType::Escalation, Verdict::Uncertain, statement, run))
                    .seam = id;
            }
        }
        std::ranges::move(escalations, std::back_inserter(review.joins));
        reconcileAnew(review, run);
    };
}

Edit raiseEmergent(Statement statement, EmergentRace race)
{
    return [statement = std::move(statement), race = std::move(race)](Review& review, const Run& run) {
        setSeam(review, run, statement, race.seam, SeamState::Unmet);
        Join join = joinOn(liveEntry(review, race.target), JoinType::Emergent, Verdict::EmergentRace, statement, run);
        std::vector<Site> sites;
        for (const ChainLink& link : race.chain) {
            require(!trimmed(link.guarantee).empty(), "M10", "Say what each link of the chain guarantees.");
            sites.push_back(link.site);
        }
        join.cites = citationsFor(statement, sites, run);
        join.seam = race.seam;
        join.chain = race.chain;
        join.fix = race.fix;
        if (SeamRecord& seam = recordOfSeam(review, race.seam); seam.cites.empty()) {
            seam.cites = join.cites;
        }
        review.joins.push_back(std::move(join));
        reconcileAnew(review, run);
    };
}

Edit markFiles(std::string by, Texts files, FileState state, std::string reason)
{
    return [by = std::move(by), files = std::move(files), state, reason = std::move(reason)](Review& review,
                                                                                             const Run& run) {
        for (const std::string& file : files) {
            const auto row = std::ranges::find(review.ledger.files, file, &LedgerRow::file);
            require(row != review.ledger.files.end(), "M15", fmt::format("The ledger has no file {}.", file));
            const SourceFile* source = run.source ? run.source->file(file) : nullptr;
            *row = {file, state, reason, signNow(by), source != nullptr ? sha256Of(source->bytes()) : "", row->origin};
        }
    };
}

Edit addBound(std::string text, std::vector<HazardClass> classes)
{
    return [text = std::move(text), classes = std::move(classes)](Review& review, const Run&) {
        review.bounds.push_back(
            {newId("B"), reasonIn({.text = text}), classes.empty() ? listOfEvery<HazardClass>() : classes});
        reopenBoundedClasses(review);
    };
}

Edit closeBound(Statement statement, std::string bound)
{
    return [statement = std::move(statement), id = std::move(bound)](Review& review, const Run&) {
        Bound& closed = existing(review.bounds, id, "bound");
        require(!closed.isClosed, "M16", "The bound is closed already.");
        closed.closer = fmt::format("{} ({})", reasonIn(statement), describe(signNow(statement.by)));
        closed.isClosed = true;
    };
}

Edit closeClass(HazardClass hazard, bool isClosed)
{
    return [=](Review& review, const Run& run) {
        const Standing standing(review);
        for (const Finding& finding : run.audit->findings) {
            require(!isClosed || classOf(finding.checker) != hazard || standing.entryFor(finding.id) != nullptr, "M17",
                    "The class still has candidates without a verdict.");
        }
        ClassState state =
            review.classes[hazard].value_or(ClassState{static_cast<std::uint32_t>(run.audit->count(hazard))});
        state.isClosed = isClosed;
        review.classes[hazard] = state;
    };
}

Edit finish()
{
    return [](Review& review, const Run&) {
        requireChoice(review);
        review.status = Status::Done;
    };
}

Remark remarkOn(const SeamRecord& seam)
{
    return {seam.id, fmt::format("{}: {}", wordOf(seam.state), seam.text), seam.author, seam.cites};
}

void remember(Review& review, const SeamRecord& seam)
{
    if (seam.state != SeamState::Open || !seam.text.empty()) {
        remember(review, remarkOn(seam));
    }
}

void remember(Review& review, Remark remark)
{
    if (!isIn(remark, review.history)) {
        review.history.push_back(std::move(remark));
    }
}

} // namespace assay::llk

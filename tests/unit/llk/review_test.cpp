#include "analysis/core/text.h"
#include "analysis/llk/open.h"
#include "analysis/llk/publish/difference.h"
#include "analysis/llk/publish/report.h"
#include "analysis/llk/publish/tables.h"
#include "analysis/llk/review/merge.h"
#include "analysis/llk/review/rules.h"
#include "tests/support/random.h"
#include "tests/unit/llk/sample.h"

namespace assay::llk {

using test::forSeeds;
using test::Random;

namespace {

template <typename List>
auto anyOf(Random& random, const List& list)
{
    return list.empty() ? typename List::value_type() : list[random.below(list.size())];
}

/// Any action, with no regard for whether it is allowed.
Edit randomEdit(Random& random, const Review& review, const Run& run)
{
    Statement statement{random.among({"first", "second"}), "text " + std::to_string(random.below(1000))};
    if (random.oneIn(3)) {
        statement.quotations = {{kPack, {6, static_cast<std::uint32_t>(random.between(6, 12))}}};
    }
    const Verdict verdict = anyOf(random, listOfEvery<Verdict>());
    const Entry entry = anyOf(random, review.entries);
    const std::string seam = anyOf(random, run.audit->seams).id;
    Entry byHand = modelOf(verdict);
    byHand.site = {kPack, 9};
    byHand.supersedes = random.oneIn(2) ? entry.id : "";
    const std::vector<ChainLink> chain{{HazardClass::Mmio, {kPack, 9}, "cfg:1", "one"},
                                       {anyOf(random, listOfEvery<HazardClass>()), {kPack, 8}, "cfg:1", "two"}};
    const Edit decide = giveVerdict(statement, modelOf(verdict),
                                    {run.audit->findings[random.below(4)].id, run.audit->findings[random.below(8)].id});
    return random.among<Edit>({decide, decide, decide, giveVerdict(statement, byHand, {}),
                               escalate(statement, entry.id, verdict), annotate(statement, entry.id),
                               confirm(statement.by, anyOf(random, review.joins).id), verify(statement.by, entry.id),
                               decideSeam(statement, seam, anyOf(random, listOfEvery<SeamState>())),
                               raiseEmergent(statement, {seam, entry.id, chain, "fix"}), addBound(statement.text, {}),
                               closeBound(statement, anyOf(random, review.bounds).id), finish()});
}

/// Worked out the slow way, without Standing.
int effectiveRank(const Review& review, const Entry& entry)
{
    int rank = rankOf(entry.verdict);
    for (const Join& join : review.joins) {
        rank = join.target == entry.id ? std::max(rank, rankOf(join.verdict)) : rank;
    }
    return rank;
}

void requireAllKept(const Review& before, const Review& after)
{
    for (Entry entry : before.entries) {
        const Entry* kept = findById(after.entries, entry.id);
        REQUIRE(kept != nullptr);
        entry.verified = kept->verified;
        REQUIRE((entry == *kept && effectiveRank(after, entry) >= effectiveRank(before, entry)));
    }
    for (Join join : before.joins) {
        const Join* kept = findById(after.joins, join.id);
        REQUIRE(kept != nullptr);
        join.confirmed = kept->confirmed;
        REQUIRE((join == *kept));
    }
    for (const SeamRecord& seam : before.seams) {
        const SeamRecord* kept = findById(after.seams, seam.id);
        REQUIRE(kept != nullptr);
        REQUIRE((seam.state != SeamState::Unmet || kept->state == SeamState::Unmet));
        REQUIRE((seam.text.empty() || *kept == seam || isIn(remarkOn(seam), after.history)));
    }
    REQUIRE(std::ranges::all_of(before.bounds,
                                [&](const Bound& bound) { return findById(after.bounds, bound.id) != nullptr; }));
}

/// Returns how many of the edits were accepted.
int wander(Random& random, Review& review, const Run& run, int steps)
{
    int accepted = 0;
    for (int step = 0; step < steps; ++step) {
        const Result<Review> next = amend(review, run, randomEdit(random, review, run));
        if (!next) {
            continue;
        }
        requireAllKept(review, *next);
        for (const Entry& entry : std::span(next->entries).subspan(review.entries.size())) {
            const Entry* earlier = findById(review.entries, entry.supersedes);
            const bool lowers = earlier != nullptr && rankOf(entry.verdict) < effectiveRank(review, *earlier);
            REQUIRE((!lowers || !std::ranges::all_of(entry.cites, &Citation::isAutomatic)));
        }
        REQUIRE(checkRules(*next, run, &review).violations.empty());
        review = *next;
        ++accepted;
    }
    return accepted;
}

} // namespace

TEST_CASE("No sequence of review actions drops a finding, or lowers one without chosen evidence", "[llk]")
{
    const Sample sample;
    const Run run = sample.fresh();
    int accepted = 0;
    forSeeds(20, [&](Random& random) {
        Review review = *run.review;
        accepted += wander(random, review, run, 50);
    });
    CHECK(accepted > 200);
}

TEST_CASE("Merging two reviewers' files loses nothing of either, and merging again adds nothing", "[llk]")
{
    const Sample sample;
    const Run run = sample.fresh();
    forSeeds(15, [&](Random& random) {
        Review ours = *run.review;
        wander(random, ours, run, 10);
        Review theirs = ours;
        wander(random, ours, run, 20);
        wander(random, theirs, run, 20);
        const Review merged = valueOf(amend(ours, run, mergeIn(theirs)));
        requireAllKept(ours, merged);
        requireAllKept(theirs, merged);
        const Review again = valueOf(amend(merged, run, mergeIn(theirs)));
        REQUIRE((again.entries == merged.entries && again.joins == merged.joins));
    });
}

TEST_CASE("Records that were numbered by hand are renamed in a merge, with what refers to them", "[llk]")
{
    const Sample sample;
    const Run run = sample.fresh();
    const auto numbered = [&](std::string_view part) {
        Review review = valueOf(amend(
            *run.review, run, giveVerdict({"first", "why"}, modelOf(Verdict::Latent), {candidateWith(run, part)})));
        review.entries.back().id = "E1";
        return valueOf(amend(review, run, escalate({"first", "worse"}, "E1", Verdict::Race)));
    };
    const Review merged = valueOf(amend(numbered("reg_write"), run, mergeIn(numbered("FACE_ROWS"))));
    REQUIRE(merged.entries.size() == 2);
    CHECK(merged.joins.at(1).target == merged.entries[1].id);
    CHECK(merged.entries[1].id != "E1");
    CHECK(refusalOf(amend(merged, run, mergeIn(*sample.open().review))) == "other_run");
}

TEST_CASE("An edit is refused with the rule that it would break, and the file stays", "[llk]")
{
    const Sample sample;
    Run run = sample.open();
    const std::string saved = test::contentOf(sample.review());
    const Texts word{candidateWith(run, "CONFIG:1")};
    CHECK(refusalOf(commit(run, [](Review& review, const Run&) { review.joins.pop_back(); })) == "M01");
    CHECK(refusalOf(commit(run, [](Review& review, const Run&) { review.entries.front().text = "shorter"; })) == "M02");
    // The entry is LATENT itself, but an emergent race has raised it.
    CHECK(refusalOf(commit(run, giveVerdict({"first", "why"}, modelOf(Verdict::Latent), word))) == "M04");
    CHECK(refusalOf(commit(run, decideSeam({"first", "why"}, "S01|||cfg:1", SeamState::Discharged))) == "M10");
    CHECK(refusalOf(commit(run, giveVerdict({"first", "why"}, {.verdict = Verdict::Race}, word))) == "M12");
    CHECK(refusalOf(commit(run, giveVerdict({" ", "why"}, modelOf(Verdict::Race), word))) == "M00");
    CHECK(refusalOf(commit(run, finish())) == "M17");
    CHECK(test::contentOf(sample.review()) == saved);
}

TEST_CASE("Two programs that edit one review keep each other's decisions", "[llk]")
{
    const Sample sample;
    Run one = sample.fresh();
    Run other = one;
    valueOf(commit(one, giveVerdict({"first", "why"}, modelOf(Verdict::Race), {candidateWith(one, "reg_write")})));
    valueOf(commit(other, giveVerdict({"second", "why"}, modelOf(Verdict::Race), {candidateWith(one, "FACE_ROWS")})));
    CHECK(valueOf(readReview(one.files.review)).entries.size() == 2);
}

TEST_CASE("An internal page counts while it is recent, or if it was checked again", "[llk]")
{
    Review review{.arch = Arch::Quasar, .preflight = {{{"confluence", SourceState::Yes}}}};
    const test::Scratch scratch;
    const Registry registry = valueOf(loadRegistry());
    const auto entryOf = [](std::string date, bool isReverified) {
        return Entry{.verdict = Verdict::Race,
                     .author = {"first", "2026-10-02T10:00:00Z"},
                     .grounding = {{"confluence", "7", std::move(date), {isReverified ? "true" : ""}}}};
    };
    CHECK_FALSE(restsOnOldPage(entryOf("2026-07-02", false))); // 92 days
    CHECK(restsOnOldPage(entryOf("2026-07-01", false)));
    CHECK(isGrounded(entryOf("2026-01-01", false), review, registry)); // 274 days
    CHECK_FALSE(isGrounded(entryOf("2025-12-31", false), review, registry));
    CHECK_FALSE(isGrounded(entryOf("", false), review, registry));
    CHECK(isGrounded(entryOf("", true), review, registry));
    review.arch = Arch::Wormhole;
    CHECK_FALSE(isGrounded(entryOf("2026-10-01", false), review, registry));
}

TEST_CASE("The next run carries over what still holds, under its author, and queues the rest", "[llk]")
{
    Sample sample;
    Run first = sample.fresh();
    Texts all;
    std::ranges::transform(first.audit->findings, std::back_inserter(all), &Finding::id);
    valueOf(commit(first, giveVerdict({"author", "why"}, modelOf(Verdict::HardeningGap), all)));
    const std::string seam = "S02|" + kUnpack + "|unpack_tile|sem:UNPACK_SYNC";
    valueOf(commit(first, decideSeam({"author", "proof"}, seam, SeamState::Discharged)));

    sample.editSource(kUnpack, "reg_write(scratch, tiles)", "reg_write(scratch, tiles + 1)");
    const RunState second(sample.fresh("second.json", first.files.review));
    for (const WorkItem& item : second.items) {
        CAPTURE(item.key);
        CHECK(item.isDue() == contains(item.key, "unpack_note_progress"));
        CHECK((item.isDue() ? item.prior != nullptr : item.entry->author.by == "author" && item.entry->carried));
    }
    CHECK(second.standing.stateOfSeam(seam) == SeamState::Discharged);
    CHECK(std::ranges::count(second.review->reconcile, Outcome::NotFound, &ReconcileRow::outcome) == 1);
    CHECK(checkRules(*second.review, second.run, nullptr).violations.empty());

    Run run = second.run;
    valueOf(commit(run,
                   giveVerdict({"next", "why"}, modelOf(Verdict::Safe), {candidateWith(run, "unpack_note_progress")})));
    CHECK(std::ranges::count(run.review->reconcile, Outcome::Refuted, &ReconcileRow::outcome) == 1);
}

TEST_CASE("A verdict is not carried over without the escalation that raised it", "[llk]")
{
    Sample sample;
    Run first = sample.fresh();
    valueOf(commit(first, giveVerdict({"author", "why"}, modelOf(Verdict::Safe), {candidateWith(first, "reg_write")})));
    valueOf(commit(first,
                   escalate({"author", "worse", {{kPack, {28, 28}}}}, first.review->entries.back().id, Verdict::Race)));
    CHECK(sample.fresh("same.json", first.files.review).review->joins.size() == 1);
    sample.editSource(kPack, "t6_semaphore_drain", "t6_semaphore_flush");
    CHECK(sample.fresh("edited.json", first.files.review).review->entries.empty());
}

TEST_CASE("A citation follows its lines, and shows what changed once it is stale", "[llk]")
{
    test::Scratch scratch;
    scratch.write("a.h", "one\nint value = 1;\nthree\n");
    const Citation citation = valueOf(SourceTree(scratch / "").cite("a.h", {2, 2}));
    const auto after = [&](std::string_view text) {
        scratch.write("a.h", text);
        return SourceTree(scratch / "").locate(citation);
    };
    CHECK(after("one\r\nint value = 1;  \r\n").freshness == Freshness::Fresh);
    CHECK(after("\n\n\nint value = 1;").lines.from == 4);
    CHECK(after("int value = 1;\n\nint value = 1;\n").freshness == Freshness::Stale);
    CHECK(after("new\nnewer\none\nint value = 2;\n").freshness == Freshness::Stale);
    CHECK(changesTo({&citation, 1}, SourceTree(scratch / "")).ends_with("\n- int value = 1;\n+ int value = 2;\n"));
    std::filesystem::create_directory(scratch / "tree");
    CHECK(SourceTree(scratch / "tree").file("../a.h") == nullptr);
}

TEST_CASE("The function around a line is found by its braces", "[llk]")
{
    const SourceFile file(R"(namespace n {
struct S { int a[2] = {1, 2};
    S(int x)
        : a{x}, b{1'000}
    { call("}", '}'); /* } */
    }
};
#define OPEN { \
    {
template <class T, int N = f(2)>
void g(T t = {}) // }
{
    auto l = [] { return 1; };
}
int v = 3;
})");
    CHECK(file.functionAround(5) == LineRange{3, 6});
    CHECK(file.functionAround(13) == LineRange{10, 14});
    CHECK(file.functionAround(15) == LineRange{15, 15});
}

TEST_CASE("The report has six parts, keeps text as text, and claims no more than was checked", "[llk]")
{
    const Sample sample;
    Run run = sample.open();
    const std::shared_ptr<const Review> before = run.review;
    valueOf(commit(run, giveVerdict({"first", "<b>bold</b>\n# no heading"}, modelOf(Verdict::Race),
                                    {candidateWith(run, "mailbox:read")})));
    const Report report = valueOf(reportOf(RunState(run)));
    for (const char* part : {"\n## 2. ", "\n## 3. ", "\n## 4. ", "\n## 5. ", "\n## 6. ", "| FALSE-POSITIVE |",
                             "stale; was confirmed by"}) {
        CAPTURE(part);
        CHECK(contains(report.details, part));
    }
    CHECK(report.title.ends_with("bounded"));
    CHECK(report.figures.at(0).graph != nullptr);
    CHECK_FALSE(contains(report.details, "\n# no heading"));
    CHECK_FALSE(contains(report.details, "\n<b>"));
    CHECK_FALSE(contains(report.details, "nothing was dropped"));
    run.previous = before;
    CHECK(contains(valueOf(reportOf(RunState(run))).details, "nothing was dropped"));
}

TEST_CASE("A review of format 1 opens, and keeps keys that Assay does not know", "[llk]")
{
    const std::string text =
        R"({"format": "assay-llk-review/1", "run": "r", "arch": "quasar", "mode": "diff", "status": "open",
 "inputs": {"audit": "audit.quasar.json"}, "preflight": {"sources": [{"id": "code", "state": "yes"}]}, "classes": {},
 "entries": [{"id": "E1", "class": "mmio-race", "site": {"file": "a.h", "line": 3}, "verdict": "UNCERTAIN", "text": "t",
   "by": "first", "at": "2027-01-02T10:00:00Z", "seen": "NO_LOCAL_ORDERING, 1 site", "ticket": {"number": 7},
   "carried": {"run": "q", "at": "2027-01-01T10:00:00Z"},
   "cites": [{"file": "a.h", "from": 1, "to": 4, "sha256": "00", "automatic": true}]}],
 "seams": [], "join": [], "bounds": [], "ledger": {"roots": [], "files": []},
 "history": [{"subject": "preflight", "text": "Proceeded too."}]})";
    const Review review = valueOf(parseReview(text, {}));
    CHECK(review.entries.at(0).cites.at(0).isAutomatic);
    CHECK(review.history.size() == 1);
    CHECK(contains(reviewText(review), "\"number\": 7"));

    // Whatever is done to it, it is read or refused as M00, and what is read can be written and read again.
    forSeeds(300, [&](Random& random) {
        std::string damaged = text;
        damaged.replace(random.below(text.size()), random.below(6), random.among({"", "1", "\"", "null", "[]", "-"}));
        const Result<Review> read = parseReview(damaged, {});
        REQUIRE((read ? valueOf(parseReview(reviewText(*read), {})) == *read : read.error().rule == "M00"));
    });
}

TEST_CASE("A kernel's function has no count in a run that analysed no kernel", "[llk]")
{
    const Sample sample;
    const RunState withKernels(sample.open());
    const RunState without(valueOf(openAny(sample / "second/audit.quasar.json").and_then(withAudit)));
    const Table table = functionTable(std::array<const RunState*, 2>{&withKernels, &without});
    for (std::size_t row = 0; row < table.rowCount; ++row) {
        CHECK(isBlank(table.columns.at(2).cell(row)) ==
              (exactText(table.columns.at(0).cell(row), Unit::Text) == "kernel_main"));
    }
    CHECK(table.rowCount > 1);
}

} // namespace assay::llk

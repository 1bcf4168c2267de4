// The corpus's LLK cases: audits, reviews and build logs, and the synthetic sources parsed anew.
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/check/run_audit.h"
#include "analysis/llk/extract/extract.h"
#include "analysis/llk/extract/units.h"
#include "analysis/llk/review/rules.h"
#include "tests/conformance/corpus.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

#include <fmt/format.h>

#include <iostream>
#include <set>

namespace assay::llk {

using namespace test;
namespace fs = std::filesystem;

namespace {

struct Case {
    fs::path folder;
    Record row;

    [[nodiscard]] Texts list(const std::string& column, char separator = ' ') const
    {
        Texts items;
        for (const std::string_view item : split(row.at(column), separator)) {
            items.emplace_back(trimmed(item));
        }
        std::erase(items, "-");
        return items;
    }

    [[nodiscard]] std::optional<std::string> option(const std::string& name) const
    {
        for (const std::string& item : list("options")) {
            if (item.starts_with(name + '=')) {
                return item.substr(name.size() + 1);
            }
        }
        return {};
    }

    [[nodiscard]] fs::path path(const std::optional<std::string>& name) const
    {
        return name && name != "-" ? folder / *name : "";
    }
    [[nodiscard]] Arch arch() const { return fromWord<Arch>(row.at("arch")).value_or(Arch::Wormhole); }
};

void forCases(std::string_view kind, const std::function<void(const Case&)>& check)
{
    if (const std::optional<fs::path> table = findInCorpus("llk/cases.tsv")) {
        for (const Record& row : readSheet(*table).rows) {
            if (row.at("kind") == kind) {
                CAPTURE(row.at("case"));
                check({table->parent_path(), row});
            }
        }
    }
}

template <typename T>
T valueOf(Result<T> result)
{
    INFO((result ? "" : describe(result.error())));
    REQUIRE(result);
    return std::move(*result);
}

std::string joined(const Texts& texts)
{
    return texts.empty() ? "-" : fmt::to_string(fmt::join(texts, " "));
}

/// Names only what differs, as the real lists are long.
void checkSame(const Texts& found, const Texts& expected)
{
    for (const std::string& item : found) {
        INFO("unexpected: " << item);
        CHECK(isIn(item, expected));
    }
    for (const std::string& item : expected) {
        INFO("missing: " << item);
        CHECK(isIn(item, found));
    }
    CHECK((found == expected));
}

Texts rowsIn(const fs::path& file, const Texts& columns)
{
    Texts rows;
    for (const Record& row : readSheet(file).rows) {
        Texts cells;
        std::ranges::transform(columns, std::back_inserter(cells),
                               [&](const std::string& column) { return row.at(column); });
        rows.push_back(joined(cells));
    }
    return rows;
}

void checkAudit(const Case& each, const Audit& audit)
{
    std::string_view findings = each.row.at("expected");
    std::string_view seams = each.row.at("seams");
    const bool listsFindings = removePrefix(findings, "see:");
    const bool listsSeams = removePrefix(seams, "see:");
    Texts found;
    found.reserve(audit.findings.size());
    for (const Finding& f : audit.findings) {
        found.push_back(listsFindings ? fmt::format("{} {} {} {} {} {} {} {}", wordOf(f.checker), f.hint,
                                                    f.safety.empty() ? "-" : f.safety, f.anchor.file, f.anchor.line,
                                                    f.offset.value_or(0), joined(f.resources), f.id)
                                      : f.fullHint() + '@' + shortName(f.anchor));
    }
    checkSame(found, listsFindings ? rowsIn(each.folder / findings,
                                            {"checker", "hint", "safety", "file", "line", "off", "resources", "id"})
                                   : each.list("expected"));
    found.clear();
    for (const Seam& seam : audit.seams) {
        found.push_back(listsSeams ? seam.id + ' ' + joined(seam.resources) : seam.id);
    }
    checkSame(found, listsSeams ? rowsIn(each.folder / seams, {"id", "resources"}) : each.list("seams"));
    CHECK(audit.notes() == each.list("notes", ';'));
    CHECK((outcomeOf(caveatsOf(audit, {})) == "rejected") == (each.row.at("exit") == "1"));
}

Audit auditOf(const Case& each, const fs::path& facts)
{
    AuditRequest request{each.arch(), {{facts}, each.path(each.row.at("defines"))}};
    if (const std::optional<std::string> changed = each.option("changed")) {
        const std::vector<std::string_view> files = split(*changed, ',');
        request.options.changedFiles.emplace(files.begin(), files.end());
    }
    return valueOf(auditFiles(request)).audit;
}

std::optional<Extractor> extractor()
{
    Result<Extractor> found = Extractor::find();
    if (!found) {
        std::cout << "SKIPPED: built without libclang\n";
    }
    return found ? std::optional(*found) : std::nullopt;
}

} // namespace

TEST_CASE("LLK audits give the corpus's candidates, seams and notes, also when read back", "[llk]")
{
    const Scratch scratch;
    forCases("audit", [&](const Case& each) {
        const Audit audit = auditOf(each, each.path(each.row.at("input")));
        checkAudit(each, audit);
        REQUIRE(saveAudit(audit, scratch / "audit.json"));
        const Audit back = valueOf(readAudit(scratch / "audit.json"));
        CHECK((auditText(back, scratch / "") == contentOf(scratch / "audit.json")));
    });
}

TEST_CASE("LLK reviews break exactly the corpus's rules", "[llk]")
{
    const Scratch scratch;
    forCases("review", [](const Case& each) {
        const Result<Run> run =
            openRun({each.path(each.row.at("input")), each.path(each.option("audit")), each.path(each.option("source")),
                     each.path(each.option("prior")), each.path(each.option("previous"))});
        std::set<std::string> rules;
        for (const Diagnostic& violation :
             run ? checkRules(*run->review, *run, run->previous.get()).violations : std::vector{run.error()}) {
            UNSCOPED_INFO(describe(violation));
            rules.insert(violation.rule);
        }
        Texts expected = each.list("expected");
        sortDistinct(expected);
        CHECK(Texts(rules.begin(), rules.end()) == expected);
        if (run) {
            CHECK((valueOf(parseReview(reviewText(*run->review), {})) == *run->review));
        }
    });
}

TEST_CASE("The sites of an LLK audit are those of the corpus's example", "[llk]")
{
    const Scratch scratch;
    std::set<fs::path> examples;
    forCases("review", [&](const Case& each) { examples.insert(each.path(each.option("audit"))); });
    examples.erase("");
    for (const fs::path& file : examples) {
        const Audit example = valueOf(readAudit(file));
        forCases("audit", [&](const Case& each) {
            const Audit audit = auditOf(each, each.path(each.row.at("input")));
            if (std::ranges::equal(audit.findings, example.findings, {}, &Finding::id, &Finding::id) &&
                std::ranges::equal(audit.seams, example.seams, {}, &Seam::id, &Seam::id)) {
                CHECK(std::ranges::equal(audit.findings, example.findings, {}, &Finding::sites, &Finding::sites));
                CHECK(std::ranges::equal(audit.seams, example.seams, {}, &Seam::sites, &Seam::sites));
            }
        });
    }
}

TEST_CASE("LLK build logs give the corpus's candidates and holes", "[llk]")
{
    const Scratch scratch;
    forCases(extractor() ? "capture" : "", [&](const Case& each) {
        const fs::path facts = scratch / each.row.at("case") / factsName(each.arch());
        CHECK(!valueOf(extractBuildLog({each.arch(), each.path(each.row.at("input")), facts})).units.empty());
        checkAudit(each, auditOf(each, facts));
    });
}

TEST_CASE("Parsing the corpus's LLK sources leads to the same candidates", "[llk]")
{
    Scratch scratch;
    const std::optional<Extractor> parser = extractor();
    forCases(parser ? "audit" : "", [&](const Case& each) {
        const fs::path input = each.path(each.row.at("input"));
        const fs::path source = input.parent_path() / "source";
        std::vector<SourceUnit> units;
        for (const std::string& file : sourcesBelow(source, {"."})) {
            if (contains(file, '/' + input.stem().string() + '/')) {
                units.push_back(
                    {source, file, {"-x", "c++", "-std=c++17", "-include", "demo_api.h"}, ParseMode::Header});
            }
        }
        std::string facts;
        for (const ParsedUnit& unit : valueOf(parser->parse(units, 1, {}))) {
            facts += fmt::format("{{\"facts\":{}}}\n", unit.facts);
        }
        if (!units.empty()) {
            checkAudit(each, auditOf(each, scratch.write("facts.jsonl", facts)));
        }
    });
}

} // namespace assay::llk

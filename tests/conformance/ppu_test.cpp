#include "analysis/core/io/csv_file.h"
#include "analysis/core/text.h"
#include "analysis/ppu/evidence/difference.h"
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/study/study.h"
#include "tests/conformance/corpus.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

#include <nlohmann/json.hpp>

namespace assay::test {

namespace fs = std::filesystem;
using namespace ppu;

namespace {

using Rules = std::set<std::string>;

/// The table has no quoting, and its cells hold quotes.
std::vector<Record> rowsOf(const fs::path& file)
{
    const std::string text = contentOf(file);
    const std::vector<std::string_view> lines = split(text, '\n');
    const std::vector<std::string_view> header = split(lines.front(), '\t');
    std::vector<Record> rows;
    for (const std::string_view line : std::span(lines).subspan(1)) {
        Record& row = rows.emplace_back();
        for (const std::string_view cell : split(line, '\t')) {
            row.emplace(header.at(row.size()), cell);
        }
    }
    return rows;
}

Record pairsIn(std::string_view text)
{
    Record pairs;
    for (const std::string_view pair : split(text == "-" ? "" : text, ' ')) {
        pairs.emplace(pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1));
    }
    return pairs;
}

fs::path copyOf(const fs::path& folder, const fs::path& copy)
{
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (const fs::path to = copy / entry.path().lexically_relative(folder); entry.is_regular_file()) {
            fs::create_directories(to.parent_path());
            fs::copy_file(entry, to);
            fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
        }
    }
    return copy;
}

std::vector<Diagnostic> problemsOf(const fs::path& file, const fs::path& workspace = {})
{
    return openStudy(file, {}, workspace).value().problems();
}

const Step& stepFor(const Record& row)
{
    const Record names{{"compare", "compare-acu"}, {"seal", "seal-calibration"}};
    return stepNamed(names.contains(row.at("step")) ? names.at(row.at("step")) : row.at("step"));
}

StepValues valuesFor(const Record& row, const fs::path& root, const fs::path& output)
{
    const Record options{{"dictionary", "event-dictionary"},
                         {"pointer", "current-pointer"},
                         {"bound", "bound-name"},
                         {"captures", "capture"},
                         {"timeline", "timeline-receipt"},
                         {"acu", "acu-metadata"},
                         {"ab", "perturbation"},
                         {"bc", "density-sensitivity"},
                         {"out", stepFor(row).arguments.back().option}};
    StepValues values{{options.at("out"), {output}}};
    for (const auto& [name, text] : pairsIn(row.at("inputs"))) {
        std::vector<std::string>& given = values[options.contains(name) ? options.at(name) : name] = {};
        const bool isPath = name != "kind" && name != "pointer" && name != "bound";
        for (const std::string_view part : split(text, name == "captures" ? ',' : '\t')) {
            given.push_back(isPath ? (root / part).string() : std::string(part));
        }
    }
    return values;
}

/// All that a stored output holds, but for what the corpus's README leaves out.
Json comparable(Json value)
{
    if (value.is_object()) {
        for (const char* key : {"interpretation_limits", "errors", "warnings", "notes", "outputs"}) {
            value.erase(key);
        }
        value = value.contains("size_bytes") ? viewOf(value) : value;
    }
    if (value.is_array()) {
        std::erase_if(value.get_ref<Json::array_t&>(),
                      [](const Json& item) { return item.is_object() && item.value("ph", "") == "M"; });
    }
    for (auto part = value.begin(); value.is_structured() && part != value.end(); ++part) {
        *part = comparable(*part);
    }
    return value;
}

void checkSame(const Json& made, const Json& expected)
{
    const nlohmann::json ours = nlohmann::json(made).flatten();
    const nlohmann::json theirs = nlohmann::json(expected).flatten();
    for (const auto& [pointer, value] : theirs.get_ref<const nlohmann::json::object_t&>()) {
        const nlohmann::json own = ours.value(pointer, nlohmann::json("absent"));
        if (value.is_number_float() && own.is_number() ? !isClose(own, value) : own != value) {
            FAIL_CHECK(pointer << " is " << own << ", and should be " << value);
        }
    }
    CHECK(ours.size() == theirs.size());
}

void checkOutputs(const StepResult& result, const fs::path& output, const fs::path& expected)
{
    for (const fs::path& file : result.written) {
        const fs::path stored = expected.string() + file.string().substr(output.string().size());
        CAPTURE(stored);
        if (file.string().ends_with(".samples.csv")) {
            CHECK(contentOf(file) == contentOf(stored));
        } else if (file.extension() == ".csv") {
            CHECK(readSheet(file).rows == readSheet(stored).rows);
        } else {
            checkSame(comparable(Json::parse(contentOf(file))), comparable(Json::parse(contentOf(stored))));
        }
    }
}

void checkValues(const std::string& checks, const fs::path& document, const fs::path& output)
{
    for (const auto& [place, text] : pairsIn(checks)) {
        CAPTURE(place);
        const std::string name = place.substr(0, place.find('/'));
        const Json expected = Json::parse(text);
        if (name == "joint_samples") {
            const std::vector<std::string_view> parts = split(place, '/');
            const Record row =
                readSheet(output.string() + ".joint_samples.csv").rows.at(std::stoul(std::string(parts.at(1))));
            CHECK(row.at(std::string(parts.at(2))) == (expected.is_string() ? expected.get<std::string>() : text));
        } else {
            const Json json =
                Json::parse(contentOf(name.empty() ? document : fs::path(output.string() + '.' + name + ".json")));
            checkSame(json.at(Json::json_pointer(place.substr(name.size()))), expected);
        }
    }
}

void checkOutcome(const Record& row, std::span<const Diagnostic> problems)
{
    Rules rules;
    std::string messages;
    for (const Diagnostic& problem : problems) {
        rules.insert(problem.rule);
        messages += describe(problem) + '\n';
        CHECK(!problem.file.empty());
    }
    INFO(messages);
    CHECK((outcomeOf(problems) == "ok" ? "accepted" : outcomeOf(problems)) == row.at("outcome"));
    const std::vector<std::string_view> named =
        split(row.at("rules") == "-" ? std::string_view() : row.at("rules"), ',');
    const Rules expected(named.begin(), named.end());
    CHECK((row.at("outcome") == "rejected" ? std::ranges::includes(rules, expected) : rules == expected));
}

void checkStep(const Record& row, const fs::path& corpus, const fs::path& root)
{
    const fs::path output = resolved(root / "made" / row.at("case") / "out");
    const Result<StepResult> result = stepFor(row).run(valuesFor(row, root, output), {});
    checkOutcome(row, result ? result->evidence->problems : std::vector{result.error()});
    if (!result) {
        CHECK(!fs::exists(output.parent_path()));
        return;
    }
    checkValues(row.at("checks"), result->evidence->file.path, output);
    checkOutcome(row, problemsOf(result->evidence->file.path));
    if (const std::string& expected = row.at("expected"); expected != "-") {
        checkOutputs(*result, output, root / expected);
        for (const fs::path& folder : {corpus, root}) {
            checkOutcome(row, problemsOf((folder / expected) += schemaOf(result->evidence->kind()).suffix));
        }
    }
}

} // namespace

TEST_CASE("PPU steps give their outcomes, ids and outputs", "[ppu]")
{
    const std::optional<fs::path> table = findInCorpus("ppu/cases.tsv");
    if (!table) {
        return;
    }
    const Scratch scratch;
    const fs::path root = copyOf(table->parent_path(), scratch / "moved");
    for (const Record& row : rowsOf(*table)) {
        INFO(row.at("case"));
        if (const Record inputs = pairsIn(row.at("inputs")); inputs.contains("file")) {
            const fs::path file = root / inputs.at("file");
            checkOutcome(row,
                         problemsOf(file, inputs.contains("workspace") ? root / inputs.at("workspace") : fs::path()));
            checkValues(row.at("checks"), file, {});
        } else {
            checkStep(row, table->parent_path(), root);
        }
    }
}

TEST_CASE("A PPU journal is stored as its memory file has it", "[ppu]")
{
    const std::optional<fs::path> corpus = findInCorpus("ppu");
    for (const fs::directory_entry& study : corpus ? fs::directory_iterator(*corpus) : fs::directory_iterator()) {
        if (!fs::exists(study.path() / "memory")) {
            continue;
        }
        const Scratch scratch;
        const fs::path root = copyOf(study, scratch / "moved");
        const fs::path memory = fs::directory_iterator(root / "memory")->path();
        const Json expected = Json::parse(contentOf(memory));
        fs::remove(memory);
        const StepValues values{{"journal", {root / "journal.json"}},
                                {"memory-version", {memory.stem().string().substr(1)}}};
        for (int time = 0; time < 2; ++time) {
            REQUIRE(stepNamed("journal store").run(values, {}));
            CHECK(Json::parse(contentOf(memory)) == expected);
        }
    }
}

TEST_CASE("PPU routes follow their table", "[ppu]")
{
    const std::optional<fs::path> table = findInCorpus("ppu/routes.tsv");
    for (const Record& row : table ? rowsOf(*table) : std::vector<Record>()) {
        const auto indexIn = [&](const auto& words, const char* column) {
            return std::ranges::find(words, row.at(column)) - words.begin();
        };
        const Route route = chooseRoute(
            {row.at("ready") == "true", row.at("question"), row.at("decision"), row.at("answered") == "true",
             static_cast<QuestionScope>(indexIn(kQuestionScopeWords, "scope")), row.at("acu") == "true",
             static_cast<TimelineAtHand>(indexIn(kTimelineAtHandWords, "timeline"))});
        CHECK(route.rule == row.at("rule"));
        CHECK(route.name == row.at("route"));
    }
}

TEST_CASE("PPU digests follow their table", "[ppu]")
{
    const std::optional<fs::path> table = findInCorpus("ppu/digests.tsv");
    for (const Record& row : table ? rowsOf(*table) : std::vector<Record>()) {
        const Tree tree = parseJsonTree(row.at("input"), "input").value();
        CHECK(canonicalText(tree.json()) == row.at("canonical"));
        CHECK(digestOf(tree.json()) == row.at("sha256"));
    }
}

} // namespace assay::test

// The manual against the programs: its commands run, its links lead somewhere, and it explains every rule.
#include "analysis/core/io/files.h"
#include "analysis/core/report/safe_markdown.h"
#include "analysis/core/text.h"
#include "analysis/rule_help.h"
#include "tests/cli/run.h"

#include <re2/re2.h>

#include <set>

namespace assay::test {

namespace fs = std::filesystem;

namespace {

std::vector<fs::path> pages()
{
    std::vector<fs::path> all = filesIn(sourceFile("docs"), ".md");
    all.push_back(sourceFile("README.md"));
    return all;
}

Texts matchesIn(const std::string& text, const RE2& pattern)
{
    Texts matches;
    re2::StringPiece rest(text);
    for (std::string match; RE2::FindAndConsume(&rest, pattern, &match);) {
        matches.push_back(match);
    }
    return matches;
}

/// The lines of its shell examples that call the CLI or change the folder.
Texts commandsOf(const fs::path& page)
{
    Texts commands;
    for (std::string block : matchesIn(contentOf(page), "(?s)```sh\n(.*?)```")) {
        RE2::GlobalReplace(&block, R"(\\\n| +# .*|build/bin/)", "");
        std::ranges::copy(matchesIn(block, "(?m)^((?:assay-cli|cd) .*)"), std::back_inserter(commands));
    }
    return commands;
}

/// A synopsis has capitals or brackets where the reader fills something in.
bool isSynopsis(std::string command)
{
    RE2::GlobalReplace(&command, R"("[^"]*")", "");
    return RE2::PartialMatch(command, R"(\[|\.A\.| [A-Z]{3,}\b)");
}

/// Under the names that the examples use.
void provideInputs(Scratch& scratch)
{
    const std::initializer_list<std::pair<const char*, const char*>> inputs{
        {"trace.json.gz", "slow_loader.json.gz"},
        {"main.json.gz", "slow_loader.json.gz"},
        {"branch.json.gz", "prefetched.json.gz"},
        {"run.sqlite", "slow_loader.json.gz"},
        {"run.json", "slow_loader.json.gz"},
        {"traces", "ranks"},
        {"", "ppu"},
        {"tt-metal", "llk/source"},
        {"build.log", "spill/cap-sweep/variants/cap64/ptxas.log"},
        {"cap64.log", "spill/cap-sweep/variants/cap64/ptxas.log"},
        {"cap80.log", "spill/cap-sweep/variants/cap80/ptxas.log"},
        {"cap80.csv", "spill/backends/acc16.csv"},
        {"profile.csv", "spill/backends/acc16.csv"},
        {"mindspore", "../../tests/data/plan/checkouts"},
        {"pytorch", "../../tests/data/plan/checkouts"},
        {"hyper-parallel", "../../tests/data/plan/checkouts"}};
    fs::create_directories(scratch / "home");
    for (const auto& [name, sample] : inputs) {
        fs::copy(sourceFile("resources/example") / sample, scratch / "home" / name, fs::copy_options::recursive);
    }
}

} // namespace

TEST_CASE("Each option in the manual's examples exists", "[cli][manual]")
{
    for (const fs::path& page : pages()) {
        for (const std::string& command : commandsOf(page)) {
            CAPTURE(page, command);
            const std::string words = matchesIn(command, "^(?:assay-cli|cd)((?: [a-z-]+\\b){0,3})").at(0);
            Texts arguments = matchesIn(words, " ([a-z][a-z-]*)");
            arguments.emplace_back("--help");
            const std::string help = run(kCli, arguments).out;
            for (const std::string& option : matchesIn(command, " \\[?(--[a-z][a-z0-9-]*)")) {
                CHECK(contains(help, option));
            }
        }
    }
}

TEST_CASE("The manual's examples run", "[cli][manual]")
{
    // These need what a reader has and a test has not: a recorder's buffer, nvcc, or libclang.
    const RE2 needsMore("ppu manifest|caps/results|caps.tar|last-week|llk extract|run/facts");
    for (const fs::path& page : pages()) {
        std::string script;
        for (const std::string& command : commandsOf(page)) {
            const bool runs = !isSynopsis(command) && !RE2::PartialMatch(command, needsMore);
            script += runs ? command + " || test $? = 3\n" : ""; // a closed gate is an answer too
        }
        if (!script.empty()) {
            Scratch scratch;
            provideInputs(scratch);
            const Run ran = run("bash", {"-exc", R"(export HOME="$0" PATH="$1:$PATH"; cd; )" + script, scratch / "home",
                                         fs::path(kCli).parent_path()});
            CAPTURE(page, ran.err);
            CHECK(ran.status == 0);
        }
    }
}

TEST_CASE("Each link in the manual leads to a file and a heading", "[manual]")
{
    for (const fs::path& page : pages()) {
        for (const std::string& link : matchesIn(contentOf(page), R"(\]\(([\w./-]*(?:#[\w-]+)?)\))")) {
            CAPTURE(page, link);
            const std::size_t hash = link.find('#');
            const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
            CHECK(fs::exists(target));
            const auto isWanted = [&](const Passage& heading) {
                std::string anchor = lowerCased(heading.text);
                RE2::GlobalReplace(&anchor, R"([^\w -])", "");
                std::ranges::replace(anchor, ' ', '-');
                return anchor == link.substr(hash + 1);
            };
            CHECK((hash == std::string::npos ||
                   std::ranges::any_of(SafeMarkdown(contentOf(target)).headings(), isWanted)));
        }
    }
}

TEST_CASE("Each rule that the sources name is explained", "[manual]")
{
    const RE2 named(R"re((?:(?: reject|\bfailure|\bwarn|\bunder|\broot)\(\s*|\.rule = )"([\w-]+)")re");
    const RE2 listed(R"re([({]\s*"([\w-]+)",\s*Severity::)re");
    const RE2 constant(R"re(\bk\w+ = "((?:bad|cannot|no|not|unknown)_\w+)")re");
    std::set<std::string> rules;
    for (const char* layer : {"analysis", "models", "views", "ui", "app"}) {
        for (const fs::directory_entry& file : fs::recursive_directory_iterator(sourceFile(layer))) {
            for (const RE2* pattern : {&named, &listed, &constant}) {
                const Texts found = file.is_regular_file() ? matchesIn(contentOf(file), *pattern) : Texts();
                rules.insert(found.begin(), found.end());
            }
        }
    }
    REQUIRE(rules.contains("too_large"));
    std::erase_if(rules, [](const std::string& rule) { return !explainRule(rule).empty(); });
    CAPTURE(rules);
    CHECK(rules.empty());
}

TEST_CASE("explain gives each area's meaning of an id", "[cli][manual]")
{
    const Run both = run(kCli, {"explain", "m04"});
    CHECK(contains(both.out, "(docs/findings.md)"));
    CHECK(contains(both.out, "(docs/llk-rules.md)\n  Broken when: An entry supersedes a higher one"));
    CHECK(contains(run(kCli, {"explain", "ACU-IDLE"}).out, "Rule: ACU-FEW, ACU-IDLE"));
    CHECK(run(kCli, {"explain", "Rule"}).status == 2);
}

} // namespace assay::test

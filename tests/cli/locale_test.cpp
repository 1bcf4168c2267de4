#include "analysis/core/text.h"
#include "tests/cli/run.h"

namespace assay::test {

namespace fs = std::filesystem;

namespace {

/// All that the programs print and write for the example, which lies in a folder with spaces and accents.
std::string resultsUnder(const Scratch& scratch, const std::string& locale)
{
    constexpr auto kScript = R"sh(
        export LOCPATH="$0" LC_ALL="$1" PATH="$2:$PATH"
        cd "$0" && rm -rf "é 核" && cp -r "$3" "é 核" && cd "é 核"
        assay-cli trace report "$PWD/slow_loader.json.gz" --from 0.5 -o "Bericht für 核"
        assay-cli trace diff slow_loader.json.gz prefetched.json.gz --fail-above 2.5
        assay-cli trace query prefetched.json.gz "SELECT avg(dur) * 0.5, printf('%.2f', 1.5) FROM kernels"
        assay-cli plan enumerate plan/column_scale.yaml
        assay-cli spill analyze spill/backends || test $? = 1
        assay-cli check "$PWD"
        for program in "assay-cli export -o" "assay --export"; do
            $program all.md "$PWD" && grep -v -e base64, -e assay-seal all.md # fonts may differ
            $program all.xlsx "Bericht für 核" && python3 -c '
import sys, zipfile
sys.stdout.buffer.write(zipfile.ZipFile("all.xlsx").read("xl/worksheets/sheet4.xml"))'
        done
        cat "Bericht für 核"/perf_report_csvs/{gpu_timeline,unified_perf_summary}.csv "Bericht für 核"/analysis.md)sh";
    const Run ran = run(
        "bash", {"-ec", kScript, scratch / "", locale, fs::path(kCli).parent_path(), sourceFile("resources/example")});
    INFO(ran.err);
    REQUIRE(ran.status == 0);
    return ran.out;
}

} // namespace

TEST_CASE("A German or Chinese locale changes no result", "[cli][locale]")
{
    const Scratch scratch;
    const std::string plain = resultsUnder(scratch, "C");
    REQUIRE(contains(plain, "<sheetData>"));
    for (const auto& [language, encoding] :
         {std::pair("de_DE", "UTF-8"), {"de_DE", "ISO-8859-1"}, {"zh_CN", "UTF-8"}}) {
        const std::string locale = std::string(language) + '.' + encoding;
        CAPTURE(locale);
        REQUIRE(run("localedef", {"-i", language, "-f", encoding, scratch / locale}).status == 0);
        const std::string results = resultsUnder(scratch, locale);
        const auto [here, there] = std::ranges::mismatch(results, plain);
        CHECK(results.substr(static_cast<std::size_t>(here - results.begin()), 200) ==
              plain.substr(static_cast<std::size_t>(there - plain.begin()), 200));
    }
}

} // namespace assay::test

#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/spill/kernels/comparison.h"
#include "analysis/spill/kernels/names.h"
#include "analysis/spill/present/excerpt.h"
#include "analysis/spill/present/kernel_sheets.h"
#include "analysis/spill/read/tools.h"
#include "tests/support/random.h"
#include "tests/support/spill.h"

#include <QRegularExpression>
#include <QStringEncoder>

namespace assay::spill {

using namespace test;

namespace {

std::string replaced(const std::string& text, const QString& pattern, const QString& with)
{
    return QString::fromStdString(text)
        .replace(QRegularExpression(pattern, QRegularExpression::MultilineOption), with)
        .toStdString();
}

Result<KernelSetPtr> read(Scratch& scratch, const std::vector<std::string>& texts)
{
    std::vector<std::filesystem::path> files;
    files.reserve(texts.size());
    for (const std::string& text : texts) {
        files.push_back(scratch.write(fmt::format("file{}", files.size()), text));
    }
    return readKernels(files);
}

bool has(const KernelSet& set, std::string_view rule)
{
    return std::ranges::count(set.problems, rule, &Diagnostic::rule) > 0;
}

} // namespace

TEST_CASE("An export that a spreadsheet has saved again gives the same launches", "[spill]")
{
    Scratch scratch;
    const std::string clean = rawPage("k<1, 2>(float *)", 72, 3900);
    const std::string bare = replaced(clean, R"re("([^",]*)"(?=,|$))re", "\\1");
    const std::string semicolons = replaced(clean, R"(",")", R"(";")");
    QStringEncoder utf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
    const std::vector<std::string> versions{
        bare,
        semicolons,
        replaced(clean, R"(",")", R"(", ")"),
        replaced(bare, "^0,", "0.0,"),
        replaced(clean, R"(",")", "\"\t\""),
        replaced(bare, "\n", ",,\r\n"),
        replaced(bare, "\n", "\r"),
        "\xEF\xBB\xBFMy profile,,,\n,,,\n" + replaced(bare, "\n", "\n,,,,\n\n"),
        replaced(replaced(bare, "^ID,Process ID,Kernel Name", "id,process id,KERNEL NAME"), "9\\.0", "9"),
        "sep=;\n" + replaced(replaced(semicolons, R"((\d),(\d\d\d))", "\\1\\2"), R"((\d)\.(\d))", "\\1,\\2"),
        QByteArray(utf16(QString::fromStdString(clean))).toStdString()};
    const std::string& saved = versions.at(GENERATE_COPY(range(std::size_t{0}, versions.size())));
    CAPTURE(saved);
    const KernelSetPtr set = read(scratch, {saved}).value();
    const Kernel& kernel = set->kernels.at(0);
    CHECK(kernel.name == "k<1, 2>(float *)");
    CHECK(kernel.evidence.arch == "sm_90");
    CHECK(kernel.evidence.metric(Key::DurationNs) == 1'234'500);
    CHECK(kernel.measures.localRequests == 4000);
    CHECK(kernel.measures.local.kind == LocalClass::SpillDominant);
    CHECK(numberIn(findColumn(findMetrics(set, "DRAM"), "value")->cell(0)) == 77.25);
}

TEST_CASE("Damage by a spreadsheet is named, and never read as another number", "[spill]")
{
    Scratch scratch;
    const std::string clean = rawPage("k", 72, 3900);
    const std::vector<std::string_view> lines = split(clean, '\n');
    CHECK(read(scratch, {fmt::format("{}\n{}\n{}\n", lines[0], lines[2], lines[1])}).error().rule == "units_moved");
    CHECK(contains(read(scratch, {replaced(replaced(clean, "\"", "\"\""), "^(.+)$", R"("\1")")}).error().message,
                   "one cell"));
    CHECK(contains(read(scratch, {replaced(clean, "^(.+)$", "x,\\1")}).error().message, "first two columns"));
    CHECK(has(*read(scratch, {replaced(clean, "3900", "3.9E+03")}).value(), "rounded_number"));

    const KernelSetPtr dated = read(scratch, {replaced(clean, "1,234.50", "Dez 50")}).value();
    CHECK(has(*dated, "bad_number"));
    CHECK_FALSE(dated->kernels[0].evidence.metric(Key::DurationNs));
    CHECK(has(*read(scratch, {replaced(clean, "3900", "1e308")}).value(), "bad_number"));
    const KernelSetPtr mixed = read(scratch, {replaced(clean, "77.25", "77,25")}).value();
    CHECK(has(*mixed, "bad_number"));
    CHECK_FALSE(mixed->kernels[0].evidence.metric(Key::DurationNs));
}

TEST_CASE("A decimal comma is proved by just the values that the format's two patterns match", "[spill]")
{
    const QRegularExpression pattern(R"(^\d{1,3}(\.\d{3}){2,}(,\d+)?$|^\d[\d.]*,(\d{1,2}|\d{4,})$)");
    forSeeds(5000, [&](Random& random) {
        std::string value = "1";
        for (std::size_t parts = random.below(6); parts > 0; --parts) {
            value += random.among({"2", "34", ".567", ".890", ",123", ",4", ".", ","});
        }
        CAPTURE(value);
        CHECK(provesDecimalComma(value) == pattern.match(QString::fromStdString(value)).hasMatch());
        CHECK((mayProveDecimalComma(value) || !provesDecimalComma(value)));
    });
}

TEST_CASE("A number reads the same in either notation, grouped or not", "[spill]")
{
    forSeeds(2000, [](Random& random) {
        const std::int64_t whole =
            random.between(0, random.among<std::int64_t>({999, 99'999'999, 99'999'999'999'999'999}));
        const std::string fraction = random.oneIn(2) ? "" : fmt::format(".{:02}", random.below(100));
        std::string text =
            (random.oneIn(2) ? std::to_string(whole) : formatCount(static_cast<std::uint64_t>(whole))) + fraction;
        const Value expected = toDouble(std::to_string(whole) + fraction);
        CAPTURE(text);
        CHECK(toNumber(text, Decimal::Point) == expected);
        std::ranges::transform(text, text.begin(),
                               [](char c) { return c == ',' || c == '.' ? static_cast<char>(',' + '.' - c) : c; });
        CHECK(toNumber(text, Decimal::Comma) == expected);
    });
}

TEST_CASE("The rows of a launch belong together wherever they stand", "[spill]")
{
    const auto text = std::make_shared<const std::string>(
        "ID,Process ID,Kernel Name,Metric Name,Metric Value\n"
        "10,1,a,Registers Per Thread,10\n9,1,b,Registers Per Thread,9\n11,1,c,Block Size,11\n10,1,a,Block "
        "Size,32\n9,1,b,Block Size,64\n");
    const NcuExport ncu = readNcuExport(text, "sorted").value();
    REQUIRE(ncu.launches.size() == 3);
    CHECK(ncu.launches[0].values[Key::Block] == 32);
    CHECK(ncu.launches[1].values[Key::Block] == 64);
    CHECK(ncu.metricsOf(ncu.launches[0]).size() == 2);
}

TEST_CASE("Cells survive quoting, and no cut of a file breaks a reader", "[spill]")
{
    forSeeds(300, [](Random& random) {
        std::vector<std::string> cells(1 + random.below(random.oneIn(2) ? 5 : 400));
        const char quote = random.oneIn(2) ? '"' : 'q';
        std::string line;
        for (std::string& cell : cells) {
            std::generate_n(std::back_inserter(cell), random.below(14),
                            [&] { return random.among({'a', ',', quote, ' '}); });
            line += (line.empty() ? "\"" : ",\"") + replaced(cell, "\"", "\"\"") + '"';
        }
        std::vector<std::string_view> found;
        REQUIRE(splitCells(line, ',', found));
        CHECK(std::ranges::equal(found, cells, {}, unquoted));
    });
    const std::string page = rawPage("k", 72, 3900);
    for (std::size_t size = 0; size + 1 < page.size(); ++size) {
        const Result<NcuExport> cut = readNcuExport(std::make_shared<const std::string>(page, 0, size), "cut");
        CHECK((!cut || cut->launches[0].values[Key::LocalSt] == 1000));
    }
}

TEST_CASE("The compiler's and the profiler's names for a kernel join", "[spill]")
{
    CHECK(demangled("f") == "f");
    CHECK(shortName("_Z6reduceILi256EfEvPKT0_PS0_") == "reduce<256, float>");
    CHECK(keyOfName("_ZN2ns1kILb1ELj8EEEvPKf").stem ==
          keyOfName("void k<(bool)1, (unsigned int)8>(const float *)").stem);

    Scratch scratch;
    const std::string log =
        ptxasEntry("_Z1kPKf", 72, 8) + ptxasEntry("_Z1kPi", 72) + ptxasEntry("_Z1kPKf", 72, 16, "sm_80");
    const KernelSetPtr set = read(scratch, {rawPage("k(const float *)", 72, 3900), log}).value();
    REQUIRE(set->kernels.size() == 3);
    CHECK(set->kernels[0].measures.spillRequests == 3900);
    CHECK(set->kernels[0].measures.local.confidence == Confidence::High);
    CHECK_FALSE(set->kernels[1].ncu);
    CHECK_FALSE(set->kernels[2].ncu);

    const KernelSetPtr other = read(scratch, {rawPage("k(const float *)", 96, 0), log}).value();
    CHECK(other->kernels.size() == 4);
    CHECK(has(*other, "binary_mismatch"));
}

TEST_CASE("A gate is closed by spills, by doubt and by growth", "[spill]")
{
    Scratch scratch;
    const auto of = [&](const std::string& text) { return *read(scratch, {text}).value(); };
    const KernelSet clean = of(ptxasEntry("k", 32));
    const KernelSet spilling = of(ptxasEntry("k", 32, 8));
    CHECK(spillObjections(clean).empty());
    CHECK(spillObjections(spilling) == std::vector<std::string>{"k on sm_90 spills 16 bytes."});
    CHECK(spillObjections(of(" Function k:\n  REG:32 STACK:64 SHARED:0 LOCAL:0\n")).size() == 1);
    CHECK(spillObjections(of(ptxasEntry("k", 32, 8) + ptxasEntry("k", 32))).size() == 1);
    CHECK(spillObjections(of(ptxasEntry("k", 32) + ptxasEntry("j", 32).substr(0, 70))).size() == 1);

    CHECK(baselineObjections(spilling, spilling).empty());
    CHECK(baselineObjections(spilling, clean).empty());
    CHECK(baselineObjections(clean, spilling).size() == 1);
    CHECK(baselineObjections(clean, of(ptxasEntry("k", 32) + ptxasEntry("added", 32, 4))).size() == 1);
    CHECK(baselineObjections(of(rawPage("k", 32, 0)), of(rawPage("k", 128, 0))) ==
          std::vector<std::string>{"k on sm_90 has 25% occupancy, down from 100%."});
}

TEST_CASE("A report is read through the user's ncu, from an empty folder", "[spill]")
{
    Scratch scratch;
    StubPrograms stubs(scratch);
    const auto report = scratch.write("a b.ncu-rep", std::string("NVR\0", 4));
    const Diagnostic missing = readKernels({report}).error();
    CHECK(missing.rule == "ncu_missing");
    CHECK(contains(missing.message, "a b.ncu-rep' --csv --page raw --print-units base"));

    stubs.add("my-ncu", fmt::format(R"sh([ "$LC_ALL$1$(ls -A)" = C--import ] && [ -f "$2" ] || exit 9
[ "$4" = session ] && echo '  Nsight Compute Target   2025.2.1 (build 1)' || cat '{}')sh",
                                    scratch.write("page.csv", rawPage("k", 40, 0)).string()));
    REQUIRE(saveToolPaths({{Tool::Ncu, scratch / "bin/my-ncu"}}));
    const KernelSetPtr set = readKernels({report}).value();
    CHECK(set->kernels.at(0).measures.regs == 40);
    CHECK(set->collectedBy == "2025.2.1");
}

TEST_CASE("A Triton cache opens through cuobjdump, with local accesses beside their source lines", "[spill]")
{
    Scratch scratch;
    StubPrograms stubs(scratch);
    scratch.write("cache/A1/k.cubin", std::string("\177ELF") + std::string(14, '\0') + "\xBE");
    scratch.write("cache/A1/k.ptx", "");
    scratch.write("cache/A1/k.json", R"({"num_warps": 4, "shared": 2048})");
    scratch.write("cache/A1/k.py", "first\nsecond\n");
    REQUIRE(looksLikeCapture(scratch / "cache"));
    CHECK(readKernels({scratch / "cache"}).error().rule == "cuobjdump_missing");

    stubs.add("cuobjdump", R"(printf ' Function k:\n  REG:64 STACK:24 SHARED:1024 LOCAL:0\n')");
    stubs.add("nvdisasm", R"(cat <<'END'
	.target	sm_90a
	.section	.text.k,"ax",@progbits
	//## File "/elsewhere/k.py", line 2
        /*0000*/              @!P0 STL.64 [R1], R2 ;
        /*0010*/                   LDL.LU.128 R4, [R1] ;
        /*0020*/                   LDLX R4, [R1] ;
END)");
    const KernelSetPtr set = readKernels({scratch / "cache"}).value();
    const Kernel& kernel = set->kernels.at(0);
    CHECK(kernel.measures.smem == 2048);
    CHECK(kernel.measures.occupancyPercent == 50);
    const EvidenceText source = excerptsOf(kernel.evidence).at(0).read({}).value();
    CHECK(source.text == "first\nsecond\n");
    CHECK(source.marks.at(0).line == 2);
    CHECK(source.marks.at(0).note == "1 local load (16 B), 1 local store (8 B)");
}

TEST_CASE("TritonBench's CSV and JSON give the same results", "[spill]")
{
    Scratch scratch;
    const std::string text =
        GENERATE("x_val;naive-latency;triton_softmax-latency\r\n[4096, 256];0.5;CUDA OOM\r\naverage;;\r\n",
                 R"({"tritonbench_softmax_fwd[x_[4096, 256]-naive]_latency": "0.5",
            "tritonbench_softmax_fwd[x_[4096, 256]-triton_softmax]_latency": "CUDA OOM",
            "tritonbench_softmax_fwd[x_average-naive]_latency": 0.5,
            "tritonbench_softmax_fwd[naive]-latency-avg": 0.5})");
    CHECK(toCsv(tableOf(read(scratch, {text}).value()->bench)) ==
          "input,provider,metric,value,note\n\"[4096, 256]\",naive,latency,0.5,\n\"[4096, "
          "256]\",triton_softmax,latency,,CUDA OOM\n");
}

} // namespace assay::spill

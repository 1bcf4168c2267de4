#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/ppu/acu/extraction.h"
#include "analysis/ppu/evidence/difference.h"
#include "analysis/ppu/evidence/schemas.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <set>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

Descriptor producerIn(Examiner& examiner, const Field& collection, Extraction& extraction)
{
    const Field producer = collection.under("ACU-PRODUCER")["producer"];
    producer.require(isSameValue(producer.json(), {{"name", "acu"}, {"version", "2.2"}}),
                     R"(must be {"name": "acu", "version": "2.2"})");
    Descriptor file = declaredFile(examiner, collection["producer_artifact"], extraction);
    const std::string said = examiner.read(file.path, kDocumentLimitBytes).second;
    if (!containsIgnoringCase(said, "acu") || !RE2::PartialMatch(said, RE2(R"((^|\D)2\.2(\D|$))", RE2::Latin1))) {
        reject("ACU-PRODUCER", file.path, "This saved output of acu --version does not name ACU 2.2.");
    }
    return file;
}

void requireSameKernel(const Extraction& extraction)
{
    const Identity row(
        Json{{"kernel_name", extraction.launch.kernelName}, {"physical_device", extraction.launch.device}});
    const Identity declared(Json{{"kernel_name", trimmed(extraction.identity.text("kernel_name"))},
                                 {"physical_device", extraction.identity["device_identity"]["physical_device"]}});
    if (const std::string difference =
            row.differenceFrom(declared, std::to_array<std::string_view>({"kernel_name", "physical_device"}));
        !difference.empty()) {
        reject("ACU-IDENTITY", extraction.rawCsv.path,
               fmt::format("The row is not of the collection's launch: {}.", difference));
    }
}

void checkStream(const Stream& stream, Extraction& extraction)
{
    const fs::path& file = extraction.report.path;
    const std::string name = printable(stream.key());
    const std::vector<Sample> samples = stream.samplesByTime();
    Nanoseconds reachedNs = 0;
    for (const Sample& sample : samples) {
        if (sample.window.startNs != reachedNs) {
            reject("ACU-WINDOWS", file,
                   fmt::format("A window of {} starts at {} ns, and should at {} ns.", name, sample.window.startNs,
                               reachedNs));
        }
        reachedNs = sample.window.endNs;
    }
    const double tailNs = extraction.launch.durationNs - static_cast<double>(stream.usable.endNs);
    if (tailNs < 0) {
        reject("ACU-OVERRUN", file, fmt::format("A window of {} ends {} ns after the kernel.", name, -tailNs));
    }
    const auto warnIf = [&](bool holds, std::string_view rule, std::string_view complaint) {
        if (holds) {
            extraction.remark(rule, Severity::Warning, file, fmt::format("{} {}.", name, complaint));
        }
    };
    warnIf(stream.usable.count < kFewestSamples, "ACU-FEW",
           fmt::format("has {}, and needs {}", countOf(stream.usable.count, "usable sample"), kFewestSamples));
    warnIf(!std::ranges::is_partitioned(samples, &Sample::isUsable), "ACU-IDLE",
           "has an unusable window before a usable one");
    warnIf(tailNs > static_cast<double>(stream.usable.longestNs), "ACU-TAIL",
           fmt::format("leaves the last {} ns unsampled, which is over one interval", tailNs));
}

void checkIntervals(Extraction& extraction)
{
    constexpr double kMostJitter = 0.01;
    std::set<Nanoseconds> distinct;
    for (const PmRow row : pmRowsOf(extraction.counters)) {
        if (row.sample().isUsable()) {
            distinct.insert(row.sample().window.length());
        }
    }
    std::vector<Nanoseconds>& sorted = extraction.intervalsNs;
    sorted.assign(distinct.begin(), distinct.end());
    if (sorted.empty()) {
        extraction.remark("ACU-UNUSABLE", Severity::Warning, extraction.report.path,
                          "The report has no usable sample.");
        return;
    }
    if (const std::optional<double> stated = extraction.launch.pmIntervalNs;
        stated && *stated != static_cast<double>(sorted.back())) {
        reject("ACU-INTERVAL", extraction.rawCsv.path,
               fmt::format("\"pmsampler__interval_time.max\" is {}, but the longest usable window is {} ns.", *stated,
                           sorted.back()));
    }
    if (static_cast<double>(sorted.back() - sorted.front()) / static_cast<double>(sorted[sorted.size() / 2]) >
        kMostJitter) {
        extraction.remark(
            "ACU-JITTER", Severity::Warning, extraction.report.path,
            fmt::format("The windows last from {} to {} ns, which is over 1% apart.", sorted.front(), sorted.back()));
    }
}

void checkRequested(Extraction& extraction)
{
    std::map<std::string_view, std::size_t> usableCounts;
    for (const Stream& stream : extraction.counters.streams) {
        usableCounts[stream.metric] += stream.usable.count;
    }
    for (const std::string& metric : extraction.requested.value_or(std::vector<std::string>())) {
        const bool isMissing = !usableCounts.contains(metric);
        if (isMissing || usableCounts[metric] == 0) {
            (isMissing ? extraction.missing : extraction.uninterpretable).push_back(metric);
            extraction.remark(isMissing ? "ACU-MISSING" : "ACU-UNUSABLE", Severity::Warning, extraction.report.path,
                              fmt::format("The requested metric {} {}.", printable(metric),
                                          isMissing ? "is absent" : "has no usable sample"));
        }
    }
}

} // namespace

fs::path readCollection(Examiner& examiner, const Document& collection, Extraction& extraction)
{
    const Field root = collection.root();
    extraction.bind(extraction.collection = collection.file);
    extraction.producer = producerIn(examiner, root, extraction);
    extraction.identity = Identity(root, kIdentityKeys);
    extraction.provenance = provenanceIn(examiner, root, "source_artifacts", "binary_artifacts", extraction);
    const Field correctness = root["correctness_artifact"];
    correctness.under("EV-BINDING")
        .require(correctness || extraction.grade == Grade::Diagnostic, "is needed at decision grade");
    if (correctness) {
        const Descriptor& file = extraction.correctness.emplace(declaredFile(examiner, correctness, extraction));
        std::ignore = correctnessOf(examiner, file.path, extraction);
    }
    if (const Field requested = root["requested_metrics"]) {
        const std::vector<std::string>& names = extraction.requested.emplace(requested.texts());
        requested.require(std::set(names.begin(), names.end()).size() == names.size(), "repeats a metric");
    }
    return attemptFileNamedBy(root["report"]);
}

std::shared_ptr<Extraction> extract(Examiner& examiner, const AcuFiles& files)
{
    examiner.progress().report("Extracting");
    auto extraction = std::make_shared<Extraction>();
    const Document collection = examiner.readDocument(files.collection, kCollectionSchema);
    const fs::path namedReport = readCollection(examiner, collection, *extraction);
    const auto [report, bytes] = examiner.read(files.report, kCaptureLimitBytes);
    extraction->bind(extraction->report = report);
    extraction->bind(extraction->rawCsv = examiner.describe(files.rawCsv));
    for (const fs::path& file : {report.path, extraction->rawCsv.path}) {
        if (!isInside(file, collection.folder())) {
            reject("EV-PATH", file, "The file lies outside the folder of its collection.");
        }
    }
    extraction->launch = readRawCsv(extraction->rawCsv.path);
    collection.tree.root("ACU-REPORT")["report"].require(namedReport == report.path,
                                                         "names another file than the report that was given");
    extraction->counters = readReport(bytes, report.path);
    requireSameKernel(*extraction);

    for (const Stream& stream : extraction->counters.streams) {
        if (stream.usable.count > 0) {
            checkStream(stream, *extraction);
        }
    }
    checkIntervals(*extraction);
    if (const std::uint64_t dropped = extraction->launch.droppedSamples.value_or(0); dropped > 0) {
        extraction->remark("ACU-DROPPED", Severity::Warning, extraction->rawCsv.path,
                           fmt::format("ACU dropped {}.", countOf(dropped, "sample")));
    }
    checkRequested(*extraction);
    return extraction;
}

} // namespace assay::ppu

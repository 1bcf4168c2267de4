#include "analysis/ppu/steps.h"

#include "analysis/core/text.h"
#include "analysis/ppu/bounds/comparison.h"
#include "analysis/ppu/bounds/envelope.h"
#include "analysis/ppu/critical_path/closure.h"
#include "analysis/ppu/evidence/store.h"
#include "analysis/ppu/joint/joint.h"
#include "analysis/ppu/journal/journal.h"
#include "analysis/ppu/study/roles.h"
#include "analysis/ppu/timeline/manifest_draft.h"

#include <fmt/format.h>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

using Type = StepArgument::Type;

const StepArgument kOutput{"output", "Save as", Type::Output, "The file to write"};
const StepArgument kPrefix{"output-prefix", "Save as (prefix)", Type::Output,
                           "The start of the names of the files to write"};

StepResult stored(const std::shared_ptr<Evidence>& evidence, const fs::path& target, const Examiner& examiner)
{
    store(*evidence, target, examiner.progress());
    StepResult result{evidence};
    for (const auto& [key, output] : evidence->outputs) {
        result.written.push_back(output.path);
    }
    result.written.push_back(evidence->file.path);
    return result;
}

/// For a file that the user may name, although another one binds it already.
void requireBound(const fs::path& named, const Descriptor& bound)
{
    if (!named.empty() && resolved(named) != bound.path) {
        reject("EV-PATH", named,
               fmt::format("This is not the file that is bound, which is {}.", printable(bound.path.string())));
    }
}

Step decodeStep()
{
    return {"decode",
            "Decode a timeline",
            "Check a recorder's buffer, and write its canonical, Perfetto, summary and receipt files",
            {{"raw", "Buffer", Type::File, "The whole buffer, as it was copied from the device"},
             {"manifest", "Manifest", Type::File, "Its launch, owners and provenance"},
             {"event-dictionary", "Event dictionary", Type::File, "Its sites"},
             kPrefix},
            [](Examiner& examiner, const GivenValues& given) {
                return stored(
                    decode(examiner, {given.path("raw"), given.path("manifest"), given.path("event-dictionary")}),
                    given.path("output-prefix"), examiner);
            },
            Kind::Receipt};
}

Step extractStep()
{
    return {"extract",
            "Extract counters",
            "Check an ACU report, and write its samples and their summary",
            {{"report", "ACU report", Type::File, "The .acurep file"},
             {"raw", "Raw CSV", Type::File, "ACU's raw page, with one kernel row"},
             {"collection", "Collection", Type::File, "What was profiled, and how"},
             kPrefix},
            [](Examiner& examiner, const GivenValues& given) {
                return stored(extract(examiner, {given.path("report"), given.path("raw"), given.path("collection")}),
                              given.path("output-prefix"), examiner);
            },
            Kind::Extraction};
}

Step compareStep()
{
    return {"compare-acu",
            "Compare counters",
            "Compare the extractions of two kernels",
            {{"incumbent", "Incumbent", Type::File, "Its extraction"},
             {"candidate", "Candidate", Type::File, "Its extraction"},
             kOutput},
            [](Examiner& examiner, const GivenValues& given) {
                return stored(compare(examiner, given.path("incumbent"), given.path("candidate")), given.path("output"),
                              examiner);
            },
            Kind::Comparison};
}

Step sealStep()
{
    return {"seal-calibration",
            "Seal a calibration",
            "Read measured bounds from the files that a spec names, and bind them",
            {{"spec", "Spec", Type::File, "The calibration spec"}, kOutput},
            [](Examiner& examiner, const GivenValues& given) {
                const Document spec = examiner.readDocument(given.path("spec"), kSpecSchema);
                const std::shared_ptr<Calibration> calibration = calibrate(examiner, spec);
                const fs::path output = resolved(given.path("output"));
                requireNoAlias({&output, 1}, {&spec.file, 1});
                return stored(calibration, output, examiner);
            },
            Kind::Calibration};
}

Step envelopeStep()
{
    return {
        "envelope",
        "Compute headroom",
        "Set one value of an extraction against a measured bound",
        {{"current", "Extraction", Type::File, "That of the kernel"},
         {"calibration", "Calibration", Type::File, "A sealed one"},
         {.option = "kind",
          .label = "Kind",
          .type = Type::Choice,
          .help = "Of the bound",
          .choices = {kBoundKindWords.begin(), kBoundKindWords.end()}},
         {"current-pointer", "Value", Type::Text, "/launch/duration_ns, or /metric_summaries/KEY/time_weighted_mean"},
         {"bound-name", "Bound", Type::Text, "A measurement of the calibration"},
         kOutput},
        [](Examiner& examiner, const GivenValues& given) {
            const auto kind = static_cast<BoundKind>(std::ranges::find(kBoundKindWords, given.text("kind")) -
                                                     kBoundKindWords.begin());
            return stored(envelop(examiner, {given.path("current"), given.path("calibration"), kind,
                                             given.text("current-pointer"), given.text("bound-name")}),
                          given.path("output"), examiner);
        },
        Kind::Envelope};
}

StepResult performMeasure(Examiner& examiner, const GivenValues& given)
{
    constexpr double kLongestSeconds = 1e9;
    const double timeoutSeconds = std::clamp(given.number("timeout").value_or(0), 0.0, kLongestSeconds);
    const MeasureRequest request{{commandIn(given.text("baseline-command"), "Command A"),
                                  commandIn(given.text("instrumented-command"), "Command B")},
                                 given.text("workload-identity"),
                                 given.integer("warmup"),
                                 given.integer("iterations"),
                                 given.number("max-relative-change"),
                                 given.text("schedule"),
                                 std::chrono::milliseconds(std::llround(timeoutSeconds * 1000)),
                                 given.path("folder")};
    const fs::path output = resolved(given.path("output"));
    for (const std::vector<std::string>& command : request.commands) {
        for (const std::string& word : command) {
            requireNoAlias({&output, 1}, std::array{Descriptor{request.folder / word}});
        }
    }
    return stored(measure(request, output, examiner.progress()), output, examiner);
}

Step measureStep()
{
    return {
        "measure",
        "Measure probe cost",
        "Run two builds in turn, with no shell: clean against probed (A/B), or probed against denser (B/C)",
        {{"baseline-command", "Command A", Type::Text, R"(A JSON array, such as ["./clean", "--sample"])"},
         {"instrumented-command", "Command B", Type::Text, "The same for the build with more probes"},
         {"workload-identity", "Workload", Type::Text, "As each run will print it"},
         {"warmup", "Warm-up", Type::Integer, "The number of launches that each run leaves out"},
         {"iterations", "Iterations", Type::Integer, "The number that it times"},
         {"max-relative-change", "Largest change", Type::Number, "From 0 to 1, such as 0.03. It has no default", true},
         {"schedule", "Schedule", Type::Text, "The order of the runs", true, "ABBA,BAAB"},
         {"timeout", "Timeout (s)", Type::Number, "Seconds for each run", true, "300"},
         {"folder", "Run in", Type::Folder, "The folder in which they run", true},
         kOutput},
        performMeasure,
        Kind::Measurement};
}

StepResult performCriticalPath(Examiner& examiner, const GivenValues& given)
{
    std::vector<fs::path> receipts;
    fs::path canonical;
    for (const fs::path& file : given.paths("capture")) {
        if (canonical.empty() && roleOf(file) == Role::Events) {
            canonical = file;
            continue;
        }
        requireBound(std::exchange(canonical, {}), examiner.valid<Receipt>(file)->outputs.at("canonical"));
        receipts.push_back(file);
    }
    if (!canonical.empty()) {
        reject("EV-BINDING", canonical, "A canonical file must be followed by its receipt.");
    }
    return stored(criticalPath(examiner, given.path("plan"), receipts), given.path("output"), examiner);
}

Step criticalPathStep()
{
    return {"critical-path",
            "Analyse a critical path",
            "Account for each parent range by the components that a plan names",
            {{"plan", "Plan", Type::File, "The parent and its components"},
             {"capture", "Receipts", Type::Files,
              "A receipt, perhaps after its canonical file. Repeat it for each capture"},
             kOutput},
            performCriticalPath,
            Kind::CriticalPath};
}

StepResult performMerge(Examiner& examiner, const GivenValues& given)
{
    const std::shared_ptr<Joint> joint =
        merge(examiner, {given.path("timeline-receipt"), given.path("acu-metadata"), given.path("perturbation"),
                         given.path("density-sensitivity")});
    requireBound(given.path("timeline"), joint->capture->outputs.at("perfetto"));
    requireBound(given.path("pm-csv"), joint->acu->outputs.at("pm_csv"));
    requireBound(given.path("acu-raw-csv"), joint->acu->rawCsv);
    return stored(joint, given.path("output-prefix"), examiner);
}

Step mergeStep()
{
    return {"merge",
            "Merge a timeline with counters",
            "Find which counter windows one owner's ranges overlap, possibly or for certain",
            {{"timeline-receipt", "Receipt", Type::File, "That of a fine capture"},
             {"acu-metadata", "Extraction", Type::File, "That of the same kernel without probes"},
             {"perturbation", "A/B measurement", Type::File, "The cost of the probes", true},
             {"density-sensitivity", "B/C measurement", Type::File, "The effect of denser ones", true},
             {"timeline", "", Type::File, "If given, the Perfetto file that the receipt binds", true},
             {"pm-csv", "", Type::File, "If given, the PM CSV that the extraction binds", true},
             {"acu-raw-csv", "", Type::File, "If given, the raw CSV that it binds", true},
             kPrefix},
            performMerge,
            Kind::Joint};
}

StepResult performManifest(Examiner& examiner, const GivenValues& given)
{
    const ManifestRequest request{given.path("raw"),
                                  given.path("kernel"),
                                  given.paths("source"),
                                  given.paths("binary"),
                                  given.paths("workload-input"),
                                  given.texts("passed-check"),
                                  given.text("kernel-name"),
                                  given.text("kernel-specialization"),
                                  given.text("workload-identity"),
                                  given.integer("device"),
                                  given.text("runtime"),
                                  given.text("cache-policy"),
                                  given.text("clock-configuration"),
                                  given.text("capture-mode"),
                                  given.text("rationale"),
                                  given.number("kernel-duration-ns").value_or(0)};
    return {nullptr, draftManifest(examiner, request, given.path("output-prefix"))};
}

Step manifestStep()
{
    return {
        "manifest",
        "Write a manifest",
        "Write the manifest and the correctness file of a buffer, with its launch, owners and hash filled in",
        {{"raw", "Buffer", Type::File, "The whole buffer"},
         {"kernel", "Kernel", Type::File, "Its source without probes"},
         {"source", "Sources", Type::Files, "A source with probes"},
         {"binary", "Binaries", Type::Files, "A binary that ran. Decision grade needs one", true},
         {"workload-input", "Workload files", Type::Files, "A file of the workload. Decision grade needs one", true},
         {"passed-check", "Passed checks", Type::Texts, "A check of the results that this very launch passed"},
         {"kernel-name", "Kernel name", Type::Text, "As ACU gives it"},
         {"kernel-specialization", "Specialization", Type::Text, "Tile, type, stages and architecture"},
         {"kernel-duration-ns", "Duration (ns)", Type::Number, "From device events around this launch"},
         {"workload-identity", "Workload", Type::Text, "Its shapes and types"},
         {"device", "Device", Type::Integer, "Its physical number"},
         {"runtime", "Runtime", Type::Text, "Compiler and SDK"},
         {"cache-policy", "Cache policy", Type::Text, "Such as: warm, no flush"},
         {"clock-configuration", "Clocks", Type::Text, "Such as: locked"},
         {"capture-mode",
          "Mode",
          Type::Choice,
          "Whether it has a few phases, or the detail of one",
          true,
          "coarse",
          {"coarse", "fine"}},
         {"rationale", "Rationale", Type::Text, "Why these owners and sites"},
         kPrefix},
        performManifest};
}

const StepArgument kWorkspace{"workspace", "", Type::Folder,
                              "The folder that holds the evidence, if that is not the journal's", true};

fs::path workspaceIn(const GivenValues& given)
{
    return given.text("workspace").empty() ? workspaceOf(given.path("journal")) : given.path("workspace");
}

StepResult performAddRow(Examiner& examiner, const GivenValues& given)
{
    const EvidencePtr evidence = examiner.validate(given.path("evidence"));
    if (const Schema& schema = schemaOf(evidence->kind()); schema.route.empty()) {
        reject("JR-ROUTE", evidence->file.path,
               fmt::format("A row cannot rest on a {} alone.", lowerCased(schema.title)));
    }
    JournalRow row = draftRow(*evidence, workspaceIn(given));
    row.question = given.text("question");
    row.finding = given.text("finding");
    row.decisionImpact = given.text("decision-impact");
    row.conditions = given.texts("invalidation-condition");
    for (std::size_t at = 0; at < kScopeKeys.size(); ++at) {
        const std::string text = given.text(optionOf(kScopeKeys[at]));
        row.scope[at] = text.empty() ? row.scope[at] : text;
    }
    addRow(examiner, given.path("journal"), workspaceIn(given), row);
    return {nullptr, {resolved(given.path("journal"))}};
}

Step addRowStep()
{
    Step step{
        "journal add",
        "Add a journal row",
        "Keep a conclusion that rests on an accepted result of decision grade",
        {{"evidence", "Evidence", Type::File, "An extraction, receipt, critical path, merge, comparison or envelope"},
         {"question", "Question", Type::Text, "What was unknown"},
         {"finding", "Finding", Type::Text, "What the evidence shows"},
         {"decision-impact", "Decision", Type::Text, "What to do, or not to do, because of it"},
         {"invalidation-condition", "Void if", Type::Texts, "A change that would void the finding"}},
        performAddRow};
    for (std::size_t at = 0; at < kScopeKeys.size(); ++at) {
        const bool isKnown = at + 1 < kScopeKeys.size();
        step.arguments.push_back({optionOf(kScopeKeys[at]), std::string(kScopeLabels[at]), Type::Text,
                                  isKnown ? "Its scope, if not as the evidence gives it"
                                          : "The roles, stages, waits and barriers that it holds for",
                                  isKnown});
    }
    step.arguments.insert(step.arguments.end(),
                          {kWorkspace, {"journal", "Journal", Type::Output, "It is made if it is not there"}});
    return step;
}

Step storeStep()
{
    return {"journal store",
            "Store a journal in memory",
            "Add the rows of an accepted journal to memory/vN.json",
            {{"journal", "Journal", Type::File, "Every row must be accepted"},
             kWorkspace,
             {"memory-version", "Version", Type::Integer, "N"}},
            [](Examiner& examiner, const GivenValues& given) {
                const Journal journal = judgeJournal(examiner, given.path("journal"), workspaceIn(given));
                return StepResult{nullptr, {storeInMemory(examiner, journal, given.integer("memory-version"))}};
            }};
}

} // namespace

std::span<const Step> steps()
{
    static const std::array kSteps{manifestStep(), decodeStep(),   extractStep(), compareStep(),
                                   sealStep(),     envelopeStep(), measureStep(), criticalPathStep(),
                                   mergeStep(),    addRowStep(),   storeStep()};
    return kSteps;
}

} // namespace assay::ppu

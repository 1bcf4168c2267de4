#include "analysis/core/io/files.h"
#include "analysis/core/table_writer.h"
#include "analysis/core/text.h"
#include "analysis/spill/bundle/bundle.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/present/study_json.h"
#include "analysis/spill/present/study_prose.h"
#include "analysis/spill/present/study_sheets.h"
#include "analysis/spill/study/editing.h"
#include "analysis/spill/study/study_text.h"
#include "analysis/spill/study/templates.h"
#include "app/cli/spill/commands.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

const std::string kStudyHelp = "A study, or the folder of a study.json";

struct NewArguments {
    std::string name;
    std::string folder;
    std::string arch;
};

ExitStatus runNew(const NewArguments& arguments, Output& output)
{
    const Result<fs::path> file = writeTemplate(arguments.name, arguments.folder, arguments.arch);
    if (!file) {
        return file.error().rule == "usage" ? output.refuseUsage(file.error().message) : output.reject(file.error());
    }
    return output.finish({}, {{"study", file->string()}},
                         fmt::format("Wrote {}.\nNext: assay-cli spill {} {}\n", printable(file->native()),
                                     lowerCased(arguments.name) == templates().back().name ? "add" : "run --dry-run",
                                     printable(arguments.folder)));
}

struct AddArguments {
    std::string study;
    std::vector<std::string> files;
    NewVariants choices;
    std::string backend;
    std::string block;
    std::vector<std::string> pair;
    std::vector<std::string> environment;
};

std::string editedText(Study study, const AddArguments& arguments, const Progress& progress)
{
    const auto take = [&](const Result<std::string>& text) {
        study = orReject(parseStudy(orReject(text), study.file));
    };
    NewVariants choices = arguments.choices;
    choices.backend = fromWord<Backend>(arguments.backend).value_or(Backend::Cuda);
    choices.threads = toDouble(arguments.block);
    Settings settings;
    std::ranges::transform(arguments.environment, std::inserter(settings, settings.end()), toSetting);
    take(withEnvironment(study, settings));
    take(withFiles(study, {arguments.files.begin(), arguments.files.end()}, choices, progress));
    for (std::size_t at = 0; at < arguments.pair.size(); at += 2) {
        take(withPair(study, arguments.pair[at], arguments.pair[at + 1]));
    }
    return study.text;
}

ExitStatus runAdd(const AddArguments& arguments, Output& output)
{
    if (arguments.pair.size() % 2 != 0 ||
        (arguments.files.empty() && arguments.pair.empty() && arguments.environment.empty())) {
        return output.refuseUsage("Give files, --pair with two variants, or --set.");
    }
    const Result<Study> edited = orRejection([&] {
        const Study study = orReject(readStudy(arguments.study));
        const std::string text = editedText(study, arguments, output.progress());
        orReject(saveIfUnchanged(study.file, study.text, text));
        return orReject(parseStudy(text, study.file));
    });
    if (!edited) {
        return output.reject(edited.error());
    }
    return output.finish(
        {}, {{"variants", edited->variants.size()}, {"sweeps", edited->sweeps.size()}, {"pairs", edited->pairs.size()}},
        fmt::format("The study has {}, {} and {}.\n", countOf(edited->variants.size(), "variant"),
                    countOf(edited->sweeps.size(), "sweep"), countOf(edited->pairs.size(), "pair")));
}

struct StudyArguments {
    std::string study;
    std::string output;
};

std::string overviewOf(const AnalysisPtr& analysis)
{
    const auto paragraph = [](std::string_view label, const Verdict& verdict) {
        return fmt::format("\n{}{}\n{}{}", printable(label), printable(verdict.headline),
                           printable(verdict.explanation), verdict.explanation.empty() ? "" : "\n");
    };
    const Study& study = analysis->study;
    std::string text = fmt::format("{}: {} of {} admitted\n{}", printable(study.name), analysis->admittedCount(),
                                   countOf(study.variants.size(), "variant"), titled("", variantTable(analysis)));
    for (std::size_t at = 0; at < study.sweeps.size(); ++at) {
        text += paragraph(fmt::format("Sweep {}: ", study.sweeps[at].id), verdictOn(*analysis, at)) +
                titled("", pointTable(analysis, at));
    }
    text +=
        study.pairs.empty() ? "" : paragraph("Pairs: ", verdictOnPairs(*analysis)) + titled("", pairTable(analysis));
    text += paragraph("", verdictOnLocalUse(*analysis));
    text += analysis->capabilities.empty()
                ? ""
                : paragraph("", verdictOnCapability(*analysis)) + titled("", capabilityTable(analysis));
    text += analysis->motifMap ? paragraph("", verdictOnMotifs(*analysis)) : "";
    for (std::size_t at = 0; at < study.motifs.size(); ++at) {
        text += printable(fmt::format("  {}: {}. {}", study.motifs[at].id, wordOf(analysis->motifs[at].verdict),
                                      analysis->motifs[at].reason)) +
                '\n';
    }
    text += '\n';
    for (const Hypothesis& hypothesis : analysis->hypotheses) {
        text += fmt::format("{} {:<14}{}. {}\n", hypothesis.id, wordOf(hypothesis.verdict), hypothesis.statement,
                            printable(hypothesis.reason));
    }
    return text +
           (std::ranges::any_of(study.variants, &Variant::isTimed) ? fmt::format("\n{}\n", kIntervalCaveat) : "");
}

Result<> writeResults(const AnalysisPtr& analysis, const fs::path& folder)
{
    return orRejection([&] {
        const Study& study = analysis->study;
        std::vector<fs::path> inputs{study.file};
        std::ranges::transform(filesOf(study), std::back_inserter(inputs),
                               [&](const fs::path& file) { return study.folder() / file; });
        orReject(makeFolder(folder));
        orReject(saveExport(folder / kReportName, laidOut(toJson(*analysis)), inputs));
        for (const StudySheet& sheet : sheetsOf(analysis)) {
            orReject(saveExport(folder / (sheet.name + ".csv"), toCsv(sheet.table), inputs));
        }
    });
}

ExitStatus runAnalyze(const StudyArguments& arguments, Output& output)
{
    const Result<AnalysisPtr> analysis = analyseFile(arguments.study, output.progress());
    const Result<> written = analysis.and_then([&](const AnalysisPtr& made) {
        return arguments.output.empty() ? Result<>() : writeResults(made, arguments.output);
    });
    if (!written) {
        return output.reject(written.error());
    }
    return output.finish((*analysis)->problems(), output.isJson() ? toJson(**analysis) : Json::object(),
                         output.isJson() ? "" : overviewOf(*analysis));
}

ExitStatus runBundle(const StudyArguments& arguments, Output& output)
{
    const Result<AnalysisPtr> analysis = analyseFile(arguments.study, output.progress());
    if (!analysis) {
        return output.reject(analysis.error());
    }
    if (const std::vector<Diagnostic> objections = bundleObjections(**analysis); !objections.empty()) {
        return output.finish(objections, Json::object(), {});
    }
    const Result<std::vector<Diagnostic>> remarks = writeBundle(*analysis, arguments.output, output.progress());
    return remarks ? output.finish(
                         *remarks, {{"bundle", arguments.output}},
                         fmt::format("Wrote {0}.\nTo verify it: assay-cli check {0}\n", printable(arguments.output)))
                   : output.reject(remarks.error());
}

} // namespace

Command newCommand()
{
    return makeCommand("new", "Start a study from a template", runNew, [](NewArguments& to) {
        std::string help;
        for (const Template& each : templates()) {
            help += fmt::format("{}{}: {}", help.empty() ? "" : "\n", each.name, each.description);
        }
        return std::vector<Option>{
            {"TEMPLATE", help, &to.name},
            {.names = "-o,--output",
             .help = "A folder that is new or empty",
             .target = &to.folder,
             .valueName = "DIR",
             .isRequired = true},
            {"--arch", "Such as sm_90; by default that of this machine's GPU", &to.arch, "ARCH"}};
    });
}

Command addCommand()
{
    return makeCommand("add", "Add files, pairs or facts of the environment to a study", runAdd, [](AddArguments& to) {
        return std::vector<Option>{
            {"STUDY", kStudyHelp, &to.study},
            {.names = "FILE",
             .help = "Those whose names agree up to the extensions are of one variant",
             .target = &to.files,
             .isOptional = true},
            {"--kernel", "Of new variants, if their files have several", &to.choices.kernel, "NAME"},
            {"--workload", "Of new variants; by default the kernel's name", &to.choices.workload, "TEXT"},
            {"--backend", "Of new variants; by default cuda", &to.backend, "", choicesOf<Backend>()},
            {"--knob", "Sweep this, whose values are the last numbers in the files' names", &to.choices.knob, "NAME"},
            countOption("--block", "Threads per block of new variants", to.block, 1),
            {.names = "--pair",
             .help = "Compare the second variant with the first",
             .target = &to.pair,
             .valueName = "A B",
             .takesSeveral = true},
            settingsOption("--set", "A key of the environment, such as cuda=13.0, or a variable in capitals",
                           to.environment)};
    });
}

Command analyzeCommand()
{
    return makeCommand("analyze", "Apply every kit and rule to a study; none of its commands is run", runAnalyze,
                       [](StudyArguments& to) {
                           return std::vector<Option>{
                               {"STUDY", kStudyHelp, &to.study},
                               {"-o,--output", "Also write report.json and each table as CSV here", &to.output, "DIR"}};
                       });
}

Command bundleCommand()
{
    return makeCommand("bundle", "Pack a study with its files, report and hashes; `check` verifies it", runBundle,
                       [](StudyArguments& to) {
                           return std::vector<Option>{{"STUDY", kStudyHelp, &to.study},
                                                      {.names = "-o,--output",
                                                       .help = "A new folder, or NAME.tar.zst",
                                                       .target = &to.output,
                                                       .valueName = "PATH",
                                                       .isRequired = true}};
                       });
}

} // namespace assay::spill

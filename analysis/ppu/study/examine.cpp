#include "analysis/ppu/study/examine.h"

#include "analysis/core/text.h"
#include "analysis/ppu/bounds/calibration.h"
#include "analysis/ppu/critical_path/plan.h"
#include "analysis/ppu/timeline/declarations.h"
#include "analysis/ppu/timeline/unbound.h"

#include <fmt/format.h>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

void warn(Examined& examined, std::string message)
{
    examined.problems.push_back({"EV-UNBOUND", Severity::Warning, std::move(message), examined.file.string()});
}

void adopt(Examined& examined, const EvidencePtr& evidence)
{
    examined.evidence = evidence;
    examined.problems = evidence->problems;
    if (const auto* receipt = dynamic_cast<const Receipt*>(evidence.get())) {
        examined.timeline = {evidence, &receipt->timeline};
    } else if (const auto* extraction = dynamic_cast<const Extraction*>(evidence.get())) {
        examined.counters = {evidence, &extraction->counters};
        examined.launch = {evidence, &extraction->launch};
    }
}

void examineManifest(Examiner& examiner, Examined& examined, const Inventory& around)
{
    const TimelineFiles files{companionOf(examined.file, Role::Buffer, around), examined.file,
                              companionOf(examined.file, Role::Dictionary, around)};
    if (!files.raw.empty() && !files.dictionary.empty()) {
        adopt(examined, decode(examiner, files));
        return;
    }
    Receipt declared;
    declared.manifest = examiner.readDocument(examined.file, kManifestSchema);
    if (!files.dictionary.empty()) {
        declared.dictionary = examiner.readDocument(files.dictionary, kDictionarySchema);
        readDeclarations(examiner, nullptr, declared);
    }
    warn(examined, files.dictionary.empty()
                       ? "No event dictionary goes with it, so only its schema was checked."
                       : "No buffer goes with it, so the launch and the records were not checked.");
}

void examineDictionary(Examiner& examiner, const Examined& examined)
{
    std::ignore = sitesIn(examiner.readDocument(examined.file, kDictionarySchema).root(),
                          std::numeric_limits<std::uint32_t>::max());
}

void examineCollection(Examiner& examiner, Examined& examined, const Inventory& around)
{
    Extraction declared;
    const fs::path report = readCollection(examiner, examiner.readDocument(examined.file, kCollectionSchema), declared);
    if (const fs::path raw = companionOf(report, Role::RawCsv, around); !raw.empty()) {
        adopt(examined, extract(examiner, {report, raw, examined.file}));
    } else {
        warn(examined, "No raw CSV goes with its report, so the samples were not checked.");
    }
}

void examineUnbound(Examiner& examiner, Examined& examined)
{
    const fs::path& file = examined.file;
    if (examined.role == Role::Buffer) {
        std::ignore = Buffer(examiner.read(file, kCaptureLimitBytes).second, file);
    } else if (examined.role == Role::AcuReport) {
        examined.counters =
            std::make_shared<const Counters>(readReport(examiner.read(file, kCaptureLimitBytes).second, file));
    } else if (examined.role == Role::RawCsv) {
        examined.launch = std::make_shared<const AcuLaunch>(readRawCsv(file));
    } else if (examined.role == Role::PmCsv) {
        examined.counters = std::make_shared<const Counters>(readPmCsv(file));
    } else if (examined.role == Role::Events) {
        examined.timeline = std::make_shared<const Timeline>(readUnboundTimeline(file, examiner.progress()));
    } else {
        std::ignore = examiner.readDocument(file);
    }
    warn(examined,
         "It is unbound: no sealed document vouches for it, so it can be looked at and supports no conclusion.");
}

} // namespace

Examined examine(Examiner& examiner, const fs::path& file, Role role, const Inventory& around,
                 const fs::path& workspace)
{
    Examined examined{resolved(file), role};
    const Result<> outcome = orRejection([&] {
        switch (role) {
        case Role::Sealed:
            adopt(examined, examiner.validate(file));
            break;
        case Role::Manifest:
            examineManifest(examiner, examined, around);
            break;
        case Role::Dictionary:
            examineDictionary(examiner, examined);
            break;
        case Role::Collection:
            examineCollection(examiner, examined, around);
            break;
        case Role::Spec:
            std::ignore = calibrate(examiner, examiner.readDocument(file, kSpecSchema));
            break;
        case Role::Plan:
            std::ignore = planIn(examiner, examiner.readDocument(file, kPlanSchema));
            break;
        case Role::Journal:
            examined.journal = std::make_shared<const Journal>(
                judgeJournal(examiner, file, workspace.empty() ? workspaceOf(file) : workspace));
            examined.problems = examined.journal->problems();
            break;
        default:
            examineUnbound(examiner, examined);
        }
    });
    if (!outcome) {
        examined.problems = {outcome.error()};
    }
    return examined;
}

std::vector<Diagnostic> checkEdit(const fs::path& file, Role role, const Inventory& around, std::string_view text)
{
    Examiner examiner;
    examiner.substitute(file, std::string(text));
    std::vector<Diagnostic> problems = examine(examiner, file, role, around).problems;
    if (const fs::path manifest = companionOf(file, Role::Manifest, around);
        role == Role::Dictionary && problems.empty() && !manifest.empty()) {
        problems = examine(examiner, manifest, Role::Manifest, around).problems;
        std::erase_if(problems, [&](const Diagnostic& problem) { return problem.file != file; });
    }
    for (Diagnostic& problem : problems) {
        if (problem.file != file) {
            problem.message =
                fmt::format("{}: {}", printable(fs::path(problem.file).filename().string()), problem.message);
            problem.file = file.string();
            problem.place = {};
        }
    }
    return problems;
}

} // namespace assay::ppu

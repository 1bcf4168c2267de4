#include "analysis/plan/report.h"

#include "analysis/core/documents/document_kind.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/plan/draft/subject.h"
#include "analysis/plan/gate.h"
#include "analysis/plan/ops/description.h"

#include <re2/re2.h>

namespace assay::plan {

namespace fs = std::filesystem;

namespace {

Table tableOf(const PlanTable& written)
{
    std::vector<TextRow> rows;
    for (const std::vector<Value>& row : written.rows) {
        std::ranges::transform(row, std::back_inserter(rows.emplace_back()), &Value::plain);
    }
    TableBuilder builder(std::move(rows));
    for (std::size_t column = 0; column < written.header.size(); ++column) {
        builder.add({written.header[column].plain()}, [column](const TextRow& row) { return row[column]; });
    }
    return builder.finish();
}

std::vector<Sheet> sheetsOf(const Outline& outline)
{
    std::vector<Sheet> sheets;
    for (const auto& [part, name] : {std::pair{Part::Scenarios, "Allowed scenarios"},
                                     {Part::Constraints, "Constraints"},
                                     {Part::MindSporeTests, "MindSpore ST"},
                                     {Part::PyTorchTests, "PyTorch ST"}}) {
        if (const Section* section = outline.section(part); section != nullptr && !section->tables().empty()) {
            sheets.push_back({outline.wording.token(name), tableOf(section->tables().front())});
        }
    }
    return sheets;
}

} // namespace

bool isPlanFile(const fs::path& file)
{
    return isRegularFile(file) && lowerCased(file.extension().string()) == ".md" &&
           (file.native().ends_with(kPlanSuffix) || !Outline(headOf(file)).titleLines.empty());
}

bool isDescriptionFile(const fs::path& file)
{
    static const RE2 kKey(R"((?m)^(?:sizes|inputs|outputs|reduce|whole|prelude)\s*:)");
    const std::string head = isYamlName(file) ? headOf(file) : "";
    // Two of them, so that a description that lacks one is still told so.
    re2::StringPiece rest(head);
    const bool hasOne = RE2::FindAndConsume(&rest, kKey);
    return hasOne && RE2::PartialMatch(rest, kKey);
}

std::vector<Diagnostic> checkDescription(std::string_view text, const fs::path& file)
{
    Result<Study> study =
        parseDescription(text, file).map(exampleCall).and_then([](const Call& call) { return studyCall(call); });
    if (!study) {
        study.error().file = file;
        return {study.error()};
    }
    const ScenarioWriter writer{study->call, {}, Wording(Wording::Tongue::English)};
    std::vector<Diagnostic> problems;
    for (const auto& [name, tried] : study->disproved) {
        problems.push_back({"disproved", Severity::Error,
                            fmt::format("The labels allow {}, but simulation disproves it. {}",
                                        writer.sharding(tried.claim), tried.verdict.message),
                            file});
    }
    if (!study->scenarios.empty() && !study->scenarios.front().tried.verdict.isProved()) {
        problems.push_back({"not_simulated", Severity::Warning, study->scenarios.front().tried.verdict.message, file});
    }
    return problems;
}

Result<Report> reportOfPlan(const fs::path& file)
{
    return orRejection([&] {
        const std::string bytes = orReject(readBytes(file));
        const std::string text = orReject(decodeText(file, bytes));
        const Gate gate = orReject(gateOf(bytes, file));
        const Outline outline(text);
        Report report{
            .title = file.stem(), .details = text, .root = normalPath(file).parent_path(), .problems = gate.problems};
        if (!outline.titleLines.empty()) {
            const std::string_view title = outline.lines[outline.titleLines.front() - 1].text;
            report.title = trimmed(title.substr(1));
            report.details = applyEdits(text, {outline.replacing(title, "")});
        }
        const Verdict verdict = gate.verdict();
        report.summary = fmt::format("# {}\n\n**{}.** {}\n\nSHA-256: `{}`\n", escaped(report.title),
                                     escaped(verdict.headline), escaped(verdict.explanation), gate.sha256);
        report.files.push_back({file.filename(), gate.sha256});
        if (gate.record) {
            report.files.push_back({recordFileOf(file).filename(), orReject(sha256OfFile(recordFileOf(file)))});
        }
        report.checks = {"The form of the plan (rules P01 to P19)", "The hash of the plan against its confirmation"};
        if (outline.call()) {
            report.checks.push_back(
                fmt::format("Each scenario against the sharding rules and by simulation. {}", kMeaningOfProved));
        }
        report.sheets = sheetsOf(outline);
        return report;
    });
}

} // namespace assay::plan

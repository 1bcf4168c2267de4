#include "models/plan/plan_document.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/plan/check/check.h"
#include "analysis/plan/ops/description.h"
#include "analysis/plan/report.h"
#include "analysis/plan/text/scenario_rows.h"

namespace assay::plan {

namespace fs = std::filesystem;

namespace {

/// That of the file, which may differ by its encoding, as long as the file holds this text.
std::string hashOf(const std::string& text, const fs::path& file)
{
    const std::string bytes = readBytes(file).value_or("");
    return sha256Of(decodeText(file, bytes) == text ? bytes : text);
}

PlanDocument::Reading readPlan(const std::string& text, const fs::path& file, std::vector<Diagnostic> problems)
{
    const Outline outline(text);
    const Result<Call> call = outline.call();
    return {Gate{hashOf(text, file), std::move(problems), readRecord(file)}, call ? std::optional(*call) : std::nullopt,
            claimsIn(outline)};
}

PlanDocument::Reading readDescribed(const std::string& text, const fs::path& file)
{
    const Result<OperatorPtr> op = parseDescription(text, file);
    return {.call = op ? std::optional(exampleCall(*op)) : std::nullopt};
}

} // namespace

PlanDocument::PlanDocument(JobRunner& jobs, DocumentSet& documents, fs::path file)
    : m_jobs(jobs)
    , m_documents(documents)
    , m_file(std::move(file))
{
    list();
    connect(&document(), &TextDocument::checked, this, &PlanDocument::read);
    connect(&documents, &DocumentSet::changedOnDisk, this, &PlanDocument::list);
}

bool PlanDocument::isPlan() const
{
    return !isYamlName(m_file);
}

Result<> PlanDocument::confirm(std::string_view name, std::string_view sha256)
{
    return m_documents.save().and_then([&] { return confirmPlan(m_file, name, sha256); }).map([&](const Gate& gate) {
        m_reading.gate = gate;
        Q_EMIT changed();
    });
}

void PlanDocument::list()
{
    const auto check = [file = m_file, checkText = isPlan() ? checkPlan : checkDescription](std::string_view text) {
        return checkText(text, file);
    };
    m_documents.list({{m_file, m_file.filename(), {check}}});
    m_documents.watch({recordFileOf(m_file)});
}

void PlanDocument::read()
{
    m_jobs.run(
        m_job, "Reading the plan",
        [text = text(), file = m_file, problems = document().problems(), isPlan = isPlan()](const Progress&) {
            return Result<Reading>(isPlan ? readPlan(text, file, problems) : readDescribed(text, file));
        },
        [this](Result<Reading> reading) {
            m_reading = std::move(reading).value_or(Reading());
            Q_EMIT changed();
        });
}

} // namespace assay::plan

#include "analysis/ppu/present/parts.h"

#include <fmt/format.h>

namespace assay::ppu {

namespace {

template <typename T>
std::shared_ptr<const T> as(const EvidencePtr& evidence)
{
    return std::static_pointer_cast<const T>(evidence);
}

std::string standingOf(const Evidence& evidence)
{
    if (!evidence.isAccepted()) {
        return "warning, never reusable";
    }
    return evidence.kind() == Kind::Measurement
               ? "accepted"
               : fmt::format("accepted, {} grade", wordOf(evidence.grade, kGradeWords));
}

Presentation withStanding(Presentation presentation, std::string standing)
{
    standing[0] = static_cast<char>(std::toupper(standing[0]));
    presentation.verdict.explanation = fmt::format("{}. {}", standing, presentation.verdict.explanation);
    return presentation;
}

Presentation presentAlone(const EvidencePtr& evidence, const std::filesystem::path& file)
{
    switch (evidence->kind()) {
    case Kind::Receipt:
        return presentTimeline({evidence, &as<Receipt>(evidence)->timeline}, file);
    case Kind::Extraction:
        return presentCounters(&as<Extraction>(evidence)->counters, &as<Extraction>(evidence)->launch);
    case Kind::Comparison:
        return presentComparison(*as<Comparison>(evidence));
    case Kind::Calibration:
        return presentCalibration(*as<Calibration>(evidence));
    case Kind::Envelope:
        return presentHeadroom(std::array{as<Envelope>(evidence)});
    case Kind::Measurement:
        return presentMeasurement(*as<Measurement>(evidence));
    case Kind::CriticalPath:
        return presentCriticalPath(as<CriticalPath>(evidence));
    case Kind::Joint:
        break;
    }
    return presentJoint(as<Joint>(evidence));
}

Presentation presentInStudy(const Study& study, const Examined& file)
{
    if (const auto envelope = file.sealed<Envelope>()) {
        std::vector<std::shared_ptr<const Envelope>> all = study.sealed<Envelope>();
        std::erase_if(all, [&](const auto& each) { return each->current->id != envelope->current->id; });
        return presentHeadroom(all);
    }
    if (file.evidence) {
        return presentAlone(file.evidence, file.file);
    }
    if (file.timeline) {
        return presentTimeline(file.timeline, file.file);
    }
    return file.counters || file.launch ? presentCounters(file.counters.get(), file.launch.get()) : Presentation();
}

} // namespace

std::string changeText(double share)
{
    return fmt::format("{:+.2f}%", share * 100);
}

std::string valueText(double value, std::string_view unit)
{
    if (unit == "ns") {
        return durationText(value);
    }
    const std::string number =
        std::abs(value) < 1000 ? fmt::format("{:.4g}", value) : displayText(std::round(value), Unit::Count);
    if (unit == "percent" || unit == "unitless") {
        return unit == "percent" ? number + '%' : number;
    }
    return fmt::format("{} {}", number, unit == "per_cycle" ? "per cycle" : unit);
}

std::string standingOf(const Examined& file)
{
    if (file.isRejected()) {
        return "rejected";
    }
    if (file.evidence) {
        return file.role == Role::Sealed ? standingOf(*file.evidence) : "checked, and not sealed yet";
    }
    return isEditable(file.role) && file.problems.empty() ? "checked" : "unbound";
}

std::string titleOf(const Examined& file)
{
    constexpr auto kTitles = std::to_array<std::string_view>(
        {"Manifest", "Event dictionary", "ACU collection", "Calibration spec", "Critical-path plan", "Journal",
         "Sealed document", "Timeline buffer", "ACU report", "ACU raw CSV", "ACU samples", "Timeline", "File"});
    if (file.journal && file.journal->isMemory) {
        return "Memory";
    }
    return std::string(file.role == Role::Sealed && file.evidence ? schemaOf(file.evidence->kind()).title
                                                                  : wordOf(file.role, kTitles));
}

Presentation present(const Study& study, const Examined& file)
{
    if (file.journal) {
        return presentJournal(*file.journal);
    }
    Presentation presentation = presentInStudy(study, file);
    return presentation.verdict.headline.empty() ? presentation
                                                 : withStanding(std::move(presentation), standingOf(file));
}

Presentation present(const EvidencePtr& evidence)
{
    return withStanding(presentAlone(evidence, evidence->file.path), standingOf(*evidence));
}

std::string plainText(const Presentation& presentation)
{
    std::string text =
        fmt::format("{}\n{}\n", printable(presentation.verdict.headline), printable(presentation.verdict.explanation));
    for (const Claim& claim : presentation.claims) {
        text += fmt::format("\n{}\n", claim.title);
        for (const Statement& statement : claim.statements) {
            text += fmt::format("  [{}] {}\n", wordOf(statement.reach, kReachWords), printable(statement.text));
        }
    }
    return text;
}

} // namespace assay::ppu

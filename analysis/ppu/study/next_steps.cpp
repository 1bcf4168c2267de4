#include "analysis/ppu/bounds/comparison.h"
#include "analysis/ppu/bounds/envelope.h"
#include "analysis/ppu/critical_path/closure.h"
#include "analysis/ppu/joint/joint.h"
#include "analysis/ppu/study/study.h"

#include <fmt/format.h>

#include <ranges>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

template <typename T>
std::vector<std::shared_ptr<const T>> reusableIn(const Study& study)
{
    std::vector<std::shared_ptr<const T>> all = study.sealed<T>();
    std::erase_if(all, [](const auto& each) { return !each->isReusable(); });
    return all;
}

bool fits(const Evidence& evidence, const Receipt& capture, Keys keys)
{
    return evidence.kernelSha256 == capture.kernelSha256 &&
           evidence.identity.differenceFrom(capture.identity, keys).empty();
}

/// The latest counters that the capture can be merged with; null if there are none.
std::shared_ptr<const Extraction> countersFor(const Study& study, const Receipt& capture)
{
    std::shared_ptr<const Extraction> found;
    if (!capture.isReusable() || !whyNotMergeable(capture).empty()) {
        return found;
    }
    for (const auto& acu : reusableIn<Extraction>(study)) {
        const bool isNear =
            std::abs(capture.durationNs - acu->launch.durationNs) / acu->launch.durationNs <= kMostDuration;
        found = isNear && fits(*acu, capture, kIdentityKeys) && acu->launch.grid == capture.launch.grid &&
                        acu->launch.block == capture.launch.block
                    ? acu
                    : found;
    }
    return found;
}

class Adviser {
public:
    explicit Adviser(const Study& study)
        : m_study(study)
    {
    }

    std::vector<NextStep> advise()
    {
        for (const Examined& file : m_study.files) {
            if (!file.isRejected()) {
                adviseOn(file);
            }
        }
        adviseComparison();
        for (const auto& capture : m_study.sealed<Receipt>()) {
            adviseMerge(*capture);
        }
        if (const auto extractions = reusableIn<Extraction>(m_study); !extractions.empty()) {
            for (const auto& calibration : m_study.sealed<Calibration>()) {
                adviseEnvelopes(*extractions.back(), *calibration);
            }
        }
        return std::move(m_steps);
    }

private:
    using Paths = std::initializer_list<std::pair<const char*, fs::path>>;

    StepValues& add(std::string step, std::string text, Paths paths)
    {
        StepValues& values = m_steps.emplace_back(NextStep{std::move(step), std::move(text)}).values;
        for (const auto& [option, path] : paths) {
            values[option] = {path.string()};
        }
        return values;
    }

    /// Its folder, which names the attempt; or the file, if it lies in the root.
    [[nodiscard]] std::string attemptOf(const fs::path& file) const
    {
        return m_study.nameOf(file.parent_path() == m_study.root ? file : file.parent_path());
    }

    template <typename T>
    [[nodiscard]] bool has(const auto& isIt) const
    {
        return std::ranges::any_of(m_study.sealed<T>(), [&](const auto& each) { return isIt(*each); });
    }

    void adviseOn(const Examined& examined)
    {
        const fs::path& file = examined.file;
        if (const auto* receipt = dynamic_cast<const Receipt*>(examined.evidence.get());
            receipt != nullptr && examined.role == Role::Manifest) {
            add("decode", "Decode " + attemptOf(file),
                {{"raw", receipt->raw.path},
                 {"manifest", file},
                 {"event-dictionary", receipt->dictionary.file.path},
                 {"output-prefix", prefixOf(file)}});
        } else if (const auto* acu = dynamic_cast<const Extraction*>(examined.evidence.get());
                   acu != nullptr && examined.role == Role::Collection) {
            add("extract", "Extract " + attemptOf(file),
                {{"report", acu->report.path},
                 {"raw", acu->rawCsv.path},
                 {"collection", file},
                 {"output-prefix", prefixOf(file)}});
        } else if (examined.role == Role::Buffer) {
            add("manifest", "Write a manifest for " + m_study.nameOf(file),
                {{"raw", file}, {"output-prefix", prefixOf(file)}});
        } else if (examined.role == Role::Spec && !has<Calibration>([&](const Calibration& each) {
                       return each.file.path.parent_path() == file.parent_path();
                   })) {
            add("seal-calibration", "Seal " + m_study.nameOf(file),
                {{"spec", file}, {"output", prefixOf(file) += ".sealed.json"}});
        } else if (examined.role == Role::Plan) {
            StepValues& values = add("critical-path", "Analyse the critical path of " + m_study.nameOf(file),
                                     {{"plan", file}, {"output", prefixOf(file) += ".report.json"}});
            const auto captures = m_study.sealed<Receipt>();
            for (const auto& capture : captures) {
                if (fits(*capture, *captures.back(), kLaunchKeys)) {
                    values["capture"].push_back(capture->file.path.string());
                }
            }
        }
    }

    void adviseComparison()
    {
        const auto all = reusableIn<Extraction>(m_study);
        if (all.size() < 2) {
            return;
        }
        const Extraction& before = *all[all.size() - 2];
        const Extraction& after = *all.back();
        if (before.identity.differenceFrom(after.identity, Keys(kIdentityKeys).subspan(2)).empty() &&
            !has<Comparison>([&](const Comparison& each) {
                return each.incumbent->id == before.id && each.candidate->id == after.id;
            })) {
            add("compare-acu",
                fmt::format("Compare {} with {}", attemptOf(before.file.path), attemptOf(after.file.path)),
                {{"incumbent", before.file.path},
                 {"candidate", after.file.path},
                 {"output", freshFile(m_study, "reports/compare", ".json")}});
        }
    }

    void adviseEnvelopes(const Extraction& acu, const Calibration& calibration)
    {
        const std::vector<Reading> readings = readingsOf(acu);
        for (const Bound& bound : calibration.bounds) {
            const auto reading = std::ranges::find_if(
                readings, [&](const Reading& each) { return each.kind == bound.kind && each.unit == bound.unit; });
            if (reading != readings.end() &&
                acu.identity.differenceFrom(calibration.identity, kEnvironmentKeys).empty() &&
                !has<Envelope>([&](const Envelope& each) {
                    return each.current->id == acu.id && each.limit.name == bound.name;
                })) {
                const std::string_view kind = wordOf(bound.kind, kBoundKindWords);
                add("envelope", fmt::format("Compute the headroom of {} to {}", attemptOf(acu.file.path), bound.name),
                    {{"current", acu.file.path},
                     {"calibration", calibration.file.path},
                     {"kind", kind},
                     {"bound-name", bound.name},
                     {"output", freshFile(m_study, fmt::format("reports/{}", kind),
                                          ".envelope.json")}})["current-pointer"] = pointersOf(readings, bound);
            }
        }
    }

    /// All that the bound can apply to, for a person to choose from.
    static std::vector<std::string> pointersOf(std::span<const Reading> readings, const Bound& bound)
    {
        std::vector<std::string> pointers;
        for (const Reading& reading : readings) {
            if (reading.kind == bound.kind && reading.unit == bound.unit) {
                pointers.push_back(reading.pointer);
            }
        }
        return pointers;
    }

    void adviseMerge(const Receipt& capture)
    {
        const std::shared_ptr<const Extraction> acu = countersFor(m_study, capture);
        if (!acu || has<Joint>([&](const Joint& each) { return each.capture->id == capture.id; })) {
            return;
        }
        std::size_t attempt = 1;
        while (fs::exists(m_study.root / fmt::format("joint/attempt-{}", attempt), m_unknown)) {
            ++attempt;
        }
        StepValues& values =
            add("merge", fmt::format("Merge {} with {}", attemptOf(capture.file.path), attemptOf(acu->file.path)),
                {{"timeline-receipt", capture.file.path},
                 {"acu-metadata", acu->file.path},
                 {"output-prefix", m_study.root / fmt::format("joint/attempt-{}/fine.joint", attempt)}});
        // Only the chain of their commands tells which measurement is which.
        auto measurements = m_study.sealed<Measurement>();
        std::erase_if(measurements, [&](const auto& each) {
            return each->file.path.parent_path() != capture.file.path.parent_path();
        });
        for (const auto& first : measurements) {
            for (const auto& second : measurements) {
                if (first->commandSha256[1] == second->commandSha256[0]) {
                    values["perturbation"] = {first->file.path.string()};
                    values["density-sensitivity"] = {second->file.path.string()};
                }
            }
        }
    }

    const Study& m_study;
    std::vector<NextStep> m_steps;
    std::error_code m_unknown;
};

} // namespace

std::vector<NextStep> nextSteps(const Study& study)
{
    return Adviser(study).advise();
}

Situation situationOf(const Study& study)
{
    Situation situation{.hasAcu = !reusableIn<Extraction>(study).empty()};
    for (const auto& capture : study.sealed<Receipt>()) {
        const TimelineAtHand own = capture->mode == CaptureMode::Fine ? TimelineAtHand::Fine : TimelineAtHand::Coarse;
        situation.timeline =
            std::max(situation.timeline, countersFor(study, *capture) ? TimelineAtHand::Mergeable : own);
    }
    situation.isReady = situation.hasAcu || situation.timeline != TimelineAtHand::None;
    return situation;
}

fs::path freshFile(const Study& study, std::string_view stem, std::string_view suffix)
{
    fs::path file = study.root / fmt::format("{}{}", stem, suffix);
    std::error_code unknown;
    for (int number = 2; fs::exists(file, unknown); ++number) {
        file = study.root / fmt::format("{}-{}{}", stem, number, suffix);
    }
    return file;
}

StepValues rowValuesFor(const Study& study, const Evidence& evidence)
{
    const auto journal =
        std::ranges::find_if(study.files, [](const Examined& each) { return each.journal && !each.journal->isMemory; });
    StepValues values{
        {"evidence", {evidence.file.path.string()}},
        {"journal", {(journal != study.files.end() ? journal->file : study.root / "journal.json").string()}}};
    const JournalRow row = draftRow(evidence, study.root);
    for (std::size_t at = 0; at < kScopeKeys.size(); ++at) {
        values[optionOf(kScopeKeys[at])] = {row.scope[at]};
    }
    return values;
}

} // namespace assay::ppu

#include "analysis/spill/present/languages.h"

#include "analysis/core/markdown_text.h"
#include "analysis/spill/present/reports.h"

#include <mutex>

namespace assay::spill {

namespace fs = std::filesystem;

Language studyLanguage(const fs::path& file)
{
    struct Latest {
        std::mutex mutex;
        AnalysisPtr analysis;
    };
    // Checking and previewing want the same analysis, on two threads.
    const auto analysisOf = [file, latest = std::make_shared<Latest>()](std::string_view text) -> Result<AnalysisPtr> {
        const std::scoped_lock lock(latest->mutex);
        if (latest->analysis && latest->analysis->study.text == text) {
            return latest->analysis;
        }
        return parseStudy(std::string(text), file)
            .and_then([](Study study) { return analyse(std::move(study)); })
            .map([&](const AnalysisPtr& analysis) { return latest->analysis = analysis; });
    };
    return {.check =
                [analysisOf](std::string_view text) {
                    const Result<AnalysisPtr> analysis = analysisOf(text);
                    return analysis ? (*analysis)->problems() : std::vector{analysis.error()};
                },
            .render =
                [analysisOf](std::string_view text) {
                    const Result<AnalysisPtr> analysis = analysisOf(text);
                    return analysis ? summaryOf(**analysis) : escaped(analysis.error().message);
                }};
}

Language capsuleLanguage(const fs::path& file, const fs::path& previous)
{
    return {.check =
                [file, previous](std::string_view text) {
                    if (previous.empty()) {
                        return checkCapsule(text, file, nullptr);
                    }
                    const Result<Capsule> before = Capsule::read(previous);
                    return before ? checkCapsule(text, file, &*before) : std::vector{before.error()};
                },
            .render =
                [file](std::string_view text) {
                    const Result<Capsule> capsule = Capsule::parse(text, file);
                    return capsule ? summaryOf(*capsule) : escaped(capsule.error().message);
                }};
}

} // namespace assay::spill

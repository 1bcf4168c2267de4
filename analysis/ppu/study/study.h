// A folder of attempts, with every file of it examined, and what can be done next.
#pragma once

#include "analysis/ppu/route.h"
#include "analysis/ppu/steps.h"
#include "analysis/ppu/study/examine.h"

namespace assay::ppu {

enum class FileState : std::uint8_t { Unchanged, Altered, Missing };

/// What a sealed document says of one file, whether or not that document is valid.
struct Link {
    std::filesystem::path document;
    std::filesystem::path file;
    std::string role;
    std::string sha256;
    bool isOutput = false;
    FileState state = FileState::Unchanged;
};

struct Study {
    std::filesystem::path root;
    Inventory inventory;
    /// Every sealed document and journal, and whatever none of them binds.
    std::vector<Examined> files;
    std::vector<Link> links;

    /// From the root.
    [[nodiscard]] std::string nameOf(const std::filesystem::path& file) const;
    /// Each once, although a fault also rejects all that rests on it.
    [[nodiscard]] std::vector<Diagnostic> problems() const;
    /// The file itself, the sealed document that binds it, or the first result in a folder; null if there is none.
    [[nodiscard]] const Examined* find(const std::filesystem::path& path) const;

    template <typename T>
    [[nodiscard]] std::vector<std::shared_ptr<const T>> sealed() const
    {
        std::vector<std::shared_ptr<const T>> all;
        for (const Examined& file : files) {
            if (auto evidence = file.sealed<T>()) {
                all.push_back(std::move(evidence));
            }
        }
        return all;
    }
};

/// Of a folder; or of one file, or the sealed documents beside it that bind it. `workspace` is for journals.
[[nodiscard]] Result<Study> openStudy(const std::filesystem::path& path, const Progress& progress,
                                      const std::filesystem::path& workspace = {});

struct NextStep {
    std::string step; ///< its name
    std::string text; ///< "Decode timeline/attempt-2"
    StepValues values;
};

/// Steps whose inputs are at hand and fit each other, and whose result is not there yet.
[[nodiscard]] std::vector<NextStep> nextSteps(const Study& study);
/// As far as the evidence at hand tells it.
[[nodiscard]] Situation situationOf(const Study& study);
/// In the study's root, with a number if that is taken: "reports/compare-2.json".
[[nodiscard]] std::filesystem::path freshFile(const Study& study, std::string_view stem, std::string_view suffix);
/// For the step "journal add".
[[nodiscard]] StepValues rowValuesFor(const Study& study, const Evidence& evidence);

} // namespace assay::ppu

// One file, examined as far as the files around it allow.
#pragma once

#include "analysis/ppu/journal/journal.h"
#include "analysis/ppu/study/roles.h"

namespace assay::ppu {

struct Examined {
    std::filesystem::path file;
    Role role = Role::Other;
    std::vector<Diagnostic> problems;

    /// That of a sealed document; or, of a manifest or a collection, what its step would seal. Null if it is rejected.
    EvidencePtr evidence;
    /// These three are unbound, unless they belong to `evidence`.
    std::shared_ptr<const Timeline> timeline;
    std::shared_ptr<const Counters> counters;
    std::shared_ptr<const AcuLaunch> launch;
    std::shared_ptr<const Journal> journal;

    [[nodiscard]] bool isRejected() const
    {
        return std::ranges::count(problems, Severity::Error, &Diagnostic::severity) > 0;
    }
    /// Null unless it is a valid sealed document of that kind.
    template <typename T>
    [[nodiscard]] std::shared_ptr<const T> sealed() const
    {
        return role == Role::Sealed ? std::dynamic_pointer_cast<const T>(evidence) : nullptr;
    }
};

/// It runs no command and writes nothing. `workspace` is for a journal, and may be empty.
[[nodiscard]] Examined examine(Examiner& examiner, const std::filesystem::path& file, Role role,
                               const Inventory& around, const std::filesystem::path& workspace = {});

/// For the editor: the problems that the file would have with this text, each on a line of it.
[[nodiscard]] std::vector<Diagnostic> checkEdit(const std::filesystem::path& file, Role role, const Inventory& around,
                                                std::string_view text);

} // namespace assay::ppu

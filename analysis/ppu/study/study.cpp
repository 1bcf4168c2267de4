#include "analysis/ppu/study/study.h"

#include "analysis/core/io/files.h"

#include <set>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

/// Those that can be read. What is wrong with the others is for validation to say.
void addLinks(Examiner& examiner, const fs::path& file, std::vector<Link>& links)
{
    std::ignore = orRejection([&] {
        const Document document = examiner.readDocument(file);
        const Schema* schema = schemaNamed(document.root()["schema"].string());
        for (const Binding& binding :
             schema != nullptr ? bindingsIn(document.root(), *schema) : std::vector<Binding>()) {
            links.push_back({file, resolved(document.folder() / binding.descriptor["path"].text()), binding.role,
                             binding.descriptor["sha256"].text(), binding.isOutput});
        }
    });
}

FileState stateOf(Examiner& examiner, const Link& link)
{
    const Result<Descriptor> file = orRejection([&] { return examiner.describe(link.file); });
    if (!file) {
        return FileState::Missing;
    }
    return file->sha256 == link.sha256 ? FileState::Unchanged : FileState::Altered;
}

/// A file that a sealed document binds is examined through that. So is one that goes into a step still to be run.
Inventory subjectsOfFolder(const Study& study)
{
    Inventory subjects = study.inventory;
    for (const Link& link : study.links) {
        if (const auto bound = subjects.find(link.file); bound != subjects.end() && bound->second != Role::Sealed) {
            subjects.erase(bound);
        }
    }
    std::erase_if(subjects, [&](const auto& entry) {
        const auto& [file, role] = entry;
        const bool isOfStep = role == Role::Buffer || role == Role::AcuReport || role == Role::RawCsv;
        return role == Role::Other ||
               (isOfStep &&
                !companionOf(file, role == Role::Buffer ? Role::Manifest : Role::Collection, study.inventory).empty());
    });
    return subjects;
}

Inventory subjectsOfFile(const Study& study, const fs::path& file)
{
    const Role role = roleOf(file).value_or(Role::Sealed);
    Inventory subjects;
    for (const Link& link : study.links) {
        if (link.file == file && role > Role::Sealed) {
            subjects.emplace(link.document, Role::Sealed);
        }
    }
    return subjects.empty() ? Inventory{{file, role}} : subjects;
}

} // namespace

std::string Study::nameOf(const fs::path& file) const
{
    return file.lexically_proximate(root).generic_string();
}

std::vector<Diagnostic> Study::problems() const
{
    std::vector<Diagnostic> all;
    std::set<std::string> told;
    for (const Examined& file : files) {
        std::ranges::copy_if(file.problems, std::back_inserter(all),
                             [&](const Diagnostic& problem) { return told.insert(describe(problem)).second; });
    }
    return all;
}

const Examined* Study::find(const fs::path& path) const
{
    const auto first = [this](const auto& fits) {
        const auto found = std::ranges::find_if(files, fits);
        return found != files.end() ? &*found : nullptr;
    };
    const auto binds = [&](const Examined& each) {
        return each.file.parent_path() == path.parent_path() &&
               ((each.evidence && std::ranges::count(each.evidence->bound, path, &Descriptor::path) > 0) ||
                std::ranges::any_of(links,
                                    [&](const Link& link) { return link.document == each.file && link.file == path; }));
    };
    for (const Examined* found : {first([&](const Examined& each) { return each.file == path; }), first(binds),
                                  first([&](const Examined& each) {
                                      return path != root && each.file.parent_path() == path && each.evidence &&
                                             each.evidence->kind() != Kind::Measurement;
                                  })}) {
        if (found != nullptr) {
            return found;
        }
    }
    return nullptr;
}

Result<Study> openStudy(const fs::path& path, const Progress& progress, const fs::path& workspace)
{
    const fs::path own = resolved(path);
    const bool isWhole = isFolder(own);
    Study study{isWhole ? own : own.parent_path()};
    Examiner examiner(progress);
    const std::optional<Role> role = roleOf(own);
    if (isRegularFile(own) && !role && own.extension() != ".json") {
        return failure("unknown_document", own,
                       "This is no PPU buffer, ACU report, ACU CSV with its header, or document.");
    }
    study.inventory = role == Role::Sealed || role == Role::Journal ? Inventory{{own, *role}} : inventoryOf(study.root);
    for (const auto& [file, each] : study.inventory) {
        if (each == Role::Sealed) {
            addLinks(examiner, file, study.links);
        }
    }
    const Inventory subjects = isWhole ? subjectsOfFolder(study) : subjectsOfFile(study, own);
    for (const auto& [file, each] : subjects) {
        study.files.push_back(examine(examiner, file, each, study.inventory, workspace));
    }
    std::erase_if(study.links, [&](const Link& link) { return !subjects.contains(link.document); });
    for (Link& link : study.links) {
        link.state = stateOf(examiner, link);
    }
    if (!isWhole) {
        study.inventory = subjects;
    }
    return progress.isCancelled() ? cancelled() : Result<Study>(std::move(study));
}

} // namespace assay::ppu

#include "analysis/ppu/study/roles.h"

#include "analysis/core/documents/document_kind.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/ppu/journal/row.h"
#include "analysis/ppu/timeline/unbound.h"

#include <re2/re2.h>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

constexpr std::array kRouteFolders{"acu", "timeline", "joint"};
constexpr std::size_t kHeadBytes = 16384;
/// A writer that sorts keys puts `schema` late.
constexpr std::size_t kDocumentHeadBytes = std::size_t{8} << 20;

std::optional<Role> roleOfJson(std::string_view text)
{
    static const RE2 kSchema(R"re("schema"\s*:\s*"(ppu-[^"]*)")re");
    if (contains(text, kRowsKey) || contains(text, "\"profile_evidence\"") ||
        (contains(text, "\"episode\"") && contains(text, "\"outcome\""))) {
        return Role::Journal;
    }
    if (contains(text, "\"ppuTimeline\"") || contains(text, "\"owner_relative_start_ns\"")) {
        return Role::Events;
    }
    std::string schema;
    if (!RE2::PartialMatch(text, kSchema, &schema)) {
        return contains(text, "\"ppuJointProfile\"") ? std::optional(Role::Other) : std::nullopt;
    }
    for (const auto& [name, role] : {std::pair(kManifestSchema, Role::Manifest),
                                     {kDictionarySchema, Role::Dictionary},
                                     {kCollectionSchema, Role::Collection},
                                     {kSpecSchema, Role::Spec},
                                     {kPlanSchema, Role::Plan},
                                     {kCanonicalSchema, Role::Events}}) {
        if (isVersionOf(schema, name)) {
            return role;
        }
    }
    return schemaNamed(schema) != nullptr ? Role::Sealed : Role::Other;
}

std::optional<Role> roleOfSheet(std::string_view head)
{
    if (containsIgnoringCase(head, "window_start_ns") && containsIgnoringCase(head, "packet_index")) {
        return contains(head, "join_semantics") ? Role::Other : Role::PmCsv;
    }
    const bool isRaw =
        containsIgnoringCase(head, "ppu__time_duration") || containsIgnoringCase(head, "device__attribute_cu_count");
    return isRaw ? std::optional(Role::RawCsv) : std::nullopt;
}

bool hasRouteFolders(const fs::path& folder)
{
    return std::ranges::any_of(kRouteFolders, [&](const char* name) { return isFolder(folder / name); });
}

/// Calls `take` for each file of ours, until it returns false.
void visit(const fs::path& folder, const std::function<bool(const fs::path&, Role)>& take)
{
    constexpr std::array kExtensions{".json", ".bin", ".csv", ".acurep"};
    const int deepest = hasRouteFolders(folder) ? 2 : 0;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
         !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        if (entry.depth() == deepest || entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        }
        const bool mayBeOurs = std::ranges::count(kExtensions, lowerCased(entry->path().extension().string())) > 0;
        if (const std::optional<Role> role = mayBeOurs ? roleOf(entry->path()) : std::nullopt;
            role && !take(resolved(entry->path()), *role)) {
            return;
        }
    }
}

bool isStudy(const fs::path& folder)
{
    bool isFound = false;
    visit(folder, [&](const fs::path&, Role role) {
        isFound = role <= Role::AcuReport;
        return !isFound;
    });
    return isFound;
}

} // namespace

std::optional<Role> roleOf(const fs::path& file)
{
    const std::string extension = lowerCased(file.extension().string());
    if (!isRegularFile(file) || extension == ".md" || extension == ".html") {
        return std::nullopt;
    }
    if (extension == ".acurep") {
        return Role::AcuReport;
    }
    if (extension == ".gz" || extension == ".zst") {
        const std::optional<Role> role = roleOfJson(inflatedStartOf(file, kHeadBytes).value_or(""));
        return role == Role::Events ? role : std::nullopt;
    }
    const std::string head = headOf(file, kHeadBytes);
    if (head.starts_with(kBufferMagic.substr(0, 6))) {
        return Role::Buffer;
    }
    if (!trimmed(head).starts_with('{')) {
        return roleOfSheet(head);
    }
    const std::optional<Role> role = roleOfJson(head);
    const bool mayComeLater = contains(head, "\"binding_payload\"") || contains(head, "\"ppu_fixed_slot\"") ||
                              contains(head, "\"command_sha256\"");
    return role || !mayComeLater ? role : roleOfJson(headOf(file, kDocumentHeadBytes));
}

Inventory inventoryOf(const fs::path& folder)
{
    Inventory inventory;
    visit(folder, [&](const fs::path& file, Role role) {
        inventory.emplace(file, role);
        return true;
    });
    return inventory;
}

std::optional<fs::path> studyOf(const fs::path& path)
{
    const fs::path own = resolved(path);
    fs::path folder = isFolder(own) ? own : own.parent_path();
    const bool isOurs = isFolder(own) || roleOf(own);
    if (!isOurs && !(isRegularFile(own) && folder.filename().string().starts_with("attempt-"))) {
        return std::nullopt;
    }
    fs::path parent = folder.parent_path();
    if (std::ranges::count(kRouteFolders, parent.filename()) > 0 && isStudy(folder)) {
        return parent.parent_path();
    }
    if (!hasRouteFolders(folder) && hasRouteFolders(parent) &&
        (isStudy(folder) || std::ranges::count(kRouteFolders, folder.filename()) > 0) && isStudy(parent)) {
        return parent;
    }
    if (isStudy(folder)) {
        return folder;
    }
    return isOurs && !isFolder(own) ? std::optional(own) : std::nullopt;
}

fs::path prefixOf(const fs::path& file)
{
    static const RE2 kSuffix(R"((\.(manifest|events|collection|raw|samples|plan|spec))?\.[^./]*$)");
    std::string name = file.filename().string();
    RE2::Replace(&name, kSuffix, "");
    return file.parent_path() / name;
}

fs::path companionOf(const fs::path& file, Role role, const Inventory& inventory)
{
    std::vector<fs::path> near;
    for (const auto& [other, otherRole] : inventory) {
        if (otherRole == role && other.parent_path() == file.parent_path()) {
            near.push_back(other);
        }
    }
    const auto named = std::ranges::find(near, prefixOf(file), prefixOf);
    if (named != near.end()) {
        return *named;
    }
    return near.size() == 1 ? near.front() : fs::path();
}

} // namespace assay::ppu

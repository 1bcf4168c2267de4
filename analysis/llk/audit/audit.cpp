#include "analysis/llk/audit/audit.h"

#include "analysis/core/text.h"
#include "analysis/llk/catalogue.h"

#include <fmt/format.h>

#include <unordered_map>

namespace assay::llk {

namespace {

constexpr auto kMeanings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {kEmptyFacts, "No fact was loaded, so nothing was analysed."},
    {"BAD_RECORDS", "These lines or facts could not be read, and were skipped."},
    {"PARSE_HOLE", "The unit has parse errors, so some of its sites may be missing."},
    {"ATTRIBUTION", "The end of a function had to be guessed."},
    {"NO_DEFINES", "Without the architecture's defines, no configuration write has a word."},
    {"CHANGED_NO_FACTS", "The file changed, but nothing is known of it."},
    {"KERNEL_HOLES", "These kernel builds could not be parsed."},
    {"EXTRACTION_FAILED", "What it would have found must be looked for by hand."},
    {"SFPU_PARTIAL",
     "These SFPU units were parsed in part: their functions and instructions are seen, but not all calls."},
    {"NO_KERNEL_FACTS", "No kernel was analysed, and kernels hold most CB, NoC and mailbox code."},
    {"NOT_RUN", "The checker was not run."},
});

std::string_view codeOf(std::string_view note)
{
    return note.substr(0, note.find(':'));
}

} // namespace

bool Finding::looksGuarded() const
{
    return hint == "LOCALLY_ORDERED" || hint == "AUTOTTSYNC_ORDERED" || hint == "PAIRED_CHANNEL" ||
           safety == "SAFE_BY_MASKING";
}

std::size_t Audit::count(Checker checker) const
{
    return std::ranges::equal_range(findings, checker, {}, &Finding::checker).size();
}

std::size_t Audit::count(HazardClass hazard) const
{
    std::size_t sum = 0;
    for (const Checker checker : checkersOf(hazard)) {
        sum += count(checker);
    }
    return sum;
}

Texts Audit::notes() const
{
    Texts all = degraded;
    all.insert(all.end(), bounds.begin(), bounds.end());
    return all;
}

const Seam* Audit::findSeam(std::string_view id) const
{
    const auto seam = std::ranges::lower_bound(seams, id, std::less(), &Seam::id);
    return seam != seams.end() && seam->id == id ? &*seam : nullptr;
}

Texts Audit::roots() const
{
    Texts folders;
    const auto add = [&](const std::string& file) {
        std::size_t end = file.rfind('/');
        for (const std::string_view root : {"/llk_lib/", "/common/inc/"}) {
            end = contains(file, root) ? std::min(end, file.find(root) + root.size() - 1) : end;
        }
        folders.push_back(end == std::string::npos ? "." : file.substr(0, end));
    };
    std::ranges::for_each(files, add, &AuditedFile::file);
    for (const Finding& finding : findings) {
        add(finding.anchor.file);
    }
    sortDistinct(folders);
    return folders;
}

std::vector<HazardClass> classesOfNote(std::string_view note)
{
    using enum HazardClass;
    const std::string_view code = codeOf(note);
    if (code == "NO_DEFINES") {
        return {CfgWord};
    }
    if (code == "KERNEL_HOLES" || code == "NO_KERNEL_FACTS") {
        return {Cb, Noc, Mailbox};
    }
    if (removePrefix(note, "NOT_RUN: ")) {
        if (const std::optional<Checker> checker = fromWord<Checker>(note)) {
            return {classOf(*checker)};
        }
    }
    std::vector<HazardClass> classes = listOfEvery<HazardClass>();
    std::erase_if(classes,
                  [&](HazardClass hazard) { return code == "SFPU_PARTIAL" && (hazard == Cb || hazard == Noc); });
    return classes;
}

std::string_view meaningOfNote(std::string_view note)
{
    const auto* found = std::ranges::find(kMeanings, codeOf(note), &decltype(kMeanings)::value_type::first);
    return found == kMeanings.end() ? "" : found->second;
}

std::vector<Diagnostic> caveatsOf(const Audit& audit, const std::filesystem::path& file)
{
    std::vector<Diagnostic> caveats;
    const auto add = [&](std::string_view rule, Severity severity, std::string message) {
        caveats.push_back({std::string(rule), severity, std::move(message), file.string()});
    };
    for (const std::string& note : audit.notes()) {
        const std::string_view meaning = meaningOfNote(note);
        const Severity ofNote = caveats.size() < audit.degraded.size() ? Severity::Warning : Severity::Note;
        add(meaning.empty() ? "degraded" : codeOf(note), note == kEmptyFacts ? Severity::Error : ofNote,
            std::string(trimmed(fmt::format("{}{} {}", printable(note), note.ends_with('.') ? "" : ".", meaning))));
    }
    if (audit.parseErrors > 0) {
        add("parse_errors", Severity::Note, countOf(audit.parseErrors, "parse error") + " in all.");
    }
    if (audit.changedFiles) {
        add("diff_scope", Severity::Note,
            audit.changedFiles->empty() ? "No file changed, so the result is empty. That says nothing of the tree."
                                        : fmt::format("Only what touches the {} is listed.",
                                                      countOf(audit.changedFiles->size(), "changed file")));
    }
    if (!audit.inputs.coverage.empty()) {
        add("kernel_variants", Severity::Note, "Only the kernel variants in the build log are covered.");
    }
    if (audit.isUpstreams()) {
        add("upstream_audit", Severity::Note, "Another tool wrote this audit, so no seam is proposed.");
    }
    return caveats;
}

void assignIds(std::span<Finding> findings)
{
    std::unordered_map<std::string, std::uint32_t> counts(findings.size());
    for (Finding& finding : findings) {
        const bool isOfWord = finding.kind.starts_with("shared_word@") || finding.kind.starts_with("clobber@");
        std::string stem = fmt::format("{}|{}|{}|{}|{}|", wordOf(finding.checker), isOfWord ? "" : finding.anchor.file,
                                       isOfWord ? "" : finding.function, finding.kind, finding.subject);
        std::erase_if(stem, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
        const std::uint32_t ordinal = ++counts[stem];
        finding.id = std::move(stem) + std::to_string(ordinal);
    }
}

std::string_view stemOf(std::string_view id)
{
    return id.substr(0, id.rfind('|'));
}

bool isInScope(const Finding& finding, const Texts& sortedFiles)
{
    return std::ranges::any_of(finding.sites,
                               [&](const Site& site) { return std::ranges::binary_search(sortedFiles, site.file); });
}

std::string_view baseName(std::string_view path)
{
    return path.substr(path.rfind('/') + 1);
}

std::string describe(const Site& site)
{
    return fmt::format("{}:{}", site.file, site.line);
}

std::string shortName(const Site& site)
{
    return fmt::format("{}:{}", baseName(site.file), site.line);
}

} // namespace assay::llk

#include "analysis/core/documents/field.h"
#include "analysis/core/text.h"
#include "analysis/llk/audit/audit_file.h"
#include "analysis/llk/facts/fact_base.h"
#include "analysis/llk/facts/tokens.h"
#include "analysis/llk/registry.h"

#include <fmt/format.h>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

std::string textOr(const Field& field)
{
    return field ? field.string() : "";
}

Texts textsOr(const Field& field)
{
    return field ? field.texts() : Texts();
}

std::uint64_t countOr(const Field& field)
{
    return field ? field.unsignedInteger() : 0;
}

std::uint32_t smallCount(const Field& field)
{
    return static_cast<std::uint32_t>(field.integer(0, std::numeric_limits<std::uint32_t>::max()));
}

Site siteIn(const Field& field)
{
    return {normalisedPath(field["file"].string()), smallCount(field["line"])};
}

template <typename Enum>
std::optional<Enum> takeWord(std::string_view& text)
{
    std::string_view rest = text;
    const std::optional<Enum> word = fromWord<Enum>(takeToken(rest));
    text = word ? rest : text;
    return word;
}

/// "<file>:<line> <role> <thread> <text>". Upstream's has only free text after the line, and may give a base name.
std::optional<Evidence> evidenceIn(std::string_view text, const Site& anchor)
{
    const std::string_view file = text.substr(0, text.find(':'));
    text.remove_prefix(std::min(text.size(), file.size() + 1));
    const std::optional<std::uint64_t> line = integerLiteral(takeToken(text));
    if (!line) {
        return {};
    }
    const Site site{file == baseName(anchor.file) ? anchor.file : normalisedPath(file),
                    static_cast<std::uint32_t>(*line)};
    const Role role = takeWord<Role>(text).value_or(site == anchor ? Role::Site : Role::Partner);
    const Thread thread = takeWord<Thread>(text).value_or(Thread::Unknown);
    return Evidence{site, role, thread, std::string(trimmed(text))};
}

Finding findingIn(const Field& field, Checker checker)
{
    Finding finding{.checker = checker,
                    .id = textOr(field["id"]),
                    .anchor = siteIn(field),
                    .offset = field["off"] ? std::optional(smallCount(field["off"])) : std::nullopt,
                    .thread = field["thread"] ? field["thread"].as<Thread>(kWords<Thread>) : Thread::Unknown,
                    .function = textOr(field["function"]),
                    .kind = field["kind"].string(),
                    .subject = textOr(field["subject"]),
                    .hint = field["hint"].text(),
                    .safety = textOr(field["safety"]),
                    .detail = textOr(field["detail"]),
                    .resources = textsOr(field["resources"]),
                    .omittedSites = countOr(field["omitted_sites"])};
    finding.sites = {finding.anchor};
    for (const Field& item : field["evidence"].itemsIfAny()) {
        if (const std::optional<Evidence> evidence = evidenceIn(item.string(), finding.anchor)) {
            finding.evidence.push_back(*evidence);
            finding.sites.push_back(field["sites"] ? finding.anchor : evidence->site);
        }
    }
    std::ranges::transform(field["sites"].itemsIfAny(), std::back_inserter(finding.sites), siteIn);
    sortDistinct(finding.sites);
    for (const Field& writer : field["writers"].itemsIfAny()) {
        finding.writers.push_back({siteIn(writer), writer["thread"].as<Thread>(kWords<Thread>),
                                   writer["field"].string(), writer["mode"].as<WriteMode>(kWords<WriteMode>),
                                   smallCount(writer["mask"]), writer["exact"].boolean()});
    }
    return finding;
}

Seam seamIn(const Field& field)
{
    Seam seam{field["id"].text(),          field["row"].as<SeamRow>(kWords<SeamRow>),
              textOr(field["file"]),       textOr(field["function"]),
              field["key"].text(),         {},
              textsOr(field["resources"]), countOr(field["omitted_sites"])};
    const std::vector<Field> threads = field["threads"].itemsIfAny();
    for (const Field& site : field["sites"].items()) {
        const std::size_t at = seam.sites.size();
        seam.sites.push_back(
            {siteIn(site), at < threads.size() ? threads[at].as<Thread>(kWords<Thread>) : Thread::Unknown});
    }
    return seam;
}

void readChecks(const Field& checks, Audit& audit)
{
    for (const auto& [name, check] : checks.members()) {
        const std::vector<Field> findings = check["findings"].items();
        check["count"].require(!check["count"] || check["count"].unsignedInteger() == findings.size(),
                               "differs from the number of findings");
        if (const std::optional<Checker> checker = fromWord<Checker>(name)) {
            audit.wasRun[*checker] = true;
            for (const Field& finding : findings) {
                audit.findings.push_back(findingIn(finding, *checker));
            }
        } else {
            audit.degraded.push_back(
                fmt::format("UNKNOWN_CHECKER: {}, with {}", name, countOf(findings.size(), "finding")));
        }
    }
    std::ranges::stable_sort(audit.findings, {}, &Finding::checker);
    if (std::ranges::any_of(audit.findings, &std::string::empty, &Finding::id)) {
        std::ranges::stable_sort(audit.findings, {}, [](const Finding& f) {
            return std::tie(f.checker, f.anchor.file, f.offset, f.anchor.line, f.hint, f.kind);
        });
        assignIds(audit.findings);
    }
    for (const Checker checker : every<Checker>()) {
        if (const std::string note = fmt::format("NOT_RUN: {}", wordOf(checker));
            !audit.wasRun[checker] && !isIn(note, audit.bounds)) {
            audit.bounds.push_back(note);
        }
    }
}

AuditInputs inputsIn(const Field& field, const fs::path& folder)
{
    const auto path = [&](const Field& name) { return pathNamed(textOr(name), folder); };
    AuditInputs inputs{{},
                       path(field["defines"]),
                       path(field["registry"]),
                       path(field["coverage"]),
                       path(field["source"]),
                       textOr(field["root"]),
                       path(field["hardware"]),
                       path(field["log"])};
    std::ranges::transform(field["facts"].itemsIfAny(), std::back_inserter(inputs.facts), path);
    return inputs;
}

/// For a file that does not say.
void guessThreads(Audit& audit)
{
    static const Registry kRegistry = loadRegistry().value_or(Registry());
    for (Finding& finding : audit.findings) {
        finding.thread = threadOf(kRegistry, finding.anchor.file, finding.function);
        for (Evidence& evidence : finding.evidence) {
            evidence.thread =
                evidence.site == finding.anchor ? finding.thread : threadOf(kRegistry, evidence.site.file, "");
        }
    }
    for (Seam& seam : audit.seams) {
        for (SeamSite& site : seam.sites) {
            site.thread = threadOf(kRegistry, site.file, site.file == seam.file ? seam.function : "");
        }
    }
}

Audit auditIn(const Field& root)
{
    const Field format = root["format"];
    format.require(countOr(format) <= kAuditFormat, "is newer than this Assay reads. Update Assay");
    Audit audit{.tool = root["tool"].text(),
                .arch = root["arch"].as<Arch>(kWords<Arch>),
                .parseErrors = countOr(root["parse_errors"]),
                .degraded = textsOr(root["degraded"]),
                .bounds = textsOr(root["bounds"]),
                .registrySha256 = textOr(root["registry_sha256"]),
                .inputs = inputsIn(root["inputs"], root.file().parent_path())};
    if (root["scoped_to_changed"] && root["scoped_to_changed"].boolean()) {
        Texts changed;
        for (const std::string& file : textsOr(root["changed_files"])) {
            changed.push_back(normalisedPath(file));
        }
        sortDistinct(changed);
        audit.changedFiles = changed;
    }
    readChecks(root["checks"], audit);
    std::ranges::transform(root["seams"].itemsIfAny(), std::back_inserter(audit.seams), seamIn);
    std::ranges::sort(audit.seams, {}, &Seam::id);
    for (const Field& file : root["files"].itemsIfAny()) {
        audit.files.push_back({file["file"].text(), countOr(file["facts"]), countOr(file["parse_errors"])});
    }
    for (const Field& call : root["unknown_calls"].itemsIfAny()) {
        audit.unknownCalls.push_back({call["name"].text(), siteIn(call), countOr(call["count"])});
    }
    if (!format) {
        guessThreads(audit);
    }
    return audit;
}

} // namespace

bool looksLikeAudit(std::string_view head)
{
    return trimmed(head).starts_with('{') &&
           containsAny(head, {R"("scoped_to_changed":)", R"("blind_spots":)", R"("unknown_calls":)"});
}

Result<Audit> readAudit(const fs::path& file)
{
    return readTree(file).and_then(
        [](const Tree& tree) { return orRejection([&] { return auditIn(tree.root("bad_audit")); }); });
}

} // namespace assay::llk

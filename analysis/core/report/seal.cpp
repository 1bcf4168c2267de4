#include "analysis/core/report/seal.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/core/workspace.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay {

namespace fs = std::filesystem;

namespace {

constexpr int kFormat = 1;
/// Followed by the file's hash, a space and JSON. The hash is of the file with zeros in its place.
constexpr std::string_view kMark = "assay-seal sha256=";
constexpr std::size_t kHashDigits = 64;
constexpr std::size_t kMostZipComment = 0xffff;

/// ASCII on one line, with nothing that could end a comment or pass for kMark.
std::string toJson(const Seal& seal)
{
    nlohmann::ordered_json json{{"format", kFormat},     {"assay", seal.version},
                                {"draft", seal.isDraft}, {"root", seal.root.generic_string()},
                                {"checks", seal.checks}, {"evidence", nlohmann::ordered_json::object()}};
    for (const Artifact& artifact : seal.artifacts) {
        json["evidence"][artifact.path.generic_string()] = artifact.sha256;
    }
    std::string text;
    for (const char c : json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace)) {
        text += contains("<>=", {&c, 1}) ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
    }
    return text;
}

Result<Seal> fromJson(std::string_view text, const fs::path& file)
{
    return parseJson(text, file, [](const Field& root) {
        requireFormat(root, kFormat);
        Seal seal{
            root["assay"].string(), root["draft"].boolean(), root["root"].string(), {}, stringsIfAny(root["checks"])};
        for (const auto& [path, hash] : root["evidence"].members()) {
            seal.artifacts.push_back({path, hash.string()});
        }
        return seal;
    });
}

/// The seal's line from its hash on; empty if there is none.
std::string_view sealIn(std::string_view bytes)
{
    const std::size_t mark = bytes.rfind(kMark);
    const std::string_view rest = mark == std::string_view::npos ? "" : bytes.substr(mark + kMark.size());
    const std::string_view line = rest.substr(0, rest.find('\n'));
    return line.size() > kHashDigits + 1 && line[kHashDigits + 1] == '{' ? line : "";
}

/// Where a workspace has since been told that the file is, if it is no longer at its recorded path.
fs::path locate(const Artifact& artifact, const fs::path& root)
{
    fs::path recorded = root / artifact.path;
    if (!isRegularFile(recorded)) {
        for (const Capture& capture : readWorkspace(root).value_or(Workspace()).captures) {
            if (capture.sha256 == artifact.sha256) {
                return capture.path;
            }
        }
    }
    return recorded;
}

Result<> verifyEvidence(Verification& verification, const fs::path& file, const fs::path& root,
                        const Progress& progress)
{
    std::vector<std::string> missing;
    for (const Artifact& artifact : verification.seal.artifacts) {
        const fs::path path = locate(artifact, root).lexically_normal();
        if (!isRegularFile(path)) {
            missing.push_back(artifact.path.string());
            continue;
        }
        const Result<std::string> hash = sha256OfFile(path, progress);
        if (!hash) {
            return Failure(hash.error());
        }
        if (*hash == artifact.sha256) {
            ++verification.unchangedArtifacts;
        } else {
            verification.problems.push_back({"evidence_changed", Severity::Error,
                                             "This is not the file that the report was made from.", path.string()});
        }
    }
    if (!missing.empty()) {
        verification.problems.push_back(
            {.rule = "evidence_missing",
             .severity = Severity::Warning,
             .message = fmt::format("Not verified, as not found from {}: {}{}.", root.lexically_normal().string(),
                                    missing.front(),
                                    missing.size() > 1 ? " and " + countOf(missing.size() - 1, "more file") : ""),
             .file = file.string(),
             .count = missing.size(),
             .hint = "Give the report's folder with --workspace."});
    }
    return {};
}

} // namespace

std::optional<ReportFormat> reportFormatOf(const fs::path& file)
{
    static const std::map<std::string, ReportFormat> kFormats{{".html", ReportFormat::Html},
                                                              {".htm", ReportFormat::Html},
                                                              {".pdf", ReportFormat::Pdf},
                                                              {".md", ReportFormat::Markdown},
                                                              {".xlsx", ReportFormat::Workbook}};
    const auto found = kFormats.find(lowerCased(file.extension().string()));
    return found == kFormats.end() ? std::nullopt : std::optional(found->second);
}

Result<std::string> sealed(std::string content, ReportFormat format, const Seal& seal)
{
    const std::string line = fmt::format("{}{} {}\n", kMark, std::string(kHashDigits, '0'), toJson(seal));
    if (format == ReportFormat::Workbook) {
        if (line.size() > kMostZipComment) {
            return failure("too_large", {}, "The report has too many files for a workbook to record. Export HTML.");
        }
        // A zip file ends with the length of its comment.
        content.resize(content.size() - 2);
        content += {static_cast<char>(line.size() & 0xff), static_cast<char>(line.size() >> 8)};
        content += line;
    } else if (format == ReportFormat::Pdf) {
        // Readers look for `startxref` near the very end.
        content += "% " + line + content.substr(content.rfind("startxref"));
    } else {
        content += "\n<!-- " + line + "-->\n";
    }
    return content.replace(content.rfind(kMark) + kMark.size(), kHashDigits, sha256Of(content));
}

bool isExportedReport(const fs::path& file)
{
    const std::optional<ReportFormat> format = reportFormatOf(file);
    return format == ReportFormat::Markdown ? !sealIn(readBytes(file).value_or("")).empty() : format.has_value();
}

Result<Verification> verifyExport(const fs::path& file, const std::optional<fs::path>& root, const Progress& progress)
{
    Result<std::string> bytes = readBytes(file);
    if (!bytes) {
        return Failure(bytes.error());
    }
    const std::string_view line = sealIn(*bytes);
    if (line.empty()) {
        return failure("no_seal", file,
                       "The file has no seal: it is not a report that Assay exported, or another program saved it "
                       "again.");
    }
    const Result<Seal> seal = fromJson(line.substr(kHashDigits), file);
    if (!seal) {
        return Failure(seal.error());
    }
    const std::string recorded(line.substr(0, kHashDigits));
    bytes->replace(static_cast<std::size_t>(line.data() - bytes->data()), kHashDigits, kHashDigits, '0');
    Verification verification{*seal, sha256Of(*bytes) == recorded};
    if (!verification.isUnchanged) {
        verification.problems.push_back(
            {"report_changed", Severity::Error, "The report has changed since it was exported.", file.string()});
    }
    if (seal->isDraft) {
        verification.problems.push_back({"draft", Severity::Warning, "The report is a draft.", file.string()});
    }
    const fs::path folder = root.value_or(normalPath(file).parent_path() / seal->root);
    return verifyEvidence(verification, file, folder, progress).map([&] { return verification; });
}

} // namespace assay

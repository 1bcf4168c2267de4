#include "analysis/ppu/evidence/examiner.h"

#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <tbb/parallel_for_each.h>

#include <mutex>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

fs::path regularFile(const fs::path& path)
{
    if (!isRegularFile(path)) {
        reject("EV-PATH", path, "There is no such file, or it is not a regular one.");
    }
    return resolved(path);
}

Descriptor hashed(const fs::path& file, const Progress& progress)
{
    std::error_code unknown;
    return {file, orReject(sha256OfFile(file, progress)), fs::file_size(file, unknown)};
}

Tree objectIn(std::string_view bytes, const fs::path& path)
{
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        reject("EV-JSON", path, "The file is UTF-16. Evidence is bound by its bytes, so save it as UTF-8.");
    }
    Tree tree = orReject(parseJsonTree(bytes, path), "EV-JSON");
    tree.root("EV-JSON").require(tree.json().is_object(), "must be a JSON object");
    return tree;
}

} // namespace

void Examiner::substitute(const fs::path& path, std::string text)
{
    m_substitutes[resolved(path)] = std::move(text);
}

Descriptor Examiner::describe(const fs::path& path)
{
    const fs::path file = regularFile(path);
    if (!m_described.contains(file)) {
        m_described.emplace(file, hashed(file, m_progress));
    }
    return m_described.at(file);
}

void Examiner::hashAhead(std::span<const Binding> bindings)
{
    std::vector<Descriptor> files;
    for (const Binding& binding : bindings) {
        if (fs::path file = fileNamedBy(binding.descriptor["path"]); !m_described.contains(file)) {
            files.push_back({std::move(file)});
        }
    }
    // A listener is never called by two threads at once.
    std::mutex reporting;
    std::stop_source stop;
    const Progress shared(stop.get_token(), [&](std::string_view stage, std::optional<double> /*fraction*/) {
        const std::scoped_lock lock(reporting);
        m_progress.isCancelled() ? void(stop.request_stop()) : m_progress.report(stage);
    });
    tbb::parallel_for_each(files, [&](Descriptor& file) { file = hashed(file.path, shared); });
    for (const Descriptor& file : files) {
        m_described.emplace(file.path, file);
    }
}

Descriptor Examiner::verified(const Field& descriptor)
{
    const Field path = descriptor["path"];
    Descriptor file = describe(fileNamedBy(path));
    std::error_code unknown;
    path.under("EV-PATH").require(!fs::is_symlink(path.file().parent_path() / path.text(), unknown),
                                  "names a symbolic link");
    descriptor.under("EV-HASH").require(
        descriptor["sha256"].text() == file.sha256 && descriptor["size_bytes"].unsignedInteger() == file.sizeBytes,
        fmt::format("no longer describes {}: the file has changed since it was bound", printable(path.text())));
    return file;
}

std::pair<Descriptor, std::string> Examiner::read(const fs::path& path, std::size_t limitBytes)
{
    stopIfCancelled(m_progress);
    const fs::path file = regularFile(path);
    const auto substitute = m_substitutes.find(file);
    std::string bytes = substitute != m_substitutes.end() ? substitute->second : orReject(readBytes(file, limitBytes));
    return {m_described[file] = {file, sha256Of(bytes), bytes.size()}, std::move(bytes)};
}

Document Examiner::readDocument(const fs::path& path, std::string_view schema)
{
    const auto [file, bytes] = read(path, kDocumentLimitBytes);
    Document document{file, objectIn(bytes, file.path)};
    if (!schema.empty()) {
        std::ignore = document.tree.root("EV-SCHEMA")["schema"].oneOf({&schema, 1});
    }
    return document;
}

void Examiner::requireReusable(const Evidence& evidence)
{
    if (!evidence.isReusable()) {
        reject("EV-GRADE", evidence.file.path,
               evidence.isAccepted() ? "\"evidence_grade\" is diagnostic, and this step needs decision grade."
                                     : "It ended in a warning, so it can be looked at but never built on.");
    }
}

fs::path resolved(const fs::path& path)
{
    std::error_code error;
    const fs::path absolute = fs::absolute(path, error);
    const fs::path canonical = fs::weakly_canonical(absolute, error);
    return error ? absolute.lexically_normal() : canonical;
}

bool isInside(const fs::path& path, const fs::path& folder)
{
    const fs::path relative = path.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

fs::path fileNamedBy(const Field& path)
{
    const fs::path file = path.file().parent_path() / path.text();
    path.under("EV-PATH").require(
        path.text().find('\0') == std::string::npos && isRegularFile(file),
        fmt::format("names {}, which is absent or not a regular file", printable(path.text())));
    return resolved(file);
}

fs::path attemptFileNamedBy(const Field& path)
{
    fs::path file = fileNamedBy(path);
    path.under("EV-PATH").require(
        isInside(file, path.file().parent_path()),
        fmt::format("names {}, which lies outside this file's folder", printable(path.text())));
    return file;
}

} // namespace assay::ppu

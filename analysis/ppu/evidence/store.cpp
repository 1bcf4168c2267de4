#include "analysis/ppu/evidence/store.h"

#include "analysis/core/io/file_saver.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/ppu/evidence/json_text.h"
#include "analysis/ppu/evidence/schemas.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <tbb/parallel_for.h>

#include <deque>

namespace assay::ppu {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kPieceBytes = std::size_t{256} << 10;

void appendCsvRow(std::string& out, const auto& cells)
{
    for (const std::string_view cell : cells) {
        if (std::ranges::none_of(cell, [](char c) { return c == ',' || c == '"' || c == '\r' || c == '\n'; })) {
            (out += cell) += ',';
            continue;
        }
        out += '"';
        for (const char c : cell) {
            out.append(c == '"' ? 2 : 1, c);
        }
        out += "\",";
    }
    out.back() = '\r';
    out += '\n';
}

bool isSameFile(const fs::path& a, const fs::path& b)
{
    std::error_code missing;
    return a == b || fs::equivalent(a, b, missing);
}

} // namespace

void stream(const SideOutput& output, const Progress& progress, const std::function<void(std::string_view)>& take)
{
    const bool isCsv = !output.columns.empty();
    const std::size_t listStart =
        output.listKey.empty()
            ? output.head.size()
            : output.head.find(fmt::format("\n  \"{}\": []", output.listKey)) + output.listKey.size() + 8;
    std::string piece = output.head.substr(0, listStart);
    if (isCsv) {
        appendCsvRow(piece, output.columns);
    }
    std::vector<std::string> cells(output.columns.size());
    for (std::size_t item = 0; item < output.count; ++item) {
        if (isCsv) {
            output.fillRow(item, cells);
            appendCsvRow(piece, cells);
        } else {
            output.writeItem(item, piece += item == 0 ? "\n    " : ",\n    ");
        }
        if (piece.size() >= kPieceBytes) {
            stopIfCancelled(progress);
            take(piece);
            piece.clear();
        }
    }
    take((piece += isCsv || output.count == 0 ? "" : "\n  ").append(output.head, listStart));
}

fs::path requireNew(const fs::path& file)
{
    if (std::error_code unknown; fs::exists(file, unknown)) {
        reject("exists", file, "The file is there already, and may have been edited. Choose another prefix.");
    }
    return resolved(file);
}

void requireNoAlias(std::span<const fs::path> outputs, std::span<const Descriptor> inputs)
{
    for (const fs::path& output : outputs) {
        const auto isIt = [&](const fs::path& other) { return isSameFile(output, other); };
        if (std::ranges::any_of(inputs, isIt, &Descriptor::path) || std::ranges::count_if(outputs, isIt) > 1) {
            reject("EV-ALIAS", output, "This output would replace an input or another output. Choose another name.");
        }
    }
}

void store(Evidence& evidence, const fs::path& target, const Progress& progress)
{
    evidence.id = idOf(evidence);
    const std::vector<SideOutput> sides = evidence.sideOutputs();
    std::vector<fs::path> paths;
    paths.reserve(sides.size() + 1);
    for (const SideOutput& side : sides) {
        paths.push_back(resolved(fs::path(target) += side.suffix));
    }
    paths.push_back(resolved(fs::path(target) += schemaOf(evidence.kind()).suffix));
    requireNoAlias(paths, evidence.bound);
    const fs::path folder = paths.back().parent_path();
    orReject(makeFolder(folder));

    progress.report("Writing");
    std::deque<FileSaver> savers(paths.begin(), paths.end());
    std::vector<Descriptor> written(sides.size());
    tbb::parallel_for(std::size_t{0}, sides.size(), [&](std::size_t at) {
        Sha256 hash;
        std::uint64_t sizeBytes = 0;
        stream(sides[at], progress, [&](std::string_view piece) {
            hash.add(piece);
            savers[at].write(piece);
            sizeBytes += piece.size();
        });
        written[at] = {paths[at], hash.finish(), sizeBytes};
    });
    for (std::size_t at = 0; at < sides.size(); ++at) {
        evidence.outputs[sides[at].key] = written[at];
    }
    evidence.id = evidence.kind() == Kind::Extraction ? idOf(evidence) : evidence.id; // it covers the PM CSV
    const std::string text = fileText(documentOf(evidence, folder));
    if (text.size() > kDocumentLimitBytes) {
        reject("too_large", paths.back(), "The result would be over the limit of 64 MiB. Capture fewer ranges.");
    }
    savers.back().write(text);
    evidence.file = {paths.back(), sha256Of(text), text.size()};

    for (FileSaver& saver : savers) {
        orReject(saver.flush());
    }
    // The document comes last, so that it never names a file that is not there.
    tbb::parallel_for(std::size_t{0}, sides.size(), [&](std::size_t at) { orReject(savers[at].commit()); });
    orReject(savers.back().commit());
}

} // namespace assay::ppu

#include "analysis/trace/other_formats.h"

#include "analysis/core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace assay::trace {

namespace {

struct Signature {
    std::size_t offset;
    std::string_view bytes;
    std::string_view meaning;
};

constexpr std::string_view kUtf16 = "It is UTF-16 text, as PowerShell's > writes it. Save it as UTF-8.";

constexpr auto kSignatures = std::to_array<Signature>({
    {0, "version https://git-lfs", "It is a Git LFS pointer. Run git lfs pull to get the file itself."},
    {0, "PK\x03\x04", "It is a zip archive. Unpack it and open the trace inside."},
    {257, "ustar", "It is a tar archive. Unpack it and open the trace inside."},
    {0, "\x1f\x8b", "It is compressed twice. Unpack it once and open the result."},
    {0,
     "\xfd"
     "7zXZ",
     "It is compressed with xz. Unpack it, or use gzip or zstd."},
    {0, "BZh", "It is compressed with bzip2. Unpack it, or use gzip or zstd."},
    {0, "\xff\xfe", kUtf16},
    {0, "\xfe\xff", kUtf16},
});

std::string_view meaningOf(std::span<const std::string> keys)
{
    const auto has = [&](std::string_view key) { return std::ranges::find(keys, key) != keys.end(); };
    if (has("schema") && has("nodes")) {
        return "It is a PyTorch execution trace, which has no times. Open the file that export_chrome_trace wrote.";
    }
    if (has("rocprofiler-sdk-tool")) {
        return "It is rocprofv3 JSON, which is read only if its key rocprofiler-sdk-tool comes first.";
    }
    return {};
}

Failure refuse(const std::filesystem::path& file, std::string_view meaning)
{
    return failure("not_a_trace", file, fmt::format("This is not a trace that Assay reads. {}", meaning));
}

} // namespace

Failure refuseByContent(const std::filesystem::path& file, std::string_view head)
{
    head = head.substr(0, kBytesToRecognise);
    if (trimmed(head).starts_with('<')) {
        return refuse(file, "It is HTML or XML, perhaps a web page that was saved in place of the download.");
    }
    for (const Signature& signature : kSignatures) {
        if (head.substr(std::min(signature.offset, head.size())).starts_with(signature.bytes)) {
            return refuse(file, signature.meaning);
        }
    }
    return refuse(file, "It does not start with { or [, as JSON does, nor as any other format that it knows.");
}

Failure refuseByKeys(const std::filesystem::path& file, std::span<const std::string> keys)
{
    return refuse(file,
                  isKnownByKeys(keys) ? meaningOf(keys) : "It has no traceEvents array and is no array of events.");
}

bool isKnownByKeys(std::span<const std::string> keys)
{
    return !meaningOf(keys).empty();
}

} // namespace assay::trace

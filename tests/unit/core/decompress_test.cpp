#include "analysis/core/io/decompress.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

#include <isa-l/crc.h>
#include <zstd.h>

namespace assay::test {

namespace {

std::string littleEndian(std::uint64_t value, std::size_t bytes)
{
    std::string text;
    for (; text.size() < bytes; value >>= 8) {
        text += static_cast<char>(value);
    }
    return text;
}

/// A gzip member of one stored block, with a file name in its header (RFC 1951 and 1952).
std::string gzipMember(const std::string& content, const std::string& name = "trace.json")
{
    const std::uint32_t crc =
        crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(content.data()), content.size());
    return "\x1f\x8b\x08\x08" + std::string(6, '\0') + name + '\0' + '\x01' + littleEndian(content.size(), 2) +
           littleEndian(~content.size(), 2) + content + littleEndian(crc, 4) + littleEndian(content.size(), 4);
}

std::string zstdFrame(const std::string& content)
{
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string frame(ZSTD_compressBound(content.size()), '\0');
    frame.resize(ZSTD_compress2(context.get(), frame.data(), frame.size(), content.data(), content.size()));
    return frame;
}

struct Unpacked {
    std::string content;
    bool wasCutShort = false;
    std::string error;
};

Unpacked unpack(std::string_view bytes, std::size_t step = 4096)
{
    Scratch scratch;
    const auto file = InputFile::open(scratch.write("input", bytes), {}).value();
    const auto source = decompressed(*file).value();
    Unpacked unpacked;
    for (std::string buffer(step, '\0'); buffer.size() == step; unpacked.content += buffer) {
        const Result<std::size_t> count = source->read(buffer);
        unpacked.error = count ? "" : count.error().rule;
        buffer.resize(count.value_or(0));
    }
    unpacked.wasCutShort = source->wasCutShort();
    return unpacked;
}

} // namespace

TEST_CASE("All members and frames form one stream, wherever reads and buffers end", "[core]")
{
    forSeeds(24, [](Random& random) {
        const bool isGzip = random.oneIn(2);
        std::string content;
        std::string packed;
        for (std::size_t members = 1 + random.below(12); members > 0; --members) {
            std::string part(random.oneIn(4) ? 0 : random.below(60'000), '\0');
            std::ranges::generate(part, [&] { return static_cast<char>(random.below(256)); });
            content += part;
            packed += isGzip ? gzipMember(part, std::string(random.below(40'000), 'n')) : zstdFrame(part);
        }
        const Unpacked unpacked = unpack(packed + std::string(random.below(3) * 500, '\0'), 1 + random.below(70'000));
        REQUIRE(unpacked.error.empty());
        REQUIRE(!unpacked.wasCutShort);
        REQUIRE((unpacked.content == content));
    });
}

TEST_CASE("A member cut at any byte is noticed, and gives no wrong byte", "[core]")
{
    const std::string content = R"({"traceEvents":[]})";
    const std::string packed = GENERATE_REF(gzipMember(content), zstdFrame(content));
    for (std::size_t size = 4; size < packed.size(); ++size) {
        CAPTURE(size);
        const Unpacked unpacked = unpack(packed.substr(0, size));
        CHECK(unpacked.error.empty());
        CHECK(unpacked.wasCutShort);
        CHECK(content.starts_with(unpacked.content));
    }
}

TEST_CASE("A wrong checksum or length is refused", "[core]")
{
    const auto damaged = [](std::string packed, std::size_t fromEnd) {
        packed[packed.size() - fromEnd] ^= 1;
        return packed;
    };
    CHECK(unpack(gzipMember("12") + damaged(gzipMember("34"), 9)).error == "gzip_corrupt");
    CHECK(unpack(damaged(gzipMember("12"), 4)).error == "gzip_corrupt");
    CHECK(unpack(damaged(zstdFrame("12"), 5)).error == "zstd_corrupt");
}

TEST_CASE("A fault in the first block of a gzip member is placed at the start", "[core]")
{
    using namespace std::string_view_literals;
    Scratch scratch;
    const auto file =
        InputFile::open(
            scratch.write(
                "input",
                "\x1f\x8b\x08\x00\x00\x00\x00\x00\x01\x10\x02\xff\xff\xf7\x00\x00\x00\x00\x00\x00\x00\x0f\x00\x00\x00\x00"sv),
            {})
            .value();
    std::array<char, 4096> room{};
    const Diagnostic error = decompressed(*file).value()->read(room).error();
    CHECK((error.rule == "gzip_corrupt" && error.place.byteOffset == 0U));
}

} // namespace assay::test

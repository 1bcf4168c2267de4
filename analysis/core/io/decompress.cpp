#include "analysis/core/io/decompress.h"

#include <fmt/format.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <algorithm>

namespace assay {

namespace {

class PlainSource : public ByteSource {
public:
    explicit PlainSource(InputFile& file)
        : m_file(file)
    {
    }

    Result<std::size_t> read(std::span<char> out) override { return m_file.read(out); }

private:
    InputFile& m_file;
};

/// What one call of a codec did.
struct Step {
    std::size_t consumed = 0;
    std::size_t produced = 0;
    bool memberHasEnded = false;
    std::optional<std::string> fault;
};

/// Feeds a codec from the file until the caller's buffer is full.
class Decompressor : public ByteSource {
public:
    Decompressor(InputFile& file, std::string_view format)
        : m_file(file)
        , m_format(format)
        , m_buffer(kInputBytes)
    {
    }

    Result<std::size_t> read(std::span<char> out) override
    {
        std::span<char> space = out;
        while (!space.empty()) {
            if (m_input.empty()) {
                const Result<std::size_t> count = m_file.read(m_buffer);
                if (!count) {
                    return count;
                }
                m_input = std::span(m_buffer).first(*count);
                m_fetched += *count;
            }
            const bool inputHasEnded = m_input.empty();
            const std::size_t spaceBefore = space.size();
            if (const std::optional<std::string> fault = step(space)) {
                return failure(fmt::format("{}_corrupt", m_format), m_file.name(),
                               fmt::format("The {} data is damaged ({}), so no number in it can be trusted. "
                                           "Copy or record the file again.",
                                           m_format, *fault),
                               {.byteOffset = m_delivered + out.size() - space.size()});
            }
            if (inputHasEnded && space.size() == spaceBefore) {
                break;
            }
        }
        m_delivered += out.size() - space.size();
        if (m_delivered > std::max(kAnyRatioUpTo, kMostRatio * m_fetched)) {
            return failure("too_large", m_file.name(),
                           fmt::format("The {} data expands over {}-fold, which no capture does. If it is one, unpack "
                                       "it and open the result.",
                                       m_format, kMostRatio),
                           {.byteOffset = m_delivered});
        }
        return out.size() - space.size();
    }

    [[nodiscard]] bool wasCutShort() const override { return m_isInsideMember; }

private:
    static constexpr std::size_t kInputBytes = std::size_t{128} << 10;
    /// Padding alone reaches 1,030 in gzip, and real traces stay below 100.
    static constexpr std::uint64_t kMostRatio = 800;
    static constexpr std::uint64_t kAnyRatioUpTo = std::uint64_t{1} << 30;

    virtual void startMember() {}
    virtual Step decode(std::span<char> input, std::span<char> out) = 0;

    std::optional<std::string> step(std::span<char>& space)
    {
        if (!m_isInsideMember) {
            // Zero padding may follow a member.
            m_input = {std::ranges::find_if(m_input, [](char c) { return c != 0; }), m_input.end()};
            if (m_input.empty()) {
                return std::nullopt;
            }
            startMember();
        }
        const Step done = decode(m_input, space);
        if (done.fault) {
            return done.fault; // ISA-L's counts may then lie outside the buffers
        }
        m_input = m_input.subspan(done.consumed);
        space = space.subspan(done.produced);
        m_isInsideMember = !done.memberHasEnded;
        return std::nullopt;
    }

    InputFile& m_file;
    std::string_view m_format;
    std::vector<char> m_buffer;
    std::span<char> m_input;
    std::uint64_t m_fetched = 0;
    std::uint64_t m_delivered = 0;
    bool m_isInsideMember = false;
};

class GzipSource : public Decompressor {
public:
    explicit GzipSource(InputFile& file)
        : Decompressor(file, "gzip")
    {
    }

private:
    void startMember() override
    {
        isal_inflate_init(&m_state);
        m_state.crc_flag = ISAL_GZIP_NO_HDR_VER;
        isal_gzip_header_init(&m_header);
        m_hasHeader = false;
    }

    Step decode(std::span<char> input, std::span<char> out) override
    {
        m_state.next_in = reinterpret_cast<std::uint8_t*>(input.data());
        m_state.avail_in = static_cast<std::uint32_t>(input.size());
        m_state.next_out = reinterpret_cast<std::uint8_t*>(out.data());
        m_state.avail_out = static_cast<std::uint32_t>(out.size());

        // isal_inflate can read the header too, but forgets its flags if the input runs out inside it.
        const int status = m_hasHeader ? isal_inflate(&m_state) : isal_read_gzip_header(&m_state, &m_header);
        m_hasHeader = m_hasHeader || status == ISAL_DECOMP_OK;

        Step done{input.size() - m_state.avail_in, out.size() - m_state.avail_out,
                  m_state.block_state == ISAL_BLOCK_FINISH};
        if (status < 0) {
            done.fault = status == ISAL_INCORRECT_CHECKSUM ? "its checksum does not match" : "it does not decompress";
        }
        return done;
    }

    inflate_state m_state{};
    isal_gzip_header m_header{};
    bool m_hasHeader = false;
};

class ZstdSource : public Decompressor {
public:
    explicit ZstdSource(InputFile& file)
        : Decompressor(file, "zstd")
    {
        // The window of `zstd --long=31`. Its memory is touched only as far as there is data.
        ZSTD_DCtx_setParameter(m_context.get(), ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }

private:
    Step decode(std::span<char> input, std::span<char> out) override
    {
        ZSTD_inBuffer from{input.data(), input.size(), 0};
        ZSTD_outBuffer to{out.data(), out.size(), 0};
        const std::size_t status = ZSTD_decompressStream(m_context.get(), &to, &from);
        Step done{from.pos, to.pos, status == 0};
        if (ZSTD_isError(status) != 0) {
            done.fault = ZSTD_getErrorName(status);
        }
        return done;
    }

    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> m_context{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

/// A frame, or one of the skippable frames with which pzstd starts its files.
bool isZstd(std::string_view head)
{
    return head == "\x28\xb5\x2f\xfd" ||
           (head.size() == 4 && (head[0] & 0xf0) == 0x50 && head.ends_with("\x2a\x4d\x18"));
}

} // namespace

Result<std::unique_ptr<ByteSource>> decompressed(InputFile& file)
{
    return file.peek(4).map([&](std::string_view head) -> std::unique_ptr<ByteSource> {
        if (head.starts_with("\x1f\x8b")) {
            return std::make_unique<GzipSource>(file);
        }
        if (isZstd(head)) {
            return std::make_unique<ZstdSource>(file);
        }
        return std::make_unique<PlainSource>(file);
    });
}

} // namespace assay

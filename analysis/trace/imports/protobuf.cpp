#include "analysis/trace/imports/protobuf.h"

#include "analysis/trace/imports/byte_window.h"

#include <isa-l/igzip_lib.h>

namespace assay::trace {

std::optional<std::string> inflated(std::string_view bytes, Wrapping wrapping)
{
    constexpr std::size_t kFirstBytes = 4096;
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->crc_flag = wrapping == Wrapping::Zlib ? ISAL_ZLIB : ISAL_GZIP;
    state->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
    state->avail_in = static_cast<std::uint32_t>(bytes.size());
    std::string out;
    while (out.size() <= ByteWindow::kMostBytes) {
        const std::size_t filled = out.size();
        out.resize(std::max(2 * filled, kFirstBytes));
        state->next_out = reinterpret_cast<std::uint8_t*>(out.data() + filled);
        state->avail_out = static_cast<std::uint32_t>(out.size() - filled);
        if (isal_inflate(state.get()) != ISAL_DECOMP_OK) {
            break;
        }
        if (state->block_state == ISAL_BLOCK_FINISH) {
            out.resize(out.size() - state->avail_out);
            return out;
        }
        if (state->avail_out > 0) {
            break;
        }
    }
    return std::nullopt;
}

} // namespace assay::trace

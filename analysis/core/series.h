// What a colour means. Timelines and charts name a series; only the theme knows its colour.
#pragma once

#include <cstdint>

namespace assay {

enum class Series : std::uint8_t {
    Compute,
    Communication,
    Memory,
    Sync,
    Stall,
    Host,
    Other,
    Context, ///< surrounds the work rather than being it: annotations and Python frames
    Idle,
};

} // namespace assay

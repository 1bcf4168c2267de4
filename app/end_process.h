// How each program ends.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace assay {

/// Without the libraries' teardown. In it, oneTBB ends its workers, and Qt 6.4 may release the data that it keeps for
/// such a thread twice, which aborts a job that has succeeded. So no static object may have work left to do.
[[noreturn]] inline void endProcess(int status)
{
    std::fflush(nullptr);
    std::_Exit(status);
}

} // namespace assay

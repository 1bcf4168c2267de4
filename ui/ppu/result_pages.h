// The pages that show one result at a time, in the order of their tabs.
#pragma once

#include "ui/ppu/result_page.h"

namespace assay::ppu {

[[nodiscard]] std::vector<ResultPageKind> resultPageKinds();

} // namespace assay::ppu

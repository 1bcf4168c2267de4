#include "analysis/ppu/kinds.h"

namespace assay::ppu {

std::vector<DocumentKind> kinds()
{
    return {};
}

} // namespace assay::ppu

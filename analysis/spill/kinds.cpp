#include "analysis/spill/kinds.h"

namespace assay::spill {

std::vector<DocumentKind> kinds()
{
    return {};
}

} // namespace assay::spill

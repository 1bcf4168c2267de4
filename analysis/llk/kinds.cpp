#include "analysis/llk/kinds.h"

namespace assay::llk {

std::vector<DocumentKind> kinds()
{
    return {};
}

} // namespace assay::llk

#include "analysis/plan/kinds.h"

namespace assay::plan {

std::vector<DocumentKind> kinds()
{
    return {};
}

} // namespace assay::plan

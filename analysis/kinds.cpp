#include "analysis/kinds.h"

#include "analysis/findings/kinds.h"
#include "analysis/llk/kinds.h"
#include "analysis/plan/kinds.h"
#include "analysis/ppu/kinds.h"
#include "analysis/spill/kinds.h"
#include "analysis/trace/ranks/kinds.h"
#include "analysis/workspace_kind.h"

namespace assay {

std::span<const DocumentKind> documentKinds()
{
    static const std::vector<DocumentKind> kKinds = [] {
        std::vector<DocumentKind> all{workspaceKind()};
        // Findings take any Markdown file, and ranks any folder of JSON, so these come last.
        for (const auto kindsOfArea :
             {ppu::kinds, llk::kinds, plan::kinds, spill::kinds, findings::kinds, trace::ranks::kinds}) {
            std::ranges::move(kindsOfArea(), std::back_inserter(all));
        }
        return all;
    }();
    return kKinds;
}

const DocumentKind* kindOf(const std::filesystem::path& path)
{
    const auto found =
        std::ranges::find_if(documentKinds(), [&](const DocumentKind& kind) { return kind.recognises(path); });
    return found != documentKinds().end() ? &*found : nullptr;
}

} // namespace assay

#include "ui/areas.h"

#include "analysis/core/io/files.h"
#include "analysis/core/workspace.h"
#include "ui/findings/findings_area.h"
#include "views/editor/editor_page.h"

#include <QCoreApplication>
#include <QDir>

namespace assay {

void DocumentView::reveal(const std::filesystem::path& file, std::uint64_t line)
{
    if (EditorPage* page = editor()) {
        page->goTo(file, line);
    }
}

std::span<const Area> areas()
{
    static const std::array kAreas{trace::traceArea(findings::findingsOfTraces()),
                                   trace::ranksArea(),
                                   findings::findingsArea(),
                                   ppu::area(),
                                   llk::area(),
                                   plan::area(),
                                   spill::area()};
    return kAreas;
}

const Area& areaFor(const std::filesystem::path& path)
{
    const auto claims = [&](const Area& area) {
        return area.claim && (area.ownsWorkspaces || !isFolder(path) || !hasWorkspace(path)) && area.claim(path);
    };
    // From the end, as the later areas know their files by a surer sign.
    const auto claimant = std::find_if(areas().rbegin(), areas().rend(), claims);
    return claimant != areas().rend() ? *claimant : areas().front();
}

QString exampleWorkspace()
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/assay/example");
}

} // namespace assay

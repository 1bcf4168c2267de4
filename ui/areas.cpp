#include "ui/areas.h"

#include "analysis/core/io/files.h"
#include "analysis/core/workspace.h"
#include "models/qt_text.h"
#include "ui/findings/findings_area.h"
#include "views/editor/editor_page.h"

#include <QCoreApplication>
#include <QDir>
#include <QTemporaryDir>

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

QString editablePath(const QString& path)
{
    namespace fs = std::filesystem;
    const QString installed = exampleWorkspace();
    if (!path.startsWith(installed) || QFileInfo(installed).isWritable()) {
        return path;
    }
    const fs::path own = dataFolder() / "example";
    if (!isFolder(own) && makeFolder(dataFolder())) {
        const QTemporaryDir staging(fromPath(own) + "-XXXXXX");
        const fs::path whole = toPath(staging.filePath("example"));
        std::error_code error;
        if (fs::copy(toPath(installed), whole, fs::copy_options::recursive, error); !error) {
            fs::rename(whole, own, error);
        }
    }
    return isFolder(own) ? fromPath(own) + path.mid(installed.size()) : path;
}

} // namespace assay

#include "ui/area.h"
#include "ui/trace/trace_view.h"

#include <QCoreApplication>
#include <QDir>

namespace assay {

std::span<const Area> areas()
{
    static const std::array kAreas{trace::traceArea()};
    return kAreas;
}

const Area& areaFor(const std::filesystem::path& /*path*/)
{
    return areas().front();
}

QString exampleWorkspace()
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/assay/example");
}

} // namespace assay

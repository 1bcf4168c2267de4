#include "analysis/core/io/uri.h"

#include <QByteArray>

namespace assay {

std::string uriOf(const std::filesystem::path& path)
{
    return (path.is_absolute() ? "file://" : "") + QByteArray(path.c_str()).toPercentEncoding("/").toStdString();
}

} // namespace assay

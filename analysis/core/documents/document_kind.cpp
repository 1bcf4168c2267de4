#include "analysis/core/documents/document_kind.h"

#include "analysis/core/io/files.h"

#include <QFile>
#include <QTextStream>

namespace assay {

std::string headOf(const std::filesystem::path& file, std::size_t bytes)
{
    QFile input(file);
    if (!isRegularFile(file) || !input.open(QIODevice::ReadOnly)) {
        return {};
    }
    return QTextStream(&input).read(static_cast<qint64>(bytes)).toStdString();
}

} // namespace assay

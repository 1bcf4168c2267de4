#include "views/report_drawing.h"

#include "views/figure_picture.h"
#include "views/report_pdf.h"

namespace assay {

std::function<ExportOptions()> drawnOptions(const Report& report, bool isDraft)
{
    return [pictures = figurePictures(report.figures, PictureFormat::Png), isDraft] {
        ExportOptions options{.isDraft = isDraft, .toPdf = toPdf};
        options.pictures = pictures();
        return options;
    };
}

QString richTextStyle(const Colours& colours)
{
    return colours.styleSheet(":/theme/rich_text.css");
}

} // namespace assay

#include "views/report_drawing.h"

#include "views/figure_picture.h"
#include "views/report_pdf.h"

namespace assay {

ExportOptions drawnOptions(const Report& report, bool isDraft)
{
    ExportOptions options{.isDraft = isDraft, .toPdf = toPdf};
    std::ranges::transform(report.figures, std::back_inserter(options.pictures),
                           [](const Figure& figure) { return figurePicture(figure, PictureFormat::Png); });
    return options;
}

QString richTextStyle(const Colours& colours)
{
    return colours.styleSheet(":/theme/rich_text.css");
}

} // namespace assay

// How assay-cli, which has no GUI library, gets pictures: it runs `assay --draw`, sends the figures as JSON, and reads
// a line of base64 for each.
#pragma once

#include "analysis/core/figure.h"

namespace assay {

/// A picture for each figure, from the `assay` that lies beside this program.
[[nodiscard]] Result<std::vector<std::string>> drawElsewhere(std::span<const Figure> figures,
                                                             PictureFormat format = PictureFormat::Png);

using FigureDrawer = std::function<std::vector<std::string>(std::span<const Figure>, PictureFormat)>;
/// The other end: the answer to a request.
[[nodiscard]] Result<std::string> answerDrawing(std::string_view request, const FigureDrawer& draw);

} // namespace assay

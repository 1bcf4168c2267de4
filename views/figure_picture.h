// Figures as files. They use the light theme, whatever the window's.
#pragma once

#include "analysis/core/figure.h"

#include <functional>

namespace assay {

/// Call it on the UI thread, which draws only what no other may. What it returns does the rest on all cores, and gives
/// a file for each figure.
[[nodiscard]] std::function<std::vector<std::string>()> figurePictures(std::span<const Figure> figures,
                                                                       PictureFormat format);

} // namespace assay

// A Figure as a file. It uses the light theme, whatever the window's.
#pragma once

#include "analysis/core/figure.h"

namespace assay {

/// On the UI thread.
[[nodiscard]] std::string figurePicture(const Figure& figure, PictureFormat format);

} // namespace assay

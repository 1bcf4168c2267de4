// What a summary opens with: the verdict, then a few figures.
#pragma once

#include <string>

namespace assay {

struct Verdict {
    std::string headline;
    std::string explanation; ///< may be empty
};

struct KeyFigure {
    std::string label;
    std::string value;
    std::string note;
};

} // namespace assay

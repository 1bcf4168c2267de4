// How a person left a capture: zoom, pins and marks. It is kept in the user's data folder, never beside the capture.
#pragma once

#include "analysis/core/diagnostic.h"
#include "analysis/core/marks.h"

#include <set>

namespace assay {

struct ViewState {
    std::optional<Interval> view;
    std::vector<std::string> pinned; ///< track keys
    std::set<std::string> collapsed; ///< track and group keys
    std::vector<Mark> marks;

    friend bool operator==(const ViewState&, const ViewState&) = default;
};

/// Nothing for a pipe. A capture that is read in two ways has a view for each `reading`.
[[nodiscard]] std::optional<std::filesystem::path> viewStateFileOf(const std::filesystem::path& capture,
                                                                   const std::string& reading = {});

/// The default state if there is no such file.
[[nodiscard]] Result<ViewState> readViewState(const std::filesystem::path& file);

/// Saves what changed between `before` and `now`, keeping the marks that another window has saved meanwhile.
/// A file that cannot be read is left as it is.
[[nodiscard]] Result<> saveViewState(const std::filesystem::path& file, const ViewState& before, const ViewState& now);

} // namespace assay

// What the pages of a study can ask of the view that holds them.
#pragma once

#include "analysis/ppu/present/study.h"
#include "ui/area.h"

namespace assay::ppu {

struct StudyHost {
    const Services& services;
    /// Shows a result on its own page, and one of its events in the timeline.
    std::function<void(const Origin&)> follow;
    std::function<void(const std::filesystem::path&)> showInGraph;
    /// Opens the form of a step, filled in.
    std::function<void(const std::string& step, const StepValues&)> ask;
    std::function<void()> askForRoute;
    std::function<void()> askForPlan;
    std::function<void(const Diagnostic&)> warn;
};

} // namespace assay::ppu

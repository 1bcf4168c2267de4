// The dialogs of this area. Nothing is written, and no process is started, until a person accepts one.
#pragma once

#include "ui/ppu/study_host.h"

namespace assay::ppu {

/// Gets the last file that was written.
using StepDone = std::function<void(const std::filesystem::path&)>;

/// Paths are shown, and may be typed, from `root`. Several values for an argument that takes one are offered as a
/// choice.
void askForStep(QWidget* parent, const Services& services, const Step& step, const StepValues& values,
                const std::filesystem::path& root, const StepDone& done);

void askForRoute(QWidget* parent, const Situation& situation);

/// Builds a plan by picking sites, and saves it with its report.
void askForPlan(QWidget* parent, const Services& services, const StudyPtr& study, const StepDone& done);

} // namespace assay::ppu

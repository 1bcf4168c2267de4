// This area's forms. Each stays open, and says why, until what was entered is accepted.
#pragma once

#include "analysis/spill/kernels/kernel_set.h"
#include "analysis/spill/study/study.h"
#include "ui/area.h"

namespace assay::spill {

using OpenPath = std::function<void(const QString& path)>;

/// From a template, or else from `files`.
void askForNewStudy(QWidget* parent, const Services& services, const OpenPath& open,
                    const std::vector<std::filesystem::path>& files = {});
void askForReadOptions(QWidget* parent, const ReadOptions& options,
                       const std::function<void(const ReadOptions&)>& take);
void askForTools(QWidget* parent);

/// Takes the new text of a study.
using StudyWriter = std::function<Result<>(const std::string&)>;

void askToAddFiles(QWidget* parent, const Services& services, const Study& study,
                   const std::vector<std::filesystem::path>& files, const StudyWriter& write);
void askForPair(QWidget* parent, const Study& study, const StudyWriter& write);
void askForEnvironment(QWidget* parent, const Study& study, const StudyWriter& write);
void askForBundle(QWidget* parent, const Services& services, const std::filesystem::path& study, const OpenPath& open);

} // namespace assay::spill

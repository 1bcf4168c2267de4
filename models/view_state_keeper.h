// Saves a timeline's state as it changes: marks at once, the zoom once it has come to rest.
#pragma once

#include "models/timeline_state.h"

#include <QTimer>

namespace assay {

class ViewStateKeeper : public QObject {
    Q_OBJECT

public:
    ViewStateKeeper(const TimelineState& state, std::filesystem::path file);
    ~ViewStateKeeper() override;

Q_SIGNALS:
    void failed(const assay::Diagnostic& error);

private:
    [[nodiscard]] Result<> save();
    void saveOrReport();

    const TimelineState& m_state;
    std::filesystem::path m_file;
    ViewState m_saved;
    QTimer m_rest;
};

/// Adds a warning that a keeper has failed, and says so, unless `problems` has it already.
bool noteUnsavedView(std::vector<Diagnostic>& problems, Diagnostic cause);

} // namespace assay

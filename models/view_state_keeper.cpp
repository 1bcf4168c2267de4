#include "models/view_state_keeper.h"

namespace assay {

namespace {
constexpr int kRestMs = 2000;
}

ViewStateKeeper::ViewStateKeeper(const TimelineState& state, std::filesystem::path file)
    : m_state(state)
    , m_file(std::move(file))
    , m_saved(state.stored())
{
    m_rest.setSingleShot(true);
    m_rest.setInterval(kRestMs);
    connect(&m_rest, &QTimer::timeout, this, &ViewStateKeeper::saveOrReport);
    connect(&state, &TimelineState::marksChanged, this, &ViewStateKeeper::saveOrReport);
    connect(&state, &TimelineState::viewChanged, &m_rest, qOverload<>(&QTimer::start));
    connect(&state, &TimelineState::rowsChanged, &m_rest, qOverload<>(&QTimer::start));
}

ViewStateKeeper::~ViewStateKeeper()
{
    if (const Result<> saved = save(); !saved) {
        qWarning("%s", describe(saved.error()).c_str());
    }
}

Result<> ViewStateKeeper::save()
{
    if (m_state.stored() == m_saved) {
        return {};
    }
    return saveViewState(m_file, m_saved, m_state.stored()).map([this] { m_saved = m_state.stored(); });
}

void ViewStateKeeper::saveOrReport()
{
    if (const Result<> saved = save(); !saved) {
        Q_EMIT failed(saved.error());
    }
}

bool noteUnsavedView(std::vector<Diagnostic>& problems, Diagnostic cause)
{
    cause.severity = Severity::Warning;
    cause.message = "Marks, pins and zoom are not being saved. " + cause.message;
    const bool isNew = std::ranges::count(problems, cause.message, &Diagnostic::message) == 0;
    if (isNew) {
        problems.push_back(std::move(cause));
    }
    return isNew;
}

} // namespace assay

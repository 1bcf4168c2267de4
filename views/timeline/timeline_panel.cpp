#include "views/timeline/timeline_panel.h"

#include "models/qt_text.h"
#include "views/controls.h"
#include "views/picker.h"
#include "views/timeline/overview_strip.h"
#include "views/timeline/timeline_keys.h"

#include <QLineEdit>

namespace assay {

namespace {
constexpr int kScrollBarWidth = 10;
}

TimelinePanel::TimelinePanel(const Theme& theme, TimelineModels models)
    : m_models(models)
    , m_view(new TimelineView(theme, models))
{
    new TimelineKeys(*m_view, models);
    setFocusProxy(m_view);

    QLineEdit* filter = makeFilterField(theme.icon("funnel"), "tracks");
    filter->setPlaceholderText("Filter tracks");
    filter->setFixedWidth(kHeaderWidth - 8);
    connect(filter, &QLineEdit::textChanged, &models.state, &TimelineState::setTrackFilter);
    connect(filter, &QLineEdit::returnPressed, m_view, qOverload<>(&QWidget::setFocus));
    connect(&models.state, &TimelineState::rowsChanged, filter, [this, filter] {
        if (filter->text() != m_models.state.trackFilter()) {
            filter->setText(m_models.state.trackFilter());
        }
    });

    QHBoxLayout* top = makeRow(nullptr, {4, {4, 2, kScrollBarWidth, 2}});
    top->addWidget(filter);
    top->addWidget(new OverviewStrip(theme, models), 1);
    QVBoxLayout* layout = makeColumn(this);
    layout->addLayout(top);
    layout->addWidget(m_view, 1);
}

void TimelinePanel::findTrack()
{
    const Tracks& tracks = m_models.state.tracks();
    std::vector<Picker::Item> items;
    for (const TrackGroup& group : tracks.groups) {
        for (const TrackId id : group.tracks) {
            items.push_back({toShown(tracks[id].name, 200), toShown(group.name, 60), [this, id] {
                                 m_view->showTrack(id);
                                 m_view->setFocus();
                                 if (const std::vector<Lane>& lanes = m_models.state.tracks()[id].lanes;
                                     !lanes.empty()) {
                                     m_models.selection.select(lanes.front().mostOverlapping(m_models.state.view()));
                                 }
                             }});
        }
    }
    new Picker(this, "Go to a track", std::move(items));
}

} // namespace assay

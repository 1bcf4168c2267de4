// An open folder of ranks: its analysis, and the few ranks whose traces are loaded for the timeline.
#pragma once

#include "analysis/trace/ranks/joint_timeline.h"
#include "analysis/trace/ranks/pictures.h"
#include "analysis/trace/ranks/sheets.h"
#include "models/timeline_session.h"

namespace assay::trace::ranks {

struct LoadedRanks {
    std::filesystem::path folder;
    std::optional<Cache> cache;
    Study study;
    std::vector<RankSheet> sheets;
    RankBars bars;
    Figure bandwidth;
};

/// Runs on another thread.
[[nodiscard]] Result<LoadedRanks> loadRanks(const std::filesystem::path& folder, bool usesCache,
                                            const Progress& progress);

/// What to show on the timeline: a rank, and perhaps an event of it or a time on the common axis.
struct Spot {
    std::size_t rank = 0;
    EventId event = EventId::None;
    std::optional<Interval> time;
};

/// The models of one timeline. They are made afresh when other ranks are chosen.
struct JointModels : TimelineSession {
    JointModels(JobRunner& jobs, const std::shared_ptr<const JointTimeline>& made, const KeptView& view);

    std::shared_ptr<const JointTimeline> joint;
};

class RanksDocument : public QObject {
    Q_OBJECT

public:
    /// `remembersView` says whether zoom, pins and marks are restored and saved.
    RanksDocument(JobRunner& jobs, std::shared_ptr<const LoadedRanks> loaded, bool remembersView);

    [[nodiscard]] JobRunner& jobs() const { return m_jobs; }
    [[nodiscard]] const LoadedRanks& loaded() const { return *m_loaded; }
    [[nodiscard]] const Cluster& cluster() const { return *m_loaded->study.cluster; }

    /// In order. At first, the straggler and the rank that waited longest.
    [[nodiscard]] const std::vector<std::size_t>& chosen() const { return m_chosen; }
    /// Beyond the limit, the rank that was chosen longest ago makes room.
    void setChosen(std::size_t rank, bool isChosen);
    /// Chooses its rank, and asks for the timeline.
    void show(const Spot& spot);

    /// Reads the chosen ranks that are not in memory yet.
    void load();
    /// Null until something is loaded.
    [[nodiscard]] JointModels* models() const { return m_models.get(); }

Q_SIGNALS:
    void chosenChanged();
    void timelineWanted();
    /// The former models last until this returns.
    void modelsReplaced();
    void loadFailed(const assay::Diagnostic& cause);
    void viewNotSaved(const assay::Diagnostic& cause);

private:
    void replaceModels(const std::shared_ptr<const JointTimeline>& joint);
    void revealSpot();

    JobRunner& m_jobs;
    std::shared_ptr<const LoadedRanks> m_loaded;
    std::optional<std::filesystem::path> m_viewFile;
    std::vector<std::size_t> m_chosen;
    std::vector<std::size_t> m_byAge;
    std::optional<Spot> m_spot; ///< waits for its rank to be loaded
    std::unique_ptr<JointModels> m_models;
    JobSlot m_loading;
};

} // namespace assay::trace::ranks

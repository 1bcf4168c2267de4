#include "models/trace/ranks_document.h"

namespace assay::trace::ranks {

namespace {

using JointPtr = std::shared_ptr<const JointTimeline>;

/// `known` are in memory already.
Result<JointPtr> join(const LoadedRanks& loaded, std::span<const std::size_t> chosen, std::vector<LoadedRank> known,
                      const Progress& progress)
{
    const ClusterPtr& cluster = loaded.study.cluster;
    std::vector<LoadedRank> ranks;
    for (const std::size_t index : chosen) {
        const Rank& rank = cluster->ranks[index];
        const auto same =
            std::ranges::find(known, rank.file, [](const LoadedRank& each) { return each.analysis->file; });
        const Result<AnalysisPtr> analysis =
            same != known.end() ? same->analysis : reopen(rank, loaded.cache, progress);
        if (!analysis) {
            return Failure(analysis.error());
        }
        known.push_back(ranks.emplace_back(LoadedRank{index, *analysis}));
    }
    return std::make_shared<const JointTimeline>(cluster, std::move(ranks));
}

} // namespace

Result<LoadedRanks> loadRanks(const std::filesystem::path& folder, bool usesCache, const Progress& progress)
{
    const std::optional<Cache> cache = usesCache ? std::optional(Cache::ofUser()) : std::nullopt;
    return studyRanks({&folder, 1}, {}, cache, progress).map([&](const Study& study) {
        LoadedRanks loaded{
            folder, cache, study, sheetsOf(study), breakdownBars(*study.cluster), bandwidthFigure(*study.cluster)};
        std::erase_if(loaded.sheets, [](const RankSheet& each) { return each.sheet.table.rowCount == 0; });
        return loaded;
    });
}

JointModels::JointModels(JobRunner& jobs, const JointPtr& made, const KeptView& view)
    : TimelineSession(
          jobs, made->tracks(),
          [made](std::string_view text, const Progress& progress) { return made->search(text, progress); }, view)
    , joint(made)
{
}

RanksDocument::RanksDocument(JobRunner& jobs, std::shared_ptr<const LoadedRanks> loaded, bool remembersView)
    : m_jobs(jobs)
    , m_loaded(std::move(loaded))
    , m_viewFile(remembersView ? viewStateFileOf(m_loaded->folder, "ranks") : std::nullopt)
{
    const std::vector<Rank>& ranks = cluster().ranks;
    const auto longest =
        std::ranges::max_element(ranks, {}, [this](const Rank& rank) { return cluster().waitsOf(rank).totalNs; });
    setChosen(static_cast<std::size_t>(longest - ranks.begin()), true);
    setChosen(cluster().straggler.value_or(std::min<std::size_t>(1, ranks.size() - 1)), true);
}

void RanksDocument::setChosen(std::size_t rank, bool isChosen)
{
    std::erase(m_byAge, rank);
    if (isChosen) {
        m_byAge.push_back(rank);
    }
    if (m_byAge.size() > JointTimeline::kMostRanks) {
        m_byAge.erase(m_byAge.begin());
    }
    std::vector<std::size_t> chosen = m_byAge;
    std::ranges::sort(chosen);
    if (std::exchange(m_chosen, chosen) != chosen) {
        Q_EMIT chosenChanged();
    }
}

void RanksDocument::show(const Spot& spot)
{
    m_spot = spot;
    setChosen(spot.rank, true);
    Q_EMIT timelineWanted();
    if (m_loading.job() == nullptr) {
        load();
    }
}

void RanksDocument::load()
{
    const std::vector<LoadedRank> known = m_models ? m_models->joint->ranks() : std::vector<LoadedRank>();
    if (m_models && std::ranges::equal(known, m_chosen, {}, &LoadedRank::rank)) {
        m_loading.abandon();
        Q_EMIT modelsReplaced();
        revealSpot();
        return;
    }
    const auto work = [loaded = m_loaded, chosen = m_chosen, known](const Progress& progress) {
        return join(*loaded, chosen, known, progress);
    };
    m_jobs.run(m_loading, "Loading ranks", work, [this](const Result<JointPtr>& joint) {
        if (!joint) {
            m_spot.reset();
            Q_EMIT loadFailed(joint.error());
            return;
        }
        replaceModels(*joint);
        revealSpot();
    });
}

void RanksDocument::replaceModels(const JointPtr& joint)
{
    const KeptView view = m_models ? KeptView{m_viewFile, m_models->state.stored()} : keptViewIn(m_viewFile);
    const std::unique_ptr<JointModels> former =
        std::exchange(m_models, std::make_unique<JointModels>(m_jobs, joint, view));
    if (former) {
        m_models->search.setText(former->search.text());
    }
    if (const std::optional<ViewStateKeeper>& keeper = m_models->keeper) {
        connect(&*keeper, &ViewStateKeeper::failed, this, &RanksDocument::viewNotSaved);
    }
    Q_EMIT modelsReplaced();
}

void RanksDocument::revealSpot()
{
    const Spot spot = std::exchange(m_spot, std::nullopt).value_or(Spot());
    if (const SliceId slice = m_models->joint->sliceOf(spot.rank, spot.event); slice != SliceId::None) {
        // With the others' arrivals in sight, if it is a collective.
        m_models->state.fit(m_models->joint->timeAround(slice));
        m_models->selection.reveal(slice);
    } else if (spot.time) {
        m_models->state.fit(spot.time->widenedBy(2 * spot.time->length()));
        m_models->state.setScratchMark(Mark{*spot.time});
    }
}

} // namespace assay::trace::ranks

#include "analysis/core/io/files.h"
#include "analysis/spill/kernels/comparison.h"
#include "analysis/spill/kernels/names.h"
#include "analysis/spill/present/kernel_sheets.h"
#include "models/qt_text.h"
#include "ui/area_view.h"
#include "ui/spill/dialogs.h"
#include "ui/spill/evidence_page.h"
#include "ui/spill/occupancy_page.h"
#include "ui/spill/views.h"

#include <QComboBox>
#include <QMenu>
#include <QSpinBox>

#include <fmt/format.h>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

/// One file that a tool wrote, and any that have been joined to it.
class KernelsView : public AreaView {
public:
    KernelsView(const Services& services, const fs::path& path, KernelSetPtr set);

    [[nodiscard]] QString status() const override
    {
        return toQt(countOf(m_set->kernels.size(), "kernel") + " in " + countOf(m_set->files.size(), "file"));
    }
    [[nodiscard]] QString reportName() const override { return "Kernel report"; }
    [[nodiscard]] Recipe<Report> report() override
    {
        return [set = m_set, baseline = m_baseline](const Progress& progress) {
            return reportOf(set, baseline, progress);
        };
    }
    [[nodiscard]] std::vector<fs::path> evidence() const override;
    void reveal(const fs::path& file, std::uint64_t line) override;

private:
    void makeMetricsPage();
    void makeComparePage();
    void addActions();
    void read(const std::vector<fs::path>& paths, const ReadOptions& options);
    void compareWith(std::vector<fs::path> paths);
    void join(const std::vector<fs::path>& more);
    void showSet();
    void showKernel(std::size_t row);
    void showMetrics();
    void showComparison();
    void showProblems(const std::optional<Diagnostic>& error = {});

    std::vector<fs::path> m_paths;
    ReadOptions m_options;
    KernelSetPtr m_set;
    KernelSetPtr m_baseline;
    std::size_t m_kernel = 0;
    EvidencePage* m_kernels;
    OccupancyPage* m_occupancy;
    DataTable* m_metrics;
    QComboBox* m_profiled = new QComboBox;
    QSpinBox* m_launch = new QSpinBox;
    QStackedWidget* m_compare = new QStackedWidget;
    VerdictLabel* m_gate = new VerdictLabel;
    DataTable* m_changes;
    DataTable* m_bench;
    JobSlot m_reading;
    JobSlot m_comparing;
};

KernelsView::KernelsView(const Services& services, const fs::path& path, KernelSetPtr set)
    : AreaView(services, path.parent_path())
    , m_paths{path}
    , m_set(std::move(set))
    , m_kernels(new EvidencePage(services, "Kernels"))
    , m_occupancy(new OccupancyPage(services))
    , m_metrics(makeTable(services, "Metrics"))
    , m_changes(makeTable(services, "Changes"))
    , m_bench(makeTable(services, "TritonBench"))
{
    for (QWidget* page : std::initializer_list<QWidget*>{m_kernels, m_occupancy, m_metrics, m_compare, m_bench}) {
        page->setParent(&pages());
        page->hide();
    }
    makeMetricsPage();
    makeComparePage();
    addActions();
    connect(m_kernels, &EvidencePage::chosen, this, &KernelsView::showKernel);
    connect(&m_kernels->table(), &DataTable::rowActivated, this,
            [this](std::size_t row) { pages().showPage(m_set->kernels[row].ncu ? "metrics" : "occupancy"); });
    showSet();
}

void KernelsView::makeMetricsPage()
{
    m_launch->setAccessibleName("Launch");
    m_launch->setPrefix("Launch ");
    m_launch->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_profiled->setAccessibleName("Kernel");
    m_profiled->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_profiled->setMinimumContentsLength(32);
    m_metrics->addControl(m_profiled);
    m_metrics->addControl(m_launch);
    connect(m_profiled, &QComboBox::activated, this,
            [this](int row) { m_kernels->choose(static_cast<std::size_t>(row)); });
    connect(m_launch, &QSpinBox::valueChanged, this, &KernelsView::showMetrics);
}

void KernelsView::makeComparePage()
{
    const auto choose = [this] {
        askForFiles(&pages(), "Choose the baseline", [this](auto files) { compareWith(std::move(files)); });
    };
    auto* empty = new EmptyState;
    empty->explain(services().theme.icon("table"), "Drop an earlier file here to see which kernels have changed.",
                   "Choose a baseline…");
    connect(empty, &EmptyState::remedyChosen, this, choose);
    auto* other = new QPushButton("Other baseline…");
    connect(other, &QPushButton::clicked, this, choose);
    m_changes->addControl(other);
    m_gate->setContentsMargins(12, 12, 12, 4);
    auto* compared = new QWidget;
    QVBoxLayout* layout = makeColumn(compared);
    layout->addWidget(m_gate);
    layout->addWidget(m_changes, 1);
    m_compare->addWidget(empty);
    m_compare->addWidget(compared);
    m_compare->setAccessibleName("Compare");
    acceptDrops(*m_compare, looksLikeCapture, [this](auto files) { compareWith(std::move(files)); });
    addCommand(&pages(), "Compare with a baseline…", {}, choose);
}

void KernelsView::addActions()
{
    const QList<QAction*> actions{
        addCommand(&pages(), "Join further files of these kernels…", {},
                   [this] { askForFiles(&pages(), "Join further files", [this](const auto& files) { join(files); }); }),
        addCommand(&pages(), "Block size, architecture and decimal mark…", {},
                   [this] {
                       askForReadOptions(&pages(), m_options,
                                         [this](const ReadOptions& options) { read(m_paths, options); });
                   }),
        addCommand(&pages(), "Start a study from these files…", {},
                   [this] {
                       askForNewStudy(
                           &pages(), services(), [this](const QString& path) { Q_EMIT openWanted(path); }, m_paths);
                   }),
        addCommand(&pages(), "NVIDIA's tools…", {}, [this] { askForTools(&pages()); })};
    QToolButton* button = makeMenuButton("Files", [actions](QMenu& menu) { menu.addActions(actions); });
    setMenuText(*button, "Files");
    pages().addControl(button);
    acceptDrops(m_kernels->table(), looksLikeCapture, [this](const auto& files) { join(files); });
}

std::vector<fs::path> KernelsView::evidence() const
{
    std::vector<fs::path> files = m_set->files;
    if (m_baseline) {
        files.insert(files.end(), m_baseline->files.begin(), m_baseline->files.end());
    }
    return files;
}

void KernelsView::reveal(const fs::path& file, std::uint64_t line)
{
    std::optional<std::size_t> nearest;
    for (std::size_t row = 0; row < m_set->kernels.size(); ++row) {
        const auto isBefore = [&](const Origin& origin) { return origin.file == file && origin.line <= line; };
        nearest = std::ranges::any_of(m_set->kernels[row].evidence.origins, isBefore) ? row : nearest;
    }
    if (nearest && line > 1) {
        pages().showPage("kernels");
        m_kernels->choose(*nearest);
    }
}

void KernelsView::join(const std::vector<fs::path>& more)
{
    std::vector<fs::path> paths = m_paths;
    std::ranges::copy_if(more, std::back_inserter(paths),
                         [this](const fs::path& path) { return std::ranges::count(m_paths, normalPath(path)) == 0; });
    read(paths, m_options);
}

void KernelsView::read(const std::vector<fs::path>& paths, const ReadOptions& options)
{
    services().jobs.run(
        m_reading, "Reading kernels",
        [paths, options](const Progress& progress) { return readKernels(paths, options, progress); },
        [this, paths, options](const Result<KernelSetPtr>& set) {
            if (!set) {
                showProblems(set.error());
                return;
            }
            std::tie(m_paths, m_options, m_set) = std::tie(paths, options, *set);
            showSet();
            if (m_baseline) {
                compareWith(m_baseline->files);
            }
        });
}

void KernelsView::compareWith(std::vector<fs::path> paths)
{
    services().jobs.run(
        m_comparing, "Reading the baseline",
        [paths = std::move(paths), options = m_options](const Progress& progress) {
            return readKernels(paths, options, progress);
        },
        [this](const Result<KernelSetPtr>& baseline) {
            m_baseline = baseline.value_or(m_baseline);
            showProblems(baseline ? std::nullopt : std::optional(baseline.error()));
            showComparison();
            pages().showPage("compare");
        });
}

void KernelsView::showSet()
{
    std::vector<Page> shown;
    if (!m_set->kernels.empty() || m_set->bench.empty()) {
        shown = {{"kernels", "Kernels", m_kernels},
                 {"occupancy", "Occupancy", m_occupancy},
                 {"compare", "Compare", m_compare}};
    }
    if (std::ranges::any_of(m_set->kernels, [](const Kernel& kernel) { return kernel.ncu != nullptr; })) {
        shown.insert(shown.begin() + 1, {"metrics", "Metrics", m_metrics});
    }
    if (!m_set->bench.empty()) {
        m_bench->setTable(tableOf(m_set->bench), "Latencies are medians in ms, after TritonBench removed outliers", {});
        shown.push_back({"tritonbench", "TritonBench", m_bench});
    }
    setPages(std::move(shown));
    m_profiled->clear();
    for (const Kernel& kernel : m_set->kernels) {
        m_profiled->addItem(toShown(shortName(kernel.name), 80));
    }
    m_kernels->setRows(
        verdictOf(*m_set), kernelTable(m_set), "The log has no kernel. See Problems.", [set = m_set](std::size_t row) {
            return EvidencePage::Subject{detailsOf(set->kernels[row]), excerptsOf(set->kernels[row].evidence)};
        });
    showProblems();
}

void KernelsView::showKernel(std::size_t row)
{
    const Kernel& kernel = m_set->kernels[row];
    m_kernel = row;
    m_profiled->setCurrentIndex(static_cast<int>(row));
    m_occupancy->startFrom(shortName(kernel.name), kernel.evidence.arch, kernel.measures.needs);
    const QSignalBlocker blocker(m_launch);
    m_launch->setRange(1, std::max(1, static_cast<int>(kernel.launches.size())));
    m_launch->setSuffix(QString(" of %1").arg(m_launch->maximum()));
    showMetrics();
}

void KernelsView::showMetrics()
{
    const Kernel& kernel = m_set->kernels[m_kernel];
    m_metrics->setTable(kernel.ncu ? metricTable(m_set, m_kernel, static_cast<std::size_t>(m_launch->value() - 1))
                                   : Table(),
                        {}, "This kernel was not profiled.");
}

void KernelsView::showComparison()
{
    if (!m_baseline) {
        return;
    }
    constexpr std::size_t kMostReasons = 3;
    const std::vector<std::string> objections = baselineObjections(*m_baseline, *m_set);
    const std::string name = m_baseline->files.front().filename();
    m_gate->setVerdict(
        {objections.empty() ? fmt::format("No kernel is worse than in {}.", name)
                            : fmt::format("{} against {}.", countOf(objections.size(), "objection"), name),
         fmt::to_string(fmt::join(std::span(objections).first(std::min(objections.size(), kMostReasons)), " "))});
    m_changes->setTable({}, {}, {}); // so that columns which have gained values are shown
    m_changes->setTable(changeTable(m_baseline, m_set), {}, "Neither has a kernel.");
    m_compare->setCurrentIndex(1);
}

void KernelsView::showProblems(const std::optional<Diagnostic>& error)
{
    std::vector<Diagnostic> problems = m_set->problems;
    if (error && error->rule != kCancelled) {
        problems.insert(problems.begin(), *error);
        Q_EMIT drawerWanted("problems");
    }
    setProblems(std::move(problems));
}

} // namespace

Result<Area::ViewMaker> loadKernels(const fs::path& path, const Progress& progress)
{
    return readKernels({path}, {}, progress).map([&](const KernelSetPtr& set) -> Area::ViewMaker {
        return [path, set](const Services& services) { return std::make_unique<KernelsView>(services, path, set); };
    });
}

} // namespace assay::spill

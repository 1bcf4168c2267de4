// The small parts that this area's pages share.
#pragma once

#include "analysis/core/verdict.h"
#include "ui/area.h"
#include "views/data_table.h"
#include "views/figure_view.h"

namespace assay::spill {

using RowTaker = std::function<void(std::size_t)>;

/// One whose verdicts are badges.
[[nodiscard]] DataTable* makeTable(const Services& services, const QString& name,
                                   DataTable::Toolbar toolbar = DataTable::Toolbar::Full);
/// For a page that scrolls: as high as its rows, up to a limit.
[[nodiscard]] DataTable* makeFittedTable(const Services& services, const QString& name, Table table,
                                         const RowTaker& activate = {});
/// On a card, and as high as it needs.
[[nodiscard]] FigureView* makeChart(const Services& services, Figure figure, const RowTaker& activate = {});

/// The verdict above a page that does not scroll.
class VerdictLabel : public QWidget {
public:
    VerdictLabel();

    void setVerdict(const Verdict& verdict);

private:
    QLabel* m_headline;
    QLabel* m_explanation;
};

using PathsTaker = std::function<void(std::vector<std::filesystem::path>)>;

void askForFiles(QWidget* parent, const QString& title, const PathsTaker& take);
/// Files that are dropped on `target` go to `take` if `wants` them all, and otherwise to the window.
void acceptDrops(QWidget& target, std::function<bool(const std::filesystem::path&)> wants, PathsTaker take);

} // namespace assay::spill

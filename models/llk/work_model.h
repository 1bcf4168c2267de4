// The worklist's items that pass a filter.
#pragma once

#include "analysis/llk/publish/seam_graph.h"
#include "models/llk/run_document.h"

#include <QAbstractListModel>

namespace assay::llk {

struct WorkFilter {
    std::optional<HazardClass> hazard;
    StateFilter states = StateFilter::All;
    std::string words; ///< each must be in the item's file, function, id, hint or state
};

class WorkModel : public QAbstractListModel {
    Q_OBJECT

public:
    void show(StatePtr state, const WorkFilter& filter);

    [[nodiscard]] const WorkItem& item(int row) const { return *m_rows.at(static_cast<std::size_t>(row)); }
    [[nodiscard]] const StatePtr& state() const { return m_state; }
    [[nodiscard]] const std::vector<const WorkItem*>& items() const { return m_rows; }
    /// Among all the state's items, in order.
    [[nodiscard]] std::vector<std::uint32_t> placesOf(std::span<const WorkItem* const> some) const;
    /// −1 if it is not shown.
    [[nodiscard]] int rowOf(std::string_view key) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    StatePtr m_state;
    std::vector<const WorkItem*> m_rows;
};

} // namespace assay::llk

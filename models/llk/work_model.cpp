#include "models/llk/work_model.h"

#include "models/qt_text.h"

#include <fmt/format.h>

namespace assay::llk {

namespace {

std::string describeItem(const WorkItem& item)
{
    return fmt::format("{}\n{}\n{}", describe(item.site),
                       item.finding != nullptr ? item.finding->function + ' ' + item.finding->fullHint() : "",
                       item.state());
}

} // namespace

void WorkModel::show(StatePtr state, const WorkFilter& filter)
{
    beginResetModel();
    m_state = std::move(state);
    m_rows.clear();
    const std::string lowered = lowerCased(filter.words);
    const std::vector<std::string_view> words = split(lowered, ' ');
    for (const WorkItem& item : m_state->items) {
        const std::string text = words.empty() ? "" : lowerCased(describeItem(item) + item.key);
        if (filter.hazard.value_or(item.hazard) == item.hazard &&
            (filter.states != StateFilter::Open || item.isDue()) &&
            (filter.states != StateFilter::Flagged || item.isFlagged()) &&
            std::ranges::all_of(words, [&](std::string_view word) { return contains(text, word); })) {
            m_rows.push_back(&item);
        }
    }
    endResetModel();
}

std::vector<std::uint32_t> WorkModel::placesOf(std::span<const WorkItem* const> some) const
{
    std::vector<std::uint32_t> places;
    for (const WorkItem* each : some) {
        places.push_back(static_cast<std::uint32_t>(each - m_state->items.data()));
    }
    std::ranges::sort(places);
    return places;
}

int WorkModel::rowOf(std::string_view key) const
{
    const auto found = std::ranges::find(m_rows, key, &WorkItem::key);
    return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
}

int WorkModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

QVariant WorkModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || (role != Qt::AccessibleTextRole && role != Qt::ToolTipRole)) {
        return {};
    }
    const QString text = toQt(describeItem(item(index.row())));
    return role == Qt::ToolTipRole ? toToolTip(text) : text;
}

} // namespace assay::llk

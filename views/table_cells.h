// How the cells and the header of a DataTable are drawn.
#pragma once

#include "views/theme.h"

#include <QHeaderView>
#include <QStyledItemDelegate>

namespace assay {

/// Numbers in a fixed-width font, over a bar if they are costs.
class CellDelegate : public QStyledItemDelegate {
public:
    CellDelegate(const Theme& theme, QObject* parent);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const Theme& m_theme;
};

/// Shows the sort order as an arrow beside the label, where Qt's own would push the label off its column of numbers.
class TableHeader : public QHeaderView {
public:
    explicit TableHeader(const Theme& theme);

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override;

private:
    const Theme& m_theme;
};

inline constexpr int kCellPadding = 8;

} // namespace assay

// The occupancy calculator. It starts from a kernel's own figures, and a click on a curve tries that value.
#pragma once

#include "analysis/spill/occupancy.h"
#include "ui/spill/parts.h"
#include "views/when_shown.h"

#include <QScrollArea>

class QComboBox;
class QSpinBox;

namespace assay::spill {

class OccupancyPage : public QScrollArea {
public:
    explicit OccupancyPage(const Services& services);

    void startFrom(const std::string& name, std::string_view arch, const std::optional<BlockNeeds>& needs);

private:
    QSpinBox* addNumber(QHBoxLayout& row, const QString& label, int least, int most, int step, int value);
    void calculate();

    QComboBox* m_arch;
    std::array<QSpinBox*, 3> m_knobs{}; ///< in the order of the figures
    QSpinBox* m_barriers;
    std::optional<std::int64_t> m_smemConfigBytes;
    std::string m_origin;
    VerdictLabel* m_verdict;
    std::array<FigureView*, 3> m_charts{};
    WhenShown m_calculation;
};

} // namespace assay::spill

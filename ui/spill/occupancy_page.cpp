#include "ui/spill/occupancy_page.h"

#include "analysis/spill/value.h"
#include "models/qt_text.h"

#include <QComboBox>
#include <QSpinBox>

#include <fmt/format.h>

namespace assay::spill {

namespace {

void addLabelled(QHBoxLayout& row, const QString& label, QWidget* field)
{
    field->setAccessibleName(label);
    QVBoxLayout* column = makeColumn(nullptr, {4});
    column->addWidget(makeLabel(label, "caption"));
    column->addWidget(field);
    row.addLayout(column, 1);
}

} // namespace

OccupancyPage::OccupancyPage(const Services& services)
    : m_arch(new QComboBox)
    , m_verdict(new VerdictLabel)
    , m_calculation(this, [this] { calculate(); })
{
    for (const Architecture& architecture : architectures()) {
        m_arch->addItem(toQt(architecture.name()));
    }
    setAccessibleName("Occupancy");
    m_arch->setCurrentText("sm_90");
    QHBoxLayout* inputs = makeRow(nullptr, {12});
    addLabelled(*inputs, "Architecture", m_arch);
    m_knobs = {addNumber(*inputs, "Registers per thread", 0, kMostRegisters, 1, 64),
               addNumber(*inputs, "Threads per block", 1, kMostThreads, 32, 256),
               addNumber(*inputs, "Shared bytes per block", 0, 1 << 20, 1024, 0)};
    m_barriers = addNumber(*inputs, "Barriers", 0, 16, 1, 0);

    auto* grid = new QGridLayout;
    grid->setSpacing(12);
    for (std::size_t at = 0; at < m_charts.size(); ++at) {
        m_charts[at] = makeChart(services, occupancyFigures(architectures().front(), {})[at]);
        grid->addWidget(m_charts[at], at == 0 ? 0 : 1, at == 2 ? 1 : 0, 1, at == 0 ? 2 : 1);
        connect(
            m_charts[at], &FigureView::chosen, this,
            [this, at](std::size_t value) { m_knobs[at]->setValue(static_cast<int>(value)); }, Qt::QueuedConnection);
    }
    auto* content = new QWidget;
    QVBoxLayout* layout = makeColumn(content, {12, {24, 16, 24, 16}});
    layout->addWidget(m_verdict);
    layout->addLayout(inputs);
    layout->addLayout(grid);
    layout->addStretch();
    setWidgetResizable(true);
    setWidget(content);
    connect(m_arch, &QComboBox::currentIndexChanged, this, [this] {
        m_smemConfigBytes.reset();
        m_calculation.request();
    });
}

QSpinBox* OccupancyPage::addNumber(QHBoxLayout& row, const QString& label, int least, int most, int step, int value)
{
    auto* box = new QSpinBox;
    box->setRange(least, most);
    box->setSingleStep(step);
    box->setValue(value);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    addLabelled(row, label, box);
    connect(box, &QSpinBox::valueChanged, this, [this] { m_calculation.request(); });
    return box;
}

void OccupancyPage::startFrom(const std::string& name, std::string_view arch, const std::optional<BlockNeeds>& needs)
{
    const Result<Architecture> architecture = findArchitecture(arch);
    if (!needs) {
        return;
    }
    m_arch->setCurrentText(architecture ? toQt(architecture->name()) : m_arch->currentText());
    const std::array values{needs->regs, needs->threads, needs->smemBytes};
    for (std::size_t at = 0; at < values.size(); ++at) {
        m_knobs[at]->setValue(static_cast<int>(std::min<std::int64_t>(values[at], m_knobs[at]->maximum())));
    }
    m_barriers->setValue(static_cast<int>(std::min<std::int64_t>(needs->barriers, m_barriers->maximum())));
    m_smemConfigBytes = needs->smemConfigBytes;
    m_origin = name;
    m_calculation.request();
}

void OccupancyPage::calculate()
{
    const Architecture& architecture = architectures().at(static_cast<std::size_t>(m_arch->currentIndex()));
    const BlockNeeds needs{m_knobs[0]->value(), m_knobs[1]->value(), m_knobs[2]->value(), m_barriers->value(),
                           m_smemConfigBytes};
    std::string explanation = explainOccupancy(architecture, needs);
    explanation += m_origin.empty() ? "" : fmt::format(" The figures started as those of {}.", m_origin);
    explanation += m_smemConfigBytes ? fmt::format(" Its launch had {} bytes of shared memory for each SM.",
                                                   textOf(*m_smemConfigBytes))
                                     : "";
    m_verdict->setVerdict(
        {fmt::format("{}% occupancy.", textOf(occupancyOf(architecture, needs).percent)), explanation});
    const std::array<Figure, 3> figures = occupancyFigures(architecture, needs);
    for (std::size_t at = 0; at < figures.size(); ++at) {
        m_charts[at]->setFigure(figures[at]);
    }
}

} // namespace assay::spill

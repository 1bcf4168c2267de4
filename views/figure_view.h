// The one chart view. It draws any Figure, and turns into that figure's table on request.
#pragma once

#include "analysis/core/figure.h"
#include "views/data_table.h"

class QChartView;

namespace assay {

class FigureView : public QWidget, public Exporter {
    Q_OBJECT

public:
    FigureView(const Theme& theme, JobRunner& jobs, const QString& name);

    void setFigure(Figure figure);

    [[nodiscard]] std::vector<Export> exports() override;

Q_SIGNALS:
    void categoryChosen(std::size_t category);
    void categoryActivated(std::size_t category);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    /// A hidden view puts this off until it is shown.
    void redraw();

    const Theme& m_theme;
    Figure m_figure;
    QLabel* m_title;
    QChartView* m_chart;
    DataTable* m_table;
    bool m_isStale = false;
};

} // namespace assay

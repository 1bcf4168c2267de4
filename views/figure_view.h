// The one chart view. It draws any Figure, and turns into that figure's table on request.
#pragma once

#include "analysis/core/figure.h"
#include "views/data_table.h"

class QChartView;

namespace assay {

class FigureCanvas;

class FigureView : public QWidget, public Exporter {
    Q_OBJECT

public:
    /// Clicking a bar selects the slice that it leads to, and double-clicking reveals that.
    FigureView(const Theme& theme, JobRunner& jobs, Selection& selection, const QString& name);
    /// For figures that lead to no slices.
    FigureView(const Theme& theme, JobRunner& jobs, const QString& name);

    void setFigure(Figure figure);
    /// Takes the height that its figure needs.
    void fitHeight();
    /// Highlights the points with that id, without a signal.
    void setCurrent(std::optional<std::size_t> id);
    /// Keeps the two zoomed to the same stretch of x.
    void zoomWith(FigureView& other);
    [[nodiscard]] const Figure& figure() const { return *m_figure; }

    [[nodiscard]] std::vector<Export> exports() override;

Q_SIGNALS:
    void sliceChosen(assay::SliceId slice);
    /// A click and a double click, in the picture or its table, with a bar's category or a point's id.
    void chosen(std::size_t id);
    void activated(std::size_t id);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    /// A hidden view puts this off until it is shown.
    void redraw();
    void drawBars();
    void follow(std::size_t id, bool reveals);
    [[nodiscard]] QWidget* picture() const;

    const Theme& m_theme;
    Selection* m_selection = nullptr;
    std::shared_ptr<const Figure> m_figure = std::make_shared<const Figure>();
    QLabel* m_title;
    QAction* m_asTable;
    QStackedWidget* m_body;
    QChartView* m_chart;
    FigureCanvas* m_canvas;
    DataTable* m_table;
    bool m_isStale = false;
};

} // namespace assay

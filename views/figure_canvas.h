// FigureView's picture of curves and forests. Points answer to the pointer, and dragging zooms into a stretch of x. The
// figure's table serves the keyboard.
#pragma once

#include "views/figure_geometry.h"
#include "views/theme.h"

#include <QWidget>

namespace assay {

class FigureCanvas : public QWidget {
    Q_OBJECT

public:
    explicit FigureCanvas(const Theme& theme);

    /// Shows all of it, with no point highlighted.
    void setFigure(std::shared_ptr<const Figure> figure);
    void setCurrent(std::optional<std::size_t> id);
    void setZoom(const Zoom& zoom);

    [[nodiscard]] FigureGeometry figureGeometry() const { return {*m_figure, size(), m_zoom}; }
    void paint(QPainter& painter) const;

Q_SIGNALS:
    void chosen(std::size_t id, bool isActivated);
    void zoomed(const assay::Zoom& zoom);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QString tipAt(QPointF pixel) const;
    [[nodiscard]] bool isDragging() const;

    const Theme& m_theme;
    std::shared_ptr<const Figure> m_figure = std::make_shared<const Figure>();
    Zoom m_zoom;
    std::optional<std::size_t> m_current;
    std::optional<std::pair<double, double>> m_drag; ///< pixels, while the button is down
};

} // namespace assay

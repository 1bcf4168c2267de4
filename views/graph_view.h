// The one graph view. A click or the arrow keys choose a node, and all that is not on a path through it fades. Dragging
// pans, Ctrl+wheel and +/- zoom, Home fits all, and Esc clears the choice.
#pragma once

#include "views/exporter.h"
#include "views/graph_painter.h"

#include <QAbstractScrollArea>

namespace assay {

class GraphView : public QAbstractScrollArea, public Exporter {
    Q_OBJECT

public:
    /// `name` is spoken by screen readers and names exported files.
    GraphView(const Theme& theme, const QString& name);

    /// The current node stays so if the new graph has its id. If the layout is the same, so does the view.
    void setGraph(Graph graph);
    /// For a large one, which has been laid out on another thread.
    void setGraph(Graph graph, GraphLayout layout);
    [[nodiscard]] const Graph& graph() const { return m_scene.graph; }

    /// Scrolls to it, without a signal. An id that no node has clears the choice.
    void setCurrent(std::string_view id);
    /// Null if there is none.
    [[nodiscard]] const GraphNode* current() const;
    /// In the viewport.
    [[nodiscard]] QRect rectOfNode(std::size_t node) const;

    [[nodiscard]] std::vector<Export> exports() override;

Q_SIGNALS:
    /// A person has chosen a node, or none.
    void currentChanged();
    /// Enter or a double click, on the current node.
    void activated();

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QTransform transform() const;
    [[nodiscard]] QSizeF room() const;
    [[nodiscard]] std::optional<std::uint32_t> nodeAt(QPointF pixel) const;
    [[nodiscard]] std::optional<std::uint32_t> nodeToward(QPointF direction) const;
    void mark(std::optional<std::uint32_t> node);
    void choose(std::optional<std::uint32_t> node);
    void reveal();
    void zoom(double scale, QPointF pixel);
    void fitScrollBars();

    const Theme& m_theme;
    GraphScene m_scene;
    double m_scale = 1;
    bool m_fitsWidth = true;           ///< until a person zooms
    std::optional<QPoint> m_pressedAt; ///< not for the second press of a double click
    QPoint m_scrollAtPress;
};

} // namespace assay

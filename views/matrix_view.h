// A Matrix whose cells are chosen by mouse or by arrow keys. Its labels stay in place while the cells scroll.
#pragma once

#include "views/exporter.h"
#include "views/matrix_painter.h"

#include <QAbstractScrollArea>

namespace assay {

class MatrixView : public QAbstractScrollArea, public Exporter {
    Q_OBJECT

public:
    MatrixView(const Theme& theme, const QString& name);

    /// The current cell stays, if the new matrix has it.
    void setMatrix(Matrix matrix);
    [[nodiscard]] const Matrix& matrix() const { return m_matrix; }
    /// Scrolls to it, without a signal.
    void setCurrent(std::optional<MatrixIndex> index);
    [[nodiscard]] std::optional<MatrixIndex> current() const { return m_current; }
    /// In the viewport.
    [[nodiscard]] QRect rectOf(MatrixIndex index) const { return scrolled().rectOf(index); }

    /// Shows every cell at its full size.
    [[nodiscard]] QSize sizeHint() const override;
    /// Pictures of the whole matrix.
    [[nodiscard]] std::vector<Export> exports() override;

Q_SIGNALS:
    /// By a click or an arrow key.
    void cellChosen(assay::MatrixIndex index);
    /// By a double click or Enter.
    void cellActivated(assay::MatrixIndex index);
    /// By a single click, after cellChosen: for cells that are buttons.
    void cellClicked(assay::MatrixIndex index);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void layOut();
    void choose(MatrixIndex index);
    [[nodiscard]] MatrixGeometry scrolled() const;
    [[nodiscard]] std::optional<MatrixIndex> targetOf(int key) const;
    [[nodiscard]] QString describe(MatrixIndex index) const;

    const Theme& m_theme;
    Matrix m_matrix;
    MatrixGeometry m_geometry;
    QSize m_fullSize;
    std::optional<MatrixIndex> m_current;
};

} // namespace assay

// A tensor as blocks, each in the colours of the ranks that hold it, with a line for each dimension below.
//
// The last dimension runs across and the one before it down. Earlier ones repeat that grid, across and down in turn.
#pragma once

#include "analysis/plan/derive/labels.h"
#include "views/theme.h"

#include <QWidget>

namespace assay::plan {

struct TensorScene {
    Shape shape;
    Mesh mesh;
    std::optional<Layout> layout; ///< absent if it has none
    std::vector<Role> roles;      ///< of each dimension; empty if they are not known
    std::vector<std::size_t> faultyDimensions;
    std::optional<Index> wrongElement;
};

[[nodiscard]] QColor rankColour(const Colours& colours, Rank rank);
/// "rank 2 (dp 1, tp 0)".
[[nodiscard]] QString rankText(Rank rank, const Mesh& mesh);

class TensorPicture : public QWidget {
    Q_OBJECT

public:
    explicit TensorPicture(const Theme& theme);

    void setScene(TensorScene scene);
    [[nodiscard]] const TensorScene& scene() const { return m_scene; }
    void paint(QPainter& painter) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct Piece {
        Block block;
        std::vector<Rank> holders;
    };

    [[nodiscard]] QRectF frame() const;
    /// Where the part of the tensor lies that starts at `begin` and is `shape` large.
    [[nodiscard]] QRectF rectOf(const Block& part, const Block& block) const;
    /// From the longest to the shortest.
    [[nodiscard]] QStringList holdersTexts(const Piece& piece) const;
    [[nodiscard]] QString dimensionText(std::size_t dimension) const;
    void paintPiece(QPainter& painter, const Piece& piece) const;
    void paintDimensions(QPainter& painter) const;

    const Theme& m_theme;
    TensorScene m_scene;
    std::vector<Piece> m_pieces; ///< none if it cannot be drawn
};

} // namespace assay::plan

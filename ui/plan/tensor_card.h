// One tensor of the explorer: its picture, a placement to choose for each mesh axis, and its tensor map to type.
#pragma once

#include "ui/plan/tensor_picture.h"

class QComboBox;
class QLineEdit;

namespace assay::plan {

class TensorCard : public QWidget {
    Q_OBJECT

public:
    TensorCard(const Theme& theme, const QString& name, const Shape& shape, const Mesh& mesh);

    /// Of the same shape and mesh. Without a signal.
    void setScene(TensorScene scene);

Q_SIGNALS:
    void layoutChosen(const assay::plan::Layout& layout);
    void mistyped(const assay::Diagnostic& error);

private:
    void takePlacements();
    void takeTensorMap();

    TensorPicture* m_picture;
    std::vector<Placement> m_choices;
    std::vector<QComboBox*> m_placements;
    QLineEdit* m_tensorMap;
};

} // namespace assay::plan

// The fields in which a person says what to explore: an operator, its shapes and attributes, and a mesh.
#pragma once

#include "analysis/plan/ops/catalogue.h"
#include "models/plan/exploration.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace assay::plan {

class CallBar : public QWidget {
    Q_OBJECT

public:
    explicit CallBar(Exploration& exploration);

    /// Explores it on the mesh that is chosen. A described operator joins those of the catalogue.
    void explore(const Call& call);

Q_SIGNALS:
    void mistyped(const assay::Diagnostic& error);

private:
    void takeFields();

    Exploration& m_exploration;
    std::vector<OperatorPtr> m_operators;
    QComboBox* m_operator;
    QLineEdit* m_shapes;
    QLineEdit* m_attributes;
    QComboBox* m_mesh;
    bool m_wasMistyped = false;
};

} // namespace assay::plan

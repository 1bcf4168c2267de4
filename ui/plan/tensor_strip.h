// The inputs and outputs of an exploration, side by side. Choosing an output's layout makes it the person's own claim.
#pragma once

#include "models/plan/exploration.h"
#include "ui/plan/tensor_card.h"
#include "views/exporter.h"

#include <QScrollArea>

namespace assay::plan {

class TensorStrip : public QScrollArea, public Exporter {
    Q_OBJECT

public:
    TensorStrip(const Theme& theme, Exploration& exploration);

    [[nodiscard]] std::vector<Export> exports() override;

Q_SIGNALS:
    void mistyped(const assay::Diagnostic& error);

private:
    void makeCards();
    TensorCard* addCard(const std::string& name, const plan::Shape& shape);
    void showScenes();
    void showInputs(const Refusal* refusal);
    void showOutputs(const Case* tried);

    const Theme& m_theme;
    Exploration& m_exploration;
    std::vector<TensorCard*> m_inputs;
    std::vector<TensorCard*> m_outputs;
};

} // namespace assay::plan

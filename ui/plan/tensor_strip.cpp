#include "ui/plan/tensor_strip.h"

#include "models/qt_text.h"
#include "views/controls.h"

namespace assay::plan {

namespace {

/// Of the inputs, and of the outputs.
constexpr std::size_t kMostCards = 8;

std::vector<Role> rolesOf(const TensorLabels& dimensions, const Labelling& labelling)
{
    std::vector<Role> roles(dimensions.size());
    std::ranges::transform(dimensions, roles.begin(), [&](std::optional<LabelId> label) {
        return label ? labelling.labels[*label].role : Role::Free;
    });
    return roles;
}

} // namespace

TensorStrip::TensorStrip(const Theme& theme, Exploration& exploration)
    : m_theme(theme)
    , m_exploration(exploration)
{
    setAccessibleName("Tensors");
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    connect(&exploration, &Exploration::callChanged, this, &TensorStrip::makeCards);
    connect(&exploration, &Exploration::assessed, this, &TensorStrip::showScenes);
}

std::vector<Export> TensorStrip::exports()
{
    if (widget() == nullptr) {
        return {};
    }
    return pictureExports("Tensors", widget()->size(), [this](QPainter& painter) { widget()->render(&painter); });
}

void TensorStrip::makeCards()
{
    const Call& call = m_exploration.call();
    const Result<Labelling>& labelling = m_exploration.labelling();
    const std::vector<plan::Shape> outputShapes = labelling ? labelling->outputShapes : std::vector<plan::Shape>();
    m_inputs.clear();
    m_outputs.clear();
    auto* content = new QWidget;
    QHBoxLayout* row = makeRow(content, {8, {12, 8, 12, 8}});
    setWidget(content);
    const auto sayHowManyMore = [&](std::size_t count) {
        if (count > kMostCards) {
            row->addWidget(makeLabel(QString("and %1 more").arg(count - kMostCards), "muted"));
        }
    };
    for (std::size_t input = 0; input < std::min(call.shapes.size(), kMostCards); ++input) {
        m_inputs.push_back(addCard(call.inputName(input), call.shapes[input]));
        connect(m_inputs.back(), &TensorCard::layoutChosen, this, [this, input](const Layout& layout) {
            std::vector<Layout> inputs = m_exploration.inputs();
            inputs[input] = layout;
            m_exploration.tryLayouts(inputs);
        });
    }
    sayHowManyMore(call.shapes.size());
    row->addWidget(makeLabel(outputShapes.empty() ? "" : "→", "title"));
    for (std::size_t output = 0; output < std::min(outputShapes.size(), kMostCards); ++output) {
        m_outputs.push_back(addCard(call.outputName(output), outputShapes[output]));
        connect(m_outputs.back(), &TensorCard::layoutChosen, this, [this, output](const Layout& layout) {
            OwnClaim claim = m_exploration.outputs();
            claim.outputs[output] = layout;
            m_exploration.tryLayouts(m_exploration.inputs(), claim);
        });
    }
    sayHowManyMore(outputShapes.size());
    row->addStretch();
    showInputs(nullptr);
}

TensorCard* TensorStrip::addCard(const std::string& name, const plan::Shape& shape)
{
    auto* card = new TensorCard(m_theme, toShown(name), shape, m_exploration.mesh());
    qobject_cast<QBoxLayout*>(widget()->layout())->addWidget(card, 10);
    connect(card, &TensorCard::mistyped, this, &TensorStrip::mistyped);
    return card;
}

void TensorStrip::showScenes()
{
    const auto& result = m_exploration.assessment();
    const Assessment* assessment = result && *result ? &**result : nullptr;
    showInputs(assessment != nullptr && !assessment->derivation ? &assessment->derivation.error() : nullptr);
    showOutputs(assessment != nullptr && assessment->tried ? &*assessment->tried : nullptr);
}

void TensorStrip::showInputs(const Refusal* refusal)
{
    const Result<Labelling>& labelling = m_exploration.labelling();
    const Refusal pointed = refusal != nullptr ? *refusal : Refusal();
    for (std::size_t input = 0; input < m_inputs.size(); ++input) {
        TensorScene scene{m_exploration.call().shapes[input], m_exploration.mesh(), m_exploration.inputs()[input],
                          labelling ? rolesOf(labelling->inputs[input], *labelling) : std::vector<Role>()};
        for (const std::optional<Spot>& spot : {pointed.spot, pointed.rival}) {
            if (spot && spot->input == input && spot->dimension) {
                scene.faultyDimensions.push_back(*spot->dimension);
            }
        }
        m_inputs[input]->setScene(std::move(scene));
    }
}

void TensorStrip::showOutputs(const Case* tried)
{
    for (std::size_t output = 0; output < m_outputs.size(); ++output) {
        TensorScene scene{m_exploration.labelling()->outputShapes[output], m_exploration.mesh()};
        if (tried != nullptr) {
            scene.layout = tried->claim.outputs[output];
            if (tried->verdict.witness && tried->verdict.output == output) {
                scene.wrongElement = tried->verdict.witness->element;
            }
        }
        m_outputs[output]->setScene(std::move(scene));
    }
}

} // namespace assay::plan

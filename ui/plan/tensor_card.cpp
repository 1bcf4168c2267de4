#include "ui/plan/tensor_card.h"

#include "analysis/plan/layout/notation.h"
#include "models/qt_text.h"
#include "views/controls.h"

#include <QComboBox>
#include <QGridLayout>

namespace assay::plan {

namespace {

constexpr int kNarrowest = 216;
constexpr int kWidest = 340;

std::vector<Placement> choicesFor(const Shape& shape)
{
    std::vector<Placement> choices(1);
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        choices.push_back({Placement::Kind::Shard, dimension});
    }
    for (int reduction = 0; reduction < static_cast<int>(Reduction::Unknown); ++reduction) {
        choices.push_back({.kind = Placement::Kind::Partial, .reduction = static_cast<Reduction>(reduction)});
    }
    return choices;
}

} // namespace

TensorCard::TensorCard(const Theme& theme, const QString& name, const Shape& shape, const Mesh& mesh)
    : m_picture(new TensorPicture(theme))
    , m_choices(choicesFor(shape))
    , m_tensorMap(new QLineEdit)
{
    withRole(this, "card");
    setMinimumWidth(kNarrowest);
    setMaximumWidth(kWidest);
    m_picture->setAccessibleName("Blocks of " + name);
    m_picture->setScene({shape, mesh});
    m_tensorMap->setAccessibleName("Tensor map of " + name);
    m_tensorMap->setToolTip("The tensor map, in which axes count from the mesh's last. ((0,1),-1) gives two an order.");
    m_tensorMap->setPlaceholderText("tensor_map");
    m_tensorMap->setFont(Theme::monoFont());

    QHBoxLayout* heading = makeRow(nullptr, {8, {6, 0, 0, 0}});
    heading->addWidget(makeLabel(name, "heading"));
    heading->addWidget(makeShrinkingLabel(toQt(listText(shape)), "muted"), 1);
    auto* boxes = new QGridLayout;
    boxes->setSpacing(4);
    for (const std::string& axis : mesh.names) {
        auto* box = new QComboBox;
        box->setAccessibleName(name + " over " + toShown(axis));
        box->setToolTip(toToolTip(box->accessibleName() + ": Replicate, Shard a dimension, or Partial"));
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMaxVisibleItems(static_cast<int>(m_choices.size()));
        for (const Placement& choice : m_choices) {
            box->addItem(toShown(axis + ": " + briefText(choice)));
        }
        connect(box, &QComboBox::activated, this, &TensorCard::takePlacements);
        const auto at = static_cast<int>(m_placements.size());
        boxes->addWidget(m_placements.emplace_back(box), at / 2, at % 2);
    }
    QVBoxLayout* layout = makeColumn(this, {4, {8, 8, 8, 8}});
    layout->addLayout(heading);
    layout->addWidget(m_picture, 1);
    layout->addLayout(boxes);
    layout->addWidget(m_tensorMap);
    connect(m_tensorMap, &QLineEdit::editingFinished, this, &TensorCard::takeTensorMap);
}

void TensorCard::setScene(TensorScene scene)
{
    const Layout layout = scene.layout.value_or(replicated(scene.shape.size()));
    if (!axisFault(layout, scene.mesh)) {
        const std::vector<Placement> placements = placementsOf(layout, scene.mesh);
        for (Axis axis = 0; axis < placements.size(); ++axis) {
            m_placements[axis]->setCurrentIndex(
                static_cast<int>(std::ranges::find(m_choices, placements[axis]) - m_choices.begin()));
        }
        m_tensorMap->setText(scene.layout ? toShown(tensorMapText(layout, scene.mesh)) : QString());
    }
    m_picture->setScene(std::move(scene));
}

void TensorCard::takePlacements()
{
    std::vector<Placement> placements(m_placements.size());
    std::ranges::transform(m_placements, placements.begin(), [&](const QComboBox* box) {
        return m_choices[static_cast<std::size_t>(std::max(0, box->currentIndex()))];
    });
    Q_EMIT layoutChosen(layoutOf(placements, m_picture->scene().shape.size()));
}

void TensorCard::takeTensorMap()
{
    if (m_tensorMap->isModified()) {
        m_tensorMap->setModified(false);
        const TensorScene& scene = m_picture->scene();
        const Result<Layout> layout = parseLayout(m_tensorMap->text().toStdString(), scene.mesh, scene.shape.size());
        layout ? Q_EMIT layoutChosen(*layout) : Q_EMIT mistyped(layout.error());
    }
}

} // namespace assay::plan

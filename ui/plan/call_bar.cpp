#include "ui/plan/call_bar.h"

#include "analysis/core/documents/field.h"
#include "models/qt_text.h"
#include "views/controls.h"

#include <QComboBox>

namespace assay::plan {

CallBar::CallBar(Exploration& exploration)
    : m_exploration(exploration)
    , m_operators(catalogue())
    , m_operator(new QComboBox)
    , m_shapes(new QLineEdit)
    , m_attributes(new QLineEdit)
    , m_mesh(new QComboBox)
{
    withRole(this, "tabRow");
    std::ranges::sort(m_operators, {}, &Operator::name);
    for (const OperatorPtr& op : m_operators) {
        m_operator->addItem(toQt(op->name));
    }
    m_operator->setMaxVisibleItems(20);
    m_mesh->addItems({"(2,) dp", "(4,) dp", "(2,2) dp,tp", "(2,4) dp,tp", "(2,2,2) dp,tp,cp"});
    m_mesh->setCurrentIndex(2);
    m_mesh->setEditable(true);
    m_mesh->setInsertPolicy(QComboBox::NoInsert);
    m_mesh->setCompleter(nullptr);
    m_mesh->setMinimumWidth(160);
    QHBoxLayout* row = makeRow(this, {8, {12, 6, 12, 7}});
    for (const auto& [name, field, stretch] : {std::tuple<const char*, QWidget*, int>{"Operator", m_operator, 0},
                                               {"Shapes", m_shapes, 3},
                                               {"Attributes", m_attributes, 2},
                                               {"Mesh", m_mesh, 0}}) {
        field->setAccessibleName(name);
        row->addWidget(makeLabel(name, "caption"));
        row->addWidget(field, stretch);
    }
    connect(m_operator, &QComboBox::activated, this,
            [this](int at) { explore(exampleCall(m_operators[static_cast<std::size_t>(at)])); });
    connect(m_mesh, &QComboBox::activated, this, &CallBar::takeFields);
    for (const QLineEdit* line : {m_shapes, m_attributes, m_mesh->lineEdit()}) {
        connect(line, &QLineEdit::editingFinished, this, &CallBar::takeFields);
    }
}

void CallBar::explore(const Call& call)
{
    if (std::ranges::count(m_operators, call.op) == 0) {
        if (m_operators.front()->family == Family::Described) {
            m_operators.erase(m_operators.begin());
            m_operator->removeItem(0);
        }
        m_operators.insert(m_operators.begin(), call.op);
        m_operator->insertItem(0, toShown(call.op->name));
    }
    m_operator->setCurrentIndex(static_cast<int>(std::ranges::find(m_operators, call.op) - m_operators.begin()));
    m_shapes->setText(toQt(shapesText(call.shapes)));
    m_shapes->setReadOnly(call.op->family == Family::Described);
    m_attributes->setText(toQt(attributesText(call.attributes)));
    m_attributes->setPlaceholderText(call.op->attributeNames.empty() ? "none"
                                                                     : toQt(attributesText(call.op->defaults)));
    m_attributes->setEnabled(!call.op->attributeNames.empty());
    takeFields();
}

void CallBar::takeFields()
{
    const Result<> taken = orRejection([&] {
        const OperatorPtr& op = m_operators[static_cast<std::size_t>(m_operator->currentIndex())];
        const Call call =
            orReject(changed({op, {}, op->exampleShapes}, orReject(parseAttributes(m_attributes->text().toStdString())),
                             orReject(parseShapes(m_shapes->text().toStdString()))));
        const Mesh mesh = orReject(parseMesh(m_mesh->currentText().toStdString()));
        if (m_wasMistyped || call != m_exploration.call() || mesh != m_exploration.mesh()) {
            m_exploration.explore(call, mesh);
        }
    });
    m_wasMistyped = !taken;
    if (!taken) {
        Q_EMIT mistyped(taken.error());
    }
}

} // namespace assay::plan

#include "ui/llk/parts.h"

#include <QAction>

namespace assay::llk {

QPushButton* addButton(QBoxLayout& layout, const QString& title, const std::function<void()>& click, const char* role)
{
    auto* button = withRole(new QPushButton(title), role);
    button->setAccessibleName(title);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, click);
    layout.addWidget(button);
    return button;
}

QAction* addLocalCommand(QWidget* owner, const QString& title, const QList<QKeySequence>& keys,
                         const std::function<void()>& run)
{
    QAction* action = addCommand(owner, title, keys, run);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    return action;
}

bool showOutcome(QLabel& label, const Result<>& outcome)
{
    if (!outcome) {
        const Diagnostic& error = outcome.error();
        const bool isRefusal = error.rule.starts_with('M');
        label.setText(toShown(isRefusal ? "Refused by rule " + error.rule + ": " + error.message : describe(error)));
    }
    label.setVisible(!outcome);
    return outcome.has_value();
}

QLabel* makeErrorLabel()
{
    QLabel* label = makeWrappedLabel({}, "error");
    label->hide();
    return label;
}

QIcon iconOf(const Theme& theme, GraphState state)
{
    switch (state) {
    case GraphState::Good:
        return theme.icon("check-circle-fill", Token::Ok);
    case GraphState::Warning:
        return theme.icon(Severity::Warning);
    case GraphState::Bad:
        return theme.icon(Severity::Error);
    case GraphState::Unknown:
        return theme.icon("question-circle");
    default:
        return theme.icon("circle", state == GraphState::Open ? Token::Accent : Token::Muted);
    }
}

DetailSection sectionOf(const QString& title, const Entry& entry, const Standing& standing, const SourceTree* source)
{
    DetailSection section{title.toStdString()};
    const auto add = [&](std::string_view label, const std::string& value) {
        if (!value.empty()) {
            section.details.push_back({std::string(label), value});
        }
    };
    add(wordOf(entry.verdict), entry.text);
    add("Safe because", entry.safeBecause);
    add("Fix", entry.fix);
    for (const Grounding& grounding : entry.grounding) {
        add("Authority", grounding.source + ", " + grounding.revision);
    }
    add("By", describe(entry.author, entry.carried));
    for (const Join* join : standing.joinsOn(entry)) {
        add(wordOf(join->verdict),
            join->text + " (" + join->author.by +
                (join->type == JoinType::Annotation ? "; " + describeConfirmation(*join, source) : "") + ")");
    }
    return section;
}

} // namespace assay::llk

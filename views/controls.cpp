#include "views/controls.h"

#include <QAction>
#include <QMenu>
#include <QPainter>

namespace assay {

namespace {

template <typename Layout>
Layout* makeLayout(QWidget* parent, Spacing spacing)
{
    auto* layout = new Layout(parent);
    layout->setSpacing(spacing.gap);
    layout->setContentsMargins(spacing.margins);
    return layout;
}

class ElidingLabel : public QLabel {
protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.drawText(contentsRect(), static_cast<int>(alignment()),
                         fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
    }
};

QLabel* setUp(QLabel* label, const QString& text, const char* role)
{
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return withRole(label, role);
}

} // namespace

QLabel* makeLabel(const QString& text, const char* role)
{
    return setUp(new QLabel, text, role);
}

QLabel* makeWrappedLabel(const QString& text, const char* role)
{
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QWidget* makePaneHeading(const QString& text, QAction* action)
{
    auto* heading = new QWidget;
    heading->setFixedHeight(34);
    QHBoxLayout* row = makeRow(heading, {0, {9, 4, 4, 0}});
    row->addWidget(makeLabel(text, "heading"), 1);
    if (action != nullptr) {
        row->addWidget(makeToolButton(action));
    }
    return heading;
}

QLabel* makePaneHint(const QString& text)
{
    QLabel* hint = makeWrappedLabel(text, "caption");
    hint->setContentsMargins(9, 4, 9, 12);
    return hint;
}

QLabel* makeShrinkingLabel(const QString& text, const char* role)
{
    QLabel* label = setUp(new ElidingLabel, text, role);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QToolButton* makeToolButton(QAction* action, Qt::ToolButtonStyle style)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setToolButtonStyle(style);
    if (style == Qt::ToolButtonTextBesideIcon) {
        action->setIconText(' ' + action->iconText()); // a style sheet cannot set this gap
    }
    button->setAccessibleName(action->text());
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QToolButton* makeIconLabel(const QIcon& icon, int size)
{
    auto* label = new QToolButton;
    label->setIcon(icon);
    label->setIconSize({size, size});
    label->setFocusPolicy(Qt::NoFocus);
    label->setAttribute(Qt::WA_TransparentForMouseEvents);
    return label;
}

std::string typedIn(const QLineEdit& line)
{
    return line.text().trimmed().toStdString();
}

QLineEdit* makeFilterField(const QIcon& icon, const QString& subject)
{
    auto* field = new QLineEdit;
    field->setPlaceholderText("Filter");
    field->setAccessibleName("Filter " + subject);
    field->addAction(icon, QLineEdit::LeadingPosition);
    field->setClearButtonEnabled(true);
    field->setFixedWidth(160);
    return field;
}

QToolButton* makeMenuButton(const QString& name, const std::function<void(QMenu&)>& fill)
{
    auto* button = withRole(new QToolButton, "menu");
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setAccessibleName(name);
    button->setFocusPolicy(Qt::TabFocus);
    setMenuText(*button, name);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
        menu->clear();
        fill(*menu);
    });
    return button;
}

void addChoice(QMenu& menu, const QString& text, bool isChosen, const std::function<void()>& choose)
{
    QAction* action = menu.addAction(withoutMnemonics(text), &menu, choose);
    action->setCheckable(true);
    action->setChecked(isChosen);
}

void setMenuText(QToolButton& button, const QString& text)
{
    constexpr int kWidest = 200;
    button.setText(withoutMnemonics(button.fontMetrics().elidedText(text, Qt::ElideMiddle, kWidest)) + " ▾");
}

QAction* addCommand(QWidget* owner, const QString& title, const QList<QKeySequence>& keys,
                    const std::function<void()>& run)
{
    auto* action = new QAction(title, owner);
    action->setShortcuts(keys);
    action->setToolTip(keys.isEmpty() ? title
                                      : QString("%1 (%2)").arg(title, keys.front().toString(QKeySequence::NativeText)));
    QObject::connect(action, &QAction::triggered, owner, run);
    owner->addAction(action);
    return action;
}

QHBoxLayout* makeRow(QWidget* parent, Spacing spacing)
{
    return makeLayout<QHBoxLayout>(parent, spacing);
}

QVBoxLayout* makeColumn(QWidget* parent, Spacing spacing)
{
    return makeLayout<QVBoxLayout>(parent, spacing);
}

QSplitter* withHairlines(QSplitter* splitter)
{
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    return splitter;
}

void showIn(QStackedWidget& stack, QWidget* widget)
{
    if (widget != nullptr && stack.indexOf(widget) < 0) {
        stack.addWidget(widget);
    }
    stack.setCurrentWidget(widget != nullptr ? widget : stack.widget(0));
}

QString withoutMnemonics(QString text)
{
    return text.replace('&', "&&");
}

} // namespace assay

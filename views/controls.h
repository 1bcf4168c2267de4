// The small parts that pages are put together from. A `role` picks a look from resources/theme/style.qss.
#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

#include <functional>

namespace assay {

/// Of a row in a list or a table; the style sheet gives list items the same.
inline constexpr int kRowHeight = 26;

template <typename Widget>
Widget* withRole(Widget* widget, const char* role)
{
    widget->setProperty("role", role);
    widget->setAttribute(Qt::WA_StyledBackground);
    return widget;
}

/// Its text is never taken for HTML.
[[nodiscard]] QLabel* makeLabel(const QString& text = {}, const char* role = "");
[[nodiscard]] QLabel* makeWrappedLabel(const QString& text = {}, const char* role = "");
/// The heading of a list in a side pane.
[[nodiscard]] QWidget* makePaneHeading(const QString& text, QAction* action = nullptr);
/// Stands in a side pane for a list that is empty.
[[nodiscard]] QLabel* makePaneHint(const QString& text);
/// One line that is elided, rather than widening the window.
[[nodiscard]] QLabel* makeShrinkingLabel(const QString& text = {}, const char* role = "");

[[nodiscard]] QToolButton* makeToolButton(QAction* action, Qt::ToolButtonStyle style = Qt::ToolButtonIconOnly);
/// An icon that is drawn afresh when the theme changes.
[[nodiscard]] QToolButton* makeIconLabel(const QIcon& icon, int size);

/// Without the spaces around it.
[[nodiscard]] std::string typedIn(const QLineEdit& line);
/// For typing a filter of `subject`.
[[nodiscard]] QLineEdit* makeFilterField(const QIcon& icon, const QString& subject);

/// A button that drops down a menu, which `fill` makes afresh each time.
[[nodiscard]] QToolButton* makeMenuButton(const QString& name, const std::function<void(QMenu&)>& fill);
/// Adds an item that shows whether it is the one in force.
void addChoice(QMenu& menu, const QString& text, bool isChosen, const std::function<void()>& choose);
/// Sets the text of such a button.
void setMenuText(QToolButton& button, const QString& text);

/// An action for the command palette. It belongs to `owner`, and its keys act while that is on screen.
QAction* addCommand(QWidget* owner, const QString& title, const QList<QKeySequence>& keys,
                    const std::function<void()>& run);

struct Spacing {
    int gap = 0;
    QMargins margins;
};

QHBoxLayout* makeRow(QWidget* parent, Spacing spacing = {});
QVBoxLayout* makeColumn(QWidget* parent, Spacing spacing = {});

/// Gives it hairline handles, which cannot be dragged so far as to hide a pane.
QSplitter* withHairlines(QSplitter* splitter);

/// Shows `widget` in `stack`, or the stack's first widget if it is null. The widget stays its owner's to delete.
void showIn(QStackedWidget& stack, QWidget* widget);

/// Text for a button or a menu, in which `&` would otherwise mark a shortcut.
[[nodiscard]] QString withoutMnemonics(QString text);

} // namespace assay

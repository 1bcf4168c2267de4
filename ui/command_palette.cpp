#include "ui/command_palette.h"

#include "views/page_stack.h"
#include "views/picker.h"

#include <QAction>
#include <QPointer>
#include <QToolButton>

namespace assay {

namespace {

/// The stack on screen, and its page, that holds `widget`.
std::optional<std::pair<PageStack*, QString>> pageOf(const QWidget& window, const QWidget* widget)
{
    for (PageStack* stack : window.findChildren<PageStack*>()) {
        for (const Page& page : stack->pages()) {
            if (stack->isVisible() && page.widget->isAncestorOf(widget)) {
                return std::pair(stack, page.id);
            }
        }
    }
    return std::nullopt;
}

bool offersCommands(const QWidget& window, const QWidget* owner)
{
    // Of several tables' commands, only those of the one with focus make sense.
    return owner->inherits("QAbstractItemView") ? owner->hasFocus() : owner->isVisible() || pageOf(window, owner);
}

/// Brings the command's page to the front first.
void run(const QWidget& window, QAction& command)
{
    auto* owner = qobject_cast<QWidget*>(command.parent());
    if (const auto page = pageOf(window, owner)) {
        page->first->showPage(page->second);
        owner->setFocus();
    }
    command.trigger();
}

std::vector<Picker::Item> commandsOf(QWidget& window)
{
    std::vector<Picker::Item> items;
    // Where several pages have a command, that of the page in front is meant.
    QWidgetList owners = QWidgetList{&window} + window.findChildren<QWidget*>();
    std::ranges::stable_partition(owners, &QWidget::isVisible);
    for (QWidget* owner : owners) {
        for (QAction* action : owner->actions()) {
            if (action->parent() != owner || action->text().isEmpty() || !action->isEnabled() ||
                !offersCommands(window, owner) || std::ranges::count(items, action->text(), &Picker::Item::title) > 0) {
                continue;
            }
            QStringList keys;
            for (const QKeySequence& key : action->shortcuts()) {
                keys << key.toString(QKeySequence::NativeText);
            }
            items.push_back({action->text(), keys.join("   or   "), [&window, command = QPointer(action)] {
                                 if (command) {
                                     run(window, *command);
                                 }
                             }});
        }
    }
    return items;
}

/// The buttons on screen that stand for no command. A name that several have would not say which is meant.
void addButtons(const QWidget& window, std::vector<Picker::Item>& items)
{
    QMultiMap<QString, QAbstractButton*> buttons;
    for (QAbstractButton* button : window.findChildren<QAbstractButton*>()) {
        const auto* tool = qobject_cast<QToolButton*>(button);
        const bool standsForAction = tool != nullptr && tool->defaultAction() != nullptr;
        if (button->isVisible() && button->isEnabled() && !standsForAction && !button->text().isEmpty()) {
            buttons.insert(button->accessibleName().isEmpty() ? button->text() : button->accessibleName(), button);
        }
    }
    for (const QString& name : buttons.uniqueKeys()) {
        if (buttons.count(name) == 1 && std::ranges::count(items, name, &Picker::Item::title) == 0) {
            items.push_back({name, {}, [button = QPointer(buttons.value(name))] {
                                 if (button) {
                                     button->setFocus();
                                     button->click();
                                 }
                             }});
        }
    }
}

} // namespace

void showCommandPalette(QWidget& window)
{
    std::vector<Picker::Item> items = commandsOf(window);
    addButtons(window, items);
    new Picker(&window, "Type a command", std::move(items));
}

void showKeys(QWidget& window)
{
    std::vector<Picker::Item> items = commandsOf(window);
    std::erase_if(items, [](const Picker::Item& item) { return item.hint.isEmpty(); });
    std::ranges::stable_partition(items, [](const Picker::Item& item) { return !item.hint.contains("Ctrl"); });
    items.insert(items.begin(), {{"Zoom at the pointer", "Ctrl+wheel"},
                                 {"Pan", "Shift+drag   or   right-drag"},
                                 {"Select time and tracks", "Drag; with Ctrl it does not snap"},
                                 {"Show a row in the timeline", "Double-click   or   Enter"}});
    new Picker(&window, "Keys and mouse", std::move(items));
}

} // namespace assay

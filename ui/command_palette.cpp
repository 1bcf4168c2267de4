#include "ui/command_palette.h"

#include "views/picker.h"

#include <QAction>
#include <QPointer>

namespace assay {

namespace {

std::vector<Picker::Item> commandsOf(QWidget& window)
{
    std::vector<Picker::Item> items;
    for (QWidget* owner : QList<QWidget*>{&window} + window.findChildren<QWidget*>()) {
        for (QAction* action : owner->actions()) {
            const bool isListed = std::ranges::find(items, action->text(), &Picker::Item::title) != items.end();
            if (action->parent() != owner || action->text().isEmpty() || !action->isEnabled() || !owner->isVisible() ||
                isListed) {
                continue;
            }
            QStringList keys;
            for (const QKeySequence& key : action->shortcuts()) {
                keys << key.toString(QKeySequence::NativeText);
            }
            // Of several tables' commands, only those of the one with focus make sense.
            if (owner->inherits("QAbstractItemView") && !owner->hasFocus()) {
                continue;
            }
            items.push_back({action->text(), keys.join("   or   "), [action = QPointer(action)] {
                                 if (action) {
                                     action->trigger();
                                 }
                             }});
        }
    }
    return items;
}

} // namespace

void showCommandPalette(QWidget& window)
{
    new Picker(&window, "Type a command", commandsOf(window));
}

void showKeys(QWidget& window)
{
    std::vector<Picker::Item> items = commandsOf(window);
    std::erase_if(items, [](const Picker::Item& item) { return item.hint.isEmpty(); });
    items.insert(items.begin(), {{"Zoom at the pointer", "Ctrl+wheel"},
                                 {"Pan", "Shift+drag   or   right-drag"},
                                 {"Select time and tracks", "Drag; with Ctrl it does not snap"},
                                 {"Show a row in the timeline", "Double-click   or   Enter"}});
    new Picker(&window, "Keys and mouse", std::move(items));
}

} // namespace assay

// Lists the window's commands. A command is any action that a widget was given through addCommand().
#pragma once

class QWidget;

namespace assay {

/// Every command that can be run now, with its keys.
void showCommandPalette(QWidget& window);

/// Those that have keys, and the gestures of the mouse.
void showKeys(QWidget& window);

} // namespace assay

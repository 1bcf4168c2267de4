// Tab goes through a window as it is read. Qt's own order is that of creation, which puts whatever a page makes later,
// such as its cards, behind every other pane.
#pragma once

class QWidget;

namespace assay {

/// Moves the focus on, or back, and round at the end. False if nothing takes it.
bool stepFocus(QWidget& window, bool isForward);

} // namespace assay

// An active filter, shown as a button that removes it.
#pragma once

#include "models/qt_text.h"
#include "views/controls.h"
#include "views/theme.h"

namespace assay {

class Chip : public QPushButton {
public:
    explicit Chip(const Theme& theme)
    {
        withRole(this, "chip");
        setIcon(theme.icon("x", Token::Text));
        setLayoutDirection(Qt::RightToLeft);
        setFocusPolicy(Qt::TabFocus);
        hide();
    }

    /// An empty `value` hides the chip.
    void setFilter(const QString& kind, const QString& value)
    {
        constexpr int kWidestValue = 200;
        setText(withoutMnemonics(kind + ": " + fontMetrics().elidedText(value, Qt::ElideMiddle, kWidestValue)));
        setAccessibleName("Remove the filter " + kind + ": " + value);
        setToolTip(toToolTip(accessibleName()));
        setVisible(!value.isEmpty());
    }
};

} // namespace assay

#include "ui/focus_order.h"

#include <QLayout>
#include <QSplitter>

namespace assay {

namespace {

void listWidgets(const QLayout& layout, QWidgetList& widgets)
{
    for (int at = 0; at < layout.count(); ++at) {
        if (QLayoutItem* item = layout.itemAt(at); item->widget() != nullptr) {
            widgets << item->widget();
        } else if (item->layout() != nullptr) {
            listWidgets(*item->layout(), widgets);
        }
    }
}

QWidgetList childrenInOrder(const QWidget& parent)
{
    QWidgetList children;
    if (const auto* splitter = qobject_cast<const QSplitter*>(&parent)) {
        for (int at = 0; at < splitter->count(); ++at) {
            children << splitter->widget(at);
        }
    } else if (parent.layout() != nullptr) {
        listWidgets(*parent.layout(), children);
    } else {
        children = parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    }
    return children;
}

/// The one that has the focus is listed too, so that it has a place even if Tab would pass it.
void listStops(const QWidget& parent, const QWidget* focused, QWidgetList& stops)
{
    for (QWidget* child : childrenInOrder(parent)) {
        if (child->isVisible() && child->isEnabled() && !child->isWindow()) {
            if (child == focused || ((child->focusPolicy() & Qt::TabFocus) != 0 && child->focusProxy() == nullptr)) {
                stops << child;
            }
            listStops(*child, focused, stops);
        }
    }
}

} // namespace

bool stepFocus(QWidget& window, bool isForward)
{
    QWidgetList stops;
    const QWidget* focused = window.focusWidget();
    // Qt also asks when the focused widget has just been hidden or disabled. The focus then stays near.
    const bool isGone = focused != nullptr && !(focused->isVisible() && focused->isEnabled());
    for (const QWidget* around = isGone ? focused->parentWidget() : &window; around != nullptr && stops.isEmpty();
         around = around->parentWidget()) {
        listStops(*around, focused, stops);
    }
    if (stops.isEmpty()) {
        return false;
    }
    const qsizetype at = stops.indexOf(window.focusWidget());
    const qsizetype next = isForward ? (at + 1) % stops.size() : (at > 0 ? at : stops.size()) - 1;
    stops[next]->setFocus(isForward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

} // namespace assay

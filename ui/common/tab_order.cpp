#include "ui/common/tab_order.h"

#include <QLayout>
#include <QWidget>

#include <algorithm>
#include <tuple>

namespace oodscope {
namespace {

void listLaidOut(const QLayout* layout, QWidgetList& widgets) {
    for (int index = 0; layout != nullptr && index < layout->count(); ++index) {
        QLayoutItem* item = layout->itemAt(index);
        if (item->layout() != nullptr) {
            listLaidOut(item->layout(), widgets);
        } else {
            widgets << item->widget();
        }
    }
}

void listWithDescendants(QWidget* widget, QWidgetList& widgets) {
    widgets << widget;
    QWidgetList laidOut;
    listLaidOut(widget->layout(), laidOut);
    QWidgetList children = widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    // A splitter's parts are in no layout, and go by their places.
    std::ranges::stable_sort(children, {}, [&laidOut](const QWidget* child) {
        return std::tuple(laidOut.indexOf(child), child->y(), child->x());
    });
    for (QWidget* child : std::as_const(children)) {
        if (!child->isWindow()) {
            listWithDescendants(child, widgets);
        }
    }
}

bool isTabStop(const QWidget& widget) {
    return widget.isVisible() && widget.isEnabled() && widget.focusProxy() == nullptr &&
           (widget.focusPolicy() & Qt::TabFocus) != 0;
}

} // namespace

bool moveFocusAsLaidOut(QWidget& window, bool forwards) {
    // Hidden ones too, since the focus also moves on from a control that has just gone.
    QWidgetList widgets;
    listWithDescendants(&window, widgets);
    if (!forwards) {
        std::ranges::reverse(widgets);
    }
    const qsizetype from = widgets.indexOf(window.focusWidget());
    for (qsizetype step = 1; step <= widgets.size(); ++step) {
        if (QWidget* widget = widgets[(from + step) % widgets.size()]; isTabStop(*widget)) {
            widget->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
            return true;
        }
    }
    return false;
}

} // namespace oodscope

#pragma once

#include "ui/common/widgets.h"

#include <QStackedWidget>

namespace oodscope {

/// Adds a view to a stack, and gives the button that shows it. The buttons of a stack need a common parent.
inline QToolButton* offerView(QStackedWidget* views, QWidget* view, const QString& name,
                              const QString& explanation) {
    const int index = views->addWidget(view);
    QToolButton* button = makeButton(Look::Quiet, name, explanation);
    button->setObjectName("show" + name);
    button->setCheckable(true);
    button->setChecked(index == 0);
    button->setAutoExclusive(true);
    QObject::connect(button, &QToolButton::toggled, views, [views, index](bool chosen) {
        if (chosen) {
            views->setCurrentIndex(index);
        }
    });
    return button;
}

} // namespace oodscope

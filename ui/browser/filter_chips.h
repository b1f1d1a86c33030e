#pragma once

#include "ui/state/shared_state.h"

#include <QWidget>

class QToolButton;

namespace oodscope {

/// Says which set and which part of a plot the images are narrowed to. A click on a chip removes it.
class FilterChips : public QWidget {
public:
    explicit FilterChips(SharedState& state);

private:
    void refresh();

    SharedState& state_;
    QToolButton* set_;
    QToolButton* pick_;
};

} // namespace oodscope

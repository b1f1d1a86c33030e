#pragma once

#include "ui/state/shared_state.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace oodscope {

/// One set: its colour, name, role, counts and notes. A click on its name narrows the images to it.
class SetRow : public QWidget {
public:
    SetRow(SharedState& state, SetId set);

private:
    void refresh();

    SharedState& state_;
    SetId set_;
    QPushButton* filter_;
    QLabel* dot_;
    QLabel* name_;
    QComboBox* role_;
    QLabel* counts_;
    QLabel* notes_;
};

} // namespace oodscope

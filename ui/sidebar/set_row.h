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

    /// Whether the set is still there under the name that this row was made for.
    bool isCurrent() const;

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

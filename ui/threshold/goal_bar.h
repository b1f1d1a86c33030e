#pragma once

#include "ui/state/shared_state.h"

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;

namespace oodscope {

/// Chooses the goal that the threshold follows, and that goal's numbers.
class GoalBar : public QWidget {
public:
    explicit GoalBar(SharedState& state);

private:
    QDoubleSpinBox* makeNumber(const QString& objectName, const QString& name, const QString& explanation);
    void aim();
    void refresh();

    SharedState& state_;
    QComboBox* kind_;
    QDoubleSpinBox* share_;
    QDoubleSpinBox* error_;
    QDoubleSpinBox* outlierRate_;
    QDoubleSpinBox* cost_;
};

} // namespace oodscope

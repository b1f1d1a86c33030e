#pragma once

#include "ui/state/shared_state.h"

#include <QFrame>

class QAction;
class QComboBox;
class QDoubleSpinBox;
class QLabel;

namespace oodscope {

class Figure;
class SetChooser;

/// The score, the threshold, and the figures that follow from them.
class Header : public QFrame {
public:
    Header(SharedState& state, QAction* snap);

private:
    QLayout* makeControls(QAction* snap);
    QLayout* makeFigures();
    void showScores();
    void showThreshold();
    void showOutliers();

    SharedState& state_;
    QComboBox* score_ = nullptr;
    QLabel* threshold_ = nullptr;
    QDoubleSpinBox* keep_ = nullptr;
    Figure* idKept_ = nullptr;
    Figure* flagged_ = nullptr;
    QWidget* outlierGroup_ = nullptr;
    SetChooser* outliers_ = nullptr;
    Figure* rejected_ = nullptr;
    Figure* tnr_ = nullptr;
    Figure* auroc_ = nullptr;
    QLabel* hint_ = nullptr;
    QLabel* partial_ = nullptr;
};

} // namespace oodscope

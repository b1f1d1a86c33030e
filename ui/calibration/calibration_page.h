#pragma once

#include "ui/state/shared_state.h"

#include <QWidget>

class QLabel;
class QSpinBox;

namespace oodscope {

class Card;
class Figure;
class ReliabilityPlot;
class SetChooser;
class TextTable;

/// Whether the confidence of one labelled set can be believed.
class CalibrationPage : public QWidget {
public:
    explicit CalibrationPage(SharedState& state);

private:
    void refresh();
    void showFigures(const SetView& set);

    SharedState& state_;
    std::optional<SetId> chosen_;
    Card* diagram_;
    QWidget* controls_;
    SetChooser* set_;
    QSpinBox* bins_;
    ReliabilityPlot* plot_;
    QWidget* summary_;
    Figure* ece_;
    TextTable* figures_;
    QLabel* partial_;
};

} // namespace oodscope

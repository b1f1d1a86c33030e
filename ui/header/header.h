#pragma once

#include "ui/state/shared_state.h"

#include <QFrame>

class QDoubleSpinBox;
class QLabel;

namespace oodscope {

struct Commands;
class Figure;
class SetChooser;

/// The score, the threshold, and the figures that follow from them.
class Header : public QFrame {
public:
    Header(SharedState& state, const Commands& commands);

    /// Those that snap and export the threshold. Their menu entries stay.
    void showButtons(bool shows) { buttons_->setVisible(shows); }

private:
    QLayout* makeControls(const Commands& commands);
    QLayout* makeFigures();
    void showStanding();
    void showThreshold();
    void showOutliers();

    SharedState& state_;
    QLabel* standing_ = nullptr;
    QLabel* threshold_ = nullptr;
    QDoubleSpinBox* keep_ = nullptr;
    QWidget* buttons_ = nullptr;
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

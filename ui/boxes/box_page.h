#pragma once

#include <QStackedWidget>

#include <functional>

namespace oodscope {

class BoxState;
class CompareState;

/// A detector's two tabs, which share the sliders and the listed boxes.
class BoxPage : public QStackedWidget {
public:
    /// `showBoxes` goes to the tab with the image.
    BoxPage(BoxState& state, CompareState& compare, std::function<void()> showBoxes);

    void showCalibration(bool isCalibration) { views_->setCurrentIndex(isCalibration ? 1 : 0); }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    BoxState& state_;
    QStackedWidget* views_;
};

/// For the inspector: the selected image with its boxes. It is hidden unless the model is a detector.
QWidget* makeInspectedBoxes(BoxState& state);

} // namespace oodscope

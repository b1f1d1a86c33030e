#pragma once

#include <QStackedWidget>

#include <functional>

namespace oodscope {

class Card;
class LabState;
class SharedState;

/// One image under sliders, and what one or two models make of it.
class LabPage : public QStackedWidget {
public:
    /// `gridWished` is called when wantsGrid() has changed.
    LabPage(SharedState& state, const std::function<void()>& gridWished);

    LabState& lab() const { return *lab_; }
    bool wantsGrid() const { return wantsGrid_; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeBench(const std::function<void()>& gridWished);
    Card* makePlotCard();

    LabState* lab_;
    bool wantsGrid_ = false;
};

} // namespace oodscope

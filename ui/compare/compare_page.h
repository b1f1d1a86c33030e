#pragma once

#include "ui/state/shared_state.h"

#include <QStackedWidget>

#include <functional>

namespace oodscope {

class CompareState;

/// Every score against every outlier set, for one model or two, with their curves.
class ComparePage : public QStackedWidget {
public:
    /// `inspect` is told of an image whose dot is clicked.
    ComparePage(SharedState& state, std::function<void(ImageRef)> inspect);

    CompareState& compareState() const { return *compare_; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makePlots(std::function<void(ImageRef)> inspect);

    CompareState* compare_;
};

} // namespace oodscope

#pragma once

#include <QWidget>

namespace oodscope {

class SharedState;

/// The histograms of the active score, beside its ROC curves.
class ThresholdPage : public QWidget {
public:
    explicit ThresholdPage(SharedState& state);
};

} // namespace oodscope

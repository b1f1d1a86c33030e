#pragma once

#include <QWidget>

namespace oodscope {

class SharedState;

/// The goal that sets the threshold, over a choice of views on what it does.
class ThresholdPage : public QWidget {
public:
    explicit ThresholdPage(SharedState& state);
};

} // namespace oodscope

#pragma once

#include <QWidget>

namespace oodscope {

class SharedState;

/// The histograms of the active score, beside its ROC curves.
class ScoresView : public QWidget {
public:
    explicit ScoresView(SharedState& state);
};

} // namespace oodscope

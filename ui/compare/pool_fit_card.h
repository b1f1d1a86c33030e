#pragma once

#include "ui/common/card.h"
#include "ui/compare/compare_state.h"

namespace oodscope {

class PoolFitPlot;
class TextTable;

/// An RTL score's fit, over what it gains or loses against its base on each outlier set.
class PoolFitCard : public Card {
public:
    PoolFitCard(CompareState& state, std::function<void(ImageRef)> inspect);

private:
    void refresh();

    CompareState& state_;
    PoolFitPlot* plot_;
    TextTable* gains_;
};

} // namespace oodscope

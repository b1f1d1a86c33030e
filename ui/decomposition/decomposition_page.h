#pragma once

#include "ui/common/card.h"

namespace oodscope {

class SharedState;

/// The two parts of the logit, h and g, against each other.
class DecompositionPage : public Card {
public:
    explicit DecompositionPage(SharedState& state);
};

} // namespace oodscope

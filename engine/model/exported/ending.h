#pragma once

#include "model/exported/dataflow.h"

namespace oodscope {

/// One of the things that a model returns, traced back towards its last layer.
struct Ending {
    ValueId returned = 0;
    ValueId logits = 0;              ///< From before a final softmax, log-softmax or sigmoid.
    std::string squashing;           ///< Which of those it was, if any.
    std::optional<ValueId> features; ///< The input of a layer that the logits are linear in.
    std::string name;                ///< In lower case; may be empty.
    std::string label;               ///< Its name or position, for the user.

    bool isNamedLogits() const { return name == "logits" || name == "logit"; }
};

std::vector<Ending> endingsOf(const Dataflow& flow);

/// The layer that takes the ending's features, with the constant steps after it multiplied in. It has a row
/// for each output.
std::optional<LastLayer> layerOf(const Dataflow& flow, const Ending& ending);

/// Whether the logits are a softmax or sigmoid that has been clamped, scaled, sliced, averaged or the like.
bool hidesSquashing(const Dataflow& flow, const Ending& ending);

} // namespace oodscope

#pragma once

#include "core/recipe.h"
#include "model/detector/box_rows.h"

// DETR's set loss, with Cal-DETR's two parts adapted to a softmax.
namespace oodscope {

/// One image's objects.
struct BoxTargets {
    at::Tensor classes; ///< Longs.
    at::Tensor boxes;   ///< Objects × 4, as in QueryOutputs.
};

struct BoxLoss {
    at::Tensor total;
    double rightObjects = 0; ///< How many have their class first in their matched query.
};

/// The soft cross-entropy of each matched query's logits, mixed with their mean, summed over them. The target
/// gives the mix's other classes the share that the mean has.
at::Tensor mixingLoss(const at::Tensor& matchedLogits, const at::Tensor& classes);

/// Over a batch. Every decoder layer is matched and judged by itself; the recipe says whether the last one's
/// logits are modulated, and what their mixing weighs. Its total is NaN when an output is not finite.
BoxLoss boxLossOf(std::span<const QueryOutputs> outputs, std::span<const BoxTargets> targets,
                  const Recipe& recipe);

} // namespace oodscope

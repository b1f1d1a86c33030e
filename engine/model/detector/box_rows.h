#pragma once

#include "core/outputs.h"
#include "core/preprocessing.h"

#include <ATen/core/Tensor.h>

namespace oodscope {

/// What a DETR-style detector gives for one image, after each decoder layer that can be seen.
struct QueryOutputs {
    at::Tensor logits; ///< Layers × queries × classes.
    at::Tensor boxes;  ///< Layers × queries × 4: centre and size, as shares of the image.
};

// Munir et al., "Cal-DETR: Calibrated Detection Transformer", NeurIPS 2023.
struct Modulation {
    at::Tensor uncertainty; ///< u: each logit's variance over the layers, as queries × classes.
    at::Tensor logits;      ///< The last layer's, times 1 − tanh u.
};

/// Softmax ignores a shift of all logits, so for it each layer's are centred first. One layer has no u.
Modulation modulate(const at::Tensor& logits, BoxClasses classes);

BoxLayout boxLayoutOf(const QueryOutputs& outputs, BoxClasses classes);

/// As BoxRow reads them, with zeros for the picture's size. With softmax each query gives its best class;
/// with sigmoid, the best pairs of a query and a class are taken.
at::Tensor boxRowOf(const QueryOutputs& outputs, BoxClasses classes);

} // namespace oodscope

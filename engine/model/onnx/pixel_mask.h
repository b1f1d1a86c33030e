#pragma once

#include "model/onnx/proto.h"

namespace oodscope {

/// A detector from transformers may take a pixel_mask beside its pixel_values. No image is padded here, so
/// the graph is made to compute it: all ones.
void fillPixelMask(onnx::GraphProto& graph);

} // namespace oodscope

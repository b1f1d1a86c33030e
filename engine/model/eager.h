#pragma once

#include "model/eager_layers.h"

#include <functional>

// Runs a network operator by operator in ATen: on any device, and with gradients.
namespace oodscope {

/// A batch's named arrays, a row for each image. Those that the model lacks are undefined.
struct BatchOutputs {
    at::Tensor logits;
    at::Tensor features;
    at::Tensor h;
    at::Tensor g;
    at::Tensor unknown; ///< The largest of PROSER's placeholders.

    /// Side by side, as OutputLayout describes.
    at::Tensor rows() const;
};

/// `input` is normalised, and images × channels × height × width.
BatchOutputs forward(const NativeModel& model, const at::Tensor& input, Mode mode = Mode::Inference);

using SlotObserver = std::function<void(Slot, const at::Tensor&)>;

/// Runs the layers from `first` up to `end`, on the value in slot `first`. They must read no earlier one.
at::Tensor forwardLayers(const NativeModel& model, const at::Tensor& value, Slot first, Slot end, Mode mode,
                         const SlotObserver& observe = {});

/// `features` is images × features.
BatchOutputs forwardHead(const NativeModel& model, const at::Tensor& features, Mode mode = Mode::Inference);

} // namespace oodscope

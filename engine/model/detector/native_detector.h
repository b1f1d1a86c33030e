#pragma once

#include "core/model_info.h"
#include "model/detector/detr.h"
#include "model/detector/executor.h"
#include "model/runnable.h"

namespace oodscope {

/// From one normalised image to the backbone's map, for one thread. Throws Cancelled.
using BackboneRun = std::function<at::Tensor(const at::Tensor&, const std::stop_token&)>;

/// A DETR made ready for inference on one device, with the fastest exact backbone of this build.
struct PlacedDetr {
    PlacedDetr(Detr stored, c10::Device device);

    Detr detr;
    std::function<BackboneRun()> openBackbone;
};

/// Fills in what `info` says about the network. Throws an InputError whose message follows a file's name.
Runnable openDetr(const Detr& detr, const PreprocessingChoices& stated, c10::Device device, ModelInfo& info);

} // namespace oodscope

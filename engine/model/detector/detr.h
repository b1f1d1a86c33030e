#pragma once

#include "core/stated_network.h"
#include "model/detector/box_rows.h"
#include "model/weights.h"

// Carion et al., "End-to-End Object Detection with Transformers", ECCV 2020. One image at a time: padding a
// batch to one size would make an image's result depend on the others.
namespace oodscope {

inline constexpr const char* detrKind = "detr";
inline constexpr const char* detrClassLayer = "class_labels_classifier";

struct Detr {
    /// Its layers are the backbone, which ends in a feature map. Its tensors are all of the detector's.
    NativeModel model;
    std::int64_t heads = 8;
    std::int64_t encoderLayers = 0;
    std::int64_t decoderLayers = 0;

    OutputLayout layout() const;
    /// Whether that tensor plays a part only after the encoder.
    static bool isAfterEncoder(std::string_view name);
};

/// What the encoder leaves of an image.
struct DetrMemory {
    at::Tensor tokens; ///< Places × width, row after row.
    std::int64_t rows = 0;
    std::int64_t columns = 0;
};

/// `input` is one normalised image. BatchNorms keep their statistics, in training too.
at::Tensor runBackbone(const Detr& detr, const at::Tensor& input);
DetrMemory encode(const Detr& detr, const at::Tensor& featureMap);
QueryOutputs decode(const Detr& detr, const DetrMemory& memory);

} // namespace oodscope

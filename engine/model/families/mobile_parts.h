#pragma once

#include "model/families/checkpoint.h"

// MobileNetV2, MobileNetV3 and EfficientNet are all stages of inverted residual blocks. Their parts are found
// here under each library's names.
namespace oodscope {

/// A convolution and its BatchNorm.
struct MobileUnit {
    std::string convolution;
    std::string norm;
};

/// Squeeze-and-excitation.
struct Excitation {
    std::string reduce;
    std::string expand;
};

/// A fused block has a full convolution for `spatial`, where the others have a depthwise one.
struct MobileBlock {
    std::optional<MobileUnit> expand;
    MobileUnit spatial;
    std::optional<Excitation> excitation;
    std::optional<MobileUnit> project;
    bool mayHaveShortcut = true; ///< It then has one if it keeps its input's shape.
};

using MobileStage = std::vector<MobileBlock>;

enum class MobileSource : std::uint8_t { Torchvision, Timm, Transformers };

struct MobileParts {
    MobileSource source = MobileSource::Torchvision;
    MobileUnit stem;
    std::vector<MobileStage> stages;
    MobileUnit last; ///< The 1×1 convolution before the pool.
};

std::optional<MobileParts> findMobileParts(Checkpoint& checkpoint);

} // namespace oodscope

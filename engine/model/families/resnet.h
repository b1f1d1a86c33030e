#pragma once

#include "core/picture.h"
#include "model/network.h"

#include <string_view>

// He et al., "Deep Residual Learning for Image Recognition", CVPR 2016.
namespace oodscope {

struct ResNetStage {
    std::int64_t blocks = 0;
    std::int64_t innerWidth = 0;
    std::int64_t width = 0;
};

struct ResNetSpec {
    /// ImageNet's form starts with a 7×7 convolution and a pool, both at stride 2; CIFAR's with a plain 3×3.
    bool imageNetStem = false;
    std::int64_t inputChannels = 3;
    std::int64_t stemWidth = 16;
    bool bottleneck = false;
    std::int64_t groups = 1; ///< Of a bottleneck's 3×3 convolution.
    std::vector<ResNetStage> stages;
    std::string projection; ///< What a shortcut with weights is called; empty for parameter-free ones.
    Head head;

    // He et al., "Bag of Tricks for Image Classification", CVPR 2019: ResNet-C has the first, and -D both.
    std::vector<std::int64_t> deepStem; ///< The first two of three 3×3 convolutions that replace the 7×7.
    bool pooledShortcuts = false;

    bool stridesFirstStage = false;
    bool stridesBeforeBottleneck = false;

    PixelSize usualInput() const { return imageNetStem ? PixelSize{224, 224} : PixelSize{32, 32}; }
};

/// Under torchvision's tensor names.
Network buildResNet(const ResNetSpec& spec);

/// For one of the ResNets in core/architectures.h.
ResNetSpec namedResNet(std::string_view name, const Head& head);

} // namespace oodscope

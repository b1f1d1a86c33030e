#pragma once

#include "model/families/builder.h"
#include "model/families/resnet.h"

namespace oodscope {

struct ResNetNames {
    const char* stem;
    const char* stemNorm;
    const char* block;
    const char* convolution;
    const char* norm;
    std::int64_t first; ///< The number of the first stage, and of a block's first convolution.
    const char* projection;
    const char* projectionNorm;
};

/// timm's are the same.
inline constexpr ResNetNames torchvisionResNet{"conv1", "bn1", "layer#.#.", "conv#", "bn#", 1, ".0", ".1"};

/// Appends everything but the head, and gives the network its title.
Flow appendResNet(Builder& builder, const ResNetSpec& spec, const ResNetNames& names);

} // namespace oodscope

#pragma once

#include "core/preprocessing.h"
#include "core/stated_network.h"
#include "model/families/mobile_parts.h"

namespace oodscope {

/// What the weights of a MobileNet or EfficientNet cannot tell.
struct MobileVariant {
    std::string title;
    std::string_view strides; ///< A digit for each stage.
    Activation activation = Activation::Relu;
    std::size_t reluStages = 0; ///< So many of the first have ReLU in its place.
    /// MobileNetV3 has hard gates in its excitations, and a hidden layer after the pool.
    bool isV3 = false;
    double epsilon = 1e-5;
    Padding padding = Padding::Centred;
    Preprocessing usual;
    std::vector<std::string> notes;
};

/// The published variant with these stages. Throws an InputError with a clause when there is none.
MobileVariant identify(const MobileParts& parts, const Checkpoint& checkpoint, const StatedNetwork& stated);

} // namespace oodscope

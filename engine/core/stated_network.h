#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace oodscope {

/// What a model's configuration says about its network, of the things that weights cannot tell.
struct StatedNetwork {
    /// timm's name for the architecture, or transformers' model_type. Empty for a bare checkpoint.
    std::string kind;
    /// A setting that oodscope cannot follow, such as: the hidden_act "mish".
    std::string obstacle;
    bool hasClassifier = false;
    std::string activation; ///< Under transformers' name for it.
    std::optional<double> epsilon;
    std::optional<std::int64_t> attentionHeads;
    std::optional<bool> averagesPatches; ///< In place of reading the class token.
    std::optional<bool> padsAsTensorFlow;
    bool stridesFirstStage = false;
    bool stridesBeforeBottleneck = false; ///< In a block's first 1×1 convolution, as in the ResNet paper.

    bool isBare() const { return kind.empty(); }
};

} // namespace oodscope

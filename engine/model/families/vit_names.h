#pragma once

#include "model/families/checkpoint.h"

namespace oodscope {

enum class VitSource : std::uint8_t {
    Torchvision,
    Timm,          ///< Also the authors' DeiT, DINO and MAE.
    Dinov2Authors, ///< timm's names, with a mask token.
    Transformers
};

/// Where a checkpoint keeps the parts of a vision transformer. Those that it lacks are empty.
struct VitNames {
    VitSource source = VitSource::Timm;
    std::string patches;
    std::string classToken;
    std::string distillationToken;
    std::string registers;
    std::string positions;
    std::string firstNorm; ///< CLIP's, before the blocks.

    std::string block; ///< Has a # for its number. The names below follow it.
    std::string attentionNorm;
    std::vector<std::string> queryKeyValue; ///< One layer, or three.
    std::string attentionOutput;
    std::string attentionScale;
    std::string mlpNorm;
    std::vector<std::string> expand; ///< One layer, or a gate and its values.
    std::string project;
    std::string mlpScale;

    std::string lastNorm;
    std::string hiddenLayer; ///< The paper's, with tanh, before the classifier.
    std::string classifier;  ///< These two are for a distilled DeiT only.
    std::string distilledClassifier;
};

/// Also drops the tensors that only pre-training uses.
std::optional<VitNames> findVitNames(Checkpoint& checkpoint);

} // namespace oodscope

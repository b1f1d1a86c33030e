#include "model/families/vit_variant.h"

#include "model/families/family.h"

#include <algorithm>
#include <cmath>

namespace oodscope {
namespace {

struct Scale {
    std::int64_t width;
    std::int64_t blocks;
    std::int64_t heads;
    const char* suffix;
};

constexpr std::array scales{Scale{192, 12, 3, "-Ti"},  Scale{256, 10, 4, "-XS"},  Scale{384, 12, 6, "-S"},
                            Scale{512, 12, 8, "-M"},   Scale{640, 12, 10, ""},    Scale{768, 12, 12, "-B"},
                            Scale{896, 12, 14, "-B+"}, Scale{1024, 24, 16, "-L"}, Scale{1280, 32, 16, "-H"},
                            Scale{1408, 40, 16, "-g"}, Scale{1536, 40, 24, "-g"}, Scale{1664, 48, 16, "-G"}};

/// The positions are a square grid, after those of the leading tokens that have one.
void findGrid(VitVariant& variant, const VitNames& names, const Checkpoint& checkpoint) {
    const Shape& shape = checkpoint.shapeOf(names.positions, 3);
    const std::int64_t classTokens = names.distillationToken.empty() ? 1 : 2;
    for (const std::int64_t leading : {classTokens, std::int64_t{0}, classTokens + variant.registers}) {
        const std::int64_t side = std::llround(std::sqrt(std::max<std::int64_t>(1, shape[1] - leading)));
        if (leading + side * side == shape[1]) {
            variant.positionedLeading = leading;
            variant.gridSide = side;
            return;
        }
    }
    throw misshapenTensor(names.positions, shape);
}

Resampling resamplingOf(const VitNames& names) {
    if (names.source == VitSource::Timm || !names.registers.empty()) {
        return Resampling::Antialiased;
    }
    return names.source == VitSource::Dinov2Authors ? Resampling::OffsetByATenth : Resampling::Plain;
}

double usualEpsilon(const VitVariant& variant, const VitNames& names) {
    if (!names.firstNorm.empty()) {
        return 1e-5;
    }
    return names.source == VitSource::Transformers && !variant.isDinov2 ? 1e-12 : 1e-6;
}

Preprocessing usualFor(const VitVariant& variant, const VitNames& names, bool isDeit) {
    const auto side = static_cast<int>(
        std::min<std::int64_t>(variant.gridSide * variant.patchSide, Preprocessing::largestSide));
    // DINOv2 keeps positions for 518 px, and its authors test it at 224.
    if (variant.isDinov2 && side == 518) {
        return centreCrop(224, 256, Interpolation::Bicubic);
    }
    // Those for larger images were tuned without a crop.
    Preprocessing usual = centreCrop(side, side == 224 ? 256 : side, Interpolation::Bicubic);
    if (names.source == VitSource::Torchvision) {
        usual.interpolation = side == 224 ? Interpolation::Bilinear : Interpolation::Bicubic;
    } else if (!names.firstNorm.empty()) {
        usual.crop = 1;
        usual.mean = {0.48145466, 0.4578275, 0.40821073};
        usual.std = {0.26862954, 0.26130258, 0.27577711};
    } else if (!isDeit && !variant.isDinov2 && names.lastNorm != "fc_norm") {
        usual.mean = usual.std = halves;
        usual.crop = side == 224 ? 0.9 : 1;
        if (names.source == VitSource::Transformers) {
            usual.resize = Resize::Stretch;
            usual.interpolation = Interpolation::Bilinear;
        }
    }
    return usual;
}

} // namespace

VitVariant identify(const VitNames& names, const Checkpoint& checkpoint, const StatedNetwork& stated) {
    const Shape& patches = checkpoint.kernelOf(names.patches);
    VitVariant variant{.width = patches[0], .patchSide = patches[2], .blocks = checkpoint.count(names.block)};
    if (names.registers.empty() && stated.kind.find("_reg") != std::string::npos) {
        throw missingTensor(names.source == VitSource::Transformers ? "embeddings.register_tokens"
                                                                    : "reg_token");
    }
    variant.registers = names.registers.empty() ? 0 : checkpoint.shapeOf(names.registers, 3)[1];
    findGrid(variant, names, checkpoint);

    // Both have layer scales. In DeiT III the class token has no position, and there are no registers.
    const bool isScaled = !names.attentionScale.empty();
    const bool isDeit3 = isScaled && variant.positionedLeading == 0 && variant.registers == 0;
    const bool isDeit = isDeit3 || !names.distillationToken.empty() || stated.kind.starts_with("deit");
    variant.isDinov2 = isScaled && !isDeit3 && (names.source != VitSource::Timm || variant.patchSide == 14);

    const auto* scale = std::ranges::find_if(scales, [&](const Scale& known) {
        return known.width == variant.width && known.blocks == variant.blocks;
    });
    if (scale == scales.end() && !stated.attentionHeads) {
        throw InputError(
            "it is of no published size, and weights do not say how many attention heads it has");
    }
    variant.heads = stated.attentionHeads ? *stated.attentionHeads : scale->heads;
    if (variant.heads < 1 || variant.width % variant.heads != 0) {
        throw InputError(
            numbered("its # channels do not divide among # attention heads", variant.width, variant.heads));
    }
    variant.epsilon = stated.epsilon.value_or(usualEpsilon(variant, names));
    variant.activation = activationOf(stated, Activation::Gelu);
    variant.resampling = resamplingOf(names);
    variant.usual = usualFor(variant, names, isDeit);
    variant.title = std::string(variant.isDinov2 ? "DINOv2 " : "") +
                    (isDeit3  ? "DeiT III"
                     : isDeit ? "DeiT"
                              : "ViT") +
                    (scale == scales.end() ? "" : scale->suffix) + numbered("/#", variant.patchSide) +
                    (names.distillationToken.empty() ? "" : " (distilled)");
    if (stated.isBare()) {
        variant.notes.push_back(
            numbered("The weights are run with # attention heads and GELU, as published for this "
                     "size. If yours differs, open its folder with its config.json, or export it.",
                     variant.heads));
    }
    return variant;
}

} // namespace oodscope

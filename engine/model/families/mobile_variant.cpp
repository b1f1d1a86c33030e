#include "model/families/mobile_variant.h"

#include "model/families/family.h"

#include <algorithm>

namespace oodscope {
namespace {

enum class Line : std::uint8_t { MobileNetV2, MobileNetV3, Minimal, EfficientNet, Lite, EfficientNetV2 };

struct Design {
    /// For each stage, the kind of its first block (inverted, depthwise, fused or plain), the side of its
    /// kernel, and an e if it has an excitation.
    std::string_view signature;
    Line line;
    const char* title;
    std::string_view strides;
    Activation activation;
    std::size_t reluStages = 0;
};

constexpr std::array designs{
    Design{"d3 i3 i3 i3 i3 i3 i3", Line::MobileNetV2, "MobileNetV2", "1222121", Activation::Relu6},
    Design{"d3 i3 i5e i3 i3e i5e", Line::MobileNetV3, "MobileNetV3-Large", "122212", Activation::HardSwish,
           3},
    Design{"d3e i3 i5e i5e i5e", Line::MobileNetV3, "MobileNetV3-Small", "22212", Activation::HardSwish, 2},
    Design{"d3 i3 i3 i3 i3 i3", Line::Minimal, "MobileNetV3-Large (minimal)", "122212", Activation::Relu},
    Design{"d3 i3 i3 i3 i3", Line::Minimal, "MobileNetV3-Small (minimal)", "22212", Activation::Relu},
    Design{"d3e i3e i5e i3e i5e i5e i3e", Line::EfficientNet, "EfficientNet", "1222121", Activation::Silu},
    Design{"d3 i3 i5 i3 i5 i5 i3", Line::Lite, "EfficientNet-Lite", "1222121", Activation::Relu6},
    Design{"p3 f3 f3 i3e i3e i3e", Line::EfficientNetV2, "EfficientNetV2", "122212", Activation::Silu},
    Design{"f3 f3 f3 i3e i3e i3e", Line::EfficientNetV2, "EfficientNetV2", "122212", Activation::Silu},
    Design{"p3 f3 f3 i3e i3e i3e i3e", Line::EfficientNetV2, "EfficientNetV2", "1222121", Activation::Silu}};

/// A published size of a design, and the input that it is tested at.
struct Scale {
    Line line;
    std::size_t blocks = 0;
    std::int64_t lastWidth = 0;
    const char* suffix = "";
    int side = 224;
    double resized = 256;
    int timmSide = 224;
    /// Its only published weights came from TensorFlow, whose epsilon the ports keep.
    bool isPorted = false;
};

constexpr std::array scales{Scale{Line::EfficientNet, 16, 1280, "-B0"},
                            Scale{Line::EfficientNet, 23, 1280, "-B1", 240, 256, 240},
                            Scale{Line::EfficientNet, 23, 1408, "-B2", 288, 288, 256},
                            Scale{Line::EfficientNet, 26, 1536, "-B3", 300, 320, 288},
                            Scale{Line::EfficientNet, 32, 1792, "-B4", 380, 384, 320},
                            Scale{Line::EfficientNet, 39, 2048, "-B5", 456, 456, 456, true},
                            Scale{Line::EfficientNet, 45, 2304, "-B6", 528, 528, 528, true},
                            Scale{Line::EfficientNet, 55, 2560, "-B7", 600, 600, 600, true},
                            Scale{Line::EfficientNet, 61, 2816, "-B8", 672, 672, 672, true},
                            Scale{Line::Lite, 16, 1280, "0"},
                            Scale{Line::Lite, 24, 1280, "3", 300, 300, 300, true},
                            Scale{Line::Lite, 30, 1280, "4", 380, 380, 380, true},
                            Scale{Line::EfficientNetV2, 21, 1280, "-B0", 224, 256, 224, true},
                            Scale{Line::EfficientNetV2, 27, 1280, "-B1", 240, 272, 240, true},
                            Scale{Line::EfficientNetV2, 28, 1408, "-B2", 260, 292, 260, true},
                            Scale{Line::EfficientNetV2, 32, 1536, "-B3", 300, 332, 300, true},
                            Scale{Line::EfficientNetV2, 40, 1280, "-S", 384, 384, 384, true},
                            Scale{Line::EfficientNetV2, 57, 1280, "-M", 480, 480, 480, true},
                            Scale{Line::EfficientNetV2, 79, 1280, "-L", 480, 480, 480, true},
                            Scale{Line::EfficientNetV2, 100, 1280, "-XL", 512, 512, 512, true}};

constexpr double tensorFlowEpsilon = 1e-3;

const Design& designOf(const MobileParts& parts, const Checkpoint& checkpoint) {
    std::string signature;
    for (const MobileStage& stage : parts.stages) {
        const MobileBlock& block = stage.front();
        const Shape& kernel = checkpoint.kernelOf(block.spatial.convolution);
        const char* depthwise = block.expand ? "i" : "d";
        const char* full = block.project ? "f" : "p";
        signature += std::string(signature.empty() ? "" : " ") + (kernel[1] == 1 ? depthwise : full) +
                     std::to_string(kernel[2]) + (block.excitation ? "e" : "");
    }
    const auto* found = std::ranges::find(designs, signature, &Design::signature);
    if (found == designs.end()) {
        throw InputError("no published variant has its stages, and weights do not say what they compute");
    }
    return *found;
}

Scale scaleOf(Line line, const MobileParts& parts, const Checkpoint& checkpoint) {
    std::size_t blocks = 0;
    for (const MobileStage& stage : parts.stages) {
        blocks += stage.size();
    }
    const std::int64_t lastWidth = checkpoint.widthOf(parts.last.convolution);
    for (const Scale& scale : scales) {
        if (scale.line == line && scale.blocks == blocks && scale.lastWidth == lastWidth) {
            return scale;
        }
    }
    return {.line = line, .isPorted = line == Line::Minimal || line == Line::Lite};
}

void followTorchvision(MobileVariant& variant, const Scale& scale) {
    const std::string_view suffix = scale.suffix;
    if (scale.isPorted || scale.line == Line::MobileNetV3 || scale.line == Line::EfficientNetV2) {
        variant.epsilon = tensorFlowEpsilon;
    }
    const bool bicubic = scale.line == Line::EfficientNet || suffix == "-L";
    variant.usual =
        centreCrop(scale.side, scale.resized, bicubic ? Interpolation::Bicubic : Interpolation::Bilinear);
    if (suffix == "-L") {
        variant.usual.mean = variant.usual.std = halves;
    }
}

void followTimm(MobileVariant& variant, const Scale& scale, const StatedNetwork& stated) {
    const bool ported = stated.isBare() ? scale.isPorted : stated.kind.starts_with("tf_");
    if (ported) {
        variant.epsilon = tensorFlowEpsilon;
        variant.padding = Padding::Same;
    }
    variant.usual =
        centreCrop(scale.timmSide, ported ? scale.resized : scale.timmSide / 0.875, Interpolation::Bicubic);
    const bool isSeriesB = std::string_view(scale.suffix).starts_with("-B");
    if (ported && !isSeriesB) {
        variant.usual.mean = variant.usual.std = halves;
    }
    if (stated.isBare() && scale.line != Line::MobileNetV2) {
        variant.notes.push_back(
            std::string("timm's tf_ variants have the same tensors as its others, but pad and "
                        "normalise differently. These weights are run as ") +
            (ported ? "a tf_ variant's" : "those of a variant without tf_") +
            "; if that is wrong, open the model's folder with its config.json." +
            (scale.line == Line::EfficientNet ? " An anti-aliased one must be exported." : ""));
    }
}

void followTransformers(MobileVariant& variant, const StatedNetwork& stated) {
    variant.activation = activationOf(stated, variant.activation);
    variant.epsilon = stated.epsilon.value_or(tensorFlowEpsilon);
    variant.padding = stated.padsAsTensorFlow.value_or(true) ? Padding::Same : Padding::Centred;
    variant.usual.mean = variant.usual.std = halves;
}

} // namespace

MobileVariant identify(const MobileParts& parts, const Checkpoint& checkpoint, const StatedNetwork& stated) {
    const Design& design = designOf(parts, checkpoint);
    const Scale scale = scaleOf(design.line, parts, checkpoint);
    MobileVariant variant{.title = std::string(design.title) + scale.suffix,
                          .strides = design.strides,
                          .activation = design.activation,
                          .reluStages = design.reluStages,
                          .isV3 = design.line == Line::MobileNetV3 || design.line == Line::Minimal};
    switch (parts.source) {
    case MobileSource::Torchvision:
        followTorchvision(variant, scale);
        break;
    case MobileSource::Timm:
        followTimm(variant, scale, stated);
        break;
    case MobileSource::Transformers:
        followTransformers(variant, stated);
        break;
    }
    return variant;
}

} // namespace oodscope

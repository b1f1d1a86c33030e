#include "model/families/family.h"
#include "model/families/resnet_body.h"

#include <algorithm>

namespace oodscope {
namespace {

constexpr ResNetNames transformersResNet{"embedder.embedder.convolution",
                                         "embedder.embedder.normalization",
                                         "encoder.stages.#.layers.#.",
                                         "layer.#.convolution",
                                         "layer.#.normalization",
                                         0,
                                         ".convolution",
                                         ".normalization"};

ResNetSpec stemOf(const Checkpoint& checkpoint, const ResNetNames& names) {
    if (checkpoint.hasPrefix("conv1.1.")) {
        const std::int64_t inputChannels = checkpoint.inputChannelsOf("conv1.0");
        const std::int64_t width = checkpoint.widthOf("conv1.6");
        return {.imageNetStem = true,
                .inputChannels = inputChannels,
                .stemWidth = width,
                .deepStem = Shape{checkpoint.widthOf("conv1.0"), checkpoint.widthOf("conv1.3")}};
    }
    const Shape& stem = checkpoint.kernelOf(names.stem);
    return {.imageNetStem = stem[2] == 7,
            .inputChannels = checkpoint.inputChannelsOf(names.stem),
            .stemWidth = stem[0]};
}

ResNetSpec specOf(const Checkpoint& checkpoint, const ResNetNames& names) {
    const auto inFirstBlock = [&](std::int64_t stage, const char* part, std::int64_t index) {
        return numbered(names.block, names.first + stage, 0) + numbered(part, names.first + index);
    };
    ResNetSpec spec = stemOf(checkpoint, names);
    spec.bottleneck = checkpoint.hasPrefix(inFirstBlock(0, names.convolution, 2)) ||
                      checkpoint.hasPrefix(inFirstBlock(0, names.norm, 2));
    for (std::int64_t stage = 0; checkpoint.hasPrefix(inFirstBlock(stage, "", 0)); ++stage) {
        ResNetStage found{
            .innerWidth = checkpoint.widthOf(inFirstBlock(stage, names.convolution, 0)),
            .width = checkpoint.widthOf(inFirstBlock(stage, names.convolution, spec.bottleneck ? 2 : 1))};
        while (checkpoint.hasPrefix(numbered(names.block, names.first + stage, found.blocks))) {
            ++found.blocks;
        }
        spec.stages.push_back(found);
        for (const char* name : {"downsample", "shortcut"}) {
            if (checkpoint.hasPrefix(inFirstBlock(stage, name, 0) + ".")) {
                spec.projection = name;
            }
        }
    }
    spec.pooledShortcuts = checkpoint.hasEnding("downsample.2.running_var");
    if (spec.bottleneck) {
        const std::int64_t perGroup = checkpoint.kernelOf(inFirstBlock(0, names.convolution, 1))[1];
        spec.groups = std::max<std::int64_t>(1, spec.stages[0].innerWidth / perGroup);
    }
    // Only the paper's three-stage networks do without projections. Elsewhere their absence is damage.
    if (spec.projection.empty() && (spec.imageNetStem || spec.stages.size() != 3)) {
        spec.projection = "downsample";
    }
    return spec;
}

} // namespace

std::optional<Backbone> readResNet(Checkpoint& checkpoint, const StatedNetwork& stated) {
    const bool fromTransformers =
        checkpoint.unwrapAt("embedder.embedder.", "encoder.stages.0.layers.0.layer.");
    if (!fromTransformers && !checkpoint.unwrapAt("layer1.0.")) {
        return std::nullopt;
    }
    // transformers applies another activation in some places only.
    if (activationOf(stated, Activation::Relu) != Activation::Relu) {
        throw InputError("its activation is " + stated.activation);
    }
    const ResNetNames& names = fromTransformers ? transformersResNet : torchvisionResNet;
    ResNetSpec spec = specOf(checkpoint, names);
    spec.stridesFirstStage = stated.stridesFirstStage;
    spec.stridesBeforeBottleneck = stated.stridesBeforeBottleneck;

    Backbone backbone{.builder = Builder(spec.inputChannels),
                      .usual = usualPreprocessing(spec.usualInput()),
                      .isAllRelu = true};
    backbone.features = appendResNet(backbone.builder, spec, names);
    if (fromTransformers || !spec.deepStem.empty()) {
        backbone.usual.interpolation = Interpolation::Bicubic;
    }
    if (fromTransformers) {
        backbone.usual.resize = Resize::FloorCrop;
    }
    if (!spec.imageNetStem && spec.stages.size() > 3 && spec.projection == "downsample" &&
        !stated.kind.ends_with("-cifar")) {
        backbone.notes.emplace_back(
            "The weights do not say whether a max-pool follows the first convolution. None is "
            "run, as is usual for small images; if yours has one, export it.");
    } else if (spec.imageNetStem && stated.isBare()) {
        backbone.notes.emplace_back(
            "The weights are run as a standard ResNet's. An anti-aliased or dilated one, "
            "or one converted from Caffe, has the same tensors: export such a model.");
    }
    return backbone;
}

} // namespace oodscope

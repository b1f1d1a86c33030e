// Sandler et al., "MobileNetV2", CVPR 2018; Howard et al., "Searching for MobileNetV3", ICCV 2019;
// Tan and Le, "EfficientNet", ICML 2019, and "EfficientNetV2", ICML 2021.
#include "model/families/family.h"
#include "model/families/mobile_variant.h"

namespace oodscope {
namespace {

struct Body {
    Builder& builder;
    const Checkpoint& checkpoint;
    const MobileVariant& variant;

    Flow convolve(Flow x, const MobileUnit& unit, std::int64_t side, Convolution layer) const {
        layer.name = unit.convolution;
        layer.norm = {unit.norm, variant.epsilon};
        layer.padding = variant.padding;
        const std::int64_t width = layer.groups > 1 ? x.channels : checkpoint.widthOf(unit.convolution);
        return builder.convolve(x, width, side, std::move(layer));
    }

    Flow excite(Flow x, const Excitation& names) const {
        Flow gate = builder.convolve(builder.apply(x, Mean{}), checkpoint.widthOf(names.reduce), 1,
                                     {.name = names.reduce,
                                      .hasBias = true,
                                      .activation = variant.isV3 ? Activation::Relu : variant.activation});
        gate = builder.convolve(gate, x.channels, 1,
                                {.name = names.expand,
                                 .hasBias = true,
                                 .activation = variant.isV3 ? Activation::HardSigmoid : Activation::Sigmoid});
        return builder.apply(x, Product{.factor = gate.slot});
    }

    Flow block(Flow input, const MobileBlock& parts, std::int64_t stride, Activation activation) const {
        const std::int64_t width = checkpoint.widthOf(parts.project.value_or(parts.spatial).convolution);
        const auto skipped = parts.mayHaveShortcut && stride == 1 && width == input.channels
                                 ? std::optional(input.slot)
                                 : std::nullopt;
        Flow x = parts.expand ? convolve(input, *parts.expand, 1, {.activation = activation}) : input;
        const Shape& kernel = checkpoint.kernelOf(parts.spatial.convolution);
        x = convolve(x, parts.spatial, kernel[2] | 1,
                     {.stride = stride,
                      .groups = parts.expand || kernel[1] == 1 ? x.channels : 1,
                      .add = parts.project ? std::nullopt : skipped,
                      .activation = activation,
                      .addsLast = true});
        if (parts.excitation) {
            x = excite(x, *parts.excitation);
        }
        return parts.project ? convolve(x, *parts.project, 1, {.add = skipped}) : x;
    }

    /// MobileNetV3's layer between the pool and the classifier.
    Flow hiddenLayer(Flow x, MobileSource source) const {
        if (source == MobileSource::Timm) {
            return builder.convolve(x, checkpoint.widthOf("conv_head"), 1,
                                    {.name = "conv_head", .hasBias = true, .activation = variant.activation});
        }
        // torchvision keeps it in the classifier, which fine-tuning may have replaced whole. Another width
        // means that it has.
        const std::string name = "classifier.0";
        if (!checkpoint.hasPrefix(name + ".")) {
            return x;
        }
        const std::int64_t width = checkpoint.widthOf(name);
        const bool isPublished = (x.channels == 960 && width == 1280) || (x.channels == 576 && width == 1024);
        return isPublished ? builder.linear(x, width, {.name = name, .activation = Activation::HardSwish})
                           : x;
    }
};

} // namespace

std::optional<Backbone> readMobileNet(Checkpoint& checkpoint, const StatedNetwork& stated) {
    const std::optional<MobileParts> parts = findMobileParts(checkpoint);
    if (!parts) {
        return std::nullopt;
    }
    const MobileVariant variant = identify(*parts, checkpoint, stated);
    Builder builder(checkpoint.inputChannelsOf(parts->stem.convolution));
    const Body body{builder, checkpoint, variant};
    Flow x = body.convolve(builder.input(), parts->stem, 3, {.stride = 2, .activation = variant.activation});
    for (std::size_t stage = 0; stage < parts->stages.size(); ++stage) {
        std::int64_t stride = variant.strides.at(stage) - '0';
        for (const MobileBlock& block : parts->stages[stage]) {
            x = body.block(x, block, stride,
                           stage < variant.reluStages ? Activation::Relu : variant.activation);
            stride = 1;
        }
    }
    x = builder.apply(body.convolve(x, parts->last, 1, {.activation = variant.activation}), Mean{});
    if (variant.isV3) {
        x = body.hiddenLayer(x, parts->source);
    }
    builder.network.title = variant.title;
    return Backbone{
        .builder = std::move(builder), .features = x, .usual = variant.usual, .notes = variant.notes};
}

} // namespace oodscope

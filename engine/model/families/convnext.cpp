// Liu et al., "A ConvNet for the 2020s", CVPR 2022.
#include "model/families/family.h"

namespace oodscope {
namespace {

struct Layout {
    const char* stem;
    const char* stemNorm;
    const char* reduction; ///< A norm and a convolution, numbered 0 and 1.
    const char* block;
    const char* depthwise;
    const char* norm;
    const char* expand;
    const char* project;
    const char* scale;
    const char* lastNorm;
    double lastEpsilon = 1e-6;
    /// torchvision counts the reductions among the stages, and keeps a scale as channels × 1 × 1.
    bool fromTorchvision = false;
};

constexpr std::array layouts{
    Layout{"features.0.0", "features.0.1", "features.#.#", "features.#.#.", "block.0", "block.2", "block.3",
           "block.5", "layer_scale", "classifier.0", 1e-6, true},
    // timm
    Layout{"stem.0", "stem.1", "stages.#.downsample.#", "stages.#.blocks.#.", "conv_dw", "norm", "mlp.fc1",
           "mlp.fc2", "gamma", "head.norm"},
    // The authors'
    Layout{"downsample_layers.0.0", "downsample_layers.0.1", "downsample_layers.#.#", "stages.#.#.", "dwconv",
           "norm", "pwconv1", "pwconv2", "gamma", "norm"},
    // transformers
    Layout{"embeddings.patch_embeddings", "embeddings.layernorm", "encoder.stages.#.downsampling_layer.#",
           "encoder.stages.#.layers.#.", "dwconv", "layernorm", "pwconv1", "pwconv2", "layer_scale_parameter",
           "layernorm", 1e-12}};

std::string blockName(const Layout& layout, std::int64_t stage, std::int64_t index) {
    return numbered(layout.block, layout.fromTorchvision ? 2 * stage + 1 : stage, index);
}

struct Variant {
    std::int64_t width;
    std::int64_t blocks;
    const char* title;
    double torchvisionResize = 232;
    double epsilon = 1e-6;
};

Variant variantOf(const Checkpoint& checkpoint, const Layout& layout) {
    constexpr std::array published{
        Variant{40, 12, "ConvNeXt-Atto"},   Variant{48, 12, "ConvNeXt-Femto"},
        Variant{64, 12, "ConvNeXt-Pico"},   Variant{80, 14, "ConvNeXt-Nano"},
        Variant{96, 18, "ConvNeXt-T", 236}, Variant{96, 36, "ConvNeXt-S", 230},
        Variant{128, 36, "ConvNeXt-B"},     Variant{192, 36, "ConvNeXt-L"},
        Variant{256, 36, "ConvNeXt-XL"},    Variant{384, 40, "ConvNeXt-XXL", 232, 1e-5}};
    Variant found{checkpoint.widthOf(layout.stem), 0, "ConvNeXt"};
    for (std::int64_t stage = 0; checkpoint.hasPrefix(blockName(layout, stage, 0)); ++stage) {
        for (std::int64_t index = 0; checkpoint.hasPrefix(blockName(layout, stage, index)); ++index) {
            ++found.blocks;
        }
    }
    for (const Variant& variant : published) {
        if (variant.width == found.width && variant.blocks == found.blocks) {
            return variant;
        }
    }
    return found;
}

class Reader {
public:
    Reader(const Checkpoint& checkpoint, const Layout& layout, const StatedNetwork& stated)
        : checkpoint_(checkpoint), layout_(layout), builder_(checkpoint.inputChannelsOf(layout.stem)),
          variant_(variantOf(checkpoint, layout)), activation_(activationOf(stated, Activation::Gelu)),
          lastEpsilon_(stated.epsilon.value_or(variant_.epsilon == Variant{}.epsilon ? layout.lastEpsilon
                                                                                     : variant_.epsilon)) {}

    Backbone read() && {
        Flow x = normalise(patchify(builder_.input(), layout_.stem), layout_.stemNorm);
        for (std::int64_t stage = 0; checkpoint_.hasPrefix(blockName(layout_, stage, 0)); ++stage) {
            if (stage > 0) {
                const std::int64_t number = layout_.fromTorchvision ? 2 * stage : stage;
                x = patchify(normalise(x, numbered(layout_.reduction, number, 0)),
                             numbered(layout_.reduction, number, 1));
            }
            for (std::int64_t index = 0; checkpoint_.hasPrefix(blockName(layout_, stage, index)); ++index) {
                x = block(x, blockName(layout_, stage, index));
            }
        }
        x = pool(x);
        builder_.network.title = variant_.title;
        return {.builder = std::move(builder_),
                .features = x,
                .usual = layout_.fromTorchvision
                             ? centreCrop(224, variant_.torchvisionResize, Interpolation::Bilinear)
                             : centreCrop(224, 256, Interpolation::Bicubic)};
    }

private:
    Flow normalise(Flow x, const std::string& name) { return builder_.layerNorm(x, name, variant_.epsilon); }

    Flow patchify(Flow x, const std::string& name) {
        const Shape& kernel = checkpoint_.kernelOf(name);
        return builder_.convolve(
            x, kernel[0], kernel[2],
            {.name = name, .hasBias = true, .stride = kernel[2], .padding = Padding::None});
    }

    Flow block(Flow x, const std::string& prefix) {
        // timm's small variants keep their linear layers as 1×1 convolutions.
        const auto mix = [&](Flow input, std::int64_t width, Convolution layer) {
            const auto stored = checkpoint_.entries().find(layer.weight());
            layer.hasBias = true;
            return stored != checkpoint_.entries().end() && stored->second.shape.size() == 4
                       ? builder_.convolve(input, width, 1, std::move(layer))
                       : builder_.linear(input, width, std::move(layer));
        };
        const std::string depthwise = prefix + layout_.depthwise;
        const std::string expand = prefix + layout_.expand;
        const std::string scale = checkpoint_.hasEnding(layout_.scale) ? prefix + layout_.scale : "";
        Flow y = builder_.convolve(x, x.channels, checkpoint_.kernelOf(depthwise)[2] | 1,
                                   {.name = depthwise, .hasBias = true, .groups = x.channels});
        y = mix(normalise(y, prefix + layout_.norm), checkpoint_.widthOf(expand),
                {.name = expand, .activation = activation_});
        y = mix(y, x.channels, {.name = prefix + layout_.project, .scale = scale, .add = x.slot});
        if (layout_.fromTorchvision && !scale.empty()) {
            builder_.network.tensors.at(scale).shape = {x.channels, 1, 1};
        }
        return y;
    }

    Flow pool(Flow x) {
        if (checkpoint_.hasPrefix("norm_pre.")) {
            return builder_.apply(normalise(x, "norm_pre"), Mean{});
        }
        x = builder_.layerNorm(builder_.apply(x, Mean{}), layout_.lastNorm, lastEpsilon_);
        const std::string hidden = "head.pre_logits.fc";
        return checkpoint_.hasPrefix(hidden)
                   ? builder_.linear(x, checkpoint_.widthOf(hidden),
                                     {.name = hidden, .activation = Activation::Gelu})
                   : x;
    }

    const Checkpoint& checkpoint_;
    const Layout& layout_;
    Builder builder_;
    Variant variant_;
    Activation activation_;
    double lastEpsilon_;
};

} // namespace

std::optional<Backbone> readConvNeXt(Checkpoint& checkpoint, const StatedNetwork& stated) {
    for (const Layout& layout : layouts) {
        const std::string first = blockName(layout, 0, 0);
        if (checkpoint.unwrapAt(first + layout.project + ".", first + layout.depthwise + ".")) {
            return Reader(checkpoint, layout, stated).read();
        }
    }
    return std::nullopt;
}

} // namespace oodscope

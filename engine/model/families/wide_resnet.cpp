// Zagoruyko and Komodakis, "Wide Residual Networks", BMVC 2016, in its form for CIFAR.
#include "model/families/family.h"

namespace oodscope {
namespace {

/// The two public ports differ in more than their names.
struct Layout {
    const char* block;
    const char* projection;
    bool hasBiases;
    bool stridesLate;       ///< In a block's second convolution.
    bool projectsActivated; ///< The shortcut starts after the block's first norm and ReLU.
    Preprocessing usual;
};

constexpr std::array layouts{// xternalz/WideResNet-pytorch, which most work on outlier detection uses.
                             Layout{"block#.layer.#.", "convShortcut", false, false, true, cifarByPixel},
                             // meliketoy/wide-resnet.pytorch
                             Layout{"layer#.#.", "shortcut.0", true, true, false, cifarByImage}};

Flow block(Builder& builder, Flow x, const Layout& layout, const std::string& prefix, std::int64_t width,
           std::int64_t stride) {
    const bool bias = layout.hasBiases;
    const Flow activated = builder.batchNorm(x, prefix + "bn1", Activation::Relu);
    if (stride != 1 || x.channels != width) {
        x = builder.convolve(layout.projectsActivated ? activated : x, width, 1,
                             {.name = prefix + layout.projection, .hasBias = bias, .stride = stride});
    }
    const std::int64_t late = layout.stridesLate ? stride : 1;
    const Flow inner = builder.convolve(activated, width, 3,
                                        {.name = prefix + "conv1",
                                         .hasBias = bias,
                                         .norm = Norm{prefix + "bn2"},
                                         .stride = stride / late,
                                         .activation = Activation::Relu});
    return builder.convolve(inner, width, 3,
                            {.name = prefix + "conv2", .hasBias = bias, .stride = late, .add = x.slot});
}

Backbone backboneOf(const Checkpoint& checkpoint, const Layout& layout) {
    constexpr std::int64_t stages = 3;
    constexpr std::int64_t narrowestWidth = 16;
    const auto stageWidth = [&](std::int64_t stage) {
        return checkpoint.widthOf(numbered(layout.block, stage, 0) + "conv1");
    };
    Builder builder(checkpoint.inputChannelsOf("conv1"));
    Flow x = builder.convolve(builder.input(), checkpoint.widthOf("conv1"), 3,
                              {.name = "conv1", .hasBias = layout.hasBiases});
    std::int64_t depth = 4;
    for (std::int64_t stage = 1; stage <= stages; ++stage) {
        const std::int64_t width = stageWidth(stage);
        for (std::int64_t index = 0; checkpoint.hasPrefix(numbered(layout.block, stage, index)); ++index) {
            x = block(builder, x, layout, numbered(layout.block, stage, index), width,
                      stage > 1 && index == 0 ? 2 : 1);
            depth += 2;
        }
    }
    x = builder.apply(builder.batchNorm(x, "bn1", Activation::Relu), Mean{});
    builder.network.title = numbered("WideResNet-#-#", depth, stageWidth(1) / narrowestWidth);
    return {.builder = std::move(builder), .features = x, .usual = layout.usual, .isAllRelu = true};
}

} // namespace

std::optional<Backbone> readWideResNet(Checkpoint& checkpoint, const StatedNetwork& /*stated*/) {
    for (const Layout& layout : layouts) {
        // Only its biases tell the second port's names from a ResNet's.
        const std::string first = numbered(layout.block, 1, 0);
        if (layout.hasBiases
                ? checkpoint.unwrapAt(first + "conv1.bias") || checkpoint.unwrapAt(first + "conv2.bias")
                : checkpoint.unwrapAt(first)) {
            Backbone backbone = backboneOf(checkpoint, layout);
            backbone.notes.emplace_back(
                "The weights are run as a standard WideResNet's, with ReLU. One with leaky "
                "ReLU or SiLU, such as FixMatch's, has the same tensors: export such a model.");
            return backbone;
        }
    }
    return std::nullopt;
}

} // namespace oodscope

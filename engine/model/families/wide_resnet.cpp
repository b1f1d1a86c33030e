// Zagoruyko and Komodakis, "Wide Residual Networks", BMVC 2016, in its form for CIFAR.
#include "model/families/family.h"
#include "model/families/named.h"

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

constexpr std::int64_t narrowestWidth = 16;

struct Stage {
    std::int64_t blocks = 0;
    std::int64_t width = 0;
};

using Stages = std::array<Stage, 3>;

Flow appendStages(Builder& builder, const Layout& layout, std::int64_t stemWidth, const Stages& stages) {
    Flow x = builder.convolve(builder.input(), stemWidth, 3, {.name = "conv1", .hasBias = layout.hasBiases});
    std::int64_t depth = 4;
    for (std::int64_t stage = 0; stage < std::ssize(stages); ++stage) {
        for (std::int64_t index = 0; index < stages[stage].blocks; ++index) {
            x = block(builder, x, layout, numbered(layout.block, stage + 1, index), stages[stage].width,
                      stage > 0 && index == 0 ? 2 : 1);
            depth += 2;
        }
    }
    builder.network.title = numbered("WideResNet-#-#", depth, stages.front().width / narrowestWidth);
    return builder.apply(builder.batchNorm(x, "bn1", Activation::Relu), Mean{});
}

Backbone backboneOf(const Checkpoint& checkpoint, const Layout& layout) {
    Builder builder(checkpoint.inputChannelsOf("conv1"));
    Stages stages;
    for (std::int64_t number = 1; Stage& stage : stages) {
        stage.width = checkpoint.widthOf(numbered(layout.block, number, 0) + "conv1");
        while (checkpoint.hasPrefix(numbered(layout.block, number, stage.blocks))) {
            ++stage.blocks;
        }
        ++number;
    }
    const Flow features = appendStages(builder, layout, checkpoint.widthOf("conv1"), stages);
    return {.builder = std::move(builder), .features = features, .usual = layout.usual, .isAllRelu = true};
}

} // namespace

Flow appendWideResNet(Builder& builder, std::int64_t depth, std::int64_t widening) {
    const std::int64_t blocks = (depth - 4) / 6;
    const std::int64_t width = narrowestWidth * widening;
    return appendStages(builder, layouts.front(), narrowestWidth,
                        {{{blocks, width}, {blocks, 2 * width}, {blocks, 4 * width}}});
}

std::optional<Backbone> readWideResNet(Checkpoint& checkpoint, const StatedNetwork& stated) {
    for (const Layout& layout : layouts) {
        // Only its biases tell the second port's names from a ResNet's.
        const std::string first = numbered(layout.block, 1, 0);
        if (layout.hasBiases
                ? checkpoint.unwrapAt(first + "conv1.bias") || checkpoint.unwrapAt(first + "conv2.bias")
                : checkpoint.unwrapAt(first)) {
            Backbone backbone = backboneOf(checkpoint, layout);
            if (stated.isBare()) {
                backbone.notes.emplace_back(
                    "The weights are run as a standard WideResNet's, with ReLU. One with leaky "
                    "ReLU or SiLU, such as FixMatch's, has the same tensors: export such a model.");
            }
            return backbone;
        }
    }
    return std::nullopt;
}

} // namespace oodscope

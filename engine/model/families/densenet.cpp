// Huang et al., "Densely Connected Convolutional Networks", CVPR 2017.
#include "model/families/family.h"
#include "model/families/named.h"

namespace oodscope {
namespace {

struct Layout {
    const char* transitionNorm;
    const char* transition;
    const char* layer;
    std::int64_t firstLayer;
    const char* stem;
    const char* norm;
    std::array<const char*, 2> lastNorms;
    Preprocessing usualForCifar;
    bool newChannelsFirst = false;
};

constexpr std::array layouts{
    // torchvision, timm and gpleiss/efficient_densenet_pytorch
    Layout{"features.transition#.norm",
           "features.transition#.conv",
           "features.denseblock#.denselayer#.",
           1,
           "features.conv0",
           "norm",
           {"features.norm5", "features.norm_final"},
           cifarByPixel},
    // andreasveit/densenet-pytorch, which ODIN and its successors use.
    Layout{"trans#.bn1", "trans#.conv1", "block#.layer.#.", 0, "conv1", "bn", {"bn1", "bn"}, cifarByPixel},
    // bamos/densenet.pytorch and bearpaw/pytorch-classification
    Layout{"trans#.bn1", "trans#.conv1", "dense#.#.", 0, "conv1", "bn", {"bn1", "bn"}, cifarByImage},
    // kuangliu/pytorch-cifar
    Layout{"trans#.bn", "trans#.conv", "dense#.#.", 0, "conv1", "bn", {"bn", "bn1"}, cifarByImage, true}};

class Reader {
public:
    Reader(const Checkpoint& checkpoint, const Layout& layout)
        : checkpoint_(checkpoint), layout_(layout), builder_(checkpoint.inputChannelsOf(layout.stem)),
          // The files that torchvision publishes still have norm.1 for norm1.
          dot_(checkpoint.hasEnding(".norm.1.running_var") ? "." : ""),
          bottleneck_(checkpoint.hasEnding("." + std::string(layout.norm) + dot_ + "2.running_var")) {}

    Backbone read() && {
        const bool forImageNet = checkpoint_.kernelOf(layout_.stem)[2] == 7;
        Flow x = stem(forImageNet);
        std::int64_t depth = 1;
        for (std::int64_t block = 1; hasLayer(block, layout_.firstLayer); ++block) {
            if (block > 1) {
                x = transition(x, block - 1);
            }
            for (std::int64_t index = layout_.firstLayer; hasLayer(block, index); ++index) {
                x = grow(x, numbered(layout_.layer, block, index));
                depth += bottleneck_ ? 2 : 1;
            }
            ++depth;
        }
        const auto [usual, other] = layout_.lastNorms;
        x = builder_.batchNorm(x, checkpoint_.hasPrefix(std::string(other) + ".") ? other : usual,
                               Activation::Relu);
        x = builder_.apply(x, Mean{});
        builder_.network.title =
            numbered(bottleneck_ && !forImageNet ? "DenseNet-BC-#" : "DenseNet-#", depth) +
            (forImageNet ? "" : " (CIFAR form)");
        return {.builder = std::move(builder_),
                .features = x,
                .usual = forImageNet ? Preprocessing{} : layout_.usualForCifar,
                .isAllRelu = true};
    }

private:
    bool hasLayer(std::int64_t block, std::int64_t index) const {
        return checkpoint_.hasPrefix(numbered(layout_.layer, block, index));
    }

    Flow convolve(Flow x, std::int64_t side, const Convolution& layer) {
        return builder_.convolve(x, checkpoint_.widthOf(layer.name), side, layer);
    }

    Flow stem(bool forImageNet) {
        if (!forImageNet) {
            return convolve(builder_.input(), 3, {.name = layout_.stem});
        }
        const Flow x = convolve(builder_.input(), 7,
                                {.name = layout_.stem,
                                 .norm = Norm{"features.norm0"},
                                 .stride = 2,
                                 .activation = Activation::Relu});
        return builder_.apply(x, MaxPool{});
    }

    Flow grow(Flow x, const std::string& prefix) {
        const std::string norm = prefix + layout_.norm + dot_;
        const std::string convolution = prefix + "conv" + dot_;
        Flow added = builder_.batchNorm(x, norm + "1", Activation::Relu);
        if (bottleneck_) {
            added = convolve(
                added, 1,
                {.name = convolution + "1", .norm = Norm{norm + "2"}, .activation = Activation::Relu});
        }
        added = convolve(added, 3, {.name = convolution + (bottleneck_ ? "2" : "1")});
        return builder_.concatenate(layout_.newChannelsFirst ? std::vector{added, x} : std::vector{x, added});
    }

    /// The paper pools after the convolution. The two commute, and this order takes a quarter of the work.
    Flow transition(Flow x, std::int64_t number) {
        x = builder_.batchNorm(x, numbered(layout_.transitionNorm, number), Activation::Relu);
        return convolve(builder_.apply(x, AveragePool{}), 1, {.name = numbered(layout_.transition, number)});
    }

    const Checkpoint& checkpoint_;
    const Layout& layout_;
    Builder builder_;
    std::string dot_;
    bool bottleneck_;
};

} // namespace

Flow appendDenseNetBc(Builder& builder, std::int64_t depth, std::int64_t growth) {
    // The reader looks only at each kernel's outputs and side, so a sketch of those describes the network.
    const Layout& layout = layouts.front();
    std::map<std::string, Shape> sketch;
    const auto kernel = [&](const std::string& name, std::int64_t width) {
        sketch[name + ".weight"] = {width, builder.input().channels, 3, 3};
    };
    std::int64_t channels = 2 * growth;
    kernel(layout.stem, channels);
    for (std::int64_t block = 1; block <= 3; ++block) {
        for (std::int64_t index = 0; index < (depth - 4) / 6; ++index, channels += growth) {
            const std::string prefix = numbered(layout.layer, block, layout.firstLayer + index);
            kernel(prefix + "conv1", 4 * growth);
            kernel(prefix + "conv2", growth);
            sketch[prefix + layout.norm + "2.running_var"] = {4 * growth};
        }
        channels /= 2;
        kernel(numbered(layout.transition, block), channels);
    }
    Backbone backbone = Reader(Checkpoint(sketch), layout).read();
    builder = std::move(backbone.builder);
    return backbone.features;
}

std::optional<Backbone> readDenseNet(Checkpoint& checkpoint, const StatedNetwork& /*stated*/) {
    for (const Layout& layout : layouts) {
        if (checkpoint.unwrapAt(numbered(layout.transitionNorm, 1) + ".",
                                numbered(layout.layer, 1, layout.firstLayer))) {
            return Reader(checkpoint, layout).read();
        }
    }
    return std::nullopt;
}

} // namespace oodscope

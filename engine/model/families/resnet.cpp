#include "model/families/resnet.h"

#include "model/families/checkpoint.h"
#include "model/families/resnet_body.h"
#include "model/heads.h"

namespace oodscope {
namespace {

struct Body {
    Builder& builder;
    const ResNetSpec& spec;
    const ResNetNames& names;

    Flow stem() const {
        Flow x = builder.input();
        std::int64_t index = 0;
        for (const std::int64_t width : spec.deepStem) {
            x = builder.convolve(x, width, 3,
                                 {.name = numbered("conv1.#", index),
                                  .norm = Norm{numbered("conv1.#", index + 1)},
                                  .stride = index == 0 ? 2 : 1,
                                  .activation = Activation::Relu});
            index += 3;
        }
        const bool wide = spec.imageNetStem && spec.deepStem.empty();
        x = builder.convolve(x, spec.stemWidth, wide ? 7 : 3,
                             {.name = spec.deepStem.empty() ? names.stem : numbered("conv1.#", index),
                              .norm = Norm{names.stemNorm},
                              .stride = wide ? 2 : 1,
                              .activation = Activation::Relu});
        return spec.imageNetStem ? builder.apply(x, MaxPool{}) : x;
    }

    Flow shortcut(Flow x, std::int64_t width, const std::string& prefix, std::int64_t stride) const {
        if (stride == 1 && x.channels == width) {
            return x;
        }
        const std::int64_t growth = width - x.channels;
        if (spec.projection.empty() && growth >= 0 && growth % 2 == 0) {
            return builder.apply(x, PaddedShortcut{.stride = stride, .zerosEachSide = growth / 2}, width);
        }
        const std::string name = prefix + (spec.projection.empty() ? "downsample" : spec.projection);
        if (spec.pooledShortcuts) {
            return builder.convolve(stride == 1 ? x : builder.apply(x, AveragePool{.padding = Padding::Same}),
                                    width, 1, {.name = name + ".1", .norm = Norm{name + ".2"}});
        }
        return builder.convolve(
            x, width, 1,
            {.name = name + names.projection, .norm = Norm{name + names.projectionNorm}, .stride = stride});
    }

    Flow block(Flow x, const ResNetStage& stage, const std::string& prefix, std::int64_t stride) const {
        const Slot skipped = shortcut(x, stage.width, prefix, stride).slot;
        std::int64_t number = names.first;
        const auto convolve = [&](std::int64_t width, std::int64_t side, Convolution layer) {
            layer.name = prefix + numbered(names.convolution, number);
            layer.norm.name = prefix + numbered(names.norm, number++);
            layer.activation = Activation::Relu;
            x = builder.convolve(x, width, side, std::move(layer));
        };
        if (spec.bottleneck) {
            const std::int64_t early = spec.stridesBeforeBottleneck ? stride : 1;
            convolve(stage.innerWidth, 1, {.stride = early});
            convolve(stage.innerWidth, 3, {.stride = stride / early, .groups = spec.groups});
        } else {
            convolve(stage.innerWidth, 3, {.stride = stride});
        }
        convolve(stage.width, spec.bottleneck ? 1 : 3, {.add = skipped});
        return x;
    }
};

std::string titleOf(const ResNetSpec& spec) {
    std::int64_t depth = 2;
    for (const ResNetStage& stage : spec.stages) {
        depth += stage.blocks * (spec.bottleneck ? 3 : 2);
    }
    const bool wide = spec.bottleneck && 2 * spec.stages.back().innerWidth == spec.stages.back().width;
    const char* family = wide ? "Wide ResNet-" : "ResNet-";
    const char* tweak = spec.deepStem.empty() ? "" : "-C";
    return (spec.groups > 1 ? "ResNeXt-" : family) + std::to_string(depth) +
           (spec.pooledShortcuts ? "-D" : tweak) + (spec.imageNetStem ? "" : " (CIFAR form)");
}

ResNetSpec imageNetForm(const std::vector<std::int64_t>& blocks, bool bottleneck, const Head& head) {
    ResNetSpec spec{.imageNetStem = true,
                    .stemWidth = 64,
                    .bottleneck = bottleneck,
                    .projection = "downsample",
                    .head = head};
    std::int64_t width = spec.stemWidth;
    for (const std::int64_t count : blocks) {
        spec.stages.push_back({count, width, bottleneck ? 4 * width : width});
        width *= 2;
    }
    return spec;
}

} // namespace

Flow appendResNet(Builder& builder, const ResNetSpec& spec, const ResNetNames& names) {
    const Body body{builder, spec, names};
    Flow x = body.stem();
    for (std::int64_t stage = 0; stage < std::ssize(spec.stages); ++stage) {
        for (std::int64_t index = 0; index < spec.stages[stage].blocks; ++index) {
            const bool halving = index == 0 && (stage > 0 || spec.stridesFirstStage);
            x = body.block(x, spec.stages[stage], numbered(names.block, names.first + stage, index),
                           halving ? 2 : 1);
        }
    }
    builder.network.title = titleOf(spec);
    return builder.apply(x, Mean{});
}

Network buildResNet(const ResNetSpec& spec) {
    Builder builder(spec.inputChannels);
    const Flow features = appendResNet(builder, spec, torchvisionResNet);
    attachHead(builder.network, spec.head, features.channels);
    return std::move(builder.network);
}

ResNetSpec namedResNet(std::string_view name, const Head& head) {
    const std::int64_t depth = std::stoll(std::string(name.substr(std::string_view("resnet").size())));
    if (depth == 18 || depth == 34 || depth == 50) {
        ResNetSpec spec =
            imageNetForm(depth == 18 ? Shape{2, 2, 2, 2} : Shape{3, 4, 6, 3}, depth == 50, head);
        spec.imageNetStem = !name.ends_with("-cifar");
        return spec;
    }
    const std::int64_t blocks = (depth - 2) / 6;
    return {.stages = {{blocks, 16, 16}, {blocks, 32, 32}, {blocks, 64, 64}}, .head = head};
}

} // namespace oodscope

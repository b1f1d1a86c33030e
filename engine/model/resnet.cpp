#include "model/resnet.h"

#include "core/error.h"
#include "model/heads.h"

namespace oodscope {
namespace {

struct Activation {
    Slot slot = 0;
    std::int64_t channels = 0;
};

class Builder {
public:
    explicit Builder(const ResNetSpec& spec) : spec_(spec) {}

    Network build() && {
        network_.inputChannels = spec_.inputChannels;
        Activation x = convolve({0, spec_.inputChannels}, spec_.stemWidth, spec_.imageNetStem ? 7 : 3,
                                {.name = "conv1", .norm = "bn1", .stride = spec_.imageNetStem ? 2 : 1});
        if (spec_.imageNetStem) {
            x.slot = network_.append(MaxPool{x.slot});
        }
        std::int64_t depth = 2;
        for (std::size_t stage = 0; stage < spec_.stages.size(); ++stage) {
            for (std::int64_t index = 0; index < spec_.stages[stage].blocks; ++index) {
                const std::string prefix =
                    "layer" + std::to_string(stage + 1) + "." + std::to_string(index) + ".";
                x = block(x, spec_.stages[stage], prefix, stage > 0 && index == 0 ? 2 : 1);
                depth += spec_.bottleneck ? 3 : 2;
            }
        }
        attachHead(network_, spec_.head, x.channels);
        network_.title = (spec_.groups > 1 ? "ResNeXt-" : "ResNet-") + std::to_string(depth) +
                         (spec_.imageNetStem ? "" : " (CIFAR form)");
        return std::move(network_);
    }

private:
    Activation convolve(Activation input, std::int64_t width, std::int64_t kernel, Convolution layer) {
        layer.input = input.slot;
        network_.tensors[layer.name + ".weight"] = {{width, input.channels / layer.groups, kernel, kernel}};
        network_.declareNorm(layer.norm, width);
        return {network_.append(std::move(layer)), width};
    }

    Slot shortcut(Activation input, std::int64_t width, const std::string& prefix, std::int64_t stride) {
        if (stride == 1 && input.channels == width) {
            return input.slot;
        }
        const std::int64_t growth = width - input.channels;
        if (spec_.projection.empty() && growth >= 0 && growth % 2 == 0) {
            return network_.append(PaddedShortcut{input.slot, stride, growth / 2});
        }
        const std::string name = prefix + (spec_.projection.empty() ? "downsample" : spec_.projection);
        return convolve(input, width, 1,
                        {.name = name + ".0", .norm = name + ".1", .stride = stride, .relu = false})
            .slot;
    }

    Activation block(Activation input, const ResNetStage& stage, const std::string& prefix,
                     std::int64_t stride) {
        const auto numbered = [&](const char* number, Convolution layer) {
            layer.name = prefix + "conv" + number;
            layer.norm = prefix + "bn" + number;
            return layer;
        };
        const Slot skipped = shortcut(input, stage.width, prefix, stride);
        if (!spec_.bottleneck) {
            const Activation inner = convolve(input, stage.innerWidth, 3, numbered("1", {.stride = stride}));
            return convolve(inner, stage.width, 3, numbered("2", {.add = skipped}));
        }
        // The stride is on the 3×3 convolution, as in torchvision and timm.
        Activation inner = convolve(input, stage.innerWidth, 1, numbered("1", {}));
        inner =
            convolve(inner, stage.innerWidth, 3, numbered("2", {.stride = stride, .groups = spec_.groups}));
        return convolve(inner, stage.width, 1, numbered("3", {.add = skipped}));
    }

    const ResNetSpec& spec_;
    Network network_;
};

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

Network buildResNet(const ResNetSpec& spec) {
    return Builder(spec).build();
}

ResNetSpec namedResNet(std::string_view name, const Head& head) {
    if (name == "resnet18") {
        return imageNetForm({2, 2, 2, 2}, false, head);
    }
    if (name == "resnet34" || name == "resnet50") {
        return imageNetForm({3, 4, 6, 3}, name == "resnet50", head);
    }
    for (const std::int64_t blocks : {1, 2, 3, 5, 7, 9, 18}) {
        if (name == "resnet" + std::to_string(6 * blocks + 2)) {
            return {.stages = {{blocks, 16, 16}, {blocks, 32, 32}, {blocks, 64, 64}}, .head = head};
        }
    }
    throw InputError(
        "There is no architecture called " + std::string(name) +
        ". For small images there are resnet8, resnet14, resnet20, resnet32, resnet44, resnet56 and "
        "resnet110; for photos, resnet18, resnet34 and resnet50.");
}

} // namespace oodscope

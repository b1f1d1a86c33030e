#include "model/recognise.h"

#include "core/error.h"
#include "model/heads.h"

#include <algorithm>

namespace oodscope {
namespace {

bool hasPrefix(const Weights& weights, const std::string& prefix) {
    const auto next = weights.lower_bound(prefix);
    return next != weights.end() && next->first.starts_with(prefix);
}

/// What wrappers such as DataParallel, torch.compile and Lightning put before the network's own names.
std::optional<std::string> wrapperPrefix(const Weights& weights) {
    constexpr std::string_view firstBlock = "layer1.0.";
    for (const auto& [name, tensor] : weights) {
        const std::size_t at = name.find(firstBlock);
        if (at != std::string::npos && (at == 0 || name[at - 1] == '.')) {
            return name.substr(0, at);
        }
    }
    return std::nullopt;
}

Weights unwrapped(const Weights& checkpoint, const std::string& prefix) {
    Weights weights;
    for (const auto& [name, tensor] : checkpoint) {
        if (name.ends_with("num_batches_tracked")) {
            continue;
        }
        const std::string own = name.starts_with(prefix) ? name.substr(prefix.size()) : name;
        if (!weights.emplace(own, tensor).second) {
            throw InputError("the tensor " + own + " is there twice");
        }
    }
    return weights;
}

at::IntArrayRef shapeOf(const Weights& weights, const std::string& name, std::int64_t dimensions) {
    const auto found = weights.find(name);
    if (found == weights.end()) {
        throw InputError("the tensor " + name + " is missing");
    }
    if (found->second.dim() != dimensions || found->second.numel() == 0) {
        throw InputError(c10::str("the tensor ", name, " has the shape ", found->second.sizes()));
    }
    return found->second.sizes();
}

Head headOf(const Weights& weights) {
    Head head = standardHead(HeadKind::Linear, 0);
    // "fc.1" is a head that was replaced by dropout and a linear layer.
    for (const char* name : {"fc", "linear", "classifier", "head", "fc.0", "fc.1"}) {
        if (weights.contains(std::string(name) + ".weight")) {
            head.name = name;
            head.hasBias = weights.contains(head.name + ".bias");
            break;
        }
    }
    for (const HeadNames& names : headNames) {
        if (names.kind != HeadKind::Linear && hasPrefix(weights, std::string(names.tensor) + ".")) {
            head = standardHead(names.kind, 0);
        }
    }
    head.classes = shapeOf(weights, head.name + ".weight", 2)[0];
    if (head.kind != HeadKind::Linear && head.classes < 2) {
        throw InputError("its DeConf head has only one class");
    }
    return head;
}

ResNetSpec specOf(const Weights& weights) {
    const at::IntArrayRef stem = shapeOf(weights, "conv1.weight", 4);
    ResNetSpec spec{.imageNetStem = stem[2] == 7,
                    .inputChannels = stem[1] == 1 ? 1 : 3,
                    .stemWidth = stem[0],
                    .bottleneck =
                        hasPrefix(weights, "layer1.0.conv3.") || hasPrefix(weights, "layer1.0.bn3."),
                    .head = headOf(weights)};
    for (int number = 1; hasPrefix(weights, "layer" + std::to_string(number) + "."); ++number) {
        const std::string layer = "layer" + std::to_string(number) + ".";
        ResNetStage stage{
            .innerWidth = shapeOf(weights, layer + "0.conv1.weight", 4)[0],
            .width = shapeOf(weights, layer + (spec.bottleneck ? "0.conv3.weight" : "0.conv2.weight"), 4)[0]};
        while (hasPrefix(weights, layer + std::to_string(stage.blocks) + ".")) {
            ++stage.blocks;
        }
        spec.stages.push_back(stage);
        for (const char* name : {"downsample", "shortcut"}) {
            if (hasPrefix(weights, layer + "0." + name + ".")) {
                spec.projection = name;
            }
        }
    }
    if (spec.bottleneck) {
        spec.groups = std::max<std::int64_t>(1, spec.stages[0].innerWidth /
                                                    shapeOf(weights, "layer1.0.conv2.weight", 4)[1]);
    }
    // Only the paper's three-stage networks do without projections. Elsewhere their absence is damage.
    if (spec.projection.empty() && (spec.imageNetStem || spec.stages.size() != 3)) {
        spec.projection = "downsample";
    }
    return spec;
}

} // namespace

RecognisedModel recognise(const Weights& checkpoint) {
    const auto prefix = wrapperPrefix(checkpoint);
    if (!prefix) {
        throw InputError("holds the weights of a network that is not a ResNet" +
                         (checkpoint.empty() ? "" : " (one tensor is " + checkpoint.begin()->first + ")") +
                         ", and weights alone do not say how to run it." + std::string(exportAdvice));
    }
    try {
        Weights weights = unwrapped(checkpoint, *prefix);
        const ResNetSpec spec = specOf(weights);
        RecognisedModel result{.model = {buildResNet(spec), std::move(weights)},
                               .usualInput = spec.usualInput()};
        requireExactFit(result.model.network, result.model.weights);
        if (!spec.imageNetStem && spec.stages.size() > 3 && spec.projection == "downsample") {
            result.notes.emplace_back(
                "The weights do not say whether a max-pool follows the first convolution. None is "
                "run, as is usual for small images; if yours has one, export it as TorchScript.");
        }
        return result;
    } catch (const InputError& mismatch) {
        throw InputError("looks like a ResNet, but " + std::string(mismatch.what()) +
                         ". It is incomplete, or a variant that oodscope does not know." +
                         std::string(exportAdvice));
    }
}

} // namespace oodscope

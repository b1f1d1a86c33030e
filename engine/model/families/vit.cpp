// Dosovitskiy et al., "An Image is Worth 16x16 Words", ICLR 2021; Touvron et al., "Training data-efficient
// image transformers", ICML 2021; Oquab et al., "DINOv2", TMLR 2024.
#include "model/families/family.h"
#include "model/families/vit_variant.h"

namespace oodscope {
namespace {

struct Body {
    Builder& builder;
    const Checkpoint& checkpoint;
    const VitNames& names;
    const VitVariant& variant;

    std::int64_t classTokens() const { return names.distillationToken.empty() ? 1 : 2; }

    Flow normalise(Flow x, const std::string& name) const {
        return builder.layerNorm(x, name, variant.epsilon);
    }

    Flow embed() const {
        const Flow patches = builder.convolve(
            builder.input(), variant.width, variant.patchSide,
            {.name = names.patches,
             .hasBias = names.firstNorm.empty() || checkpoint.hasPrefix(names.patches + ".bias"),
             .stride = variant.patchSide,
             .padding = Padding::None});
        Tokens tokens{.positions = names.positions,
                      .positionedLeading = variant.positionedLeading,
                      .resampling = variant.resampling};
        const auto declare = [&](const std::string& name, std::int64_t count) {
            builder.network.tensors[name] = {{1, count, variant.width}, TensorUse::Embedding};
        };
        declare(names.positions, variant.positionedLeading + variant.gridSide * variant.gridSide);
        for (const std::string& name : {names.classToken, names.distillationToken, names.registers}) {
            if (!name.empty()) {
                declare(name, name == names.registers ? variant.registers : 1);
                tokens.leading.push_back(name);
            }
        }
        const Flow x = builder.apply(patches, std::move(tokens));
        return names.firstNorm.empty() ? x : normalise(x, names.firstNorm);
    }

    /// Layers that read the same input, with their results side by side.
    Flow sideBySide(Flow x, const std::string& prefix, const std::vector<std::string>& layers,
                    std::int64_t width, Convolution layer) const {
        std::vector<Flow> parts;
        for (const std::string& name : layers) {
            layer.name = prefix + name;
            parts.push_back(builder.withKernel(x, {width / std::ssize(layers), x.channels}, layer));
        }
        return parts.size() == 1 ? parts.front() : builder.concatenate(parts);
    }

    Flow addTo(Flow x, Flow branch, const std::string& prefix, const std::string& layer,
               const std::string& scale) const {
        return builder.linear(
            branch, x.channels,
            {.name = prefix + layer, .scale = scale.empty() ? "" : prefix + scale, .add = x.slot});
    }

    Flow attend(Flow x, const std::string& prefix) const {
        const bool hasBias = checkpoint.hasEnding(Convolution{.name = names.queryKeyValue.front()}.bias());
        const Flow projected = sideBySide(normalise(x, prefix + names.attentionNorm), prefix,
                                          names.queryKeyValue, 3 * x.channels, {.hasBias = hasBias});
        const Flow mixed = builder.apply(projected, Attention{.heads = variant.heads}, x.channels);
        return addTo(x, mixed, prefix, names.attentionOutput, names.attentionScale);
    }

    Flow feedForward(Flow x, const std::string& prefix) const {
        const std::int64_t width =
            checkpoint.widthOf(prefix + names.expand.front()) * std::ssize(names.expand);
        // Only DINOv2's gate is known to be a SwiGLU, with its halves in this order.
        const bool isGated =
            variant.isDinov2 && width == 2 * checkpoint.shapeOf(prefix + names.project + ".weight", 2)[1];
        Flow inner =
            sideBySide(normalise(x, prefix + names.mlpNorm), prefix, names.expand, width,
                       {.hasBias = true, .activation = isGated ? Activation::None : variant.activation});
        if (isGated) {
            inner = builder.apply(inner, SwiGlu{}, width / 2);
        }
        return addTo(x, inner, prefix, names.project, names.mlpScale);
    }

    Flow token(Flow x, std::int64_t index) const {
        return builder.apply(x, Mean{.first = index, .end = index + 1});
    }

    Flow patchMean(Flow x) const {
        return builder.apply(x, Mean{.first = classTokens() + variant.registers});
    }

    /// What the classifier reads, from the last block's tokens.
    Flow pool(Flow x, const StatedNetwork& stated) const {
        if (names.lastNorm == "fc_norm") {
            return normalise(stated.averagesPatches.value_or(true) ? patchMean(x) : token(x, 0),
                             names.lastNorm);
        }
        x = normalise(x, names.lastNorm);
        if (!names.distilledClassifier.empty()) {
            return builder.concatenate({token(x, 0), token(x, 1)});
        }
        if (stated.averagesPatches.value_or(false)) {
            return patchMean(x);
        }
        if (names.source == VitSource::Transformers) {
            return variant.isDinov2 && checkpoint.hasPrefix("classifier.weight") &&
                           checkpoint.shapeOf("classifier.weight", 2)[1] == 2 * x.channels
                       ? builder.concatenate({token(x, 0), patchMean(x)})
                       : token(x, 0);
        }
        // timm's distilled DeiT without its classifiers gives the mean of its two tokens.
        if (classTokens() > 1 && checkpoint.hasPrefix("head.")) {
            throw missingTensor("head_dist.weight");
        }
        return builder.apply(x, Mean{.end = classTokens()});
    }
};

} // namespace

std::optional<Backbone> readViT(Checkpoint& checkpoint, const StatedNetwork& stated) {
    const std::optional<VitNames> names = findVitNames(checkpoint);
    if (!names) {
        return std::nullopt;
    }
    const VitVariant variant = identify(*names, checkpoint, stated);
    Backbone backbone{.builder = Builder(checkpoint.inputChannelsOf(names->patches)),
                      .usual = variant.usual,
                      .notes = variant.notes};
    const Body body{backbone.builder, checkpoint, *names, variant};
    Flow x = body.embed();
    for (std::int64_t index = 0; index < variant.blocks; ++index) {
        const std::string prefix = numbered(names->block, index);
        x = body.feedForward(body.attend(x, prefix), prefix);
    }
    x = body.pool(x, stated);
    if (!names->hiddenLayer.empty()) {
        x = backbone.builder.linear(x, checkpoint.widthOf(names->hiddenLayer),
                                    {.name = names->hiddenLayer, .activation = Activation::Tanh});
    }
    if (!names->distilledClassifier.empty()) {
        const std::int64_t classes = checkpoint.widthOf(names->classifier);
        backbone.head = {.name = names->classifier, .classes = classes, .twin = names->distilledClassifier};
    }
    backbone.features = x;
    backbone.builder.network.title = variant.title;
    return backbone;
}

} // namespace oodscope

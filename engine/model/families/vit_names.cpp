#include "model/families/vit_names.h"

namespace oodscope {
namespace {

using Spellings = std::initializer_list<const char*>;

class Finder {
public:
    explicit Finder(const Checkpoint& checkpoint) : checkpoint_(checkpoint) {}

    /// The spelling that the checkpoint has; empty when it has none.
    std::string optional(Spellings spellings) const {
        for (const char* name : spellings) {
            if (checkpoint_.hasPrefix(name)) {
                return name;
            }
        }
        return {};
    }

    /// The same for a tensor that every block has or none.
    std::string inBlocks(Spellings spellings) const {
        for (const char* name : spellings) {
            if (checkpoint_.hasEnding(name)) {
                return name;
            }
        }
        return {};
    }

    /// The spelling of a block's layer. The first stands for a missing one.
    std::string layer(Spellings spellings) const {
        for (const char* name : spellings) {
            if (checkpoint_.hasEnding("." + std::string(name) + ".weight")) {
                return name;
            }
        }
        return *spellings.begin();
    }

private:
    const Checkpoint& checkpoint_;
};

VitNames torchvisionNames(const Finder& find) {
    return {.source = VitSource::Torchvision,
            .patches = "conv_proj",
            .classToken = "class_token",
            .positions = "encoder.pos_embedding",
            .block = "encoder.layers.encoder_layer_#.",
            .attentionNorm = "ln_1",
            .queryKeyValue = {"self_attention.in_proj_"},
            .attentionOutput = "self_attention.out_proj",
            .mlpNorm = "ln_2",
            .expand = {find.layer({"mlp.0", "mlp.linear_1"})},
            .project = find.layer({"mlp.3", "mlp.linear_2"}),
            .lastNorm = "encoder.ln",
            .hiddenLayer = find.optional({"heads.pre_logits"})};
}

VitNames timmNames(const Finder& find) {
    return {.source = find.optional({"mask_token"}).empty() || find.inBlocks({"ls1.gamma"}).empty()
                          ? VitSource::Timm
                          : VitSource::Dinov2Authors,
            .patches = "patch_embed.proj",
            .classToken = "cls_token",
            .distillationToken = find.optional({"dist_token"}),
            .registers = find.optional({"reg_token", "register_tokens"}),
            .positions = "pos_embed",
            .firstNorm = find.optional({"norm_pre"}),
            .block = "blocks.#.",
            .attentionNorm = "norm1",
            .queryKeyValue = {"attn.qkv"},
            .attentionOutput = "attn.proj",
            .attentionScale = find.inBlocks({"ls1.gamma", "gamma_1"}),
            .mlpNorm = "norm2",
            .expand = {find.layer({"mlp.fc1", "mlp.w12"})},
            .project = find.layer({"mlp.fc2", "mlp.w3"}),
            .mlpScale = find.inBlocks({"ls2.gamma", "gamma_2"}),
            .lastNorm = find.optional({"fc_norm."}).empty() ? "norm" : "fc_norm",
            .hiddenLayer = find.optional({"pre_logits.fc"}),
            .classifier = "head",
            .distilledClassifier = find.optional({"head_dist"})};
}

/// Version 5 renamed many tensors in memory, and still saves a model's folder under the earlier names.
VitNames transformersNames(const Finder& find) {
    VitNames names{
        .source = VitSource::Transformers,
        .patches = "embeddings.patch_embeddings.projection",
        .classToken = "embeddings.cls_token",
        .distillationToken = find.optional({"embeddings.distillation_token"}),
        .registers = find.optional({"embeddings.register_tokens"}),
        .positions = "embeddings.position_embeddings",
        .block = find.optional({"layers.0."}).empty() ? "encoder.layer.#." : "layers.#.",
        .attentionNorm = find.layer({"layernorm_before", "norm1"}),
        .queryKeyValue = {find.layer({"attention.attention.query", "attention.q_proj"}),
                          find.layer({"attention.attention.key", "attention.k_proj"}),
                          find.layer({"attention.attention.value", "attention.v_proj"})},
        .attentionOutput = find.layer({"attention.output.dense", "attention.o_proj"}),
        .attentionScale = find.inBlocks({"layer_scale1.lambda1"}),
        .mlpNorm = find.layer({"layernorm_after", "norm2"}),
        .expand = {find.layer({"intermediate.dense", "mlp.fc1", "mlp.weights_in", "mlp.gate_proj"})},
        .project = find.layer({"mlp.fc2", "mlp.weights_out", "mlp.down_proj", "output.dense"}),
        .mlpScale = find.inBlocks({"layer_scale2.lambda1"}),
        .lastNorm = "layernorm",
        .classifier = "cls_classifier",
        .distilledClassifier = find.optional({"distillation_classifier"})};
    if (names.expand.front() == "mlp.gate_proj") {
        names.expand.emplace_back("mlp.up_proj");
    }
    return names;
}

} // namespace

std::optional<VitNames> findVitNames(Checkpoint& checkpoint) {
    const Finder find(checkpoint);
    std::optional<VitNames> names;
    if (checkpoint.unwrapAt("conv_proj.", "encoder.layers.encoder_layer_0.")) {
        names = torchvisionNames(find);
    } else if (checkpoint.unwrapAt("patch_embed.proj.", "blocks.0.attn.")) {
        names = timmNames(find);
        checkpoint.ignore("mask_token");
    } else if (checkpoint.unwrapAt("embeddings.patch_embeddings.projection.", "encoder.layer.0.") ||
               checkpoint.unwrapAt("embeddings.patch_embeddings.projection.", "layers.0.")) {
        names = transformersNames(find);
        checkpoint.ignore("embeddings.mask_token");
        // No classifier reads it, and it is often left untrained.
        checkpoint.ignore("pooler.dense.");
    }
    return names;
}

} // namespace oodscope

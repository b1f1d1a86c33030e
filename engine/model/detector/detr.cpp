#include "model/detector/detr.h"

#include "model/eager.h"
#include "model/families/checkpoint.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros_like.h>

#include <numbers>

namespace oodscope {
namespace {

constexpr const char* queryTable = "query_position_embeddings.weight";

/// Each takes and gives tokens × width.
struct Transformer {
    const Detr& detr;

    const at::Tensor& tensor(const std::string& name) const { return detr.model.weights.at(name); }

    at::Tensor linear(const std::string& name, const at::Tensor& input) const {
        return at::linear(input, tensor(name + ".weight").flatten(1), tensor(name + ".bias"));
    }

    at::Tensor norm(const std::string& name, const at::Tensor& input) const {
        return at::layer_norm(input, input.size(-1), tensor(name + ".weight"), tensor(name + ".bias"));
    }

    /// Positions steer the attention, and never enter the values.
    at::Tensor attend(const std::string& name, const at::Tensor& input, const at::Tensor& queries,
                      const at::Tensor& keys, const at::Tensor& values) const {
        const auto byHead = [&](const char* part, const at::Tensor& tokens) {
            return linear(name + part, tokens).view({1, tokens.size(0), detr.heads, -1}).transpose(1, 2);
        };
        const at::Tensor mixed = at::scaled_dot_product_attention(
            byHead(".q_proj", queries), byHead(".k_proj", keys), byHead(".v_proj", values));
        return norm(name + "_layer_norm",
                    linear(name + ".out_proj", mixed.transpose(1, 2).reshape_as(input)).add_(input));
    }

    at::Tensor attendToItself(const std::string& layer, const at::Tensor& input,
                              const at::Tensor& positions) const {
        const at::Tensor placed = input.add(positions);
        return attend(layer + "self_attn", input, placed, placed, input);
    }

    at::Tensor feedForward(const std::string& layer, const at::Tensor& input) const {
        return norm(layer + "final_layer_norm",
                    linear(layer + "fc2", linear(layer + "fc1", input).relu_()).add_(input));
    }
};

/// Sines and cosines of a place's row, then of its column, each on a scale that ends at 2π.
at::Tensor positionsOf(const DetrMemory& memory) {
    const at::TensorOptions options = memory.tokens.options().requires_grad(false);
    const std::int64_t half = memory.tokens.size(1) / 2;
    const at::Tensor frequencies = at::arange(0, half, 2, options).mul(-std::log(10000.0) / half).exp();
    const auto waves = [&](std::int64_t length) {
        const at::Tensor angles = at::arange(1, length + 1, options)
                                      .mul(2 * std::numbers::pi / (static_cast<double>(length) + 1e-6))
                                      .outer(frequencies);
        return at::stack({angles.sin(), angles.cos()}, 2).flatten(1);
    };
    const Shape grid{memory.rows, memory.columns, half};
    return at::cat({waves(memory.rows).unsqueeze(1).expand(grid), waves(memory.columns).expand(grid)}, 2)
        .flatten(0, 1);
}

} // namespace

OutputLayout Detr::layout() const {
    const auto sizeOf = [this](const std::string& name, int axis) {
        return static_cast<std::size_t>(model.weights.at(name).size(axis));
    };
    return {.features = sizeOf("input_projection.weight", 1),
            .boxes = {.count = sizeOf(queryTable, 0),
                      .layers = static_cast<std::size_t>(decoderLayers),
                      .classes = sizeOf(std::string(detrClassLayer) + ".weight", 0) - 1}};
}

bool Detr::isAfterEncoder(std::string_view name) {
    return name.starts_with("decoder.") || name == queryTable || name.starts_with(detrClassLayer) ||
           name.starts_with("bbox_predictor.");
}

at::Tensor runBackbone(const Detr& detr, const at::Tensor& input) {
    return forwardLayers(detr.model, input, 0, detr.model.network.layers.size(), Mode::Inference);
}

DetrMemory encode(const Detr& detr, const at::Tensor& featureMap) {
    const Transformer run{detr};
    DetrMemory memory{run.linear("input_projection", featureMap.permute({0, 2, 3, 1}).flatten(0, 2)),
                      featureMap.size(2), featureMap.size(3)};
    const at::Tensor positions = positionsOf(memory);
    for (std::int64_t index = 0; index < detr.encoderLayers; ++index) {
        const std::string layer = numbered("encoder.layers.#.", index);
        memory.tokens = run.feedForward(layer, run.attendToItself(layer, memory.tokens, positions));
    }
    return memory;
}

QueryOutputs decode(const Detr& detr, const DetrMemory& memory) {
    const Transformer run{detr};
    const at::Tensor keys = memory.tokens.add(positionsOf(memory));
    const at::Tensor& positions = run.tensor(queryTable);
    at::Tensor queries = at::zeros_like(positions);
    std::vector<at::Tensor> layers;
    layers.reserve(detr.decoderLayers);
    for (std::int64_t index = 0; index < detr.decoderLayers; ++index) {
        const std::string layer = numbered("decoder.layers.#.", index);
        queries = run.attendToItself(layer, queries, positions);
        queries = run.attend(layer + "encoder_attn", queries, queries.add(positions), keys, memory.tokens);
        queries = run.feedForward(layer, queries);
        layers.push_back(queries);
    }
    const at::Tensor states = run.norm("decoder.layernorm", at::stack(layers));
    const at::Tensor hidden =
        run.linear("bbox_predictor.layers.1", run.linear("bbox_predictor.layers.0", states).relu()).relu();
    return {run.linear(detrClassLayer, states), run.linear("bbox_predictor.layers.2", hidden).sigmoid()};
}

} // namespace oodscope

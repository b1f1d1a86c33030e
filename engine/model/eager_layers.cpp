#include "model/eager_layers.h"

#include "model/fused_norm.h"
#ifdef OODSCOPE_WITH_ONEDNN
#include "model/onednn/winograd_training.h"
#endif

#include <ATen/ops/_upsample_bicubic2d_aa.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/hardsigmoid.h>
#include <ATen/ops/hardswish.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/relu6.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/silu.h>
#include <ATen/ops/upsample_bicubic2d.h>

#include <cmath>

namespace oodscope {
namespace {

at::Tensor channelsLast(const at::Tensor& x) {
    return x.permute({0, 2, 3, 1});
}

at::Tensor channelsFirst(const at::Tensor& x) {
    return x.permute({0, 3, 1, 2});
}

/// May overwrite `x`.
at::Tensor activate(const at::Tensor& x, Activation activation) {
    switch (activation) {
    case Activation::None:
        break;
    case Activation::Relu:
        return x.relu_();
    case Activation::Relu6:
        return at::relu6(x);
    case Activation::Silu:
        return at::silu(x);
    case Activation::HardSwish:
        return at::hardswish(x);
    case Activation::Gelu:
        return at::gelu(x);
    case Activation::TanhGelu:
        return at::gelu(x, "tanh");
    case Activation::Sigmoid:
        return x.sigmoid();
    case Activation::HardSigmoid:
        return at::hardsigmoid(x);
    case Activation::Tanh:
        return x.tanh();
    }
    return x;
}

at::Tensor convolve(const Convolution& layer, const at::Tensor& x, const at::Tensor& kernel,
                    const at::Tensor& bias) {
    if (kernel.dim() == 2) {
        return channelsFirst(at::linear(channelsLast(x), kernel, bias));
    }
    const Sweep down = sweepAlong(x.size(2), kernel.size(2), layer.stride, layer.padding);
    const Sweep across = sweepAlong(x.size(3), kernel.size(3), layer.stride, layer.padding);
    // ATen pads both ends alike.
    const Shape uneven{0, across.after - across.before, 0, down.after - down.before};
    return at::conv2d(uneven[1] + uneven[3] == 0 ? x : at::constant_pad_nd(x, uneven), kernel, bias,
                      layer.stride, {down.before, across.before}, /*dilation=*/1, layer.groups);
}

/// From and to patches × channels.
at::Tensor resampled(const at::Tensor& positions, Resampling resampling, std::int64_t height,
                     std::int64_t width) {
    const std::int64_t side = std::llround(std::sqrt(positions.size(0)));
    if (side == height && side == width) {
        return positions;
    }
    const at::Tensor grid = channelsFirst(positions.view({1, side, side, -1}));
    const auto factor = [&](std::int64_t length) {
        return resampling == Resampling::OffsetByATenth ? std::optional((length + 0.1) / side) : std::nullopt;
    };
    const Shape size{height, width};
    return channelsLast(resampling == Resampling::Antialiased
                            ? at::_upsample_bicubic2d_aa(grid, size, /*align_corners=*/false)
                            : at::upsample_bicubic2d(grid, size, false, factor(height), factor(width)))
        .flatten(0, 2);
}

struct LayerRunner {
    std::span<const at::Tensor> inputs;
    const Weights& weights;
    Mode mode;
    const at::Tensor& x = inputs.front();

    bool trainsOnCpu() const { return mode == Mode::Training && x.is_cpu() && x.dim() == 4; }

    /// activation(norm(values) + added). `added` may be undefined.
    at::Tensor normalise(const at::Tensor& values, const Norm& norm, const at::Tensor& added,
                         Activation activation) const {
        if (trainsOnCpu()) {
            const bool relu = activation == Activation::Relu;
            return activate(fusedNorm(values, norm, weights, added, relu),
                            relu ? Activation::None : activation);
        }
        const at::Tensor y =
            at::batch_norm(values, weights.at(norm.name + ".weight"), weights.at(norm.name + ".bias"),
                           weights.at(norm.name + ".running_mean"), weights.at(norm.name + ".running_var"),
                           mode == Mode::Training, normMomentum, norm.epsilon, /*cudnn_enabled=*/true);
        return activate(added.defined() ? y.add_(added) : y, activation);
    }

    at::Tensor convolved(const Convolution& layer) const {
        const at::Tensor& kernel = weights.at(layer.weight());
#ifdef OODSCOPE_WITH_ONEDNN
        if (trainsOnCpu() && !layer.hasBias && kernel.dim() == 4 &&
            suitsWinograd(layer, kernel, x.sizes().vec())) {
            return convolveByWinograd(x, kernel);
        }
#endif
        return convolve(layer, x, kernel, layer.hasBias ? weights.at(layer.bias()) : at::Tensor());
    }

    at::Tensor operator()(const Convolution& layer) const {
        at::Tensor y = convolved(layer);
        if (!layer.norm.name.empty()) {
            if (layer.scale.empty() && !layer.addsLast) {
                return normalise(y, layer.norm, layer.add ? inputs[1] : at::Tensor(), layer.activation);
            }
            y = normalise(y, layer.norm, {}, Activation::None);
        }
        if (!layer.scale.empty()) {
            y = y.mul(weights.at(layer.scale).view({-1, 1, 1}));
        }
        if (!layer.add) {
            return activate(y, layer.activation);
        }
        return layer.addsLast ? activate(y, layer.activation).add(inputs[1])
                              : activate(y.add_(inputs[1]), layer.activation);
    }

    at::Tensor operator()(const BatchNorm& layer) const {
        return normalise(x, layer.norm, {}, layer.activation);
    }

    at::Tensor operator()(const LayerNorm& layer) const {
        return channelsFirst(at::layer_norm(channelsLast(x), x.size(1),
                                            weights.at(layer.norm.name + ".weight"),
                                            weights.at(layer.norm.name + ".bias"), layer.norm.epsilon));
    }

    at::Tensor operator()(const MaxPool& /*layer*/) const {
        return at::max_pool2d(x, MaxPool::kernel, MaxPool::stride, MaxPool::kernel / 2);
    }

    at::Tensor operator()(const AveragePool& layer) const {
        return at::avg_pool2d(x, AveragePool::kernel, AveragePool::stride, 0,
                              /*ceil_mode=*/layer.padding == Padding::Same, /*count_include_pad=*/false);
    }

    at::Tensor operator()(const PaddedShortcut& layer) const {
        // A pool of one pixel keeps its gradient channels-last, as a slice would not.
        const at::Tensor sparse = at::avg_pool2d(x, 1, layer.stride);
        return at::constant_pad_nd(sparse, {0, 0, 0, 0, layer.zerosEachSide, layer.zerosEachSide});
    }

    at::Tensor operator()(const Mean& layer) const {
        return x.slice(3, layer.first, layer.end).mean({2, 3}, /*keepdim=*/true);
    }

    at::Tensor operator()(const Concatenation& /*layer*/) const {
        return at::cat(at::TensorList(inputs.data(), inputs.size()), 1);
    }

    at::Tensor operator()(const Product& /*layer*/) const { return x.mul(inputs[1]); }

    at::Tensor operator()(const SwiGlu& /*layer*/) const {
        const auto halves = x.chunk(2, 1);
        return at::silu(halves[0]).mul(halves[1]);
    }

    at::Tensor operator()(const Tokens& layer) const {
        return tokensFrom(x, tokenTable(layer, weights, x.size(2), x.size(3)));
    }

    at::Tensor operator()(const Attention& layer) const {
        // Three of images × heads × tokens × channels.
        const auto parts = channelsLast(x)
                               .contiguous()
                               .view({x.size(0), x.size(3), 3, layer.heads, -1})
                               .permute({2, 0, 3, 1, 4})
                               .unbind();
        const at::Tensor mixed = at::scaled_dot_product_attention(parts[0], parts[1], parts[2]);
        return channelsFirst(mixed.transpose(1, 2).flatten(2).unsqueeze(1));
    }
};

} // namespace

at::Tensor runLayer(const Layer& layer, std::span<const at::Tensor> inputs, const Weights& weights,
                    Mode mode) {
    return std::visit(LayerRunner{inputs, weights, mode}, layer);
}

at::Tensor tokenTable(const Tokens& layer, const Weights& weights, std::int64_t height, std::int64_t width) {
    std::vector<at::Tensor> learnt;
    learnt.reserve(layer.leading.size());
    for (const std::string& name : layer.leading) {
        learnt.push_back(weights.at(name)[0]);
    }
    const at::Tensor leading = at::cat(learnt);
    const at::Tensor positions = weights.at(layer.positions)[0];
    const std::int64_t placed = layer.positionedLeading;
    return at::cat({leading.slice(0, 0, placed).add(positions.slice(0, 0, placed)), leading.slice(0, placed),
                    resampled(positions.slice(0, placed), layer.resampling, height, width)});
}

at::Tensor tokensFrom(const at::Tensor& patches, const at::Tensor& table) {
    const at::Tensor row = channelsLast(patches).flatten(1, 2);
    return channelsFirst(at::constant_pad_nd(row, {0, 0, table.size(0) - row.size(1), 0})
                             .add(table.to(row.scalar_type()))
                             .unsqueeze(1));
}

} // namespace oodscope

#include "model/onednn/attention.h"

#include <algorithm>
#include <cmath>

namespace oodscope {
namespace {

using dnnl::memory;

memory::desc matrix(const memory::dims& dims, const memory::dims& strides) {
    return {dims, memory::data_type::f32, strides};
}

/// Of two values, as against a value and a layer's weights.
class Multiplication {
public:
    explicit Multiplication(const dnnl::matmul::primitive_desc& description)
        : primitive_(description), left_(description.src_desc()), right_(description.weights_desc()),
          result_(description.dst_desc()), spare_(description.scratchpad_desc()) {}

    std::size_t scratchBytes() const { return spare_.get_size(); }

    void operator()(const dnnl::stream& stream, float* left, float* right, float* result,
                    std::byte* scratch) const {
        const dnnl::engine engine = stream.get_engine();
        primitive_.execute(stream, {{DNNL_ARG_SRC, {left_, engine, left}},
                                    {DNNL_ARG_WEIGHTS, {right_, engine, right}},
                                    {DNNL_ARG_DST, {result_, engine, result}},
                                    {DNNL_ARG_SCRATCHPAD, {spare_, engine, scratch}}});
    }

private:
    dnnl::matmul primitive_;
    memory::desc left_;
    memory::desc right_;
    memory::desc result_;
    memory::desc spare_;
};

} // namespace

// A head at a time, whose weights then stay in the cache.
Step attentionStep(const memory::dims& input, std::int64_t heads, const dnnl::engine& engine) {
    const std::int64_t tokens = input[3];
    const std::int64_t channels = input[1] / 3;
    const std::int64_t width = channels / heads;
    const memory::desc ofHead = matrix({tokens, width}, {3 * channels, 1});
    const memory::desc weights = matrix({tokens, tokens}, {tokens, 1});

    dnnl::post_ops scaling;
    scaling.append_eltwise(dnnl::algorithm::eltwise_linear, 1 / std::sqrt(static_cast<float>(width)), 0);
    dnnl::primitive_attr scaled = sharedByLanes();
    scaled.set_post_ops(scaling);
    const Multiplication match({engine, ofHead, matrix({width, tokens}, {1, 3 * channels}), weights, scaled});
    const Step softmax = stepOf(dnnl::softmax_forward::primitive_desc(
        engine, dnnl::prop_kind::forward_inference, dnnl::algorithm::softmax_accurate, weights, weights, 1,
        sharedByLanes()));
    const Multiplication mix(
        {engine, weights, ofHead, matrix({tokens, width}, {channels, 1}), sharedByLanes()});

    const std::size_t weightBytes = inWholePages(weights.get_size());
    auto run = [=, images = input[0]](const dnnl::stream& stream, std::span<float* const> sources,
                                      float* target, std::byte* scratch) {
        auto* shares = reinterpret_cast<float*>(scratch);
        std::byte* spare = scratch + weightBytes;
        for (std::int64_t image = 0; image < images; ++image) {
            for (std::int64_t first = 0; first < channels; first += width) {
                float* queries = sources.front() + image * tokens * 3 * channels + first;
                match(stream, queries, queries + channels, shares, spare);
                softmax.run(stream, {&shares, 1}, shares, spare);
                mix(stream, shares, queries + 2 * channels, target + image * tokens * channels + first,
                    spare);
            }
        }
    };
    return {std::move(run),
            weightBytes + std::max({match.scratchBytes(), softmax.scratchBytes, mix.scratchBytes()})};
}

} // namespace oodscope

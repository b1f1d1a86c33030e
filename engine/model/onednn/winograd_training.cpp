#include "model/onednn/winograd_training.h"

#include "model/onednn/step.h"
#include "model/onednn/winograd_tiles.h"
#include "model/threads.h"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>

namespace oodscope {
namespace {

using dnnl::memory;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;
using winograd::planes;
constexpr auto channelsLast = at::MemoryFormat::ChannelsLast;

/// A matrix product for each plane, on the calling thread.
class PlaneProducts {
public:
    enum class Kind : std::uint8_t {
        Plain,          ///< left · right
        AddsTransposed, ///< target += leftᵀ · right
    };

    PlaneProducts(std::int64_t rows, std::int64_t inner, std::int64_t columns, Kind kind) {
        const auto matrices = [](std::int64_t height, std::int64_t width, bool transposed = false) {
            return memory::desc({planes, height, width}, memory::data_type::f32,
                                transposed ? memory::format_tag::acb : memory::format_tag::abc);
        };
        dnnl::primitive_attr attributes = sharedByLanes();
        if (kind == Kind::AddsTransposed) {
            dnnl::post_ops sum;
            sum.append_sum();
            attributes.set_post_ops(sum);
        }
        const dnnl::matmul::primitive_desc description(
            cpuEngine(), matrices(rows, inner, kind == Kind::AddsTransposed), matrices(inner, columns),
            matrices(rows, columns), attributes);
        primitive_ = dnnl::matmul(description);
        arguments_ = {{DNNL_ARG_SRC, {description.src_desc(), cpuEngine(), nullptr}},
                      {DNNL_ARG_WEIGHTS, {description.weights_desc(), cpuEngine(), nullptr}},
                      {DNNL_ARG_DST, {description.dst_desc(), cpuEngine(), nullptr}},
                      {DNNL_ARG_SCRATCHPAD, {description.scratchpad_desc(), cpuEngine()}}};
    }

    void run(const at::Tensor& left, const at::Tensor& right, const at::Tensor& target) {
        arguments_.at(DNNL_ARG_SRC).set_data_handle(left.data_ptr());
        arguments_.at(DNNL_ARG_WEIGHTS).set_data_handle(right.data_ptr());
        arguments_.at(DNNL_ARG_DST).set_data_handle(target.data_ptr());
        primitive_.execute(stream_, arguments_);
    }

private:
    const ThreadLimit oneThread_{1};
    dnnl::stream stream_{cpuEngine()};
    dnnl::matmul primitive_;
    std::unordered_map<int, memory> arguments_;
};

/// A batch's tiles in rounds that fit the cache, and those rounds in a share for each thread.
struct Rounds {
    explicit Rounds(const at::Tensor& images)
        : tiles(tileCount(images.sizes().vec())), rows(tilesAtOnce(tiles)), count((tiles + rows - 1) / rows),
          shares(std::min<std::int64_t>(at::get_num_threads(), count)) {}

    void forEachShare(
        const std::function<void(std::int64_t share, std::int64_t first, std::int64_t end)>& work) const {
        at::parallel_for(0, shares, 1, [&](std::int64_t from, std::int64_t to) {
            for (std::int64_t share = from; share < to; ++share) {
                work(share, share * count / shares, (share + 1) * count / shares);
            }
        });
    }

    winograd::TileRun of(const at::Tensor& images, std::int64_t round) const {
        return {images.size(2),
                images.size(3),
                images.size(1),
                round * rows,
                std::min(rows, tiles - round * rows),
                rows * images.size(1)};
    }

    at::Tensor planesFor(const at::Tensor& images) const { return at::zeros({planes, rows, images.size(1)}); }

    std::int64_t tiles;
    std::int64_t rows;
    std::int64_t count;
    std::int64_t shares;
};

at::Tensor convolve(const at::Tensor& input, const at::Tensor& kernel) {
    at::Tensor output =
        at::empty({input.size(0), kernel.size(0), input.size(2), input.size(3)}, at::kFloat, channelsLast);
    const at::Tensor transformed = transformKernel(kernel);
    const std::vector<float> noBias(kernel.size(0));
    const Rounds rounds(input);
    rounds.forEachShare([&](std::int64_t /*share*/, std::int64_t first, std::int64_t end) {
        PlaneProducts multiply(rounds.rows, input.size(1), output.size(1), PlaneProducts::Kind::Plain);
        const at::Tensor patches = rounds.planesFor(input);
        const at::Tensor products = rounds.planesFor(output);
        for (std::int64_t round = first; round < end; ++round) {
            winograd::transformInput(input.const_data_ptr<float>(), rounds.of(input, round),
                                     patches.data_ptr<float>());
            multiply.run(patches, transformed, products);
            winograd::transformOutput(products.const_data_ptr<float>(), rounds.of(output, round),
                                      {noBias.data()}, output.data_ptr<float>());
        }
    });
    return output;
}

at::Tensor kernelGradient(const at::Tensor& input, const at::Tensor& gradient) {
    const Rounds rounds(input);
    std::vector<at::Tensor> sums(rounds.shares);
    rounds.forEachShare([&](std::int64_t share, std::int64_t first, std::int64_t end) {
        PlaneProducts accumulate(input.size(1), rounds.rows, gradient.size(1),
                                 PlaneProducts::Kind::AddsTransposed);
        const at::Tensor patches = rounds.planesFor(input);
        const at::Tensor spread = rounds.planesFor(gradient);
        const at::Tensor sum = at::zeros({planes, input.size(1) * gradient.size(1)});
        for (std::int64_t round = first; round < end; ++round) {
            if (round + 1 == rounds.count) {
                spread.zero_(); // The last round may not fill it.
            }
            winograd::transformInput(input.const_data_ptr<float>(), rounds.of(input, round),
                                     patches.data_ptr<float>());
            winograd::transformGradient(gradient.const_data_ptr<float>(), rounds.of(gradient, round),
                                        spread.data_ptr<float>());
            accumulate.run(patches, spread, sum);
        }
        sums[share] = planesOfTaps().t().mm(sum);
    });
    return at::stack(sums).sum(0).view({3, 3, input.size(1), gradient.size(1)}).permute({3, 2, 0, 1});
}

struct WinogradConvolution : torch::autograd::Function<WinogradConvolution> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& input, const at::Tensor& kernel) {
        context->save_for_backward({input, kernel});
        return convolve(input, kernel);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const at::Tensor gradient = gradients.front().contiguous(channelsLast);
        return {convolve(gradient, saved[1].flip({2, 3}).transpose(0, 1)),
                kernelGradient(saved[0], gradient)};
    }
};

} // namespace

at::Tensor convolveByWinograd(const at::Tensor& input, const at::Tensor& kernel) {
    return WinogradConvolution::apply(input.contiguous(channelsLast), kernel);
}

} // namespace oodscope

#pragma once

#include "model/network.h"
#include "model/onednn/packed_kernels.h"
#include "model/onednn/step.h"

// The steps that are one oneDNN primitive each. Shapes are images, channels, height and width.
namespace oodscope {

/// Where a square kernel stops on an image.
struct Window {
    Window(const dnnl::memory::dims& input, std::int64_t kernel, std::int64_t step, Padding padding);

    dnnl::memory::dims output(std::int64_t channels) const {
        return {from[0], channels, down.stops, across.stops};
    }

    dnnl::memory::dims from;
    std::int64_t side;
    std::int64_t stride;
    Sweep down;
    Sweep across;
};

/// The layer's residual and activation.
dnnl::primitive_attr fusedInto(const Convolution& layer);
dnnl::memory vectorOf(const at::Tensor& values, const dnnl::engine& engine);
/// It chooses the kernel's layout.
dnnl::convolution_forward::primitive_desc
describeConvolution(const Window& window, const dnnl::memory::desc& source, const dnnl::memory::desc& kernel,
                    const dnnl::memory::desc& target, const dnnl::primitive_attr& attributes,
                    const dnnl::engine& engine);

/// A residual must be in the target already.
Step convolutionStep(const Convolution& layer, const at::Tensor& kernel, const KernelSource& source,
                     const at::Tensor& bias, const Window& window, const dnnl::engine& engine);

Step poolStep(dnnl::algorithm kind, const Window& window, const dnnl::engine& engine);

Step activationStep(Activation activation, const dnnl::memory::dims& dims, const dnnl::engine& engine);

Step layerNormStep(const at::Tensor& scale, const at::Tensor& shift, double epsilon,
                   const dnnl::memory::dims& dims, const dnnl::engine& engine);

} // namespace oodscope

#pragma once

#include "model/network.h"
#include "model/onednn/packed_kernels.h"
#include "model/onednn/step.h"

// oneDNN's direct convolution already runs at the processor's peak, so only less arithmetic is faster.
// Winograd's method needs a quarter of the multiplications, and oneDNN offers it on no x86 processor.
// Here its matmul does the products, between our two transforms.
namespace oodscope {

/// `input` is images, channels, height and width.
bool suitsWinograd(const Convolution& layer, const at::Tensor& kernel, const dnnl::memory::dims& input);

std::int64_t tileCount(const dnnl::memory::dims& input);
/// Even shares of a size that stays in the cache from one transform to the other.
std::int64_t tilesAtOnce(std::int64_t tiles);

/// The matrix that takes a kernel's nine taps to the planes.
at::Tensor planesOfTaps();
/// Planes × inputs × outputs.
at::Tensor transformKernel(const at::Tensor& kernel);

/// A residual must be in the target already. Of the activations, it applies only ReLU.
Step winogradStep(const Convolution& layer, const at::Tensor& kernel, const KernelSource& source,
                  const at::Tensor& bias, const dnnl::memory::dims& input, const dnnl::engine& engine);

} // namespace oodscope

#pragma once

#include <ATen/core/Tensor.h>
#include <dnnl.hpp>

#include <functional>
#include <span>
#include <unordered_map>

namespace oodscope {

/// One layer, ready to run on any lane's buffers.
struct Step {
    std::function<void(const dnnl::stream&, std::span<float* const> sources, float* target,
                       std::byte* scratch)>
        run;
    std::size_t scratchBytes = 0;
};

const dnnl::engine& cpuEngine();

/// So that what follows in a step's scratch memory is aligned.
constexpr std::size_t inWholePages(std::size_t bytes) {
    constexpr std::size_t page = 4096;
    return (bytes + page - 1) / page * page;
}

/// A channels-last value, from its images, channels, height and width.
dnnl::memory::desc descOf(const dnnl::memory::dims& dims);
at::Tensor viewOf(float* values, const dnnl::memory::dims& dims);

/// True fp32, and scratch memory from the caller, so that lanes can share a primitive.
dnnl::primitive_attr sharedByLanes();

/// A copy of a contiguous tensor, in the layout that a primitive wants.
dnnl::memory packed(const at::Tensor& tensor, const dnnl::memory::desc& stored,
                    const dnnl::memory::desc& wanted, const dnnl::engine& engine);

/// A second source is one number, which scales the first.
Step stepOf(const dnnl::primitive_desc_base& description,
            std::unordered_map<int, dnnl::memory> constants = {});

/// For the light layers, where oneDNN has nothing to gain. `work` gets views of the lane's buffers.
Step atenStep(std::vector<dnnl::memory::dims> inputs, dnnl::memory::dims output,
              std::function<void(std::span<const at::Tensor>, at::Tensor&)> work);

} // namespace oodscope

#pragma once

#include <ATen/core/Tensor.h>
#include <dnnl.hpp>

#include <functional>
#include <unordered_map>

namespace oodscope {

/// One layer, ready to run on any lane's buffers.
struct Step {
    std::function<void(const dnnl::stream&, float* source, float* target, std::byte* scratch)> run;
    std::size_t scratchBytes = 0;
};

/// True fp32, and scratch memory from the caller, so that lanes can share a primitive.
dnnl::primitive_attr sharedByLanes();

/// A copy of a contiguous tensor, in the layout that a primitive wants.
dnnl::memory packed(const at::Tensor& tensor, const dnnl::memory::desc& stored,
                    const dnnl::memory::desc& wanted, const dnnl::engine& engine);

Step stepOf(const dnnl::primitive_desc_base& description,
            std::unordered_map<int, dnnl::memory> constants = {});

} // namespace oodscope

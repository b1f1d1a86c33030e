#pragma once

#include "model/onednn/plan.h"

#include <stop_token>

namespace oodscope {

/// One thread's buffers, which grow to suit any plan that it is given.
class PlanRunner {
public:
    /// From a normalised batch to the plan's last value, which lasts until the next run. Throws Cancelled.
    at::Tensor run(const OneDnnPlan& plan, const at::Tensor& input, const std::stop_token& stop = {});

private:
    float* startOf(std::size_t buffer) const { return static_cast<float*>(buffers_[buffer].data_ptr()); }

    dnnl::stream stream_{cpuEngine()};
    at::Tensor scratch_;
    std::vector<at::Tensor> buffers_;
};

} // namespace oodscope

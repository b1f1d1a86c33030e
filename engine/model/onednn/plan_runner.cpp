#include "model/onednn/plan_runner.h"

#include "core/error.h"
#include "model/threads.h"

#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

namespace oodscope {
namespace {

void growTo(at::Tensor& buffer, std::size_t bytes) {
    if (!buffer.defined() || buffer.nbytes() < bytes) {
        buffer = at::zeros({static_cast<std::int64_t>(bytes)}, at::kByte);
    }
}

} // namespace

at::Tensor PlanRunner::run(const OneDnnPlan& plan, const at::Tensor& input, const std::stop_token& stop) {
    const c10::InferenceMode inference;
    const ThreadLimit oneThread(1);
    growTo(scratch_, plan.scratchBytes);
    buffers_.resize(std::max(buffers_.size(), plan.bufferBytes.size()));
    for (std::size_t buffer = 0; buffer < plan.bufferBytes.size(); ++buffer) {
        growTo(buffers_[buffer], plan.bufferBytes[buffer]);
    }
    const auto valueIn = [this](const OneDnnPlan::Placement& slot) {
        return viewOf(startOf(slot.buffer), slot.dims);
    };

    valueIn(plan.slots.front()).copy_(input);
    std::vector<float*> sources;
    for (const auto& [step, sourceBuffers, targetBuffer] : plan.steps) {
        throwIfStopped(stop);
        sources.clear();
        for (const std::size_t buffer : sourceBuffers) {
            sources.push_back(startOf(buffer));
        }
        step.run(stream_, sources, startOf(targetBuffer), static_cast<std::byte*>(scratch_.data_ptr()));
    }
    return valueIn(plan.slots.back());
}

} // namespace oodscope

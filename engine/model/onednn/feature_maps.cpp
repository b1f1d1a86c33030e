#include "model/onednn/feature_maps.h"

#include "model/onednn/plan_runner.h"

#include <deque>

namespace oodscope {
namespace {

struct SharedNetwork {
    NativeModel model;
    PackedKernels kernels;
};

class AnySizeRunner {
public:
    explicit AnySizeRunner(std::shared_ptr<SharedNetwork> network) : network_(std::move(network)) {}

    at::Tensor operator()(const at::Tensor& input, const std::stop_token& stop) {
        return runner_.run(planFor(input), input, stop).clone(at::MemoryFormat::ChannelsLast);
    }

private:
    const OneDnnPlan& planFor(const at::Tensor& input) {
        const auto found = std::ranges::find_if(
            plans_, [&](const OneDnnPlan& plan) { return input.sizes().equals(plan.slots.front().dims); });
        if (found != plans_.end()) {
            return *found;
        }
        constexpr std::size_t mostPlans = 8;
        if (plans_.size() == mostPlans) {
            plans_.pop_front();
        }
        const PixelSize size{static_cast<int>(input.size(3)), static_cast<int>(input.size(2))};
        return plans_.emplace_back(network_->model, static_cast<std::size_t>(input.size(0)), size,
                                   ByteCodings(), &network_->kernels);
    }

    std::shared_ptr<SharedNetwork> network_;
    std::deque<OneDnnPlan> plans_;
    PlanRunner runner_;
};

} // namespace

std::function<FeatureMaps()> compileForAnySize(NativeModel folded) {
    const auto network = std::make_shared<SharedNetwork>();
    // Or else each plan would make such a copy.
    for (const Layer& layer : folded.network.layers) {
        if (const auto* convolution = std::get_if<Convolution>(&layer)) {
            at::Tensor& kernel = folded.weights.at(convolution->weight());
            kernel = kernel.contiguous();
        }
    }
    network->model = std::move(folded);
    return [network] { return FeatureMaps(AnySizeRunner(network)); };
}

} // namespace oodscope

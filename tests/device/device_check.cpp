// Holds CUDA's logits to the CPU's, and times both, through the executors that the product uses.
// bf16 is held to them too, more loosely. It needs only LibTorch. Exits 0 when they agree, 1 when they do
// not, and 2 with no GPU.
#include "core/error.h"
#include "model/device.h"
#include "model/exported/classifier.h"
#include "model/native_executor.h"
#include "model/precisions.h"
#include "model/script_module.h"
#include "model/threads.h"
#include "model/torch_error.h"
#include "tests/device/realistic_model.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/randn.h>
#include <torch/csrc/jit/api/module.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <future>
#include <sstream>

namespace oodscope::test {
namespace {

constexpr double tolerance = 1e-3;
constexpr double bf16Tolerance = 0.05; ///< As a share of the largest logit.
constexpr std::size_t imagesCompared = 300;

/// The rows of all the images. Every thread has a lane, so a race between streams would show.
at::Tensor rowsOf(Executor& executor, const at::Tensor& images) {
    const std::vector<at::Tensor> batches = images.split(static_cast<std::int64_t>(executor.batchSize()));
    std::vector<at::Tensor> rows(batches.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        const ThreadLimit oneThread(1);
        const auto lane = executor.openLane();
        for (std::size_t index = next++; index < batches.size(); index = next++) {
            std::memcpy(lane->pixels().data(), batches[index].data_ptr(), batches[index].nbytes());
            const std::span<const float> values = lane->run();
            std::vector<float> copy(values.begin(), values.end());
            const at::Tensor all = at::from_blob(copy.data(), {static_cast<std::int64_t>(copy.size())});
            rows[index] = all.view({static_cast<std::int64_t>(executor.batchSize()), -1})
                              .narrow(0, 0, batches[index].size(0))
                              .clone();
        }
    };
    std::vector<std::future<void>> lanes(static_cast<std::size_t>(coreBudget()));
    std::ranges::generate(lanes, [&] { return std::async(std::launch::async, work); });
    std::ranges::for_each(lanes, &std::future<void>::get);
    return at::cat(rows);
}

/// From pixels in host memory to rows in host memory.
double imagesPerSecond(Executor& executor) {
    using Clock = std::chrono::steady_clock;
    const auto began = Clock::now();
    const auto work = [&] {
        const ThreadLimit oneThread(1);
        const auto lane = executor.openLane();
        const at::Tensor noise =
            at::rand({static_cast<std::int64_t>(lane->pixels().size())}).mul(255).to(at::kByte);
        std::size_t images = 0;
        for (; Clock::now() - began < std::chrono::seconds(3); images += executor.batchSize()) {
            std::memcpy(lane->pixels().data(), noise.data_ptr(), noise.nbytes());
            lane->run();
        }
        return images;
    };
    std::vector<std::future<std::size_t>> lanes(static_cast<std::size_t>(coreBudget()));
    std::ranges::generate(lanes, [&] { return std::async(std::launch::async, work); });
    std::size_t images = 0;
    for (auto& lane : lanes) {
        images += lane.get();
    }
    return static_cast<double>(images) / std::chrono::duration<double>(Clock::now() - began).count();
}

using RunnableMaker = std::function<Runnable(c10::Device)>;

bool check(const std::string& title, const RunnableMaker& make, PixelSize size, std::int64_t classes,
           c10::Device gpu) {
    const Runnable onCpu = make(c10::kCPU);
    const Runnable onGpu = make(gpu);
    const at::Tensor images = madeUpImages(imagesCompared, size, 3);
    const at::Tensor expected = rowsOf(*onCpu.executor, images).narrow(1, 0, classes);
    const auto largest = expected.abs().max().item<double>();
    const double cpuRate = imagesPerSecond(*onCpu.executor);
    const auto agrees = [&](const std::string& name, Executor& executor, double allowed) {
        const auto difference =
            rowsOf(executor, images).narrow(1, 0, classes).sub(expected).abs().max().item<double>();
        std::printf("%-25s %13.1f %12.1e %12.0f %13.0f  %s\n", name.c_str(), largest, difference, cpuRate,
                    imagesPerSecond(executor), difference <= allowed ? "ok" : "FAILED");
        return difference <= allowed;
    };
    const bool inFp32 = agrees(title, *onGpu.executor, tolerance);
    const bool inBf16 =
        !onGpu.precisions || agrees(title + ", bf16", *onGpu.precisions->executorIn(NumberFormat::Bf16, {}),
                                    bf16Tolerance * largest);
    return inFp32 && inBf16;
}

bool checkResNet(const std::string& name, HeadKind head, std::int64_t classes, c10::Device gpu) {
    const ResNetSpec spec = namedResNet(name, standardHead(head, classes));
    const Preprocessing preprocessing = usualPreprocessing(spec.usualInput());
    const NativeModel model = realisticModel(spec, preprocessing);
    return check(
        name + " " + std::string(titleOf(head)),
        [&](c10::Device device) { return makeRunnable(model, preprocessing, device); }, preprocessing.size,
        classes, gpu);
}

/// Its convolutions are spelt as torch.jit.trace records them, with TF32 allowed.
bool checkTorchScript(c10::Device gpu) {
    constexpr std::int64_t classes = 10;
    const at::Generator generator = at::detail::createCPUGenerator(1);
    torch::jit::Module module("Traced");
    module.register_parameter("first", at::randn({64, 3, 3, 3}, generator).div(4), false);
    module.register_parameter("second", at::randn({64, 64, 3, 3}, generator).div(16), false);
    module.register_parameter("last", at::randn({classes, 64}, generator), false);
    module.define(R"(
def forward(self, x):
    x = torch._convolution(x, self.first, None, [1, 1], [1, 1], [1, 1], False, [0, 0], 1, False, False, True, True)
    x = torch._convolution(x.relu(), self.second, None, [1, 1], [1, 1], [1, 1], False, [0, 0], 1, False, False, True, True)
    return torch.linear(x.relu().mean([2, 3]), self.last, None)
)");
    std::ostringstream saved;
    module.save(saved);
    const std::string archive = saved.str();
    constexpr PixelSize size{32, 32};
    const auto make = [&](c10::Device device) {
        ModelInfo info;
        const auto graph = openScriptGraph(std::as_bytes(std::span(archive)), device);
        return openClassifier(*graph, {.size = size}, info, {});
    };
    return check("TorchScript", make, size, classes, gpu);
}

int checkAll() {
    const c10::Device gpu = resolveDevice({DeviceChoice::Kind::Cuda});
    std::printf("%s against %d CPU cores; logits must agree within %g\n", nameOf(gpu).c_str(), coreBudget(),
                tolerance);
    std::printf("%-25s %13s %12s %12s %13s\n", "Model", "Largest logit", "Difference", "CPU images/s",
                "CUDA images/s");
    const std::array agreed{checkResNet("resnet20", HeadKind::Linear, 10, gpu),
                            checkResNet("resnet20", HeadKind::DeConfC, 10, gpu),
                            checkResNet("resnet18", HeadKind::Linear, 1000, gpu),
                            checkResNet("resnet50", HeadKind::Linear, 1000, gpu), checkTorchScript(gpu)};
    return std::ranges::count(agreed, false) == 0 ? 0 : 1;
}

} // namespace
} // namespace oodscope::test

int main() {
    try {
        return oodscope::test::checkAll();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s.\n", oodscope::gistOf(error).c_str());
        return dynamic_cast<const oodscope::InputError*>(&error) != nullptr ? 2 : 1;
    }
}

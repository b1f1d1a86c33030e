#include "model/device.h"

#include "core/error.h"

#include <ATen/Context.h>

#include <mutex>

namespace oodscope {

c10::Device resolveDevice(DeviceChoice choice) {
    if (choice.kind == DeviceChoice::Kind::Cpu) {
        return c10::kCPU;
    }
    const int gpus = at::hasCUDA() ? static_cast<int>(at::getNumGPUs()) : 0;
    if (choice.index < 0 || choice.index >= gpus) {
        if (choice.kind == DeviceChoice::Kind::Auto) {
            return c10::kCPU;
        }
        const std::string reason = !at::globalContext().hasCUDART() ? "this is the CPU build of oodscope"
                                   : gpus == 0
                                       ? "no GPU with a working NVIDIA driver was found"
                                       : "the GPUs are numbered from 0 to " + std::to_string(gpus - 1);
        throw InputError("cuda:" + std::to_string(choice.index) + " cannot be used: " + reason + ".");
    }
    // cuDNN would otherwise round to TF32, which moves logits by more than the CPU and a GPU may differ.
    static std::once_flag exactArithmetic;
    std::call_once(exactArithmetic, [] {
        at::globalContext().setAllowTF32CuDNN(false);
        at::globalContext().setAllowTF32CuBLAS(false);
    });
    return {c10::kCUDA, static_cast<c10::DeviceIndex>(choice.index)};
}

std::string nameOf(c10::Device device) {
    return device.is_cpu() ? "CPU" : "CUDA GPU " + std::to_string(device.index());
}

} // namespace oodscope

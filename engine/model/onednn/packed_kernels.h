#pragma once

#include <dnnl.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

namespace oodscope {

/// Gives a layer's kernel in the wanted layout, and calls `pack` unless it has it already.
using KernelSource =
    std::function<dnnl::memory(const dnnl::memory::desc& wanted, const std::function<dnnl::memory()>& pack)>;

/// The kernels of one network, for plans of several shapes to share. Any thread may use it.
class PackedKernels {
public:
    KernelSource ofLayer(std::size_t layer) {
        return [this, layer](const dnnl::memory::desc& wanted, const std::function<dnnl::memory()>& pack) {
            const std::scoped_lock lock(mutex_);
            std::vector<dnnl::memory>& layouts = kernels_[layer];
            const auto found = std::ranges::find_if(
                layouts, [&](const dnnl::memory& kernel) { return kernel.get_desc() == wanted; });
            return found != layouts.end() ? *found : layouts.emplace_back(pack());
        };
    }

private:
    std::mutex mutex_;
    std::map<std::size_t, std::vector<dnnl::memory>> kernels_;
};

} // namespace oodscope

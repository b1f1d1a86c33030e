#pragma once

#include "model/weights.h"

#include <functional>
#include <stop_token>

namespace oodscope {

/// From a normalised image, as 1 × channels × height × width, to the network's last value, channels-last. It
/// is for one thread, whose buffers it keeps. Throws Cancelled.
using FeatureMaps = std::function<at::Tensor(const at::Tensor& normalised, const std::stop_token&)>;

/// For a network that ends in a feature map, and images of any size. Each thread calls the result once.
std::function<FeatureMaps()> compileForAnySize(NativeModel folded);

} // namespace oodscope

#pragma once

#include "formats/checkpoint/pickled_tensor.h"

#include <map>
#include <string>

namespace oodscope {

/// Picks the model's state dict out of whatever was saved with it.
/// Throws FileFault when there is none, or no telling which.
std::map<std::string, PickledTensor> findWeights(const Pickle& pickle);

} // namespace oodscope

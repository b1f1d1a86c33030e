#pragma once

#include "model/detector/detr.h"

namespace oodscope {

/// None for another kind of model. Throws an InputError, whose message follows a file's name, for a DETR
/// whose tensors do not fit.
std::optional<Detr> recogniseDetr(const Weights& stored, const StatedNetwork& stated);

} // namespace oodscope

#pragma once

#include "model/families/family.h"

namespace oodscope {

/// The whole network, head included, that has exactly the checkpoint's tensors. Otherwise throws an
/// InputError, whose message follows a file's name: no model is loaded in part.
Backbone readNetwork(Checkpoint& checkpoint, const StatedNetwork& stated);

} // namespace oodscope

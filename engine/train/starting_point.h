#pragma once

#include "core/recipe.h"
#include "core/stated_network.h"
#include "model/weights.h"

#include <span>

namespace oodscope {

NativeModel freshModel(std::string_view architecture, std::int64_t classes, const Recipe& recipe);

/// Whether a model's last layer can go on as that of the recipe's head.
bool canKeepLastLayer(const Head& head, const Recipe& recipe);

/// A model's network under the recipe's head. `keptRows` is empty for a new last layer, or else has the
/// model's class for each of the `classes`.
NativeModel withHead(const NativeModel& model, const StatedNetwork& stated, std::int64_t classes,
                     std::span<const std::int64_t> keptRows, const Recipe& recipe);

} // namespace oodscope

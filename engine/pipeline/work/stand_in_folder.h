#pragma once

#include "pipeline/derived_sets.h"

#include <span>
#include <stop_token>

namespace oodscope {

/// Generates the images in a temporary folder, which lasts as long as the list. They are the same each time.
/// `idLists` are what shuffled patches are cut from.
std::shared_ptr<const ImageList> generateStandIn(StandIn kind, const Preprocessing& preprocessing,
                                                 std::span<const ImageList* const> idLists,
                                                 const std::stop_token& stop);

} // namespace oodscope

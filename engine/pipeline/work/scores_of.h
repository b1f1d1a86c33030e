#pragma once

#include "core/snapshot.h"

namespace oodscope {

/// All the scored images, or those on one side of isInChoosingHalf().
enum class ImagePart : std::uint8_t { Whole, Choosing, Reporting };

/// A score's values over all id sets, in no order.
std::vector<double> idScoresOf(const Snapshot& snapshot, std::size_t score,
                               ImagePart part = ImagePart::Whole);

/// Its values in one set, ascending.
std::vector<double> sortedScoresOf(const SetView& set, std::size_t score, ImagePart part = ImagePart::Whole);

} // namespace oodscope

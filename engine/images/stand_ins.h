#pragma once

#include "core/picture.h"

#include <random>

// Pictures that belong to no class.
namespace oodscope {

Picture uniformNoise(PixelSize size, std::mt19937_64& random);
/// About mid-grey, with a deviation of a quarter of the range, and clipped.
Picture gaussianNoise(PixelSize size, std::mt19937_64& random);
/// The picture cut into 4 × 4 patches, each moved to another's place.
Picture shuffledPatches(const Picture& picture, std::mt19937_64& random);

} // namespace oodscope

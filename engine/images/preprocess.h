#pragma once

#include "core/picture.h"
#include "core/preprocessing.h"

#include <span>

namespace oodscope {

/// Resizes as Pillow does and crops as torchvision does, into RGB pixels of inputSizeFor().
/// Mean, std and channel order are left to the executor.
void fitToInput(const Picture& picture, const Preprocessing& preprocessing, std::span<std::uint8_t> rgb);

/// The same, as a picture of its own.
Picture inputFor(const Picture& picture, const Preprocessing& preprocessing);

} // namespace oodscope

#pragma once

#include "pipeline/derived_sets.h"

#include <span>

// Which images of a list go to a new set. True marks those that move.
namespace oodscope {

using ImageMask = std::vector<bool>;

/// It depends on the paths, their labels and the seed alone. Throws InputError when either side would be
/// empty.
ImageMask fitPartOf(const ImageList& list, std::span<const std::int32_t> labels, const FitSplit& split);
ImageMask inFolders(const ImageList& list, const std::vector<std::string>& folders);

/// The images whose mark is `side`. Every part keeps all the folder names, so that labels do not shift;
/// what was skipped or unreadable stays with the unmarked side.
ImageList partOf(const ImageList& list, const ImageMask& mask, bool side);

} // namespace oodscope

#pragma once

#include "pipeline/training/setup.h"
#include "train/batch_source.h"

namespace oodscope {

/// Labelled images in memory, each with where it came from.
struct DecodedImages {
    TrainingImages images;
    std::vector<std::uint32_t> indices; ///< Into their ImageList.
    std::vector<ContentId> contents;

    /// Moves out the images that `leaves` is true of, by their index before the move.
    DecodedImages extract(const std::function<bool(std::size_t)>& leaves);
};

/// Decodes the images of the known classes, on all cores. What cannot be used is added to `leftOut`.
DecodedImages decodeClasses(const ImageList& list, const TrainingSetup& setup, std::vector<Problem>& leftOut,
                            const std::stop_token& stop);

} // namespace oodscope

#pragma once

#include "core/image_list.h"
#include "core/preprocessing.h"
#include "train/batch_source.h"

#include <stop_token>

namespace oodscope {

struct TrainingData {
    TrainingImages images;
    std::vector<Problem> leftOut;
};

/// Decodes the images in the list's sub-folders, each of which is a class. Throws InputError when a class
/// has no readable image, or when they would not fit in memory.
TrainingData loadTrainingData(const ImageList& list, const Preprocessing& preprocessing,
                              const std::stop_token& stop);

/// The preprocessing with the mean and std of these images, to four places.
Preprocessing normalisingFor(const TrainingImages& images, Preprocessing preprocessing);

} // namespace oodscope

#pragma once

#include "pipeline/training/setup.h"
#include "train/batch_source.h"

namespace oodscope {

struct TrainingData {
    TrainingImages training;
    TrainingImages validation;
    Preprocessing preprocessing; ///< From scratch, with the mean and std of the training images.
    std::vector<SetSetup> sets;  ///< To measure the model on.
    std::size_t unknownImages = 0;
    std::vector<Problem> leftOut;
    std::vector<std::string> notes;
};

/// Throws InputError when a class has no readable image, or when the images would not fit in memory.
TrainingData loadTrainingData(const TrainingSetup& setup, const TrainingRequest& request,
                              const std::stop_token& stop);

void requireRoomFor(std::size_t images, PixelSize size);

/// The images of the held-out classes: those of the validation folder if it has any.
SetSetup unknownSetOf(const TrainingSetup& setup);

/// Some of a folder's images.
SetSetup setOf(const char* name, Role role, const ImageList& list, const std::vector<std::uint32_t>& images);

} // namespace oodscope

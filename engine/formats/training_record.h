#pragma once

#include "core/training_progress.h"
#include "core/training_request.h"

#include <map>

namespace oodscope {

inline constexpr const char* unfinishedTrainingKey = "oodscope_unfinished_training";

/// What a stopped training keeps in its file's metadata, beside the weights and the optimiser's moments.
struct UnfinishedTraining {
    TrainingRequest request;
    std::string fingerprint; ///< Of the images and the first weights.
    /// Of each model that was begun, in the order of training. The tensors are the last one's.
    std::vector<TrainingProgress> models;
};

std::map<std::string, std::string> metadataOf(const UnfinishedTraining& training);
/// Throws FileFault.
UnfinishedTraining unfinishedTrainingIn(const std::map<std::string, std::string>& metadata);

/// What a finished model says of its training. It has no path and no time, so equal models are equal files.
struct TrainingSummary {
    Recipe recipe;
    std::string startedFrom; ///< A model's name; empty from scratch.
    std::size_t images = 0;
    std::size_t validationImages = 0;
    std::vector<std::string> unknown;
    std::vector<EpochReport> epochs;
    std::optional<double> placeholderBias;
};

/// For ModelConfig::training.
std::string textOf(const TrainingSummary& summary);

} // namespace oodscope

#pragma once

#include "formats/training_record.h"
#include "pipeline/training.h"
#include "train/learner.h"

namespace oodscope {

/// What differs between training a classifier and a detector. Making one checks the request, scans its
/// folders and opens the model that it starts from. The request must outlive it.
class TrainingTask {
public:
    virtual ~TrainingTask() = default;

    /// Reads the images. Gives a text that changes whenever they or the first weights do.
    virtual std::string load(const std::stop_token& stop) = 0;
    /// The rest needs load().
    virtual TrainingPlan plan() const = 0;
    /// Its sets and labels, with no run.
    virtual Setup setup() const = 0;
    /// The model that it starts from. May be empty.
    virtual std::filesystem::path startFile() const = 0;

    /// For the request's recipe, or its baseline's.
    virtual Weights firstWeights(const Recipe& recipe) const = 0;
    /// The next two speak of the learner that this gives, which lasts until the next call.
    virtual Learner& begin(const Recipe& recipe, const TrainerState& state) = 0;
    virtual void finishEpoch(const std::stop_token& stop) = 0;
    /// Gives sentences on the result.
    virtual std::vector<std::string> write(const Recipe& recipe, const std::filesystem::path& file,
                                           const std::stop_token& stop) = 0;
};

std::unique_ptr<TrainingTask> makeClassifierTask(const TrainingRequest& request, const std::stop_token& stop);
std::unique_ptr<TrainingTask> makeDetectorTask(const TrainingRequest& request, const std::stop_token& stop);

} // namespace oodscope

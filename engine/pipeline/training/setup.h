#pragma once

#include "formats/model_config.h"
#include "model/weights.h"
#include "pipeline/training.h"

namespace oodscope {

/// Throws for what no training could take.
void checkRequest(const TrainingRequest& request);

struct StartingModel {
    ModelInfo info;
    ModelConfig stated;
    Weights weights;
    ClassList classes; ///< May be empty.
};

StartingModel openStartingModel(const TrainingRequest& request, const std::stop_token& stop);

/// What a request for a classifier comes to before any image is read.
struct TrainingSetup {
    static constexpr std::int32_t unknownClass = -1;

    /// Checks the request, scans its folders and opens the model that it starts from.
    TrainingSetup(const TrainingRequest& request, const std::stop_token& stop);

    ImageList list;
    std::optional<ImageList> validationList;
    std::map<std::string, std::int32_t> classOfFolder; ///< Or unknownClass.
    NativeModel start;
    std::string startName; ///< Of the model that it comes from.
    std::string startHash;
    std::filesystem::path startFile;
    ModelConfig config;          ///< All but the preprocessing and the record of the training.
    Preprocessing preprocessing; ///< From scratch, the mean and std are yet to be measured.
    c10::Device device;
    std::vector<std::string> notes;

    /// Of an image in either list; none when it is in no class's folder.
    std::optional<std::int32_t> classOf(const ImageList& images, std::size_t index) const;
    /// With no counts of images.
    TrainingPlan plan() const;

private:
    void startFromScratch(const TrainingRequest& request, const std::vector<std::string>& known);
    void startFromModel(const TrainingRequest& request, std::vector<std::string>& known,
                        const std::stop_token& stop);
};

/// Runs `work`, and turns LibTorch's faults into sentences that say what to change.
void explainingFaults(const std::function<void()>& work);

} // namespace oodscope

#pragma once

#include "formats/model_config.h"
#include "model/detector/native_detector.h"
#include "pipeline/boxes/box_labelling.h"
#include "pipeline/training.h"
#include "train/detector_trainer.h"

namespace oodscope {

/// What a request for Cal-DETR comes to before any image is read.
struct DetectorSetup {
    /// One folder, and those of its images that have labels.
    struct Part {
        ImageList list;
        std::vector<std::uint32_t> images;
        std::vector<std::int32_t> entries; ///< For each of the list's.
    };

    DetectorSetup(const TrainingRequest& request, const std::stop_token& stop);

    CocoAnnotations annotations;
    std::vector<std::int32_t> classOfCategory;
    Part data;
    std::optional<Part> validation;
    Detr start;
    ModelInfo startInfo;
    ModelConfig config; ///< All but the record of the training.
    c10::Device device;
    bool isFrozen;
    std::vector<std::string> notes;

    /// With no counts of images.
    TrainingPlan plan() const;
    /// `backbone` is one of `placed`'s, and unused unless the encoder is frozen. Throws an InputError with a
    /// clause.
    std::pair<DetectorExample, ContentId> exampleOf(const Part& part, std::uint32_t image,
                                                    const PlacedDetr& placed, const BackboneRun& backbone,
                                                    const std::stop_token& stop) const;

private:
    void chooseClasses(ClassList names, const Recipe& recipe);
    Part partIn(const std::filesystem::path& folder, const std::stop_token& stop);
};

TrainingForecast forecastDetectorTraining(const TrainingRequest& request, const std::stop_token& stop);

} // namespace oodscope

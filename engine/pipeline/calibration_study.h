#pragma once

#include "core/confusion.h"
#include "core/reliability.h"
#include "core/snapshot.h"
#include "pipeline/temperature_fit.h"

// These pass over the images, so call them off the interface thread. Those with a stop token throw Cancelled.
namespace oodscope {

struct StudyRequest {
    SetId set{};
    Binning binning = Binning::EqualWidth;
    int bins = 15; ///< From 1 to Snapshot::mostBins.
    Temperature temperature;

    bool operator==(const StudyRequest&) const = default;
};

struct MeasuredReliability : Reliability {
    std::vector<double> confidences; ///< For each image of the set; NaN where it took no part.
};

/// Whether the confidence of one set can be believed, before and after a temperature.
struct CalibrationStudy {
    StudyRequest request;
    std::uint64_t revision = 0;                        ///< The snapshot's.
    std::shared_ptr<const MeasuredReliability> before; ///< At T = 1. Never null.
    /// The same object as `before` with no temperature. Null when there are too few images to cross-fit.
    std::shared_ptr<const MeasuredReliability> after;
    /// In `after`, each image that the temperature was fitted on has one fitted on the other nine folds.
    bool isCrossFitted = false;
    std::vector<std::string> notes; ///< Sentences on how `after` was measured, or why it was not; warnings.
    std::shared_ptr<const ConfusionMatrix> confusion; ///< No temperature changes it. Never null.
    std::shared_ptr<const TemperatureFit> fit;        ///< May be null, unless isCrossFitted.
};

/// None when the set is gone, or has no scored, labelled image. An `earlier` study of the same session lends
/// the parts that still hold.
std::optional<CalibrationStudy> studyCalibration(const Snapshot& snapshot, const StudyRequest& request,
                                                 const std::stop_token& stop = {},
                                                 const CalibrationStudy* earlier = nullptr);

/// Sorted, for PickedImages.
std::vector<ImageRef> imagesOfBin(SetId set, const MeasuredReliability& reliability, std::size_t bin);
std::vector<ImageRef> imagesOfCell(const SetView& set, ClassPair cell);

} // namespace oodscope
